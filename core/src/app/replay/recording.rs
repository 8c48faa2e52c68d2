//! A recording that has been opened and found sound.

use std::path::{Path, PathBuf};
use std::time::Duration;

use glam::UVec2;
use serde::de::DeserializeOwned;
use serde_json::value::RawValue;

use super::format::Line;
use super::reader::Reader;
use crate::error::{Error, Result};
use crate::scene::Viewport;
use crate::update::PATIENCE;

const NO_HEADER: &str = "it was cut short before the end of its header, and holds no frames";

/// A file that [`App::record`](crate::App::record) wrote, for [`App::replay`](crate::App::replay).
///
/// ```
/// # use frameweave::prelude::*;
/// # use std::time::Duration;
/// # let (mut app, folder) = (App::new(), tempfile::tempdir().unwrap());
/// # let path = folder.path().join("run.replay");
/// app.record(&path, &"level 1")?;
/// app.step(Duration::from_millis(16))?;
/// app.stop_recording();
///
/// let recording = Recording::open(&path)?;
/// assert_eq!(recording.metadata::<String>()?, "level 1");
/// let mut again = App::new();
/// again.replay(recording)?;
/// while again.step(Duration::ZERO)? == Status::Running {}
/// # Ok::<(), Error>(())
/// ```
#[derive(Debug)]
pub struct Recording {
    path: PathBuf,
    metadata: Box<RawValue>,
    frames: u64,
    /// Positioned at the line after the header.
    pub(super) reader: Reader,
    pub(super) patience: Duration,
    pub(super) is_checked: bool,
}

impl Recording {
    /// Checks the whole file, a line at a time. One that was cut short keeps its whole frames.
    ///
    /// # Errors
    ///
    /// If the file cannot be read, is damaged, or is of a newer version.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        Self::read(path).map_err(|cause| Error::Replay { path: path.into(), cause })
    }

    /// What was given to [`App::record`](crate::App::record).
    pub fn metadata<T: DeserializeOwned>(&self) -> Result<T> {
        serde_json::from_str(self.metadata.get())
            .map_err(|cause| self.failure(format!("its metadata is another program's: {cause}")))
    }

    /// The number of whole frames.
    pub fn frames(&self) -> u64 {
        self.frames
    }

    /// How long a replay waits for a background task before it gives up: a minute unless set.
    #[must_use]
    pub fn patience(self, patience: Duration) -> Self {
        Self { patience, ..self }
    }

    /// Replays it without comparing hashes, and skips the results of tasks that this run does not
    /// have. This is for a recording that a mended fault, or a change to your game, has outdated.
    #[must_use]
    pub fn unchecked(self) -> Self {
        Self { is_checked: false, ..self }
    }

    /// How long a replay waits for a background task.
    pub fn get_patience(&self) -> Duration {
        self.patience
    }

    /// Whether a replay goes without comparing hashes.
    pub fn is_unchecked(&self) -> bool {
        !self.is_checked
    }

    /// The same file from its start, with the same settings.
    pub(crate) fn reopen(&self) -> Result<Self> {
        Ok(Self { patience: self.patience, is_checked: self.is_checked, ..Self::open(&self.path)? })
    }

    pub(super) fn failure(&self, cause: String) -> Error {
        Error::Replay { path: self.path.clone(), cause }
    }

    fn read(path: &Path) -> Result<Self, String> {
        let frames = count_frames(read_header(path)?.0)?;
        let (reader, metadata) = read_header(path)?;
        Ok(Self {
            path: path.into(),
            metadata,
            frames,
            reader,
            patience: PATIENCE,
            is_checked: true,
        })
    }
}

fn read_header(path: &Path) -> Result<(Reader, Box<RawValue>), String> {
    let mut reader = Reader::open(path)?;
    let metadata = match reader.next_line()?.ok_or(NO_HEADER)? {
        Line::Header { metadata, .. } => metadata.to_owned(),
        _ => return Err(reader.damage("the header should stand here")),
    };
    Ok((reader, metadata))
}

fn count_frames(mut reader: Reader) -> Result<u64, String> {
    let mut frames = 0;
    while let Some(line) = reader.next_line()? {
        match line {
            Line::Frame { .. } | Line::Step { .. } => frames += 1,
            Line::Header { .. } => return Err(reader.damage("it is a second header")),
            Line::Viewport { width, height, scale } => {
                Viewport::new(UVec2::new(width, height), scale).map_err(|it| reader.damage(it))?;
            }
            _ => {}
        }
    }
    Ok(frames)
}

//! `--record` and `--replay`: whether a run's input is live, live and recorded, or replayed.

use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use frameweave::{App, Recording, Stats, UVec2};
use frameweave_samples::Sample;
use serde::{Deserialize, Serialize};

use super::console::notice;
use super::saves::SavedSettings;
use super::{Error, values};

#[derive(Args)]
pub(super) struct InputSource {
    /// Save the run's input, deltas and hashes
    #[arg(long, value_name = "FILE")]
    pub(super) record: Option<PathBuf>,
    /// Run a recording again, and fail at the first frame that differs
    #[arg(long, value_name = "FILE", conflicts_with_all = ["record", "nodes", "seed", "size"])]
    pub(super) replay: Option<PathBuf>,
    /// Play the recording to its end without comparing hashes
    #[arg(long, requires = "replay", conflicts_with_all = ["record", "nodes", "seed", "size"])]
    pub(super) unchecked: bool,
}

/// The settings that a recording stores, from which a replay builds the same app.
#[derive(Serialize, Deserialize)]
pub(super) struct RecordedSettings {
    #[serde(flatten)]
    pub(super) game: SavedSettings,
    /// The save that the run went on from.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) load: Option<PathBuf>,
    pub(super) texture: Option<PathBuf>,
    pub(super) scene: Option<PathBuf>,
    pub(super) size: UVec2,
}

pub(super) struct Replay {
    pub(super) recording: Recording,
    pub(super) header: RecordedSettings,
    pub(super) sample: &'static Sample,
}

impl InputSource {
    /// Opens the recording to replay, if there is one. `named` is the sample on the command line.
    pub(super) fn open(&self, named: Option<&Sample>) -> Result<Option<Replay>, Error> {
        let Some(path) = &self.replay else { return Ok(None) };
        let refusal = |cause: String| Error::Replay(path.clone(), cause);
        let recording = Recording::open(path)?;
        if recording.frames() == 0 {
            return Err(refusal("it holds no frames, so there is nothing to replay".into()));
        }
        let header: RecordedSettings = recording.metadata()?;
        let sample = header.check(named).map_err(refusal)?;
        Ok(Some(Replay { recording, header, sample }))
    }

    pub(super) fn start(
        &self,
        app: &mut App,
        recording: Option<Recording>,
        header: RecordedSettings,
    ) -> frameweave::Result<()> {
        // Paths are stored absolute, because the replay may be run from another folder.
        let absolute = |path: PathBuf| std::path::absolute(&path).unwrap_or(path);
        let [texture, scene, load] =
            [header.texture, header.scene, header.load].map(|it| it.map(absolute));
        match (recording, &self.record) {
            (Some(recording), _) if self.unchecked => app.replay(recording.unchecked()),
            (Some(recording), _) => app.replay(recording),
            (None, Some(path)) => {
                app.record(path, &RecordedSettings { texture, scene, load, ..header })
            }
            (None, None) => Ok(()),
        }
    }

    /// Whether the run is recorded or replayed.
    pub(super) fn has_file(&self) -> bool {
        self.record.is_some() || self.replay.is_some()
    }

    /// The time of the last frame. While recording or replaying, `elapsed` includes hashing and
    /// file access, so the engine's own figure is used.
    pub(super) fn work(&self, app: &App, elapsed: Duration) -> Duration {
        app.get::<Stats>()
            .ok()
            .filter(|_| self.has_file())
            .map_or(elapsed, |stats| stats.frame_time)
    }

    pub(super) fn announce(&self, frames: u64) {
        if let Some(path) = &self.record {
            notice!("Recorded {frames} frames as {}", path.display());
        } else if self.unchecked {
            notice!("Replayed {frames} frames without checking their hashes");
        } else if self.replay.is_some() {
            notice!("Replayed {frames} frames, each to the recorded hash");
        }
    }
}

impl RecordedSettings {
    /// Checks the stored settings against the same limits as their flags, and finds the sample.
    fn check(&self, named: Option<&Sample>) -> Result<&'static Sample, String> {
        let size = format!("{}x{}", self.size.x, self.size.y);
        values::size(&size).map_err(|it| format!("its size is {size}; {it}"))?;
        self.game.check(named)
    }
}

//! Samples in memory, and reading them from files.

use std::fmt;
use std::io::{Cursor, Read};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use kira::Frame;
use kira::sound::static_sound::StaticSoundData;
use kira::sound::streaming::StreamingSoundData;
use serde::{Deserialize, Serialize};

use crate::{Error, Result};

/// About 23 minutes at 48 kHz, which take 512 MiB.
const MAX_FRAMES: usize = 1 << 26;
const MAX_FILE_BYTES: u64 = 1 << 29;
const MAX_SAMPLE_RATE: u32 = 768_000;

/// A sound that has been [added](super::Audio::add).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct SoundId(pub(super) u32);

/// A whole sound, decoded, at 8 bytes a frame. Clones share it.
#[derive(Clone)]
pub struct Sound(pub(super) StaticSoundData);

impl Sound {
    /// Reads a mono or stereo file: WAV with integer or float samples, or Ogg Vorbis. Music takes a
    /// while, so give that to [`Tasks`](crate::Tasks).
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let (path, mut bytes) = (path.as_ref(), Vec::new());
        let read = std::fs::File::open(path)
            .and_then(|it| it.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes));
        let sound = read.map_err(|cause| cause.to_string()).and_then(|_| decode(bytes));
        sound.map_err(|cause| Error::Sound { cause: format!("`{}`: {cause}", path.display()) })
    }

    /// As [`open`](Self::open), from a file's bytes.
    pub fn decode(bytes: &[u8]) -> Result<Self> {
        decode(bytes.into()).map_err(|cause| Error::Sound { cause })
    }

    /// A mono sound from samples between -1 and 1, so many to a second.
    pub fn from_samples(sample_rate: u32, samples: impl IntoIterator<Item = f32>) -> Result<Self> {
        let frames = samples.into_iter().take(MAX_FRAMES + 1).map(Frame::from_mono).collect();
        let data =
            StaticSoundData { sample_rate, frames, settings: Default::default(), slice: None };
        checked(data).map_err(|cause| Error::Sound { cause })
    }

    /// How long it plays.
    pub fn duration(&self) -> Duration {
        self.0.duration()
    }
}

fn decode(mut bytes: Vec<u8>) -> Result<Sound, String> {
    if bytes.len() as u64 > MAX_FILE_BYTES {
        return Err(format!("it is over {} MiB", MAX_FILE_BYTES >> 20));
    }
    fill_in_lengths(&mut bytes);
    let bytes = Arc::<[u8]>::from(bytes);
    let read = || {
        // A stream reads only the header, so a sound that is too long is refused before it is decoded.
        if let Ok(stream) = StreamingSoundData::from_cursor(Cursor::new(bytes.clone())) {
            check_length(stream.num_frames())?;
        }
        StaticSoundData::from_cursor(Cursor::new(bytes)).map_err(|cause| {
            format!("it is not a whole mono or stereo WAV or Ogg Vorbis file ({cause})")
        })
    };
    // The decoders panic on some damaged files.
    checked(std::panic::catch_unwind(read).unwrap_or_else(|_| Err("it is damaged".into()))?)
}

/// A program that writes a WAV to a pipe cannot go back to give its lengths, and gives nearly 2 or
/// 4 GiB instead. The decoder would take such a file as cut short.
fn fill_in_lengths(wav: &mut [u8]) {
    const UNKNOWN: u32 = 0x7fff_0000;
    let mut at = 0;
    while let Some(header) = wav.get(at..at + 8).filter(|_| wav.starts_with(b"RIFF")) {
        let (rest, is_last) = ((wav.len() - at - 8) as u32, header.starts_with(b"data"));
        let length = u32::from_le_bytes([header[4], header[5], header[6], header[7]]);
        if length >= UNKNOWN {
            wav[at + 4..at + 8].copy_from_slice(&rest.to_le_bytes());
        }
        if is_last {
            return;
        }
        at += if at == 0 { 12 } else { 8 + length.min(rest).next_multiple_of(2) as usize };
    }
}

fn check_length(frames: usize) -> Result<(), String> {
    match frames {
        ..=MAX_FRAMES => Ok(()),
        _ => Err(format!("it has over {MAX_FRAMES} frames of samples")),
    }
}

fn checked(data: StaticSoundData) -> Result<Sound, String> {
    let StaticSoundData { sample_rate, frames, .. } = &data;
    check_length(frames.len())?;
    if frames.is_empty() {
        Err("it has no samples".into())
    } else if !(1..=MAX_SAMPLE_RATE).contains(sample_rate) {
        Err(format!("its sample rate is {sample_rate}; it must be from 1 to {MAX_SAMPLE_RATE}"))
    } else if !frames.iter().all(|frame| frame.left.is_finite() && frame.right.is_finite()) {
        Err("it has a sample that is not a finite number".into())
    } else {
        Ok(Sound(data))
    }
}

impl fmt::Debug for Sound {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Sound").field(&self.duration()).finish()
    }
}

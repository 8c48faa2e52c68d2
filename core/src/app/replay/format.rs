//! The lines of a recording. `docs/replay.md` describes them for other programs.

use std::borrow::Cow;
use std::fmt;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use serde_json::value::RawValue;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::app::steps::Call;
use crate::input::InputEvent;
use crate::update::MAX_JSON;

/// In every version, the first line is this text followed by the version.
pub(super) const TITLE: &str = "frameweave recording ";
/// The version that is written. Version 1 has no calls or steps, and an older kind of hash.
pub(super) const VERSION: u64 = 2;
/// Room for the largest edit under the longest name.
pub(super) const MAX_LINE: usize = MAX_JSON + 4096;

/// One line after the first. Whatever stands before a `Frame` happened before that frame.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Line<'a> {
    Header {
        engine: Cow<'a, str>,
        #[serde(borrow)]
        metadata: &'a RawValue,
    },
    Input(InputEvent),
    Viewport {
        width: u32,
        height: u32,
        scale: f32,
    },
    Director(Switches),
    Edit {
        name: Cow<'a, str>,
        #[serde(borrow)]
        value: &'a RawValue,
    },
    /// The task of this number finished.
    Task(u64),
    /// A posted closure ran. Only its place among the edits and tasks is kept.
    Closure,
    Call(Call),
    /// A step of `App::run_fixed_steps`. It counts as a frame.
    Step {
        hash: Hex,
    },
    Frame {
        nanos: u64,
        hash: Hex,
    },
}

/// How the director stood as a frame began.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Switches {
    pub(super) playing: bool,
    pub(super) paused: bool,
    pub(super) single_step: bool,
}

/// A 64-bit number, written as 16 hexadecimal digits, since many readers of JSON would round it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Hex(pub(super) u64);

impl Hex {
    pub(super) const DIGITS: usize = 16;
    /// Each checksum seeds the next, so that lines cannot go missing or change places unseen.
    pub(super) fn next_checksum(self, json: &[u8]) -> Self {
        Self(xxh3_64_with_seed(json, self.0))
    }

    pub(super) fn digit(byte: u8) -> Option<u64> {
        b"0123456789abcdef".iter().position(|&digit| digit == byte).map(|value| value as u64)
    }

    pub(super) fn parse(digits: &[u8]) -> Option<Self> {
        let digits: &[u8; Self::DIGITS] = digits.try_into().ok()?;
        digits.iter().try_fold(0, |value, &byte| Some(value << 4 | Self::digit(byte)?)).map(Self)
    }
}

impl fmt::Display for Hex {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:016x}", self.0)
    }
}

impl Serialize for Hex {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Hex {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::parse(<&str>::deserialize(deserializer)?.as_bytes())
            .ok_or_else(|| de::Error::custom("a hash must be 16 hexadecimal digits"))
    }
}

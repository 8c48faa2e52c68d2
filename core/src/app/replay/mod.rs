//! Recording all that reaches a frame from outside, and giving it to a frame again.

mod destination;
mod format;
mod methods;
mod player;
mod reader;
mod recorder;
mod recording;

use std::time::Duration;

use frameweave_jobs::{Workers, contain_panic};

use super::hash::{HashKind, hash_of, version_1_hash};
use super::steps::Call;
use crate::error::{Error, Result};
use crate::input::{Input, InputEvent};
use crate::schedule::{FrameMode, Resources};
use crate::update::{Director, Mail, Remote};
pub(crate) use player::Player;
pub(crate) use recorder::Recorder;
pub use recording::Recording;

/// Where a frame's input comes from, and whether it is written down.
#[derive(Default)]
pub(crate) enum InputSource {
    #[default]
    Live,
    Recording(Recorder),
    Replaying(Player),
}

/// What the engine is to run next.
pub(super) enum Next {
    Frame(FrameMode, Duration),
    Step,
    Call(Call),
}

impl InputSource {
    pub(crate) fn is_replaying(&self) -> bool {
        matches!(self, Self::Replaying(_))
    }

    /// Whether a recording of version 1 is playing. Its hashes hold the slots of a scene that was
    /// never compacted.
    pub(crate) fn hashes_slots(&self) -> bool {
        matches!(self, Self::Replaying(player) if player.version() == 1)
    }

    pub(crate) fn send_input(&mut self, event: InputEvent, input: &mut Input) {
        match self {
            Self::Live => {}
            Self::Recording(recorder) => recorder.input(event),
            Self::Replaying(_) => return,
        }
        input.queue(event);
    }

    /// Warns, while recording, of a change that the recording cannot hold.
    pub(crate) fn bypass(&mut self, what: &str) {
        if let Self::Recording(recorder) = self {
            recorder.warn(what);
        }
    }

    /// Makes a replay run its frames without a stop, and end the app after the last.
    pub(crate) fn instruct(&self, director: &mut Director) {
        match self {
            Self::Replaying(player) if player.is_over() => director.end(),
            Self::Replaying(_) => director.start(),
            Self::Live | Self::Recording(_) => {}
        }
    }

    /// Whether `mail` outlasts a restart. A replay holds back a task's result until its recorded
    /// frame, which may come after the restart.
    pub(crate) fn keeps(&self, mail: &Mail) -> bool {
        self.is_replaying() && matches!(mail, Mail::Finish(..))
    }

    /// Admits the frame's mail, and returns the mode and delta that it is to run with. A replay may
    /// return what the recorded host did first.
    pub(super) fn begin_frame(
        &mut self,
        resources: &mut Resources,
        remote: &Remote,
        live: (FrameMode, Duration),
    ) -> Result<Next> {
        match self {
            Self::Live => remote.mailbox().admit(|_| true),
            Self::Recording(recorder) => recorder.begin(resources, remote.mailbox(), Some(live)),
            Self::Replaying(player) => {
                let recorded = player.begin_frame(resources, remote);
                return recorded.inspect_err(|_| resources.built_in::<Director>().end());
            }
        }
        Ok(Next::Frame(live.0, live.1))
    }

    /// Admits the mail for a step that the host runs.
    pub(super) fn begin_step(&mut self, resources: &mut Resources, remote: &Remote) {
        match self {
            Self::Recording(recorder) => recorder.begin(resources, remote.mailbox(), None),
            Self::Live | Self::Replaying(_) => remote.mailbox().admit(|_| true),
        }
    }

    pub(super) fn note(&mut self, call: &Call) {
        if let Self::Recording(recorder) = self {
            recorder.call(call);
        }
    }

    /// Writes the frame's hash to the recording, or compares it with the recorded one.
    pub(crate) fn end_frame(&mut self, from: &Resources, workers: Workers<'_>) -> Result<()> {
        let hash_for = |version| {
            let hash = || match version {
                1 => version_1_hash(from),
                _ => hash_of(HashKind::Frame, from, workers),
            };
            contain_panic(hash).map_err(|message| Error::HashCode { message })?
        };
        match self {
            Self::Live => Ok(()),
            Self::Recording(recorder) => {
                let written = hash_for(format::VERSION).and_then(|hash| recorder.end_frame(hash));
                written.inspect_err(|_| *self = Self::Live)
            }
            Self::Replaying(player) => player.end_frame(from, hash_for),
        }
    }

    pub(crate) fn require_live(&self) -> Result<()> {
        if matches!(self, Self::Live) { Ok(()) } else { Err(Error::RecordingInUse) }
    }
}

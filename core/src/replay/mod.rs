//! Recording all that reaches a frame from outside, and giving it to a frame again.

mod format;
mod player;
mod reader;
mod recorder;
mod recording;

use std::path::Path;
use std::time::Duration;

use frameweave_jobs::contain_panic;
use serde::Serialize;

use crate::app::App;
use crate::director::{Director, Mode};
use crate::error::{Error, Result};
use crate::hash::state_hash;
use crate::input::{Input, InputEvent};
use crate::mailbox::Mail;
use crate::remote::Remote;
use crate::resources::Resources;
use player::Player;
use recorder::Recorder;
pub use recording::Recording;

/// Where a frame's input comes from, and whether it is written down.
#[derive(Default)]
pub(crate) enum Tape {
    #[default]
    Live,
    Recording(Recorder),
    Replaying(Player),
}

impl Tape {
    pub(crate) fn is_replaying(&self) -> bool {
        matches!(self, Self::Replaying(_))
    }

    pub(crate) fn send_input(&mut self, event: InputEvent, input: &mut Input) {
        match self {
            Self::Live => {}
            Self::Recording(recorder) => recorder.input(event),
            Self::Replaying(_) => return,
        }
        input.queue(event);
    }

    /// Notes a change that a recording cannot hold.
    pub(crate) fn bypass(&mut self, what: &str) {
        if let Self::Recording(recorder) = self {
            recorder.warn(what);
        }
    }

    /// A replay runs its frames one after another, and then ends the app.
    pub(crate) fn instruct(&self, director: &mut Director) {
        match self {
            Self::Replaying(player) if player.is_over() => director.end(),
            Self::Replaying(_) => director.start(),
            Self::Live | Self::Recording(_) => {}
        }
    }

    /// Whether mail outlasts a restart. A task that a replay holds back may be due after it.
    pub(crate) fn keeps(&self, mail: &Mail) -> bool {
        self.is_replaying() && matches!(mail, Mail::Finish(..))
    }

    /// Admits the frame's mail, and returns the mode and delta that it is to run with.
    pub(crate) fn begin_frame(
        &mut self,
        resources: &mut Resources,
        remote: &Remote,
        live: (Mode, Duration),
    ) -> Result<(Mode, Duration)> {
        match self {
            Self::Live => remote.mailbox().admit(|_| true),
            Self::Recording(recorder) => recorder.begin_frame(resources, remote.mailbox(), live),
            Self::Replaying(player) => {
                let recorded = player.begin_frame(resources, remote);
                return recorded.inspect_err(|_| resources.built_in::<Director>().end());
            }
        }
        Ok(live)
    }

    pub(crate) fn end_frame(&mut self, resources: &mut Resources) -> Result<()> {
        let hash = || {
            contain_panic(|| state_hash(resources))
                .map_err(|message| Error::HashCode { message })?
        };
        match self {
            Self::Live => Ok(()),
            Self::Recording(recorder) => {
                let written = hash().and_then(|hash| recorder.end_frame(hash));
                written.inspect_err(|_| *self = Self::Live)
            }
            Self::Replaying(player) => player.end_frame(hash()?, resources.built_in()),
        }
    }

    pub(crate) fn require_live(&self) -> Result<()> {
        if matches!(self, Self::Live) { Ok(()) } else { Err(Error::TapeInUse) }
    }
}

impl App {
    /// Writes what the following frames are given, and their hashes, to a new file at `path`.
    /// Put in `metadata` whatever it takes to build the app again as it is now.
    ///
    /// Each frame is flushed as it ends. If that fails, so does the frame, and recording stops.
    ///
    /// # Errors
    ///
    /// If the file cannot be made, or the app is already recording or replaying.
    pub fn record(&mut self, path: impl AsRef<Path>, metadata: &impl Serialize) -> Result<()> {
        let tape = &mut self.entry.enter()?.tape;
        tape.require_live()?;
        *tape = Tape::Recording(Recorder::create(path.as_ref(), metadata)?);
        Ok(())
    }

    /// The hash that the file holds for the last frame recorded or replayed. It stays as it is
    /// when the app ends, whereas the scene's exit may change the [state hash](Self::state_hash).
    pub fn recorded_hash(&mut self) -> Option<u64> {
        match &self.engine().tape {
            Tape::Live => None,
            Tape::Recording(recorder) => recorder.hash,
            Tape::Replaying(player) => player.hash,
        }
    }

    /// Closes the recording, if there is one. Dropping the app does as well.
    pub fn stop_recording(&mut self) {
        let tape = &mut self.engine().tape;
        if !tape.is_replaying() {
            *tape = Tape::Live;
        }
    }

    /// Gives the following frames the recording's deltas, input, edits and viewport in place of
    /// live ones, and ends the app after the last. The app must be as the recorded one was.
    ///
    /// The first frame whose hash differs fails with [`Error::ReplayDiffers`]. The replay can go
    /// on from there, and reports no further difference.
    ///
    /// # Errors
    ///
    /// If the app is already recording or replaying.
    pub fn replay(&mut self, recording: Recording) -> Result<()> {
        let tape = &mut self.entry.enter()?.tape;
        tape.require_live()?;
        *tape = Tape::Replaying(Player::new(recording));
        Ok(())
    }
}

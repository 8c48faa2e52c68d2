//! Recording an app, and replaying it.

use std::path::Path;

use serde::Serialize;

use crate::app::App;
use crate::app::replay::{InputSource, Player, Recorder, Recording};
use crate::app::steps::Call;
use crate::error::Result;

impl App {
    /// Writes what the following frames are given, and their hashes, to a new file at `path`.
    /// Put in `metadata` whatever it takes to build the app again as it is now.
    ///
    /// Each frame is flushed as it ends. If that fails, so does the frame, and recording stops.
    /// An older file at `path` stays as it is until the first frame has ended.
    ///
    /// # Errors
    ///
    /// If the file cannot be made, or the app is already recording or replaying.
    pub fn record(&mut self, path: impl AsRef<Path>, metadata: &impl Serialize) -> Result<()> {
        let engine = &mut *self.cell.enter()?;
        engine.input_source.require_live()?;
        engine.input_source = InputSource::Recording(Recorder::create(path.as_ref(), metadata)?);
        // These start again, as a replay will have no snapshots from before its first frame.
        let (kept, checked) = (engine.snapshots.kept, engine.checked_steps());
        let calls = [(kept, Call::Keep(kept)), (checked, Call::Check(checked))];
        calls.into_iter().filter(|it| it.0 > 0).try_for_each(|(_, call)| engine.call(call))
    }

    /// The hash that the file holds for the last frame recorded or replayed, or `None` in an
    /// [unchecked](Recording::unchecked) replay. It stays as it is when the app ends, whereas the
    /// scene's exit may change the [state hash](Self::state_hash). A file of version 1 holds an
    /// older kind of hash.
    pub fn recorded_hash(&mut self) -> Option<u64> {
        match &self.engine().input_source {
            InputSource::Live => None,
            InputSource::Recording(recorder) => recorder.hash,
            InputSource::Replaying(player) => player.hash,
        }
    }

    /// Closes the recording, if there is one. Dropping the app does as well.
    pub fn stop_recording(&mut self) {
        let input_source = &mut self.engine().input_source;
        if !input_source.is_replaying() {
            *input_source = InputSource::Live;
        }
    }

    /// Gives the following frames the recording's deltas, input, edits and viewport in place of
    /// live ones, and ends the app after the last. The app must be as the recorded one was.
    ///
    /// The first frame whose hash differs fails with [`ReplayDiffers`](crate::Error::ReplayDiffers). The replay can go
    /// on from there, and reports no further difference.
    ///
    /// # Errors
    ///
    /// If the app is already recording or replaying.
    pub fn replay(&mut self, recording: Recording) -> Result<()> {
        let input_source = &mut self.cell.enter()?.input_source;
        input_source.require_live()?;
        *input_source = InputSource::Replaying(Player::new(recording));
        Ok(())
    }
}

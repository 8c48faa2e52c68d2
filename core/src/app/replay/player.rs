//! Giving each frame what the recorded one was given.

use std::time::Duration;

use glam::UVec2;

use super::Next;
use super::format::{Line, Switches};
use super::recording::Recording;
use crate::error::{Error, Result};
use crate::input::Input;
use crate::scene::Viewport;
use crate::schedule::{FrameMode, Read, Resources};
use crate::update::{Closing, Director, Edit, Mail, Mailbox, Remote, Tasks};

pub(crate) struct Player {
    recording: Recording,
    /// The running or last frame. The first is 1.
    frame: u64,
    viewport: Viewport,
    switches: Switches,
    pub(crate) hash: Option<u64>,
    /// Only the first difference is reported, since all later frames differ too.
    has_differed: bool,
}

impl Player {
    pub(crate) fn new(recording: Recording) -> Self {
        let switches = Switches { playing: true, paused: false, single_step: false };
        let viewport = Viewport::default();
        Self { recording, frame: 0, viewport, switches, hash: None, has_differed: false }
    }

    pub(super) fn is_over(&self) -> bool {
        self.frame == self.recording.frames()
    }

    pub(super) fn begin_frame(
        &mut self,
        resources: &mut Resources,
        remote: &Remote,
    ) -> Result<Next> {
        self.frame += 1;
        let next = self.read_frame(resources, remote).map_err(|cause| self.failure(&cause))?;
        if matches!(next, Next::Call(_)) {
            self.frame -= 1;
            return Ok(next);
        }
        remote.mailbox().discard_waiting_edits();
        remote.mailbox().admit(|mail| match mail {
            Mail::Finish(task, _) => task.is_cancelled(),
            Mail::Closure(_) | Mail::Edit(_) => true,
        });

        *resources.built_in() = self.viewport;
        let Switches { playing, paused, .. } = self.switches;
        let director = resources.built_in::<Director>();
        director.set_playing(playing);
        if paused {
            director.pause()
        } else {
            director.resume()
        }
        Ok(next)
    }

    pub(super) fn version(&self) -> u64 {
        self.recording.reader.version
    }

    /// Compares the frame with the recorded one. `hash_for` gives the hash that a version holds.
    pub(super) fn end_frame(
        &mut self,
        from: &Resources,
        hash_for: impl FnOnce(u64) -> Result<u64>,
    ) -> Result<()> {
        if matches!(Read::<Director>::from(from)?.closing, Some(Closing::End)) && !self.is_over() {
            return Err(self.failure("the app ended, where the recorded one went on"));
        }
        if let Some(recorded) = self.hash.filter(|_| !self.has_differed) {
            let replayed = hash_for(self.recording.reader.version)?;
            if replayed != recorded {
                self.has_differed = true;
                return Err(Error::ReplayDiffers { frame: self.frame, recorded, replayed });
            }
        }
        Ok(())
    }

    fn failure(&self, cause: &str) -> Error {
        self.recording.failure(format!("in frame {}, {cause}", self.frame))
    }

    /// Applies the lines up to the next frame, step or call.
    fn read_frame(&mut self, resources: &mut Resources, remote: &Remote) -> Result<Next, String> {
        let (mailbox, patience) = (remote.mailbox(), self.recording.patience);
        loop {
            match self.recording.reader.next_line()? {
                Some(Line::Input(event)) => resources.built_in::<Input>().queue(event),
                Some(Line::Viewport { width, height, scale }) => {
                    let viewport = Viewport::new(UVec2::new(width, height), scale);
                    self.viewport = viewport.map_err(|cause| cause.to_string())?;
                }
                Some(Line::Director(switches)) => self.switches = switches,
                Some(Line::Edit { name, value }) => {
                    let edit_type = remote.edit_types().named(&name).ok_or_else(|| {
                        format!("there is an edit {name:?}; register it with `App::add_edit`")
                    })?;
                    mailbox.admit_edit(Edit { edit_type, json: value.to_owned() });
                }
                Some(Line::Task(number)) => {
                    let may_lack_it = !self.recording.is_checked || self.has_differed;
                    admit_task(number, resources.built_in(), mailbox, patience, may_lack_it)
                        .map_err(|cause| format!("background task {number} is due, but {cause}"))?;
                }
                Some(Line::Closure) => {
                    mailbox.admit_closure();
                }
                Some(Line::Frame { nanos, hash }) => {
                    self.hash = self.recording.is_checked.then_some(hash.0);
                    let Switches { playing, paused, single_step } = self.switches;
                    let mode =
                        FrameMode { playing, paused: paused && !single_step, is_sealed: false };
                    return Ok(Next::Frame(mode, Duration::from_nanos(nanos)));
                }
                Some(Line::Step { hash }) => {
                    self.hash = self.recording.is_checked.then_some(hash.0);
                    return Ok(Next::Step);
                }
                Some(Line::Call(call)) => return Ok(Next::Call(call)),
                Some(Line::Header { .. }) | None => {
                    return Err("the file has changed since it was opened".into());
                }
            }
        }
    }
}

/// Waits for a task's result, and admits it. A run that has left the recorded one `may_lack_it`.
fn admit_task(
    number: u64,
    tasks: &Tasks,
    mailbox: &Mailbox,
    patience: Duration,
    may_lack_it: bool,
) -> Result<(), String> {
    let lacking = |cause: &str| if may_lack_it { Ok(()) } else { Err(cause.into()) };

    if number >= tasks.spawned {
        lacking("it was never spawned")
    } else if !mailbox.await_tasks(number + 1, patience) {
        Err(format!("it did not finish in {patience:?}"))
    } else if !mailbox.admit_result(number) {
        lacking("it was cancelled, or has finished before")
    } else {
        Ok(())
    }
}

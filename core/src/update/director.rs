//! Whether the app runs, and which scene.

use std::fmt;
use std::hash::Hash;
use std::sync::Mutex;

use frameweave_jobs::{BoxError, Outcome};

use crate::scene::Scene;
use crate::schedule::{Contained, FrameMode};

type Build = Box<dyn FnOnce(&mut Scene) -> Result<(), BoxError> + Send>;

/// A scene that has been requested, and is built at the next scene switch.
pub(crate) struct PendingScene {
    /// Behind a lock only so that the director is `Sync`.
    pub(crate) build: Mutex<Build>,
    pub(crate) is_transparent: bool,
}

impl PendingScene {
    fn new<O: Outcome>(
        build: impl FnOnce(&mut Scene) -> O + Send + 'static,
        is_transparent: bool,
    ) -> Self {
        let build = Contained::new(build);
        let build = Box::new(|scene: &mut Scene| build.into_inner()(scene).into_result());
        Self { build: Mutex::new(build), is_transparent }
    }
}

pub(crate) enum Closing {
    End,
    Restart(PendingScene),
}

/// The resource that pauses, stops and ends the app, and switches its scenes.
///
/// Scene requests add up, and take effect together at `PostLateUpdate/scene switch`. All else
/// takes effect at the start of the next frame.
///
/// ```
/// # use frameweave::prelude::*;
/// # use std::time::Duration;
/// # let mut app = App::new();
/// app.get_mut::<Director>()?.push(|menu| {
///     menu.spawn().label(Label::new("Paused"));
/// });
/// app.step(Duration::ZERO)?;
/// assert_eq!((app.get::<Director>()?.depth(), app.scene().len()), (2, 1));
/// # Ok::<(), Error>(())
/// ```
pub struct Director {
    playing: bool,
    paused: bool,
    single_step: bool,
    stopped: bool,
    pub(crate) closing: Option<Closing>,
    /// How many scenes, counted from the bottom of the stack, remain after the next switch.
    pub(crate) kept: usize,
    pub(crate) pending_scenes: Vec<PendingScene>,
}

impl Director {
    /// The switches, and the requests that have yet to take effect.
    pub(crate) fn state(&self) -> impl Hash {
        let Self { playing, paused, single_step, stopped, closing, kept, pending_scenes } = self;
        let ends = closing.as_ref().map(|closing| matches!(closing, Closing::End));
        (playing, paused, single_step, stopped, ends, kept, pending_scenes.len())
    }

    pub(crate) fn new() -> Self {
        let (paused, single_step, stopped) = Default::default();
        Self {
            playing: true,
            paused,
            single_step,
            stopped,
            closing: None,
            kept: 1,
            pending_scenes: Vec::new(),
        }
    }

    /// Off is an editor's mode: no fixed steps, behaviours, timers or users' jobs, except jobs
    /// marked [`run_always`](crate::Job::run_always). Events and drawing go on.
    pub fn set_playing(&mut self, playing: bool) {
        self.playing = playing;
    }

    /// Whether playing is on.
    pub fn is_playing(&self) -> bool {
        self.playing
    }

    /// Stops game time and the phases `FixedUpdate`, `Update` and `PreLateUpdate`. Input, events,
    /// scene switches and drawing go on, so the job that resumes belongs in `PreUpdate`.
    pub fn pause(&mut self) {
        self.paused = true;
    }

    /// Ends a pause.
    pub fn resume(&mut self) {
        self.paused = false;
    }

    /// Whether the app is paused.
    pub fn is_paused(&self) -> bool {
        self.paused
    }

    /// Runs one whole frame of a paused app.
    pub fn single_step(&mut self) {
        self.single_step = true;
    }

    /// Runs no frames until [`start`](Self::start) or [`Remote::start`](crate::Remote::start).
    pub fn stop(&mut self) {
        self.stopped = true;
    }

    /// Runs frames again.
    pub fn start(&mut self) {
        self.stopped = false;
    }

    /// Whether the app is stopped.
    pub fn is_stopped(&self) -> bool {
        self.stopped
    }

    /// Lets the running frame finish, exits the scene, and starts no other frame.
    pub fn end(&mut self) {
        self.closing = Some(Closing::End);
    }

    /// Ends all scenes and starts again at time 0, with the scene that `build` fills.
    pub fn restart<O: Outcome>(&mut self, build: impl FnOnce(&mut Scene) -> O + Send + 'static) {
        if !matches!(self.closing, Some(Closing::End)) {
            self.closing = Some(Closing::Restart(PendingScene::new(build, false)));
        }
    }

    /// Covers the scene with a new one, which `build` fills. The covered one is paused and hidden.
    ///
    /// If `build` returns an error, the scene is entered as far as it was built, and that frame
    /// fails.
    pub fn push<O: Outcome>(&mut self, build: impl FnOnce(&mut Scene) -> O + Send + 'static) {
        self.pending_scenes.push(PendingScene::new(build, false));
    }

    /// As [`push`](Self::push), but the covered scene is still drawn, and shows through the new
    /// one, which has no background.
    pub fn push_transparent<O: Outcome>(
        &mut self,
        build: impl FnOnce(&mut Scene) -> O + Send + 'static,
    ) {
        self.pending_scenes.push(PendingScene::new(build, true));
    }

    /// Ends the top scene and puts a new one in its place.
    pub fn replace<O: Outcome>(&mut self, build: impl FnOnce(&mut Scene) -> O + Send + 'static) {
        self.pop();
        self.push(build);
    }

    /// Ends the top scene. Popping the last ends the app.
    pub fn pop(&mut self) {
        self.pop_to(self.depth().saturating_sub(1));
    }

    /// Pops until at most `depth` scenes are left.
    pub fn pop_to(&mut self, depth: usize) {
        self.pending_scenes.truncate(depth.saturating_sub(self.kept));
        self.kept = self.kept.min(depth);
    }

    /// The number of scenes in the stack, counting the requests so far.
    pub fn depth(&self) -> usize {
        self.kept + self.pending_scenes.len()
    }

    /// Whether the requests so far change a stack of this depth.
    pub(crate) fn changes(&self, depth: usize) -> bool {
        self.kept != depth || !self.pending_scenes.is_empty()
    }

    /// The next frame's mode, or `None` while stopped.
    pub(crate) fn next_mode(&mut self) -> Option<FrameMode> {
        (!self.stopped).then(|| FrameMode {
            playing: self.playing,
            paused: !std::mem::take(&mut self.single_step) && self.paused,
            is_sealed: false,
        })
    }
}

impl fmt::Debug for Director {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Director").field("depth", &self.depth()).finish_non_exhaustive()
    }
}

/// The outcome of a call to [`App::step`](crate::App::step).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Status {
    /// A frame ran.
    Running,
    /// No frame ran, because the [`Director`] is stopped.
    Stopped,
    /// No frame ran, and none will.
    Ended,
}

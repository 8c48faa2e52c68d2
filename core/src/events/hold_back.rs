//! Whether it was the engine that kept a reader from running in a frame.
//!
//! Events wait for a reader that the engine held back. They expire as usual for one that the user
//! disabled, or that was skipped by its own condition, or whose timer or event did not come.
//! A timer that counts steps is always taken as held back.

use std::any::TypeId;

use super::{AfterDraw, AfterUpdate, AfterVisit, BeforeUpdate};
use crate::id::SceneId;
use crate::schedule::FrameMode;

/// When the engine calls a closure.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Cadence {
    EachStep,
    /// In each frame that is not paused.
    EachUpdate,
    EachFrame,
    OnTimer,
    /// By a timer that counts steps. Events expire by frames, so none may expire for it.
    OnStepTimer,
    OnEvent,
}

impl Cadence {
    pub(super) fn is_in_steps(self) -> bool {
        matches!(self, Self::EachStep | Self::OnStepTimer)
    }

    pub(crate) fn of_listener<E: 'static>() -> Self {
        let event = TypeId::of::<E>();
        if [TypeId::of::<BeforeUpdate>(), TypeId::of::<AfterUpdate>()].contains(&event) {
            Self::EachUpdate
        } else if [TypeId::of::<AfterVisit>(), TypeId::of::<AfterDraw>()].contains(&event) {
            Self::EachFrame
        } else {
            Self::OnEvent
        }
    }
}

/// The job, condition, timer or listener that a reader is a parameter of.
#[derive(Clone)]
pub(crate) struct ReaderOwner {
    /// For a warning.
    pub(crate) name: String,
    pub(crate) cadence: Cadence,
    pub(crate) scene: Option<SceneId>,
    pub(crate) needs_playing: bool,
    pub(crate) is_enabled: bool,
}

/// What the engine ran of one frame, or of one step of `App::run_fixed_steps`.
pub(crate) struct FrameReport {
    pub(crate) mode: FrameMode,
    pub(crate) is_whole_frame: bool,
    pub(crate) is_time_frozen: bool,
    pub(crate) has_stepped: bool,
    pub(crate) has_failed: bool,
    /// The top scene at the frame's start, and at its end.
    pub(crate) top_scenes: [SceneId; 2],
}

/// How the engine held a reader back.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Hold {
    /// Its part of the game stood still, so the frame's presses were not meant for it.
    Suspended,
    /// Its turn is yet to come.
    Delayed,
}

impl ReaderOwner {
    /// `None` if the engine would have let it run.
    pub(super) fn hold_in(&self, frame: &FrameReport) -> Option<Hold> {
        let (is_paused, is_delayed) = match self.cadence {
            Cadence::EachStep => (frame.is_time_frozen, !frame.has_stepped),
            Cadence::EachUpdate => (frame.mode.paused, !frame.is_whole_frame),
            Cadence::EachFrame => (false, !frame.is_whole_frame),
            Cadence::OnTimer => (frame.is_time_frozen, !frame.is_whole_frame),
            Cadence::OnStepTimer => (frame.is_time_frozen, true),
            Cadence::OnEvent => (false, false),
        };
        let is_covered = self.scene.is_some_and(|scene| frame.top_scenes != [scene; 2]);
        if !self.is_enabled {
            None
        } else if is_paused || is_covered || (self.needs_playing && !frame.mode.playing) {
            Some(Hold::Suspended)
        } else {
            (is_delayed || frame.has_failed).then_some(Hold::Delayed)
        }
    }

    /// Whether it must miss the presses that came before a scene switch.
    pub(super) fn starts_afresh_with_a_scene(&self) -> bool {
        self.scene.is_some() || self.cadence.is_in_steps()
    }
}

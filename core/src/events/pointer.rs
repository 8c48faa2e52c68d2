//! Presses of the mouse and of fingers, and who has claimed each.

use std::collections::VecDeque;

use glam::Vec2;

use super::{Event, ListenerId};
use crate::input::{Button, PointerPhase};

/// One mouse button or one finger.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum PointerId {
    /// A mouse button.
    Mouse(Button),
    /// A finger.
    Touch(u64),
}

/// The event for a press and what follows it.
///
/// A press goes to the fixed-priority listeners, and to those of visible nodes whose sprite, label
/// or mesh's bounding cube is under it. Only listeners that [claim](Event::claim) it get its moves
/// and its end.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Pointer {
    /// Which pointer.
    pub id: PointerId,
    /// What it did.
    pub phase: PointerPhase,
    /// In pixels from the view's top left.
    pub screen: Vec2,
    /// In the world, by the main camera.
    pub world: Vec2,
}

impl Event<Pointer> {
    /// Asks for this press's moves, and then its release. If the listener's node is paused or
    /// despawned first, or its scene exits, it gets a cancel instead.
    pub fn claim(&self) {
        self.call.is_claimed.set(true);
    }

    /// Claims this press, and keeps it from all later listeners.
    pub fn swallow(&self) {
        self.claim();
        self.stop_propagation();
    }
}

/// A listener that has claimed a press, and the last event that it got from that pointer.
#[derive(Clone, Copy)]
pub(crate) struct Claim {
    pub(crate) listener: ListenerId,
    pub(crate) last: Pointer,
}

impl Claim {
    pub(crate) fn is_scenes_own(&self) -> bool {
        self.listener.0.owner.is_some()
    }
}

#[derive(Default)]
pub(crate) struct Pointers {
    pub(crate) cursor: Vec2,
    pub(crate) claims: VecDeque<Claim>,
    /// How many silencings of listeners there had been when the claims were last checked for them.
    /// `None` if there has been a new claim or a new scene since.
    pub(crate) checked_at: Option<u64>,
}

impl Pointers {
    pub(crate) fn has_claims(&self) -> bool {
        !self.claims.is_empty()
    }
}

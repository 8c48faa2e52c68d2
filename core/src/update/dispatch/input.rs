//! Turns the frame's input into events, and tracks which listeners have claimed a pointer.

use frameweave_jobs::Key;
use glam::Vec2;

use super::picking::hits;
use super::{Dispatch, dispatcher};
use crate::error::Result;
use crate::events::{Claim, Event, ListenerId, Pointer, PointerId, Priority};
use crate::input::{Button, Input, InputEvent, PointerPhase};
use crate::scene::{Scene, Viewport};
use crate::schedule::{GraphJob, Read, Write};

/// The job that freezes the frame's input.
pub(crate) fn sync_input(mut input: Write<Input>, scene: Read<Scene>, viewport: Read<Viewport>) {
    input.sync(|pixel| scene.camera().screen_to_world(pixel, &viewport));
}

/// The job that sends each [`InputEvent`] of the frame, and the [`Pointer`] events that follow.
#[track_caller]
pub(crate) fn send_input_events(name: &str) -> GraphJob {
    dispatcher(name, send_all).reads(Key::of::<Input>()).reads(Key::of::<Viewport>())
}

fn send_all(dispatch: &mut Dispatch<'_>) -> Result<()> {
    dispatch.flush()?;
    for index in 0.. {
        let next = Read::<Input>::from(dispatch.from)?.events().get(index).copied();
        let Some(event) = next else { break };
        dispatch.send(event)?;
        let cursor = dispatch.scene()?.app_state.pointers.cursor;
        match event {
            InputEvent::Button { button, pressed } => {
                let phase = if pressed { PointerPhase::Pressed } else { PointerPhase::Released };
                dispatch.pointer(PointerId::Mouse(button), phase, cursor)?;
            }
            InputEvent::CursorMoved(to) => {
                dispatch.scene()?.app_state.pointers.cursor = to;
                for button in [Button::Left, Button::Right, Button::Middle] {
                    dispatch.pointer(PointerId::Mouse(button), PointerPhase::Moved, to)?;
                }
            }
            InputEvent::Touch { id, phase, position } => {
                dispatch.pointer(PointerId::Touch(id), phase, position)?;
            }
            InputEvent::FocusLost => dispatch.cancel_claims(|_| true)?,
            _ => {}
        }
    }
    dispatch.flush()
}

impl Dispatch<'_> {
    fn pointer(&mut self, id: PointerId, phase: PointerPhase, screen: Vec2) -> Result<()> {
        let viewport = *Read::<Viewport>::from(self.from)?;
        let world = self.scene()?.camera().screen_to_world(screen, &viewport);
        let pointer = Pointer { id, phase, screen, world };
        self.cancel_orphaned_claims()?;
        if phase != PointerPhase::Pressed {
            return self.tell_claimers(|_, claim| (claim.last.id == id).then_some(pointer));
        }
        let mut claimers = smallvec::SmallVec::<[ListenerId; 4]>::new();
        let is_under = |scene: &Scene, node| hits(scene, node, screen, &viewport);
        self.outermost(|dispatch| dispatch.deliver(pointer, is_under, |it| claimers.push(it)))?;
        let claims = claimers.into_iter().map(|listener| Claim { listener, last: pointer });
        self.scene()?.app_state.pointers.claims.extend(claims);
        Ok(())
    }

    pub(crate) fn cancel_claims(&mut self, which: impl Fn(&Claim) -> bool) -> Result<()> {
        self.tell_claimers(|_, claim| which(claim).then(|| cancelled(claim)))
    }

    /// Cancels the claims of listeners that were removed, or whose nodes are paused or despawned.
    pub(super) fn cancel_orphaned_claims(&mut self) -> Result<()> {
        self.tell_claimers(|scene, claim| {
            let is_listening = match scene.listener_priority(claim.listener) {
                Some(Priority::Node(node)) => scene.is_active(node),
                priority => priority.is_some(),
            };
            (!is_listening).then(|| cancelled(claim))
        })
    }

    /// Calls each claiming listener with the event that `event_for` returns for its claim, if any.
    /// Every event but a move ends the claim.
    fn tell_claimers(
        &mut self,
        event_for: impl Fn(&mut Scene, &Claim) -> Option<Pointer>,
    ) -> Result<()> {
        let mut index = 0;
        loop {
            let mut scene = self.scene()?;
            let Some(&claim) = scene.app_state.pointers.claims.get(index) else { return Ok(()) };
            index += 1;
            let Some(pointer) = event_for(&mut scene, &claim) else { continue };
            if pointer.phase == PointerPhase::Moved {
                scene.app_state.pointers.claims[index - 1].last = pointer;
            } else {
                index -= 1;
                scene.app_state.pointers.claims.remove(index);
            }
            drop(scene);
            self.outermost(|it| it.call_listener(claim.listener, &mut Event::new(pointer), true))?;
        }
    }
}

fn cancelled(claim: &Claim) -> Pointer {
    Pointer { phase: PointerPhase::Cancelled, ..claim.last }
}

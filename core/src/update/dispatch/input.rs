//! Turns the frame's input into events, and tracks which listeners have claimed a pointer.

use std::any::TypeId;
use std::mem;

use frameweave_jobs::Key;
use glam::Vec2;

use super::order::sort_listeners;
use super::picking::hits;
use super::{Dispatch, dispatcher};
use crate::error::Result;
use crate::events::{self, Claim, Event, ListenerId, Pointer, PointerId};
use crate::input::{Button, Input, InputEvent, PointerPhase};
use crate::scene::{Scene, Viewport};
use crate::schedule::{FrameMode, GraphJob, Read, Write};
use crate::time::Time;

/// The job that freezes the frame's input.
pub(crate) fn sync_input(
    mut input: Write<Input>,
    scene: Read<Scene>,
    viewport: Read<Viewport>,
    time: Read<Time>,
    mode: FrameMode,
) {
    if !mode.is_sealed {
        input.sync(time.are_steps_suspended(), |pixel| {
            scene.camera().screen_to_world(pixel, &viewport)
        });
    }
}

/// The job that sends each [`InputEvent`] of the frame, and the [`Pointer`] events that follow.
#[track_caller]
pub(crate) fn send_input_events(name: &str) -> GraphJob {
    dispatcher(name, send_all).reads(Key::of::<Input>()).reads(Key::of::<Viewport>())
}

fn send_all(dispatch: &mut Dispatch<'_>) -> Result<()> {
    dispatch.flush()?;
    if dispatch.from.mode.is_sealed {
        return Ok(());
    }
    for index in 0.. {
        let next = Read::<Input>::from(dispatch.from)?.events().get(index).copied();
        let Some(event) = next else { break };
        dispatch.lend_despawned()?;
        // No later frame sends this input, so a failure must not keep the rest from its listeners.
        let sent = dispatch.send(event);
        dispatch.contain(|| sent);
        let sent = dispatch.send_pointers(event);
        dispatch.contain(|| sent);
    }
    dispatch.scene()?.slots.take_back_lent();
    dispatch.flush()
}

impl Dispatch<'_> {
    /// Sends the [`Pointer`] events that follow from `event`.
    fn send_pointers(&mut self, event: InputEvent) -> Result<()> {
        let cursor = self.scene()?.app_state.pointers.cursor;
        match event {
            InputEvent::Button { button, pressed } => {
                let phase = if pressed { PointerPhase::Pressed } else { PointerPhase::Released };
                self.pointer(PointerId::Mouse(button), phase, cursor)
            }
            InputEvent::CursorMoved(to) => {
                self.scene()?.app_state.pointers.cursor = to;
                let buttons = [Button::Left, Button::Right, Button::Middle].map(PointerId::Mouse);
                buttons.into_iter().try_for_each(|id| self.pointer(id, PointerPhase::Moved, to))
            }
            InputEvent::Touch { id, phase, position } => {
                self.pointer(PointerId::Touch(id), phase, position)
            }
            InputEvent::FocusLost => self.cancel_claims(|_| true),
            _ => Ok(()),
        }
    }

    fn pointer(&mut self, id: PointerId, phase: PointerPhase, screen: Vec2) -> Result<()> {
        let viewport = *Read::<Viewport>::from(self.from)?;
        let world = self.scene()?.camera().screen_to_world(screen, &viewport);
        let pointer = Pointer { id, phase, screen, world };
        self.cancel_orphaned_claims()?;
        if phase != PointerPhase::Pressed {
            return self.tell_claimers(|_, claim| (claim.last.id == id).then_some(pointer));
        }
        let mut claimers = smallvec::SmallVec::<[ListenerId; 4]>::new();
        let (mut scene, clip_tests) = (self.scene()?, &mut self.buffers.clip_tests);
        let mut order = mem::take(&mut self.buffers.pressed);
        clip_tests.clear();
        let is_under = |scene: &Scene, node| hits(scene, node, screen, &viewport, clip_tests);
        sort_listeners(&mut scene, TypeId::of::<Event<Pointer>>(), is_under, &mut order);
        drop(scene);
        let result = self.outermost(|it| {
            events::deliver(pointer, it.from, &mut |event, _| {
                it.call_in_order(event, &mut order, |claimer| claimers.push(claimer))
            })
        });
        self.buffers.pressed = order;
        let pointers = &mut self.scene()?.app_state.pointers;
        pointers
            .claims
            .extend(claimers.into_iter().map(|listener| Claim { listener, last: pointer }));
        pointers.checked_at = None;
        result
    }

    pub(crate) fn cancel_claims(&mut self, which: impl Fn(&Claim) -> bool) -> Result<()> {
        self.tell_claimers(|_, claim| which(claim).then(|| cancelled(claim)))
    }

    /// Cancels the claims of listeners that were removed, or whose nodes are paused or despawned.
    pub(super) fn cancel_orphaned_claims(&mut self) -> Result<()> {
        let mut scene = self.scene()?;
        if !scene.may_have_orphaned_claims() {
            return Ok(());
        }
        scene.app_state.pointers.checked_at = Some(scene.silencings());
        drop(scene);
        self.tell_claimers(|scene, claim| {
            (!scene.is_listening(claim.listener)).then(|| cancelled(claim))
        })
    }

    /// Calls each claiming listener with the event that `event_for` returns for its claim, if any.
    /// Every event but a move ends the claim.
    fn tell_claimers(
        &mut self,
        event_for: impl Fn(&mut Scene, &Claim) -> Option<Pointer>,
    ) -> Result<()> {
        // Each claim is taken from the front, and goes to the back if it lasts.
        let count = self.scene()?.app_state.pointers.claims.len();
        for _ in 0..count {
            let mut scene = self.scene()?;
            let Some(claim) = scene.app_state.pointers.claims.pop_front() else { break };
            let pointer = event_for(&mut scene, &claim);
            if pointer.is_none_or(|pointer| pointer.phase == PointerPhase::Moved) {
                let last = pointer.unwrap_or(claim.last);
                scene.app_state.pointers.claims.push_back(Claim { last, ..claim });
            }
            drop(scene);
            if let Some(mut event) = pointer.map(Event::new) {
                let told = self.outermost(|it| it.call_listener(claim.listener, &mut event));
                self.contain(|| told);
            }
        }
        Ok(())
    }
}

impl Scene {
    /// Whether a listener that has claimed a press may have yet to get its cancel. Despawned nodes
    /// must not be freed until it has.
    pub(crate) fn may_have_orphaned_claims(&self) -> bool {
        let pointers = &self.app_state.pointers;
        pointers.has_claims() && pointers.checked_at != Some(self.silencings())
    }

    fn silencings(&self) -> u64 {
        self.app_state.callbacks.listeners.silencings + self.callbacks.listeners.silencings
    }
}

fn cancelled(claim: &Claim) -> Pointer {
    Pointer { phase: PointerPhase::Cancelled, ..claim.last }
}

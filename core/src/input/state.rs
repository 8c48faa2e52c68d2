//! The input that a frame sees.

use std::hash::Hash;
use std::mem::{replace, swap, take};

use glam::Vec2;

use super::composition::Composition;
use super::event_list::EventList;
use super::gamepad::{MAX_GAMEPADS, PadChanges, PadLevels};
use super::{Control, Gamepad, InputEvent, PadAxis, PadButton, PointerPhase, Touch};

const MAX_TOUCHES: usize = 32;

/// The keyboard, mouse and gamepads, as they stood when the frame began.
///
/// In a fixed step, edges, motion, wheel, text and events are those since the last fixed step,
/// so steps miss nothing and see nothing twice, however many a frame has. Of the input of a pause,
/// and of an earlier scene, steps get only the releases.
///
/// ```
/// # use frameweave::prelude::*;
/// # use std::time::Duration;
/// # let mut app = App::new();
/// app.send_input(InputEvent::Key { key: Key::Space, pressed: true });
/// app.step(Duration::ZERO)?;
/// assert!(app.get::<Input>()?.just_pressed(Key::Space));
/// # Ok::<(), Error>(())
/// ```
#[derive(Debug, Default)]
pub struct Input {
    // Each event is applied to the `next_` fields as it arrives, so no queue can grow.
    next_levels: Levels,
    next_changes: Changes,

    levels: Levels,
    cursor_world: Option<Vec2>,
    step_cursor_world: Option<Vec2>,
    frame_changes: Changes,
    /// The changes that no fixed step has seen yet.
    unstepped_changes: Changes,
    /// The changes that the running fixed step sees in place of the frame's. `None` outside a step.
    step_changes: Option<Changes>,
    last_step_changes: Changes,
    /// Whether it only repeats a step's input, with the point of the world that that step saw.
    is_repeat: bool,

    /// The release of each control that is down. A loss of focus sends them in the order pressed.
    next_held: Vec<InputEvent>,
    next_composition: Composition,
    composition: Composition,
    next_touches: Vec<Touch>,
    touches: Vec<Touch>,
    next_events: EventList,
    frame_events: EventList,
    unstepped_events: EventList,
    step_events: EventList,
}

/// The state that persists from frame to frame: the held controls and the cursor's position.
#[derive(Clone, Copy, Debug, Default)]
struct Levels {
    held: u128,
    cursor: Option<Vec2>,
    pads: [PadLevels; MAX_GAMEPADS],
}

/// The presses, releases and movement accumulated over one frame or one fixed step.
#[derive(Clone, Copy, Debug, Default)]
struct Changes {
    pressed: u128,
    released: u128,
    motion: Vec2,
    wheel: Vec2,
    pads: [PadChanges; MAX_GAMEPADS],
}

impl Changes {
    fn releases(self) -> Self {
        let pads = self.pads.map(|pad| PadChanges { pressed: 0, ..pad });
        Self { released: self.released, pads, ..Self::default() }
    }

    fn add(&mut self, later: Self) {
        self.pressed |= later.pressed;
        self.released |= later.released;
        self.motion += later.motion;
        self.wheel += later.wheel;
        for (pad, later) in self.pads.iter_mut().zip(later.pads) {
            pad.pressed |= later.pressed;
            pad.released |= later.released;
        }
    }
}

/// All that one fixed step saw of the input.
pub(crate) struct StepInput {
    levels: Levels,
    touches: Vec<Touch>,
    cursor_world: Option<Vec2>,
    changes: Changes,
    events: EventList,
    composition: Composition,
}

impl StepInput {
    /// An input of which the next fixed step sees the same.
    pub(crate) fn to_input(&self) -> Input {
        Input {
            levels: self.levels,
            touches: self.touches.clone(),
            step_cursor_world: self.cursor_world,
            unstepped_changes: self.changes,
            unstepped_events: self.events.clone(),
            composition: self.composition.clone(),
            is_repeat: true,
            ..Input::default()
        }
    }
}

impl Input {
    /// Whether the key or button is down.
    pub fn held(&self, control: impl Into<Control>) -> bool {
        self.has(control.into(), self.levels.held, Gamepad::held)
    }

    /// Whether the key or button went down since the last frame, even if it is up again.
    pub fn just_pressed(&self, control: impl Into<Control>) -> bool {
        self.has(control.into(), self.changes().pressed, Gamepad::just_pressed)
    }

    /// Whether the key or button went up since the last frame, even if it is down again.
    pub fn just_released(&self, control: impl Into<Control>) -> bool {
        self.has(control.into(), self.changes().released, Gamepad::just_released)
    }

    /// The cursor in pixels from the view's top left, or `None` while it is outside.
    pub fn cursor(&self) -> Option<Vec2> {
        self.levels.cursor
    }

    /// The point of the world under the cursor, by the camera as the frame or fixed step began.
    pub fn cursor_world(&self) -> Option<Vec2> {
        if self.step_changes.is_some() { self.step_cursor_world } else { self.cursor_world }
    }

    /// How far [`cursor`](Self::cursor) moved since the last frame, in pixels with y down.
    pub fn motion(&self) -> Vec2 {
        self.changes().motion
    }

    /// How many notches the wheel turned since the last frame; y is positive away from the user.
    pub fn wheel(&self) -> Vec2 {
        self.changes().wheel
    }

    /// The characters typed since the last frame.
    pub fn text(&self) -> &str {
        &self.event_list().text
    }

    /// What an input method is composing. Show it at the caret; once chosen, it comes as
    /// [`text`](Self::text). See [`WindowSettings::set_text_input`](crate::WindowSettings::set_text_input).
    pub fn composition(&self) -> &str {
        &self.composition.text
    }

    /// Where the caret is in the [`composition`](Self::composition), in bytes.
    pub fn composition_caret(&self) -> usize {
        self.composition().floor_char_boundary(self.composition.caret as usize)
    }

    /// The gamepad with this number, plugged in or not.
    pub fn gamepad(&self, number: u8) -> Gamepad {
        let index = usize::from(number);
        let both = self.levels.pads.get(index).zip(self.changes().pads.get(index));
        let (levels, changes) =
            both.map(|(&levels, &changes)| (levels, changes)).unwrap_or_default();
        Gamepad { number, levels, changes }
    }

    /// The gamepads that are plugged in, by their numbers.
    pub fn gamepads(&self) -> impl Iterator<Item = Gamepad> {
        self.all_pads().filter(Gamepad::is_connected)
    }

    /// The fingers that are down, oldest first.
    pub fn touches(&self) -> &[Touch] {
        &self.touches
    }

    /// The events that took effect since the last frame, in order. A loss of focus is followed
    /// by the cancels and releases it causes. Past 1024, only releases, cancels and losses of
    /// focus are kept.
    pub fn events(&self) -> &[InputEvent] {
        &self.event_list().events
    }

    /// Records an event. Jobs see it from the next [`sync`](Self::sync).
    pub(crate) fn queue(&mut self, event: InputEvent) {
        let is_effective = match event {
            _ if !event.is_finite() => false,
            InputEvent::Key { key, pressed } => self.set_held(key.into(), pressed),
            InputEvent::Button { button, pressed } => self.set_held(button.into(), pressed),
            InputEvent::PadButton { pad, button, pressed } => {
                self.set_pad_button(pad, button, pressed)
            }
            InputEvent::PadAxis { pad, axis, value } => self.next_pad(pad).is_some_and(|it| {
                replace(&mut it.axes[axis as usize], axis.clamp(value)) != axis.clamp(value)
            }),
            InputEvent::PadConnected(pad) => {
                let pad = self.next_levels.pads.get_mut(usize::from(pad));
                pad.is_some_and(|it| !replace(&mut it.is_connected, true))
            }
            InputEvent::PadDisconnected(pad) => {
                self.let_go_of(pad);
                self.next_pad(pad).map(take).is_some()
            }
            InputEvent::CompositionReset { caret } => {
                self.next_composition.reset(caret);
                true
            }
            InputEvent::Composed(character) => self.next_composition.push(character),
            InputEvent::FocusLost => return self.lose_focus(),
            InputEvent::CursorMoved(to) => {
                let from = self.next_levels.cursor.replace(to);
                self.next_changes.motion += to - from.unwrap_or(to);
                true
            }
            InputEvent::CursorLeft => self.next_levels.cursor.take().is_some(),
            InputEvent::Wheel(by) => {
                self.next_changes.wheel += by;
                true
            }
            InputEvent::KeyRepeated(key) => self.next_levels.held & Control::from(key).bit() != 0,
            InputEvent::Text(character) => !character.is_control(),
            InputEvent::Touch { id, phase, position } => self.touch(Touch { id, position }, phase),
        };
        if is_effective {
            self.next_events.push(event);
            self.next_held.retain(|&release| release != event);
            self.next_held.extend(event.release());
        }
    }

    /// Freezes the input for a new frame. While `steps_are_suspended`, only its releases are kept
    /// for later steps: a click in a pause menu must not fire a weapon once the game goes on.
    pub(crate) fn sync(&mut self, steps_are_suspended: bool, to_world: impl Fn(Vec2) -> Vec2) {
        self.levels = self.next_levels;
        self.touches.clone_from(&self.next_touches);
        self.composition.copy_from(&self.next_composition);
        swap(&mut self.frame_events, &mut self.next_events);
        self.next_events.clear();
        self.cursor_world = self.levels.cursor.map(to_world);
        self.frame_changes = take(&mut self.next_changes);

        let events = self.frame_events.events.iter().copied();
        if steps_are_suspended {
            self.unstepped_changes.add(self.frame_changes.releases());
            let releases = events.filter(|event| event.is_release());
            releases.for_each(|release| self.unstepped_events.push_from_pause(release));
        } else {
            events.for_each(|event| self.unstepped_events.push(event));
            self.unstepped_changes.add(self.frame_changes);
        }
        // The last frame may have failed inside a fixed step.
        self.end_fixed_steps();
    }

    /// Keeps all but the releases of the input so far from later steps, which belong to another
    /// scene.
    pub(crate) fn switch_scenes(&mut self) {
        self.unstepped_changes = self.unstepped_changes.releases();
        self.unstepped_events.keep_only_releases();
    }

    /// Makes the accessors report the changes since the last fixed step.
    pub(crate) fn begin_fixed_step(&mut self, to_world: impl Fn(Vec2) -> Vec2) {
        if !self.is_repeat {
            self.step_cursor_world = self.levels.cursor.map(to_world);
        }
        swap(&mut self.step_events, &mut self.unstepped_events);
        self.unstepped_events.clear();
        self.last_step_changes = take(&mut self.unstepped_changes);
        self.step_changes = Some(self.last_step_changes);
    }

    pub(crate) fn of_last_step(&self) -> StepInput {
        StepInput {
            levels: self.levels,
            touches: self.touches.clone(),
            cursor_world: self.step_cursor_world,
            changes: self.last_step_changes,
            events: self.step_events.clone(),
            composition: self.composition.clone(),
        }
    }

    /// Makes the accessors report the frame's changes again.
    pub(crate) fn end_fixed_steps(&mut self) {
        self.step_changes = None;
    }

    /// What the next frame and the next fixed step will see, unless more input comes. The cursor is
    /// left out, because it also moves over the overlay, which must not change a hash.
    pub(crate) fn state(&self) -> impl Hash {
        let bits = |point: Vec2| point.to_array().map(f32::to_bits);
        let changes = [self.next_changes, self.unstepped_changes]
            .map(|it| (it.pressed, it.released, bits(it.wheel)));
        let mut touches = [None; MAX_TOUCHES];
        for (place, touch) in touches.iter_mut().zip(&self.next_touches) {
            *place = Some((touch.id, bits(touch.position)));
        }
        let text = [&self.next_events.text, &self.unstepped_events.text];
        (self.next_levels.held, changes, touches, text)
    }

    /// Likewise for gamepads and the composition, or `None` while there is nothing of either.
    pub(crate) fn further_state(&self) -> Option<impl Hash> {
        let (pads, composition) = (self.next_levels.pads, &self.next_composition.text);
        let changes = [self.next_changes.pads, self.unstepped_changes.pads];
        let is_at_rest = (pads, changes) == Default::default() && composition.is_empty();
        let pads = pads.map(|it| (it.is_connected, it.held, it.axes.map(f32::to_bits)));
        (!is_at_rest).then_some((pads, changes, composition))
    }

    /// Looks a key or a mouse button up in `set`, and asks each pad about its own buttons.
    fn has(&self, control: Control, set: u128, of_pad: fn(&Gamepad, PadButton) -> bool) -> bool {
        match control {
            Control::Pad(button) => self.all_pads().any(|pad| of_pad(&pad, button)),
            _ => set & control.bit() != 0,
        }
    }

    fn all_pads(&self) -> impl Iterator<Item = Gamepad> {
        (0..MAX_GAMEPADS as u8).map(|number| self.gamepad(number))
    }

    fn changes(&self) -> &Changes {
        self.step_changes.as_ref().unwrap_or(&self.frame_changes)
    }

    fn event_list(&self) -> &EventList {
        if self.step_changes.is_some() { &self.step_events } else { &self.frame_events }
    }

    fn set_held(&mut self, control: Control, pressed: bool) -> bool {
        if (self.next_levels.held & control.bit() != 0) == pressed {
            return false;
        }
        self.next_levels.held ^= control.bit();
        let Changes { pressed: presses, released: releases, .. } = &mut self.next_changes;
        *if pressed { presses } else { releases } |= control.bit();
        true
    }

    fn next_pad(&mut self, pad: u8) -> Option<&mut PadLevels> {
        self.next_levels.pads.get_mut(usize::from(pad)).filter(|it| it.is_connected)
    }

    fn set_pad_button(&mut self, pad: u8, button: PadButton, pressed: bool) -> bool {
        let levels = self.next_pad(pad).filter(|it| (it.held & button.bit() != 0) != pressed);
        let Some(levels) = levels else { return false };
        levels.held ^= button.bit();
        let changes = &mut self.next_changes.pads[usize::from(pad)];
        *if pressed { &mut changes.pressed } else { &mut changes.released } |= button.bit();
        true
    }

    /// Releases a pad's buttons, and brings its axes to rest.
    fn let_go_of(&mut self, pad: u8) {
        let is_its =
            |it: &&InputEvent| matches!(**it, InputEvent::PadButton { pad: of, .. } if of == pad);
        while let Some(&release) = self.next_held.iter().find(is_its) {
            self.queue(release);
        }
        for axis in PadAxis::ALL {
            self.queue(InputEvent::PadAxis { pad, axis, value: 0.0 });
        }
    }

    fn touch(&mut self, touch: Touch, phase: PointerPhase) -> bool {
        let touches = &mut self.next_touches;
        match (phase, touches.iter().position(|down| down.id == touch.id)) {
            (PointerPhase::Pressed, None) if touches.len() < MAX_TOUCHES => touches.push(touch),
            (PointerPhase::Moved, Some(index)) => touches[index] = touch,
            (PointerPhase::Released | PointerPhase::Cancelled, Some(index)) => {
                touches.remove(index);
            }
            _ => return false,
        }
        true
    }

    fn lose_focus(&mut self) {
        self.next_events.push(InputEvent::FocusLost);
        while let Some(&Touch { id, position }) = self.next_touches.first() {
            self.queue(InputEvent::Touch { id, phase: PointerPhase::Cancelled, position });
        }
        while let Some(&release) = self.next_held.first() {
            self.queue(release);
        }
        (0..MAX_GAMEPADS as u8).for_each(|pad| self.let_go_of(pad));
        if !self.next_composition.text.is_empty() {
            self.queue(InputEvent::CompositionReset { caret: 0 });
        }
    }
}

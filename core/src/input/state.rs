//! The input that a frame sees.

use std::hash::Hash;
use std::mem::{swap, take};

use glam::Vec2;

use super::event_list::EventList;
use super::{Control, InputEvent, PointerPhase, Touch};

const MAX_TOUCHES: usize = 32;

/// The keyboard and mouse, as they stood when the frame began.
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

    /// In the order pressed, which is the order in which a loss of focus releases them.
    next_held: Vec<Control>,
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
}

/// The presses, releases and movement accumulated over one frame or one fixed step.
#[derive(Clone, Copy, Debug, Default)]
struct Changes {
    pressed: u128,
    released: u128,
    motion: Vec2,
    wheel: Vec2,
}

/// All that one fixed step saw of the input.
pub(crate) struct StepInput {
    levels: Levels,
    touches: Vec<Touch>,
    cursor_world: Option<Vec2>,
    changes: Changes,
    events: EventList,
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
            is_repeat: true,
            ..Input::default()
        }
    }
}

impl Input {
    /// Whether the key or button is down.
    pub fn held(&self, control: impl Into<Control>) -> bool {
        self.levels.held & control.into().bit() != 0
    }

    /// Whether the key or button went down since the last frame, even if it is up again.
    pub fn just_pressed(&self, control: impl Into<Control>) -> bool {
        self.changes().pressed & control.into().bit() != 0
    }

    /// Whether the key or button went up since the last frame, even if it is down again.
    pub fn just_released(&self, control: impl Into<Control>) -> bool {
        self.changes().released & control.into().bit() != 0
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
            InputEvent::Key { key, pressed } => self.set_held(Control::Key(key), pressed),
            InputEvent::Button { button, pressed } => {
                self.set_held(Control::Button(button), pressed)
            }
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
        }
    }

    /// Freezes the input for a new frame. While `steps_are_suspended`, only its releases are kept
    /// for later steps: a click in a pause menu must not fire a weapon once the game goes on.
    pub(crate) fn sync(&mut self, steps_are_suspended: bool, to_world: impl Fn(Vec2) -> Vec2) {
        self.levels = self.next_levels;
        self.touches.clone_from(&self.next_touches);
        swap(&mut self.frame_events, &mut self.next_events);
        self.next_events.clear();
        self.cursor_world = self.levels.cursor.map(to_world);
        self.frame_changes = take(&mut self.next_changes);

        let events = self.frame_events.events.iter().copied();
        self.unstepped_changes.released |= self.frame_changes.released;
        if steps_are_suspended {
            let releases = events.filter(|event| event.is_release());
            releases.for_each(|release| self.unstepped_events.push_from_pause(release));
        } else {
            events.for_each(|event| self.unstepped_events.push(event));
            self.unstepped_changes.pressed |= self.frame_changes.pressed;
            self.unstepped_changes.motion += self.frame_changes.motion;
            self.unstepped_changes.wheel += self.frame_changes.wheel;
        }
        // The last frame may have failed inside a fixed step.
        self.end_fixed_steps();
    }

    /// Keeps all but the releases of the input so far from later steps, which belong to another
    /// scene.
    pub(crate) fn switch_scenes(&mut self) {
        let released = self.unstepped_changes.released;
        self.unstepped_changes = Changes { released, ..Changes::default() };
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
        if pressed {
            self.next_changes.pressed |= control.bit();
            self.next_held.push(control);
        } else {
            self.next_changes.released |= control.bit();
            self.next_held.retain(|held| held.bit() != control.bit());
        }
        true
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
        while let Some(&control) = self.next_held.first() {
            self.queue(match control {
                Control::Key(key) => InputEvent::Key { key, pressed: false },
                Control::Button(button) => InputEvent::Button { button, pressed: false },
            });
        }
    }
}

//! The input that a frame sees.

use std::mem::take;

use glam::Vec2;

use super::{Control, InputEvent};

/// The keyboard and mouse, as they stood when the frame began.
///
/// In a fixed step, edges, motion and wheel are those since the last fixed step, so steps miss
/// nothing and see nothing twice, however many a frame has.
#[derive(Debug, Default)]
pub struct Input {
    // Events fold into these two as they come, so there is no queue to grow.
    next_levels: Levels,
    next_changes: Changes,

    levels: Levels,
    cursor_world: Option<Vec2>,
    frame_changes: Changes,
    /// What no fixed step has seen yet.
    unstepped_changes: Changes,
    /// What the running fixed step sees in place of the frame's changes.
    step_changes: Option<Changes>,
}

/// What lasts until an event changes it.
#[derive(Clone, Copy, Debug, Default)]
struct Levels {
    held: u128,
    cursor: Option<Vec2>,
}

/// What happened over a span of time.
#[derive(Clone, Copy, Debug, Default)]
struct Changes {
    pressed: u128,
    released: u128,
    motion: Vec2,
    wheel: Vec2,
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

    /// The point of the world under the cursor, by the camera as the frame began.
    pub fn cursor_world(&self) -> Option<Vec2> {
        self.cursor_world
    }

    /// How far [`cursor`](Self::cursor) moved since the last frame, in pixels with y down.
    pub fn motion(&self) -> Vec2 {
        self.changes().motion
    }

    /// How many notches the wheel turned since the last frame; y is positive away from the user.
    pub fn wheel(&self) -> Vec2 {
        self.changes().wheel
    }

    /// Takes in an event, which shows from the next [`sync`](Self::sync).
    pub(crate) fn queue(&mut self, event: InputEvent) {
        match event {
            InputEvent::Key { key, pressed } => self.switch(Control::Key(key).bit(), pressed),
            InputEvent::Button { button, pressed } => {
                self.switch(Control::Button(button).bit(), pressed)
            }
            InputEvent::FocusLost => self.switch(u128::MAX, false),
            InputEvent::CursorMoved(to) if to.is_finite() => {
                let from = self.next_levels.cursor.replace(to);
                self.next_changes.motion += to - from.unwrap_or(to);
            }
            InputEvent::CursorLeft => self.next_levels.cursor = None,
            InputEvent::Wheel(by) if by.is_finite() => self.next_changes.wheel += by,
            InputEvent::CursorMoved(_) | InputEvent::Wheel(_) => {}
        }
    }

    /// Freezes the input for a new frame.
    pub(crate) fn sync(&mut self, to_world: impl Fn(Vec2) -> Vec2) {
        self.levels = self.next_levels;
        self.cursor_world = self.levels.cursor.map(to_world);
        self.frame_changes = take(&mut self.next_changes);
        self.unstepped_changes.pressed |= self.frame_changes.pressed;
        self.unstepped_changes.released |= self.frame_changes.released;
        self.unstepped_changes.motion += self.frame_changes.motion;
        self.unstepped_changes.wheel += self.frame_changes.wheel;
        // The last frame may have failed inside a fixed step.
        self.end_fixed_steps();
    }

    /// Shows the changes since the last fixed step.
    pub(crate) fn begin_fixed_step(&mut self) {
        self.step_changes = Some(take(&mut self.unstepped_changes));
    }

    /// Shows the frame's changes again.
    pub(crate) fn end_fixed_steps(&mut self) {
        self.step_changes = None;
    }

    fn changes(&self) -> &Changes {
        self.step_changes.as_ref().unwrap_or(&self.frame_changes)
    }

    fn switch(&mut self, controls: u128, pressed: bool) {
        let before = self.next_levels.held;
        let after = if pressed { before | controls } else { before & !controls };
        self.next_changes.pressed |= after & !before;
        self.next_changes.released |= before & !after;
        self.next_levels.held = after;
    }
}

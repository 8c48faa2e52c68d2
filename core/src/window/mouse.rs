//! Hiding and holding the cursor.

use glam::Vec2;
use winit::window::{CursorGrabMode, Window as OsWindow};

use crate::{Cursor, InputEvent};

#[derive(Default)]
pub(super) struct Mouse {
    /// What the window has granted.
    cursor: Cursor,
    /// Where the system's cursor was last seen.
    position: Vec2,
    /// While grabbed, where the mouse's own motion has led.
    roaming: Vec2,
    /// X11 reports each motion twice to a client that confines the cursor.
    hears_double: bool,
}

impl Mouse {
    /// Changes the cursor. A hold that is refused is tried again by the next call.
    pub(super) fn follow(
        &mut self,
        window: &OsWindow,
        cursor: Cursor,
        mut send: impl FnMut(InputEvent),
    ) {
        if cursor == self.cursor {
            return;
        }
        let hold = |mode| window.set_cursor_grab(mode).is_ok();
        let granted = match cursor {
            Cursor::Confined if hold(CursorGrabMode::Confined) => cursor,
            Cursor::Grabbed if hold(CursorGrabMode::Locked) => cursor,
            // Of the systems that can confine a cursor, only X11 cannot lock one.
            Cursor::Grabbed if hold(CursorGrabMode::Confined) => {
                self.hears_double = true;
                cursor
            }
            _ => {
                hold(CursorGrabMode::None);
                if cursor == Cursor::Hidden { cursor } else { Cursor::Visible }
            }
        };
        window.set_cursor_visible(matches!(granted, Cursor::Visible | Cursor::Confined));
        if self.cursor == Cursor::Grabbed || granted == Cursor::Grabbed {
            // Leaving first keeps the jump from counting as motion.
            send(InputEvent::CursorLeft);
            send(InputEvent::CursorMoved(self.position));
        }
        (self.cursor, self.roaming) = (granted, self.position);
    }

    /// Whether the app is to get `event`. While grabbed, the system's cursor means nothing.
    pub(super) fn admits(&mut self, event: InputEvent) -> bool {
        match event {
            InputEvent::CursorMoved(to) => self.position = to,
            InputEvent::CursorLeft => {}
            _ => return true,
        }
        self.cursor != Cursor::Grabbed
    }

    /// The input that the mouse's own motion stands for, if any.
    pub(super) fn moved(&mut self, by: Vec2) -> Option<InputEvent> {
        (self.cursor == Cursor::Grabbed).then(|| {
            self.roaming += if self.hears_double { by / 2.0 } else { by };
            InputEvent::CursorMoved(self.roaming)
        })
    }
}

//! Hiding, confining and grabbing the cursor.

use glam::Vec2;
use winit::dpi::PhysicalPosition;
use winit::window::{CursorGrabMode, Window as OsWindow};

use super::desktop::Desktop;
use crate::{Cursor, InputEvent};

#[derive(Default)]
pub(super) struct Mouse {
    /// The cursor mode that the window system has granted.
    cursor: Cursor,
    /// Where the system's cursor was last seen.
    position: Vec2,
    /// The position that the app sees while the cursor is grabbed: raw mouse motion, summed.
    grabbed_position: Vec2,
    /// Raw motion must be halved, since X11 reports it twice to a client that confines the cursor.
    is_motion_doubled: bool,
}

impl Mouse {
    /// Asks the window for a cursor mode. If a grab is refused, the next call asks again.
    pub(super) fn set_cursor(
        &mut self,
        window: &OsWindow,
        (desktop, cursor): (Desktop, Cursor),
        mut send: impl FnMut(InputEvent),
    ) {
        if cursor == self.cursor {
            return;
        }
        // macOS locks the pointer wherever it is, and a click outside would take the focus away.
        if desktop == Desktop::MacOs && cursor == Cursor::Grabbed {
            let size = window.inner_size();
            _ = window.set_cursor_position(PhysicalPosition::new(size.width / 2, size.height / 2));
        }
        let grab = |mode| window.set_cursor_grab(mode).is_ok();
        let granted = match cursor {
            Cursor::Confined if grab(CursorGrabMode::Confined) => cursor,
            Cursor::Grabbed if grab(CursorGrabMode::Locked) => cursor,
            // Of the systems that can confine a cursor, only X11 cannot lock one.
            Cursor::Grabbed if grab(CursorGrabMode::Confined) => {
                self.is_motion_doubled = true;
                cursor
            }
            _ => {
                grab(CursorGrabMode::None);
                if cursor == Cursor::Hidden { cursor } else { Cursor::Visible }
            }
        };
        window.set_cursor_visible(matches!(granted, Cursor::Visible | Cursor::Confined));
        if self.cursor == Cursor::Grabbed || granted == Cursor::Grabbed {
            // The app's cursor jumps to the system's. `CursorLeft` goes first, so that the jump
            // does not count as motion.
            send(InputEvent::CursorLeft);
            send(InputEvent::CursorMoved(self.position));
        }
        (self.cursor, self.grabbed_position) = (granted, self.position);
    }

    /// Tracks the system's cursor, and returns whether the app should get `event`. Cursor events
    /// are dropped during a grab, when raw motion replaces them.
    pub(super) fn filter_event(&mut self, event: InputEvent) -> bool {
        match event {
            InputEvent::CursorMoved(to) => self.position = to,
            InputEvent::CursorLeft => {}
            _ => return true,
        }
        self.cursor != Cursor::Grabbed
    }

    /// Turns raw mouse motion into a cursor move while the cursor is grabbed.
    pub(super) fn raw_motion(&mut self, by: Vec2) -> Option<InputEvent> {
        (self.cursor == Cursor::Grabbed).then(|| {
            self.grabbed_position += if self.is_motion_doubled { by / 2.0 } else { by };
            InputEvent::CursorMoved(self.grabbed_position)
        })
    }
}

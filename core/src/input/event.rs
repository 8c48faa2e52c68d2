//! What a window, a host or a test reports.

use glam::Vec2;

use super::{Button, Key};

/// One change of the keyboard or mouse, for [`App::send_input`](crate::App::send_input).
///
/// Pressing what is held, releasing what is not, and non-finite numbers are ignored.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum InputEvent {
    /// A key went down or up.
    Key {
        /// Which key.
        key: Key,
        /// Whether it went down.
        pressed: bool,
    },
    /// A mouse button went down or up.
    Button {
        /// Which button.
        button: Button,
        /// Whether it went down.
        pressed: bool,
    },
    /// The cursor is now here, in pixels from the view's top left.
    CursorMoved(Vec2),
    /// The cursor left the view.
    CursorLeft,
    /// The wheel turned by this many notches; y is positive away from the user.
    Wheel(Vec2),
    /// The window lost focus, which releases all that is held.
    FocusLost,
}

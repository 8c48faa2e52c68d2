//! What a window, a host or a test reports.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::{Button, Key};

/// One change of the keyboard, mouse or touch screen, for
/// [`App::send_input`](crate::App::send_input).
///
/// Pressing what is held, releasing what is not, and non-finite numbers are ignored.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum InputEvent {
    /// A key went down or up.
    Key {
        /// Which key.
        key: Key,
        /// Whether it went down.
        pressed: bool,
    },
    /// The system repeated a key that is held, as a text field needs for Backspace.
    KeyRepeated(Key),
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
    /// A character was typed. Control characters are ignored: use their keys.
    Text(char),
    /// A finger changed. Only a press starts a touch, and at most 32 are down.
    Touch {
        /// The same for as long as the finger is down.
        id: u64,
        /// What it did.
        phase: PointerPhase,
        /// Pixels from the view's top left.
        position: Vec2,
    },
}

impl InputEvent {
    /// Whether it ends a press or a touch. Such events are kept where others are dropped, so that
    /// nothing seems to be held for ever.
    pub(crate) fn is_release(self) -> bool {
        match self {
            Self::Key { pressed, .. } | Self::Button { pressed, .. } => !pressed,
            Self::Touch { phase, .. } => phase.is_release(),
            event => event == Self::FocusLost,
        }
    }

    pub(crate) fn is_finite(self) -> bool {
        match self {
            Self::CursorMoved(at) | Self::Wheel(at) | Self::Touch { position: at, .. } => {
                at.is_finite()
            }
            _ => true,
        }
    }
}

/// What a pointer did.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum PointerPhase {
    /// It went down.
    Pressed,
    /// It moved.
    Moved,
    /// It went up.
    Released,
    /// It was taken away, as by a loss of focus.
    Cancelled,
}

impl PointerPhase {
    pub(crate) fn is_release(self) -> bool {
        matches!(self, Self::Released | Self::Cancelled)
    }
}

/// A finger that is down.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Touch {
    /// The id in its events.
    pub id: u64,
    /// Pixels from the view's top left.
    pub position: Vec2,
}

//! What a window, a host or a test reports.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::{Button, Key, PadAxis, PadButton};

/// One change of the keyboard, mouse, touch screen or a gamepad, for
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
    /// An input method's [composition](crate::Input::composition) starts afresh, and is empty.
    CompositionReset {
        /// Where its caret will be, in bytes, once its characters have followed.
        caret: u32,
    },
    /// The composition grew by a character, up to 1,024 bytes.
    Composed(char),
    /// A gamepad was plugged in, and has this number, from 0 to 7. Until then its events are ignored.
    PadConnected(u8),
    /// It was unplugged. The releases of all that it held come first.
    PadDisconnected(u8),
    /// A gamepad's button went down or up.
    PadButton {
        /// Which pad.
        pad: u8,
        /// Which button.
        button: PadButton,
        /// Whether it went down.
        pressed: bool,
    },
    /// A stick or a trigger moved.
    PadAxis {
        /// Which pad.
        pad: u8,
        /// Which axis.
        axis: PadAxis,
        /// Where it stands, with no dead zone.
        value: f32,
    },
}

impl InputEvent {
    /// Whether it ends a press or a touch. Such events are kept where others are dropped, so that
    /// nothing seems to be held for ever.
    pub(crate) fn is_release(self) -> bool {
        match self {
            Self::Key { pressed, .. }
            | Self::Button { pressed, .. }
            | Self::PadButton { pressed, .. } => !pressed,
            Self::PadDisconnected(_) => true,
            Self::Touch { phase, .. } => phase.is_release(),
            event => event == Self::FocusLost,
        }
    }

    /// For the press of a key or a button, the event that ends it.
    pub(super) fn release(mut self) -> Option<Self> {
        let (Self::Key { pressed, .. }
        | Self::Button { pressed, .. }
        | Self::PadButton { pressed, .. }) = &mut self
        else {
            return None;
        };
        std::mem::take(pressed).then_some(self)
    }

    pub(crate) fn is_finite(self) -> bool {
        match self {
            Self::CursorMoved(at) | Self::Wheel(at) | Self::Touch { position: at, .. } => {
                at.is_finite()
            }
            Self::PadAxis { value, .. } => value.is_finite(),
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

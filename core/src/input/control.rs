//! The things that can be held down.

use serde::{Deserialize, Serialize};

use super::PadButton;

/// A key, named for its place on a US keyboard, whatever the layout prints there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant is the name of its key")]
#[rustfmt::skip]
pub enum Key {
    A, B, C, D, E, F, G, H, I, J, K, L, M, N, O, P, Q, R, S, T, U, V, W, X, Y, Z, Digit0, Digit1,
    Digit2, Digit3, Digit4, Digit5, Digit6, Digit7, Digit8, Digit9, F1, F2, F3, F4, F5, F6, F7, F8,
    F9, F10, F11, F12, ArrowLeft, ArrowRight, ArrowUp, ArrowDown, Space, Enter, Escape, Tab,
    Backspace, Insert, Delete, Home, End, PageUp, PageDown, ShiftLeft, ShiftRight, ControlLeft,
    ControlRight, AltLeft, AltRight, SuperLeft, SuperRight, CapsLock, Minus, Equal, BracketLeft,
    BracketRight, Backslash, Semicolon, Quote, Backquote, Comma, Period, Slash, Numpad0, Numpad1,
    Numpad2, Numpad3, Numpad4, Numpad5, Numpad6, Numpad7, Numpad8, Numpad9, NumpadAdd,
    NumpadSubtract, NumpadMultiply, NumpadDivide, NumpadDecimal, NumpadEnter,
}

/// A mouse button.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Button {
    /// The primary button.
    Left,
    /// The secondary button.
    Right,
    /// The wheel, pressed down.
    Middle,
}

/// A [`Key`], a [`Button`] or a [`PadButton`]; each converts into it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Control {
    /// A key of the keyboard.
    Key(Key),
    /// A button of the mouse.
    Button(Button),
    /// That button of any gamepad.
    Pad(PadButton),
}

// Keys count up from the lowest bit and buttons down from the highest; they must not meet.
const _: () = assert!(Key::NumpadEnter as u32 + (Button::Middle as u32) < u128::BITS - 1);

impl Control {
    /// This control's bit in a set of keys and mouse buttons. Each pad has a set of its own.
    pub(super) fn bit(self) -> u128 {
        match self {
            Self::Key(key) => 1 << key as u32,
            Self::Button(button) => 1 << (u128::BITS - 1 - button as u32),
            Self::Pad(_) => 0,
        }
    }
}

impl From<Key> for Control {
    fn from(key: Key) -> Self {
        Self::Key(key)
    }
}

impl From<Button> for Control {
    fn from(button: Button) -> Self {
        Self::Button(button)
    }
}

impl From<PadButton> for Control {
    fn from(button: PadButton) -> Self {
        Self::Pad(button)
    }
}

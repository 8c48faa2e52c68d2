//! Translates winit's events into `InputEvent`s.

use glam::Vec2;
use winit::event::{MouseButton, MouseScrollDelta, TouchPhase, WindowEvent};
use winit::keyboard::{KeyCode, PhysicalKey};

use crate::input::{Button, InputEvent, Key, PointerPhase};

/// How many logical pixels a touchpad scrolls to equal one notch of a wheel.
const PIXELS_PER_NOTCH: f32 = 40.0;

/// The input that `event` carries, if any.
pub(super) fn input_event(event: &WindowEvent, scale: f64) -> Option<InputEvent> {
    Some(match *event {
        // Skips synthetic presses, which are keys held as focus arrives, like the Tab of Alt-Tab.
        WindowEvent::KeyboardInput { ref event, is_synthetic: false, .. } => {
            let PhysicalKey::Code(code) = event.physical_key else { return None };
            let (key, pressed) = (key(code)?, event.state.is_pressed());
            if event.repeat {
                InputEvent::KeyRepeated(key)
            } else {
                InputEvent::Key { key, pressed }
            }
        }
        WindowEvent::MouseInput { state, button, .. } => {
            let button = match button {
                MouseButton::Left => Button::Left,
                MouseButton::Right => Button::Right,
                MouseButton::Middle => Button::Middle,
                _ => return None,
            };
            InputEvent::Button { button, pressed: state.is_pressed() }
        }
        WindowEvent::CursorMoved { position, .. } => {
            InputEvent::CursorMoved(Vec2::new(position.x as f32, position.y as f32))
        }
        WindowEvent::CursorLeft { .. } => InputEvent::CursorLeft,
        WindowEvent::MouseWheel { delta, .. } => InputEvent::Wheel(match delta {
            MouseScrollDelta::LineDelta(x, y) => Vec2::new(x, y),
            MouseScrollDelta::PixelDelta(by) => {
                Vec2::new(by.x as f32, by.y as f32) / (scale as f32 * PIXELS_PER_NOTCH)
            }
        }),
        WindowEvent::Touch(touch) => InputEvent::Touch {
            id: touch.id,
            phase: match touch.phase {
                TouchPhase::Started => PointerPhase::Pressed,
                TouchPhase::Moved => PointerPhase::Moved,
                TouchPhase::Ended => PointerPhase::Released,
                TouchPhase::Cancelled => PointerPhase::Cancelled,
            },
            position: Vec2::new(touch.location.x as f32, touch.location.y as f32),
        },
        WindowEvent::Focused(false) => InputEvent::FocusLost,
        _ => return None,
    })
}

fn key(code: KeyCode) -> Option<Key> {
    macro_rules! keys {
        ($($theirs:ident=$ours:ident)*; $($same:ident)*) => {
            match code {
                $(KeyCode::$theirs => Some(Key::$ours),)*
                $(KeyCode::$same => Some(Key::$same),)*
                _ => None,
            }
        };
    }
    keys! {
        KeyA=A KeyB=B KeyC=C KeyD=D KeyE=E KeyF=F KeyG=G KeyH=H KeyI=I KeyJ=J KeyK=K KeyL=L KeyM=M
        KeyN=N KeyO=O KeyP=P KeyQ=Q KeyR=R KeyS=S KeyT=T KeyU=U KeyV=V KeyW=W KeyX=X KeyY=Y KeyZ=Z;
        Digit0 Digit1 Digit2 Digit3 Digit4 Digit5 Digit6 Digit7 Digit8 Digit9 F1 F2 F3 F4 F5 F6 F7
        F8 F9 F10 F11 F12 ArrowLeft ArrowRight ArrowUp ArrowDown Space Enter Escape Tab Backspace
        Insert Delete Home End PageUp PageDown ShiftLeft ShiftRight ControlLeft ControlRight AltLeft
        AltRight SuperLeft SuperRight CapsLock Minus Equal BracketLeft BracketRight Backslash
        Semicolon Quote Backquote Comma Period Slash Numpad0 Numpad1 Numpad2 Numpad3 Numpad4 Numpad5
        Numpad6 Numpad7 Numpad8 Numpad9 NumpadAdd NumpadSubtract NumpadMultiply NumpadDivide
        NumpadDecimal NumpadEnter
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_touchpad_scrolls_as_far_on_a_dense_display() {
        let delta = MouseScrollDelta::PixelDelta((0.0, 80.0).into());
        let (device_id, phase) = (winit::event::DeviceId::dummy(), TouchPhase::Moved);
        let event = WindowEvent::MouseWheel { device_id, delta, phase };
        assert_eq!(input_event(&event, 2.0), Some(InputEvent::Wheel(Vec2::Y)));
    }
}

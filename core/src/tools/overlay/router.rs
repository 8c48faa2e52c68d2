//! Decides who gets each input event: the overlay, the app, or both.
//!
//! The overlay may keep a press from the app, but never a release. `Input` ignores a release whose
//! press it did not see, so passing on every release is harmless, and no key or button sticks.

use std::collections::HashMap;
use std::mem::{replace, take};
use std::time::Duration;

use egui::{Event, Modifiers, Order, PointerButton, Pos2};
use glam::Vec2;

use crate::{Button, InputEvent, Key, PointerPhase, Viewport};

/// The most events queued for egui. A host that sends input but runs no frames would otherwise grow
/// the queue without end.
const MAX_EVENTS: usize = 4096;
/// Positions and wheel deltas are clamped to this, since egui's sums of larger ones could overflow.
const MAX_COORDINATE: Vec2 = Vec2::splat(1e6);

pub(super) struct Router {
    context: egui::Context,
    pub(super) is_hidden: bool,
    pub(super) toggle_key: Option<Key>,
    /// What the user's layout has on each key, as far as a window has told. Shortcuts go by this.
    pub(super) layout: HashMap<Key, egui::Key>,
    events: Vec<Event>,
    /// The cursor's position, in pixels from the view's top left.
    cursor: Option<Vec2>,
    /// The finger that stands in for the mouse.
    finger: Option<u64>,
    /// Every key that is down, whether the overlay or the app got the press.
    keys: Vec<Key>,
    /// The buttons that are down and whose press egui has seen.
    buttons: Vec<PointerButton>,
    has_keyboard: bool,
}

impl Router {
    pub(super) fn new(context: egui::Context) -> Self {
        Self {
            context,
            is_hidden: false,
            toggle_key: Some(Key::F1),
            layout: HashMap::new(),
            events: Vec::new(),
            cursor: None,
            finger: None,
            keys: Vec::new(),
            buttons: Vec::new(),
            has_keyboard: false,
        }
    }

    /// Passes `event` to egui where it applies, and returns whether to keep it from the app. While
    /// the cursor is grabbed, egui has no pointer.
    pub(super) fn claims(&mut self, event: InputEvent, is_grabbed: bool) -> bool {
        if is_grabbed {
            self.move_pointer(None);
        }
        match event {
            InputEvent::Key { key, pressed } => return self.key(key, pressed),
            InputEvent::KeyRepeated(key) => return self.key(key, true),
            InputEvent::Text(character) if self.has_keyboard && !character.is_control() => {
                self.send(Event::Text(character.into()));
                return true;
            }
            InputEvent::Composed(_) => return self.has_keyboard,
            InputEvent::Button { button, pressed } => return self.button(button, pressed),
            InputEvent::CursorMoved(to) if to.is_finite() && !is_grabbed => {
                self.move_pointer(Some(to))
            }
            InputEvent::CursorLeft => self.move_pointer(None),
            InputEvent::Wheel(by) if by.is_finite() && self.covers(self.cursor) => {
                let by = by.clamp(-MAX_COORDINATE, MAX_COORDINATE);
                self.send(Event::MouseWheel {
                    unit: egui::MouseWheelUnit::Line,
                    delta: egui::vec2(by.x, by.y),
                    phase: egui::TouchPhase::Move,
                    source: egui::MouseWheelSource::Unknown,
                    modifiers: self.modifiers(),
                });
                return true;
            }
            InputEvent::Touch { id, phase, position } if position.is_finite() => {
                return self.touch(id, phase, position);
            }
            InputEvent::FocusLost => {
                while let Some(&key) = self.keys.last() {
                    self.key(key, false);
                }
                self.cancel_interaction();
            }
            _ => {}
        }
        false
    }

    /// Takes the queued events, as the input of egui's next pass.
    pub(super) fn take_input(&mut self, viewport: Viewport, now: Duration) -> egui::RawInput {
        // Limits the scale: smaller text is unreadable, and larger text outgrows its atlas.
        let scale = viewport.scale().clamp(0.5, 8.0);
        let size = viewport.size() / (scale * self.context.zoom_factor());
        let mut input = egui::RawInput {
            screen_rect: Some(egui::Rect::from_min_size(Pos2::ZERO, egui::vec2(size.x, size.y))),
            time: Some(now.as_secs_f64()),
            events: take(&mut self.events),
            ..Default::default()
        };
        input.viewports.entry(input.viewport_id).or_default().native_pixels_per_point = Some(scale);
        input
    }

    /// Records whether a widget has the keyboard focus. Called after each of egui's passes.
    pub(super) fn update_keyboard_focus(&mut self) {
        self.has_keyboard = self.context.egui_wants_keyboard_input();
    }

    fn key(&mut self, key: Key, pressed: bool) -> bool {
        let (repeat, before) = (self.keys.contains(&key), self.modifiers());
        self.keys.retain(|&held| held != key);
        self.keys.extend(pressed.then_some(key));
        let modifiers = self.modifiers();
        if modifiers != before {
            self.send(Event::ModifiersChanged(modifiers));
        }
        if self.toggle_key == Some(key) {
            if pressed && !repeat {
                self.cancel_interaction();
                self.is_hidden ^= true;
                self.send(Event::ModifiersChanged(modifiers));
            }
            return pressed;
        }
        // egui gets key presses only while it has the focus. Otherwise Tab would give it the focus.
        if !self.is_hidden
            && (self.has_keyboard || !pressed)
            && let physical_key = egui::Key::from_name(&format!("{key:?}"))
            && let Some(key) = self.layout.get(&key).copied().or(physical_key)
        {
            self.send(Event::Key { key, physical_key, pressed, repeat, modifiers });
        }
        pressed && self.has_keyboard
    }

    /// Routes a mouse button, and returns whether to keep it from the app. egui also gets presses
    /// outside its panels, because those end typing and close menus.
    fn button(&mut self, button: Button, pressed: bool) -> bool {
        let button = match button {
            Button::Left => PointerButton::Primary,
            Button::Right => PointerButton::Secondary,
            Button::Middle => PointerButton::Middle,
        };
        if !pressed {
            self.release(button, self.cursor.map(|cursor| self.in_points(cursor)));
            return false;
        }
        // Assumes that a press on a panel takes the keyboard. Typing may follow before egui's next
        // pass says whether a field really got the focus.
        self.has_keyboard = self.covers(self.cursor);
        if let Some(cursor) = self.cursor.filter(|_| !self.is_hidden)
            && !self.buttons.contains(&button)
        {
            self.buttons.push(button);
            let (pos, modifiers) = (self.in_points(cursor), self.modifiers());
            self.send(Event::PointerButton { pos, button, pressed, modifiers });
        }
        self.has_keyboard
    }

    /// Tells egui that `button` was released. With no `position`, egui does not count a click.
    fn release(&mut self, button: PointerButton, position: Option<Pos2>) {
        if let Some(index) = self.buttons.iter().position(|&held| held == button) {
            self.buttons.swap_remove(index);
            let (pos, modifiers) = (position.unwrap_or(Pos2::new(-1.0, -1.0)), self.modifiers());
            // Releases may exceed `MAX_EVENTS`, since there are only as many as there were presses.
            self.events.push(Event::PointerButton { pos, button, pressed: false, modifiers });
            self.events.extend(position.is_none().then_some(Event::PointerGone));
        }
    }

    fn touch(&mut self, id: u64, phase: PointerPhase, position: Vec2) -> bool {
        let is_claimed = phase == PointerPhase::Pressed && self.covers(Some(position));
        if phase == PointerPhase::Pressed && self.finger.is_none() {
            self.finger = Some(id);
        }
        if self.finger == Some(id) {
            let mouse = self.cursor;
            self.move_pointer((phase != PointerPhase::Cancelled).then_some(position));
            if phase != PointerPhase::Moved {
                self.button(Button::Left, phase == PointerPhase::Pressed);
            }
            if matches!(phase, PointerPhase::Released | PointerPhase::Cancelled) {
                self.finger = None;
                self.send(Event::PointerGone);
            }
            self.cursor = mouse;
        }
        is_claimed
    }

    fn move_pointer(&mut self, at: Option<Vec2>) {
        if replace(&mut self.cursor, at) != at && !self.is_hidden {
            self.send(at.map_or(Event::PointerGone, |at| Event::PointerMoved(self.in_points(at))));
        }
    }

    /// Ends all dragging and typing.
    fn cancel_interaction(&mut self) {
        while let Some(&button) = self.buttons.last() {
            self.release(button, None);
        }
        self.context.memory_mut(egui::Memory::stop_text_input);
        (self.finger, self.has_keyboard) = (None, false);
    }

    /// Whether a panel lies under `pixel`, as last drawn.
    fn covers(&self, pixel: Option<Vec2>) -> bool {
        let pixel = pixel.filter(|_| !self.is_hidden);
        let layer = pixel.and_then(|pixel| self.context.layer_id_at(self.in_points(pixel)));
        layer.is_some_and(|layer| layer.order != Order::Background)
    }

    fn in_points(&self, pixel: Vec2) -> Pos2 {
        Pos2::from(pixel.clamp(-MAX_COORDINATE, MAX_COORDINATE).to_array())
            / self.context.pixels_per_point()
    }

    fn modifiers(&self) -> Modifiers {
        let either = |left, right| self.keys.contains(&left) || self.keys.contains(&right);
        let (ctrl, is_mac) =
            (either(Key::ControlLeft, Key::ControlRight), cfg!(target_os = "macos"));
        let mac_cmd = is_mac && either(Key::SuperLeft, Key::SuperRight);
        Modifiers {
            alt: either(Key::AltLeft, Key::AltRight),
            shift: either(Key::ShiftLeft, Key::ShiftRight),
            command: if is_mac { mac_cmd } else { ctrl },
            ctrl,
            mac_cmd,
        }
    }

    fn send(&mut self, event: Event) {
        if !self.is_hidden && self.events.len() < MAX_EVENTS {
            self.events.push(event);
        }
    }
}

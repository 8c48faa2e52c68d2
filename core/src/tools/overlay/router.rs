//! Who gets each input event: the overlay, the app, or both.
//!
//! Only what begins something is ever kept from the app. `Input` ignores the end of what it did
//! not see begin, so every release can be passed on, and nothing sticks.

use std::mem::{replace, take};
use std::time::Duration;

use egui::{Event, Modifiers, Order, PointerButton, Pos2};
use glam::Vec2;

use crate::{Button, InputEvent, Key, PointerPhase, Viewport};

/// A host may send input and run no frames.
const MAX_EVENTS: usize = 4096;
/// egui's sums of larger numbers could overflow.
const FAR: Vec2 = Vec2::splat(1e6);

pub(super) struct Router {
    context: egui::Context,
    pub(super) is_hidden: bool,
    pub(super) toggle_key: Option<Key>,
    events: Vec<Event>,
    /// In pixels from the view's top left.
    cursor: Option<Vec2>,
    /// The finger that stands in for the mouse.
    finger: Option<u64>,
    /// All that are down, whoever took them.
    keys: Vec<Key>,
    /// Those that egui has seen go down.
    buttons: Vec<PointerButton>,
    has_keyboard: bool,
}

impl Router {
    pub(super) fn new(context: egui::Context) -> Self {
        Self {
            context,
            is_hidden: false,
            toggle_key: Some(Key::F1),
            events: Vec::new(),
            cursor: None,
            finger: None,
            keys: Vec::new(),
            buttons: Vec::new(),
            has_keyboard: false,
        }
    }

    /// Whether `event` is for the overlay alone. A grabbed cursor points at nothing.
    pub(super) fn claims(&mut self, event: InputEvent, is_grabbed: bool) -> bool {
        if is_grabbed {
            self.point(None);
        }
        match event {
            InputEvent::Key { key, pressed } => return self.key(key, pressed),
            InputEvent::KeyRepeated(key) => return self.key(key, true),
            InputEvent::Text(character) if self.has_keyboard && !character.is_control() => {
                self.send(Event::Text(character.into()));
                return true;
            }
            InputEvent::Button { button, pressed } => return self.button(button, pressed),
            InputEvent::CursorMoved(to) if to.is_finite() && !is_grabbed => self.point(Some(to)),
            InputEvent::CursorLeft => self.point(None),
            InputEvent::Wheel(by) if by.is_finite() && self.covers(self.cursor) => {
                let by = by.clamp(-FAR, FAR);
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
                self.let_go();
            }
            _ => {}
        }
        false
    }

    /// All that egui has yet to see.
    pub(super) fn take_input(&mut self, viewport: Viewport, now: Duration) -> egui::RawInput {
        // Beyond these, text is unreadable or outgrows its atlas.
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

    /// For after each of egui's passes.
    pub(super) fn follow_focus(&mut self) {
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
                self.let_go();
                self.is_hidden ^= true;
                self.send(Event::ModifiersChanged(modifiers));
            }
            return pressed;
        }
        // Without the keyboard, egui would still take the focus on Tab.
        if !self.is_hidden
            && (self.has_keyboard || !pressed)
            && let Some(key) = egui::Key::from_name(&format!("{key:?}"))
        {
            self.send(Event::Key { key, physical_key: Some(key), pressed, repeat, modifiers });
        }
        pressed && self.has_keyboard
    }

    /// egui sees presses beside its panels too, which end typing and close menus.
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
        // Typing may follow before egui has said whether the press gave a field the focus.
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

    /// With no `position`, the release is no click.
    fn release(&mut self, button: PointerButton, position: Option<Pos2>) {
        if let Some(index) = self.buttons.iter().position(|&held| held == button) {
            self.buttons.swap_remove(index);
            let (pos, modifiers) = (position.unwrap_or(Pos2::new(-1.0, -1.0)), self.modifiers());
            // Past the limit too, since there are only as many as there were presses.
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
            self.point((phase != PointerPhase::Cancelled).then_some(position));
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

    fn point(&mut self, at: Option<Vec2>) {
        if replace(&mut self.cursor, at) != at && !self.is_hidden {
            self.send(at.map_or(Event::PointerGone, |at| Event::PointerMoved(self.in_points(at))));
        }
    }

    /// Ends all dragging and typing.
    fn let_go(&mut self) {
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
        Pos2::from(pixel.clamp(-FAR, FAR).to_array()) / self.context.pixels_per_point()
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

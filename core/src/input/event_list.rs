//! A list of input events with a fixed capacity.

use super::InputEvent;
use super::PointerPhase::{Cancelled, Released};

const MAX_EVENTS: usize = 1024;
/// Extra room that only releases may use, so that a full list leaves no key or finger stuck down.
const RESERVE: usize = 256;

#[derive(Debug)]
pub(super) struct EventList {
    pub(super) events: Vec<InputEvent>,
    pub(super) text: String,
}

impl Default for EventList {
    fn default() -> Self {
        Self {
            events: Vec::with_capacity(MAX_EVENTS + RESERVE),
            text: String::with_capacity(MAX_EVENTS * 4),
        }
    }
}

impl EventList {
    pub(super) fn push(&mut self, event: InputEvent) {
        let is_release = matches!(
            event,
            InputEvent::FocusLost
                | InputEvent::Key { pressed: false, .. }
                | InputEvent::Button { pressed: false, .. }
                | InputEvent::Touch { phase: Released | Cancelled, .. }
        );
        if self.events.len() < MAX_EVENTS + if is_release { RESERVE } else { 0 } {
            self.events.push(event);
            if let InputEvent::Text(character) = event {
                self.text.push(character);
            }
        }
    }

    pub(super) fn clear(&mut self) {
        self.events.clear();
        self.text.clear();
    }
}

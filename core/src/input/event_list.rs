//! A bounded record of events.

use super::InputEvent;
use super::PointerPhase::{Cancelled, Released};

const MAX_EVENTS: usize = 1024;
/// Room past the limit for releasing all that can be held, so that nothing sticks.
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
        let ends = matches!(
            event,
            InputEvent::FocusLost
                | InputEvent::Key { pressed: false, .. }
                | InputEvent::Button { pressed: false, .. }
                | InputEvent::Touch { phase: Released | Cancelled, .. }
        );
        if self.events.len() < MAX_EVENTS + if ends { RESERVE } else { 0 } {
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

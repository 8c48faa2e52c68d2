//! A list of input events with a fixed capacity.

use super::InputEvent;

const MAX_EVENTS: usize = 1024;
/// Extra room that only releases may use, so that a full list leaves no key or finger stuck down.
const RESERVE: usize = 256;

#[derive(Clone, Debug)]
pub(super) struct EventList {
    pub(super) events: Vec<InputEvent>,
    pub(super) text: String,
    /// How many of the events came through `push_from_pause`.
    from_pause: usize,
}

impl Default for EventList {
    fn default() -> Self {
        Self {
            events: Vec::with_capacity(MAX_EVENTS + RESERVE),
            text: String::with_capacity(MAX_EVENTS * 4),
            from_pause: 0,
        }
    }
}

impl EventList {
    pub(super) fn push(&mut self, event: InputEvent) {
        if self.events.len() < MAX_EVENTS + if event.is_release() { RESERVE } else { 0 } {
            self.events.push(event);
            if let InputEvent::Text(character) = event {
                self.text.push(character);
            }
        }
    }

    /// Adds a release from a pause. A long pause is cut short, so that it leaves room for the
    /// events that follow it.
    pub(super) fn push_from_pause(&mut self, release: InputEvent) {
        if self.from_pause < RESERVE {
            self.from_pause += 1;
            self.push(release);
        }
    }

    pub(super) fn keep_only_releases(&mut self) {
        self.events.retain(|event| event.is_release());
        self.text.clear();
    }

    pub(super) fn clear(&mut self) {
        self.from_pause = 0;
        self.events.clear();
        self.text.clear();
    }
}

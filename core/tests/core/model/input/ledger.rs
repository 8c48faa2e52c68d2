//! An account of the input that the next frame and the next fixed step must see.

use std::mem::take;

use frameweave::Control;
use frameweave::prelude::*;

use crate::model::seeds::Counts;

pub(super) const CONTROLS: [Control; 4] = [
    Control::Key(Key::Space),
    Control::Key(Key::Escape),
    Control::Key(Key::A),
    Control::Button(Button::Left),
];

/// One change, and how far it moved the cursor.
type Change = (InputEvent, Vec2);

/// All that a job can learn of the changes. The arrays follow [`CONTROLS`].
#[derive(Debug, PartialEq)]
pub(super) struct View {
    held: [bool; 4],
    pressed: [bool; 4],
    released: [bool; 4],
    motion: Vec2,
    wheel: Vec2,
    text: String,
    events: Vec<InputEvent>,
}

impl View {
    pub(super) fn of(input: &Input) -> Self {
        Self {
            held: CONTROLS.map(|control| input.held(control)),
            pressed: CONTROLS.map(|control| input.just_pressed(control)),
            released: CONTROLS.map(|control| input.just_released(control)),
            motion: input.motion(),
            wheel: input.wheel(),
            text: input.text().into(),
            events: input.events().into(),
        }
    }

    fn expected(held: [bool; 4], changes: &[Change]) -> Self {
        let events: Vec<_> = changes.iter().map(|&(event, _)| event).collect();
        let (mut wheel, mut text) = (Vec2::ZERO, String::new());
        for event in &events {
            match *event {
                InputEvent::Wheel(by) => wheel += by,
                InputEvent::Text(character) => text.push(character),
                _ => {}
            }
        }
        Self {
            held,
            pressed: CONTROLS.map(|control| events.contains(&edge(control, true))),
            released: CONTROLS.map(|control| events.contains(&edge(control, false))),
            motion: changes.iter().map(|&(_, motion)| motion).sum(),
            wheel,
            text,
            events,
        }
    }
}

#[derive(Default)]
pub(super) struct Ledger {
    /// The frame that is about to run is one in which game time stands still.
    pub(super) is_paused: bool,
    /// What the listener of `InputEvent` has heard in this frame.
    pub(super) heard: Vec<InputEvent>,
    pub(super) faults: Vec<String>,
    pub(super) counts: Counts,

    cursor: Option<Vec2>,
    held: [bool; 4],
    /// Changes that no frame has taken in, those of this frame, and those that await a step.
    queued: Vec<Change>,
    frame: Vec<Change>,
    unstepped: Vec<Change>,
}

impl Ledger {
    /// Presses or releases one of the [`CONTROLS`].
    pub(super) fn toggle(&mut self, index: usize) -> InputEvent {
        self.held[index] ^= true;
        self.queue(edge(CONTROLS[index], self.held[index]))
    }

    pub(super) fn queue(&mut self, event: InputEvent) -> InputEvent {
        let motion = match event {
            InputEvent::CursorMoved(to) => to - self.cursor.replace(to).unwrap_or(to),
            _ => Vec2::ZERO,
        };
        self.queued.push((event, motion));
        event
    }

    pub(super) fn begin_frame(&mut self) {
        self.frame = take(&mut self.queued);
        let mut for_steps = self.frame.clone();
        if self.is_paused {
            self.counts.add("changes in a pause", keep_releases(&mut for_steps));
        }
        self.unstepped.append(&mut for_steps);
    }

    /// What the old scene's frames have seen is not for the new scene's steps.
    pub(super) fn switch_scenes(&mut self) {
        self.counts.add("changes before a switch", keep_releases(&mut self.unstepped));
    }

    pub(super) fn see(&mut self, phase: Phase, view: View) {
        let changes = match phase {
            Phase::FixedUpdate => take(&mut self.unstepped),
            _ => self.frame.clone(),
        };
        self.counts
            .add("changes seen by steps", phase == Phase::FixedUpdate && !changes.is_empty());
        let expected = View::expected(self.held, &changes);
        if view != expected {
            self.faults.push(format!("{phase:?} saw\n{view:?}, not\n{expected:?}"));
        }
    }

    pub(super) fn frame_events(&self) -> Vec<InputEvent> {
        self.frame.iter().map(|&(event, _)| event).collect()
    }
}

fn edge(control: Control, pressed: bool) -> InputEvent {
    match control {
        Control::Key(key) => InputEvent::Key { key, pressed },
        Control::Button(button) => InputEvent::Button { button, pressed },
        _ => unreachable!("the test has only keys and buttons"),
    }
}

/// Returns how many changes it dropped.
fn keep_releases(changes: &mut Vec<Change>) -> usize {
    let is_release = |event| CONTROLS.iter().any(|&control| event == edge(control, false));
    changes.extract_if(.., |&mut (event, _)| !is_release(event)).count()
}

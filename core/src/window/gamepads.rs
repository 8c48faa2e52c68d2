//! Gamepads, with gilrs.

use gilrs::ev::filter::axis_dpad_to_button;
use gilrs::{Axis, Button, EventType, Filter, Gilrs, GilrsBuilder};

use crate::input::{InputEvent, MAX_GAMEPADS, PadAxis, PadButton};

#[derive(Default)]
pub(super) struct Gamepads {
    /// `None` if the system offers no pads to this process.
    gilrs: Option<Gilrs>,
    pads: Pads,
}

impl Gamepads {
    pub(super) fn open(send: &mut impl FnMut(InputEvent)) -> Self {
        // Its filters would apply a dead zone, and ours is applied as an axis is read.
        let builder = GilrsBuilder::new().with_default_filters(false).set_update_state(false);
        let gilrs = builder.with_force_feedback(false).build();
        let gilrs = gilrs.inspect_err(|cause| log::warn!("gamepads are unavailable: {cause}")).ok();
        let mut pads = Pads::default();
        for (id, _) in gilrs.iter().flat_map(Gilrs::gamepads) {
            pads.translate(id.into(), EventType::Connected, send);
        }
        Self { gilrs, pads }
    }

    pub(super) fn poll(&mut self, is_focused: bool, send: &mut impl FnMut(InputEvent)) {
        self.pads.set_focus(is_focused, send);
        let Some(gilrs) = &mut self.gilrs else { return };
        while let Some(event) = gilrs.next_event().filter_ev(&axis_dpad_to_button, gilrs) {
            gilrs.update(&event);
            self.pads.translate(event.id.into(), event.event, send);
        }
    }

    /// Unplugs all, as nothing would report their releases any more.
    pub(super) fn close(mut self, send: &mut impl FnMut(InputEvent)) {
        for pad in self.pads.by_number.into_iter().flatten() {
            self.pads.translate(pad.id, EventType::Disconnected, send);
        }
    }
}

/// Our side of gilrs.
#[derive(Default)]
struct Pads {
    by_number: [Option<Pad>; MAX_GAMEPADS],
    /// Pads report to every process, so only plugging is passed on without the focus.
    is_focused: bool,
}

#[derive(Clone, Copy)]
struct Pad {
    id: usize,
    axes: [f32; PadAxis::ALL.len()],
}

impl Pads {
    /// A stick that is held still sends nothing, so its place is sent again with the focus.
    fn set_focus(&mut self, is_focused: bool, send: &mut impl FnMut(InputEvent)) {
        if !std::mem::replace(&mut self.is_focused, is_focused) && is_focused {
            for (pad, state) in (0..).zip(self.by_number) {
                let axes = PadAxis::ALL.into_iter().zip(state.into_iter().flat_map(|it| it.axes));
                axes.for_each(|(axis, value)| send(InputEvent::PadAxis { pad, axis, value }));
            }
        }
    }

    fn translate(&mut self, id: usize, event: EventType, send: &mut impl FnMut(InputEvent)) {
        let known = self.by_number.iter().position(|pad| pad.is_some_and(|pad| pad.id == id));
        let Some(number) = known else {
            let free = self.by_number.iter().position(Option::is_none);
            if let Some(number) = free.filter(|_| event == EventType::Connected) {
                self.by_number[number] = Some(Pad { id, axes: Default::default() });
                send(InputEvent::PadConnected(number as u8));
            }
            return;
        };
        if event == EventType::Disconnected {
            self.by_number[number] = None;
            return send(InputEvent::PadDisconnected(number as u8));
        }
        let input = input_event(number as u8, event);
        if let (Some(InputEvent::PadAxis { axis, value, .. }), Some(pad)) =
            (input, &mut self.by_number[number])
        {
            pad.axes[axis as usize] = value;
        }
        input.into_iter().filter(|_| self.is_focused).for_each(send);
    }
}

fn input_event(pad: u8, event: EventType) -> Option<InputEvent> {
    let press =
        |theirs, pressed| Some(InputEvent::PadButton { pad, button: button(theirs)?, pressed });
    let (axis, value) = match event {
        EventType::ButtonPressed(theirs, _) => return press(theirs, true),
        EventType::ButtonReleased(theirs, _) => return press(theirs, false),
        EventType::ButtonChanged(Button::LeftTrigger2, value, _) => (PadAxis::LeftTrigger, value),
        EventType::ButtonChanged(Button::RightTrigger2, value, _) => (PadAxis::RightTrigger, value),
        EventType::AxisChanged(Axis::LeftStickX, value, _) => (PadAxis::LeftX, value),
        EventType::AxisChanged(Axis::LeftStickY, value, _) => (PadAxis::LeftY, value),
        EventType::AxisChanged(Axis::RightStickX, value, _) => (PadAxis::RightX, value),
        EventType::AxisChanged(Axis::RightStickY, value, _) => (PadAxis::RightY, value),
        _ => return None,
    };
    Some(InputEvent::PadAxis { pad, axis, value })
}

fn button(theirs: Button) -> Option<PadButton> {
    Some(match theirs {
        Button::South => PadButton::South,
        Button::East => PadButton::East,
        Button::West => PadButton::West,
        Button::North => PadButton::North,
        Button::LeftTrigger => PadButton::LeftBumper,
        Button::RightTrigger => PadButton::RightBumper,
        Button::LeftTrigger2 => PadButton::LeftTrigger,
        Button::RightTrigger2 => PadButton::RightTrigger,
        Button::Select => PadButton::Select,
        Button::Start => PadButton::Start,
        Button::Mode => PadButton::Mode,
        Button::LeftThumb => PadButton::LeftStick,
        Button::RightThumb => PadButton::RightStick,
        Button::DPadUp => PadButton::DPadUp,
        Button::DPadDown => PadButton::DPadDown,
        Button::DPadLeft => PadButton::DPadLeft,
        Button::DPadRight => PadButton::DPadRight,
        Button::C | Button::Z | Button::Unknown => return None,
    })
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use EventType::*;

    use super::*;
    use crate::prelude::{App, Input, Phase, Read, Recording, Status, Write};

    /// An app whose fixed steps count the presses of South, and follow the sticks.
    fn counter() -> App {
        let mut app = App::new();
        app.register_resource::<(u32, f32)>("count").unwrap();
        app.insert((0_u32, 0.0_f32));
        let count = |input: Read<Input>, mut count: Write<(u32, f32)>| {
            count.0 += u32::from(input.just_pressed(PadButton::South));
            count.1 += input.gamepads().map(|pad| pad.left_stick().x).sum::<f32>();
        };
        app.add_job(Phase::FixedUpdate, "count", count).unwrap();
        app
    }

    #[test]
    fn what_gilrs_reports_reaches_the_steps_and_replays_to_the_same_hashes() {
        let (file, mut app, mut pads) =
            (tempfile::NamedTempFile::new().unwrap(), counter(), Pads::default());
        let code = Button::South.to_nec().unwrap();
        app.record(file.path(), &()).unwrap();
        let mut frame = |is_focused, events: &[(usize, EventType)]| {
            let send = &mut |input| app.send_input(input);
            pads.set_focus(is_focused, send);
            events.iter().for_each(|&(id, event)| pads.translate(id, event, send));
            app.step(Duration::from_millis(20)).unwrap();
            let input = app.get::<Input>().unwrap();
            ([input.gamepad(0), input.gamepad(1)], *app.get::<(u32, f32)>().unwrap())
        };

        let press = ButtonPressed(Button::South, code);
        let tilt = AxisChanged(Axis::LeftStickX, 1.0, code);
        let ([first, second], count) =
            frame(false, &[(7, Connected), (3, Connected), (3, press), (3, tilt)]);
        assert!(first.is_connected() && second.is_connected() && count == (0, 0.0));
        let pull = ButtonChanged(Button::RightTrigger2, 1.0, code);
        let ([first, second], count) = frame(true, &[(7, press), (3, pull), (9, press)]);
        assert!(first.held(PadButton::South) && second.right_trigger() == 1.0 && count == (1, 1.0));
        let ([first, second], count) = frame(true, &[(7, Disconnected)]);
        assert!(
            first.just_released(PadButton::South) && second.is_connected() && count == (1, 2.0)
        );
        let ([first, _], _) = frame(true, &[(9, Connected)]);
        assert!(first.is_connected() && !first.held(PadButton::South));

        let mut replay = counter();
        replay.replay(Recording::open(file.path()).unwrap()).unwrap();
        while replay.step(Duration::ZERO).unwrap() != Status::Ended {}
        assert_eq!(
            (replay.step_hash(), *replay.get().unwrap()),
            (app.step_hash(), (1_u32, 3.0_f32))
        );
    }
}

//! Gamepads, from their events on. `window/gamepads.rs` tests the events that gilrs gives.

use frameweave::PadAxis;
use frameweave::prelude::*;

use crate::apps::{Log, STEP, app_on, every_mode, run};

fn south(pad: u8, pressed: bool) -> InputEvent {
    InputEvent::PadButton { pad, button: PadButton::South, pressed }
}

fn tilt(axis: PadAxis, value: f32) -> InputEvent {
    InputEvent::PadAxis { pad: 0, axis, value }
}

fn frame<const N: usize>(app: &mut App, events: [InputEvent; N]) -> frameweave::Gamepad {
    events.into_iter().for_each(|event| app.send_input(event));
    run(app, 1);
    app.get::<Input>().unwrap().gamepad(0)
}

#[test]
fn a_stick_has_a_round_dead_zone_and_then_grows_to_one() {
    let mut app = app_on(0);
    frame(&mut app, [InputEvent::PadConnected(0)]);
    for (x, y, expected) in
        [(0.1, -0.15, (0.0, 0.0)), (0.36, 0.48, (0.3, 0.4)), (-3.0, 0.0, (-1.0, 0.0))]
    {
        let pad = frame(&mut app, [tilt(PadAxis::LeftX, x), tilt(PadAxis::LeftY, y)]);
        assert!(pad.left_stick().abs_diff_eq(expected.into(), 1e-6), "{}", pad.left_stick());
    }
    let pad = frame(&mut app, [tilt(PadAxis::LeftX, f32::NAN), tilt(PadAxis::LeftTrigger, 0.04)]);
    assert_eq!(
        (pad.axis(PadAxis::LeftX), pad.axis(PadAxis::LeftTrigger), pad.left_trigger()),
        (-1.0, 0.04, 0.0)
    );
}

#[test]
fn unplugging_or_losing_the_focus_lets_go_of_everything() {
    for (event, is_connected) in
        [(InputEvent::PadDisconnected(0), false), (InputEvent::FocusLost, true)]
    {
        let mut app = app_on(0);
        assert!(
            !frame(&mut app, [south(0, true), InputEvent::PadConnected(8)]).held(PadButton::South)
        );
        frame(&mut app, [InputEvent::PadConnected(0), south(0, true), tilt(PadAxis::RightY, 1.0)]);
        let pad = frame(&mut app, [event]);
        assert!(pad.just_released(PadButton::South) && !pad.held(PadButton::South));
        assert_eq!((pad.right_stick(), pad.is_connected()), (Vec2::ZERO, is_connected));
        assert!(app.get::<Input>().unwrap().events().contains(&south(0, false)));
    }
}

#[test]
fn both_rates_see_each_press_of_each_pad_once_and_steps_none_from_a_pause() {
    for mut app in every_mode() {
        let logs = [Phase::FixedUpdate, Phase::PreUpdate].map(|phase| {
            let log = Log::new();
            let copy = log.clone();
            let note = move |input: Read<Input>| {
                let pressed = input.gamepads().filter(|pad| pad.just_pressed(PadButton::South));
                pressed.for_each(|pad| copy.push(pad.number()));
            };
            app.add_job(phase, "note", note).unwrap();
            log
        });
        frame(&mut app, [0, 1, 2].map(InputEvent::PadConnected));
        for (pad, delta) in [(1, STEP / 2), (0, 3 * STEP), (2, STEP)] {
            if pad == 2 {
                app.get_mut::<Director>().unwrap().pause();
            }
            [true, false].into_iter().for_each(|pressed| app.send_input(south(pad, pressed)));
            app.step(delta).unwrap();
        }
        app.get_mut::<Director>().unwrap().resume();
        run(&mut app, 2);
        assert_eq!(logs.map(|log| log.take()), [vec![0, 1], vec![1, 0, 2]]);
    }
}

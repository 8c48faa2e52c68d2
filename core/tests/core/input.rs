//! What frames and fixed steps see of the keyboard and mouse.

use std::time::Duration;

use frameweave::prelude::*;

use crate::apps::{Log, STEP, app_on, every_mode, run};

const DOWN: InputEvent = InputEvent::Key { key: Key::Space, pressed: true };
const UP: InputEvent = InputEvent::Key { key: Key::Space, pressed: false };

/// Logs `v` for a press of Space, `=` while it is held and `^` for a release.
fn watch(app: &mut App, phase: Phase) -> Log<String> {
    let seen = Log::new();
    let log = seen.clone();
    let job = move |input: Read<Input>| {
        let key = Key::Space;
        let marks = [
            (input.just_pressed(key), 'v'),
            (input.held(key), '='),
            (input.just_released(key), '^'),
        ];
        log.push(marks.iter().filter(|mark| mark.0).map(|mark| mark.1).collect());
    };
    app.add_job(phase, "watch", job).unwrap();
    seen
}

fn frame(app: &mut App, events: &[InputEvent], delta: Duration) {
    for &event in events {
        app.send_input(event);
    }
    app.step(delta).unwrap();
}

#[test]
fn edges_last_one_frame_and_repeats_are_not_edges() {
    for mut app in every_mode() {
        let seen = watch(&mut app, Phase::Update);
        for events in [&[DOWN][..], &[DOWN], &[UP], &[UP], &[DOWN, UP], &[]] {
            frame(&mut app, events, STEP);
        }
        assert_eq!(seen.take(), ["v=", "=", "^", "", "v^", ""]);
    }
}

#[test]
fn fixed_steps_see_each_edge_once() {
    for mut app in every_mode() {
        let (steps, frames) = (watch(&mut app, Phase::FixedUpdate), watch(&mut app, Phase::Update));
        frame(&mut app, &[DOWN], Duration::ZERO);
        frame(&mut app, &[], 2 * STEP);
        frame(&mut app, &[UP], 5 * STEP);
        assert_eq!(steps.take(), ["v=", "=", "^", "", "", "", ""]);
        assert_eq!(frames.take(), ["v=", "=", "^"]);
    }
}

#[test]
fn losing_focus_releases_all_that_is_held() {
    let mut app = app_on(0);
    frame(&mut app, &[DOWN, InputEvent::Button { button: Button::Left, pressed: true }], STEP);
    frame(&mut app, &[InputEvent::FocusLost], STEP);
    let input = app.get::<Input>().unwrap();
    assert!(input.just_released(Key::Space) && input.just_released(Button::Left));
    assert!(!input.held(Key::Space) && !input.held(Button::Left) && !input.just_released(Key::A));
}

#[test]
fn the_cursor_maps_through_the_camera() {
    let mut app = app_on(0);
    app.scene_mut().camera_mut().position.x = 1000.0;
    app.scene_mut().camera_mut().zoom = 2.0;
    app.send_input(InputEvent::CursorMoved(Vec2::new(740.0, 160.0)));
    assert_eq!(app.get::<Input>().unwrap().cursor(), None, "input is frozen between frames");
    run(&mut app, 1);
    let world = app.get::<Input>().unwrap().cursor_world().unwrap();
    assert!(world.abs_diff_eq(Vec2::new(1050.0, 100.0), 0.01), "{world}");
    frame(&mut app, &[InputEvent::CursorLeft], STEP);
    assert_eq!(app.get::<Input>().unwrap().cursor_world(), None);
}

#[test]
fn motion_and_wheel_add_up_over_one_frame_and_ignore_non_finite_values() {
    let mut app = app_on(0);
    let moves = [Vec2::splat(50.0), Vec2::NAN, Vec2::new(53.0, 40.0)].map(InputEvent::CursorMoved);
    let turns = [Vec2::Y, Vec2::INFINITY, Vec2::Y].map(InputEvent::Wheel);
    let sums = |input: &Input| [input.motion(), input.wheel()];
    frame(&mut app, &[moves, turns].concat(), STEP);
    assert_eq!(sums(&app.get::<Input>().unwrap()), [Vec2::new(3.0, -10.0), 2.0 * Vec2::Y]);
    run(&mut app, 1);
    assert_eq!(sums(&app.get::<Input>().unwrap()), [Vec2::ZERO; 2]);
}

#[test]
fn only_a_held_key_repeats_and_a_repeat_is_no_press() -> Result<()> {
    let (mut app, repeat) = (App::new(), InputEvent::KeyRepeated(Key::Backspace));
    let press = InputEvent::Key { key: Key::Backspace, pressed: true };
    for (sent, listed, is_pressed) in
        [([repeat, press], &[press][..], true), ([repeat; 2], &[repeat; 2], false)]
    {
        sent.into_iter().for_each(|event| app.send_input(event));
        app.step(std::time::Duration::ZERO)?;
        let input = app.get::<Input>()?;
        assert_eq!((input.events(), input.just_pressed(Key::Backspace)), (listed, is_pressed));
    }
    Ok(())
}

//! Touches, text and the order of events.

use std::time::Duration;

use frameweave::prelude::*;

#[test]
fn losing_focus_cancels_touches_and_then_releases() {
    let touch = |phase| InputEvent::Touch { id: 7, phase, position: Vec2::ONE };
    let key = |pressed| InputEvent::Key { key: Key::A, pressed };
    let mut app = App::new();
    for event in [key(true), touch(PointerPhase::Pressed), InputEvent::FocusLost] {
        app.send_input(event);
    }
    app.step(Duration::ZERO).unwrap();
    let ends = [InputEvent::FocusLost, touch(PointerPhase::Cancelled), key(false)];
    assert_eq!(app.get::<Input>().unwrap().events()[2..], ends);
}

#[test]
fn fixed_steps_see_text_once() {
    let mut app = App::new();
    app.insert(String::new());
    let job = |input: Read<Input>, mut seen: Write<String>| seen.push_str(input.text());
    app.add_job(Phase::FixedUpdate, "type", job).unwrap();
    for (character, millis) in [('é', 1), ('b', 100)] {
        app.send_input(InputEvent::Text(character));
        app.step(Duration::from_millis(millis)).unwrap();
    }
    assert_eq!(*app.get::<String>().unwrap(), "éb");
}

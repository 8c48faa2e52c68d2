//! `city` is large, moves, and has two cameras.

use frameweave::prelude::*;
use frameweave_samples::{FRAME, Sample, Settings};

use crate::build;

#[test]
fn it_has_100_000_nodes_unless_asked() {
    let app = Sample::named("city").unwrap().build(&Settings::default()).unwrap();
    assert_eq!(app.scene().len(), 100_000);
}

#[test]
fn all_that_is_drawn_moves_with_its_ring_and_some_of_it_twice_for_the_map() {
    let mut app = build("city", 2000);
    app.step(FRAME).unwrap();
    let drawn = app.draw_order();
    let worlds = |app: &App| drawn.iter().map(|&id| app.scene().world(id).unwrap()).collect();
    let before: Vec<_> = worlds(&app);
    app.step(FRAME).unwrap();
    assert!(drawn.len() > 500 && before.iter().zip(worlds(&app)).all(|(was, is)| *was != is));
    assert!(drawn.iter().collect::<std::collections::HashSet<_>>().len() < drawn.len());
}

#[test]
fn the_camera_drifts_and_follows_drag_and_wheel() {
    let camera_after = |events: &[InputEvent]| {
        let mut app = build("city", 100);
        app.send_input(InputEvent::CursorMoved(Vec2::ZERO));
        app.step(FRAME).unwrap();
        let before = app.scene().camera().position;
        events.iter().for_each(|&event| app.send_input(event));
        app.step(FRAME).unwrap();
        app.scene().camera().position - before
    };
    let drift = camera_after(&[]);
    assert!(drift.x > 0.0 && drift.y.abs() < 1e-4, "{drift}");
    let press = InputEvent::Button { button: Button::Left, pressed: true };
    let dragged = camera_after(&[press, InputEvent::CursorMoved(Vec2::splat(50.0))]);
    assert!(dragged.x < -1.0 && dragged.y > 1.0, "{dragged}");
    let zoomed = camera_after(&[InputEvent::Wheel(Vec2::Y)]);
    assert!(zoomed.z < -1.0 && zoomed.y < -1.0, "{zoomed}");
}

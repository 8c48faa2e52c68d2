//! `particles` is one batch, and answers to the mouse.

use frameweave::prelude::*;
use frameweave_samples::FRAME;

use crate::build;

#[test]
fn all_particles_are_one_node_and_one_draw_call() {
    let mut app = build("particles", 10_000);
    app.step(FRAME).unwrap();
    let stats = *app.get::<Stats>().unwrap();
    assert_eq!((app.scene().len(), stats.visible, stats.draw_calls), (1, 10_000, 1));
}

#[test]
fn the_right_button_blows_particles_away_from_the_cursor() {
    let lit_near_cursor = |pressed| {
        let mut app = build("particles", 5000);
        app.send_input(InputEvent::CursorMoved(Vec2::new(640.0, 360.0)));
        app.send_input(InputEvent::Button { button: Button::Right, pressed });
        for _ in 0..5 {
            app.step(FRAME).unwrap();
        }
        app.render_offscreen(Backend::Auto, UVec2::new(1280, 720)).unwrap();
        app.step(FRAME).unwrap();
        let shot = app.screenshot().unwrap();
        let near = (600..680).flat_map(|x| (320..400).map(move |y| (x, y)));
        near.filter(|&(x, y)| shot.pixel(x, y) != [0, 0, 0, 255]).count()
    };
    let (calm, blown) = (lit_near_cursor(false), lit_near_cursor(true));
    assert!(blown < calm * 3 / 4, "{blown} against {calm}");
}

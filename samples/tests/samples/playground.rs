//! The playground's bodies can be pushed about, and stay in their yard.

use frameweave::physics::{Physics, QueryFilter};
use frameweave::prelude::*;

use crate::build;

fn play(app: &mut App, steps: usize) {
    (0..steps).for_each(|_| _ = app.step(std::time::Duration::from_millis(20)).unwrap());
}

fn press(app: &mut App, button: Button, at: Vec2) {
    app.send_input(InputEvent::CursorMoved(Vec2::new(640.0 + at.x, 360.0 - at.y)));
    app.send_input(InputEvent::Button { button, pressed: true });
}

#[test]
fn a_brick_follows_the_mouse_and_a_blast_throws_others_while_each_step_is_rolled_back() {
    let mut app = build("playground", 60);
    app.check_rollback(2).unwrap();
    play(&mut app, 2);
    let (above, below) = (Vec2::new(-60.0, 0.0), Vec2::new(-60.0, -400.0));
    let top = app.get::<Physics>().unwrap().cast_ray(above, below, QueryFilter::new()).unwrap();
    press(&mut app, Button::Left, top.point);
    play(&mut app, 1);
    press(&mut app, Button::Left, Vec2::new(50.0, 250.0));
    play(&mut app, 25);
    let held = app.scene().transform(top.node.unwrap()).unwrap().translation.truncate();
    assert!(held.distance(Vec2::new(50.0, 250.0)) < 5.0, "{held}");

    let fastest = |app: &App| {
        let physics = app.get::<Physics>().unwrap();
        let pool = physics.world().rigid_bodies().filter(|(_, body)| body.translation().x > 180.0);
        pool.map(|(_, body)| body.linvel().y).fold(0.0, f32::max)
    };
    play(&mut app, 60);
    assert!(fastest(&app) < 500.0);
    press(&mut app, Button::Right, Vec2::new(260.0, -350.0));
    play(&mut app, 1);
    assert!(fastest(&app) > 600.0);
    play(&mut app, 100);
    let physics = app.get::<Physics>().unwrap();
    let mut loose = physics.world().rigid_bodies().filter(|(_, body)| body.is_dynamic());
    assert!(
        loose.all(|(_, body)| body.translation().x.abs() < 640.0 && body.translation().y > -345.0)
    );
}

/// The world in a save is in rapier's own format, so a new rapier that fails this needs a migration.
#[test]
fn a_save_of_version_1_with_bodies_joints_and_tweens_goes_on_as_the_unbroken_run() {
    let path =
        concat!(env!("CARGO_MANIFEST_DIR"), "/tests/samples/recordings/playground-version-1.save");
    let (mut loaded, mut unbroken) = (build("playground", 3), build("playground", 3));
    loaded.load(&frameweave::Save::open(path).unwrap()).unwrap();
    let steps = loaded.get::<Time>().unwrap().step();
    assert_eq!(steps, 58);
    loaded.run_fixed_steps(30).unwrap();
    unbroken.run_fixed_steps(steps + 30).unwrap();
    assert_eq!(loaded.step_hash(), unbroken.step_hash());
}

//! Two balls simulated ten times a second. The right one is drawn between its steps.

use frameweave::prelude::*;

const FLOOR: f32 = -250.0;
const GRAVITY: f32 = -600.0;

struct Bounce {
    speed: f32,
}

impl Behaviour for Bounce {
    fn fixed_update(&mut self, node: &mut NodeMut, frame: &Frame) {
        // Here the delta is the fixed step, whatever the frame rate.
        let delta = frame.time().delta();
        let pull = GRAVITY * delta;
        node.set_position(node.position() + Vec2::Y * (self.speed + pull / 2.0) * delta);
        self.speed += pull;
        if node.position().y < FLOOR {
            self.speed = self.speed.abs();
        }
    }
}

fn main() -> Result<()> {
    let mut app = App::new();
    app.get_mut::<Time>()?.set_fixed_step(0.1)?;
    for (x, color, interpolated) in [(-100.0, Color::RED, false), (100.0, Color::GREEN, true)] {
        app.scene_mut()
            .spawn()
            .at(Vec2::new(x, 250.0))
            .sprite(Sprite::solid(color, 60.0))
            .interpolated(interpolated)
            .behaviour(Bounce { speed: 0.0 });
    }
    app.run()
}

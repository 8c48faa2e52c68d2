//! A square that spins in a window.

use frameweave::prelude::*;

/// Radians a second.
struct Spin(f32);

impl Behaviour for Spin {
    fn update(&mut self, node: &mut NodeMut, frame: &Frame) {
        node.rotate_z(self.0 * frame.time().delta());
    }
}

fn main() -> Result<()> {
    let mut app = App::new();
    let square = Sprite::solid(Color::hex(0xff8844), 200.0);
    app.scene_mut().spawn().sprite(square).behaviour(Spin(1.5));
    app.run()
}

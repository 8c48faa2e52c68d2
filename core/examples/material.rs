//! Squares that dissolve, each at its own pace, in one draw.

use frameweave::prelude::*;

const DISSOLVE: &str = "fn shade(in: Surface) -> vec4<f32> {
    let grain = fract(sin(dot(floor(in.uv * 16.0), vec2(12.9, 78.2))) * 43758.5);
    return select(in.color, uniforms[0], grain < in.numbers.x);
}";

struct Dissolve(f32);

impl Behaviour for Dissolve {
    fn update(&mut self, node: &mut NodeMut, frame: &Frame) {
        node.set_numbers(Vec4::X * (node.numbers().x + self.0 * frame.time().delta()).fract());
    }
}

fn main() -> Result<()> {
    let mut app = App::new();
    let material = app.get_mut::<Materials>()?.add(DISSOLVE)?;
    app.get_mut::<Materials>()?.set_uniform(material, 0, Vec4::new(1.0, 0.3, 0.0, 0.2))?;
    app.scene_mut().spawn_many(5, |index, node| {
        node.at(Vec2::X * (index as f32 - 2.0) * 150.0)
            .sprite(Sprite::solid(Color::WHITE, 128.0).material(material))
            .behaviour(Dissolve(0.2 + 0.1 * index as f32))
    })?;
    app.run()
}

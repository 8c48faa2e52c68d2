//! What the viewer shows when it is given no file: planets on brass arms.

use std::f32::consts::TAU;

use frameweave::math;
use frameweave::prelude::*;

use super::Exhibit;

/// Each planet's distance from the sun, diameter, seconds for an orbit, and colour.
const PLANETS: [(f32, f32, f32, u32); 4] = [
    (1.5, 0.4, 5.0, 0xff8f66),
    (2.4, 0.65, 9.0, 0x66b8ff),
    (3.4, 0.5, 14.0, 0x8fe39a),
    (4.5, 0.9, 23.0, 0xe2b8ff),
];

/// Turns its node about y, once in so many seconds.
struct Pivot(f32);

impl Behaviour for Pivot {
    const TOUCHES: Columns = Columns::TRANSFORM;

    fn update(&mut self, node: &mut NodeMut, frame: &Frame) {
        let turns = (frame.time().elapsed().as_secs_f64() / f64::from(self.0)).fract() as f32;
        // The period also sets the starting angle, so that the planets do not start in line.
        node.transform_mut().rotation = math::quat_from_rotation_y(turns * TAU + self.0 * 2.0);
    }
}

/// The planets are textured with `image`, or else with stripes.
pub(super) fn orrery(app: &mut App, image: Option<Image>) -> Result<Exhibit> {
    let stripes = [255, 190, 240, 150, 255, 205, 160, 255].map(|grey| [grey, grey, grey, 255]);
    let image = image.map_or_else(|| Image::from_rgba(1, 8, stripes.concat()), Ok)?;
    let texture = app.get_mut::<Textures>()?.add(image.with_mipmaps());
    let mut meshes = app.get_mut::<Meshes>()?;
    let mut mesh =
        |shape, color| Mesh::new(meshes.add(shape)).color(color).wrap(Wrap::Repeat, Wrap::Repeat);
    let rod = mesh(Geometry::cube(), Color::hex(0xd9a94e));
    let mut ball = |color| mesh(Geometry::sphere(), color);
    let (stone, sun) = (ball(Color::hex(0xc4c8d4)), ball(Color::hex(0xffd75e)).unlit(true));
    let haze = ball(Color::hex(0xff9a3c).with_alpha(0.2)).blend(Blend::Alpha).unlit(true);
    let globes = PLANETS.map(|(.., color)| ball(Color::hex(color)).texture(texture));

    let spawn = move |scene: &mut Scene, root| {
        piece(scene, root, stone, Vec3::NEG_Y * 2.0, Vec3::new(3.0, 0.3, 3.0))?;
        piece(scene, root, rod, Vec3::NEG_Y, Vec3::new(0.16, 2.0, 0.16))?;
        piece(scene, root, sun, Vec3::ZERO, Vec3::splat(1.4))?;
        piece(scene, root, haze, Vec3::ZERO, Vec3::splat(1.8))?;
        for ((distance, width, lap, _), globe) in PLANETS.into_iter().zip(globes) {
            let arm = scene.spawn_under(root)?.behaviour(Pivot(lap)).id();
            let (at, drop) = (|x, y| Vec3::new(x, y, 0.0), 0.8 + distance * 0.2);
            piece(scene, arm, rod, at(distance / 2.0, -drop), Vec3::new(distance, 0.06, 0.06))?;
            piece(scene, arm, rod, at(distance, -drop / 2.0), Vec3::new(0.06, drop, 0.06))?;
            let planet = scene.spawn_under(arm)?.at(Vec2::new(distance, 0.0));
            let planet = planet.behaviour(Pivot(lap / 4.0)).id();
            piece(scene, planet, globe, Vec3::ZERO, Vec3::splat(width))?;
            piece(scene, planet, stone, at(width * 0.85, 0.1), Vec3::splat(width / 4.0))?;
        }
        Ok(())
    };
    let nodes = 4 + 6 * PLANETS.len();
    Ok(Exhibit { nodes, bounds: (Vec3::NEG_Y * 0.8, 5.5), spawn_under: Box::new(spawn) })
}

fn piece(
    scene: &mut Scene,
    parent: NodeId,
    mesh: Mesh,
    translation: Vec3,
    scale: Vec3,
) -> Result<()> {
    scene
        .spawn_under(parent)?
        .transform(Transform { translation, scale, ..Transform::IDENTITY })
        .mesh(mesh);
    Ok(())
}

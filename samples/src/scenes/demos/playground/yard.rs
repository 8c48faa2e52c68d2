//! The bodies.

use std::f32::consts::TAU;

use frameweave::physics::rapier2d::prelude::{RevoluteJointBuilder, Vector};
use frameweave::physics::{Body, ColliderBuilder, Contact, RigidBodyBuilder};
use frameweave::prelude::*;
use frameweave::tween::{Action, StepTween};

use crate::scenes::setup::{HALF_VIEW, Setup};

const FLOOR: f32 = 20.0 - HALF_VIEW.y;
const STONE: u32 = 0x46506a;
/// The wall between the pyramid and the pool.
const DIVIDE: f32 = 170.0;
const LINK: f32 = 40.0;

pub(super) fn build(app: &mut App, setup: &mut Setup) -> Result<()> {
    let disc = setup.texture(app, 64, |x, y| {
        let at = Vec2::new(x as f32, y as f32) - 31.5;
        let light = 255.0 - 1.8 * at.distance(Vec2::splat(-10.0));
        let grey = light as u8;
        [grey, grey, grey, ((32.0 - at.length()) * 255.0) as u8]
    })?;
    let mut scene = app.scene_mut();
    walls(&mut scene);
    wrecking_ball(&mut scene, disc);
    let bricks = pyramid(&mut scene, setup.nodes / 4)?;
    marbles(&mut scene, setup, disc, setup.nodes - bricks)?;
    drop(scene);
    app.listen(0, flash)?;
    app.register_listener("flash", flash)
}

fn slab(size: Vec2, color: u32) -> (Sprite, ColliderBuilder) {
    let sprite = Sprite::new(TextureId::WHITE, size).color(Color::hex(color));
    (sprite, ColliderBuilder::cuboid(size.x / 2.0, size.y / 2.0))
}

fn walls(scene: &mut Scene) {
    // They are thick, and reach far above the view, so that nothing escapes a blast.
    let side = HALF_VIEW.x + 190.0;
    let walls = [
        (Vec2::new(0.0, FLOOR - 200.0), Vec2::new(2200.0, 400.0)),
        (Vec2::new(0.0, 2200.0), Vec2::new(2200.0, 400.0)),
        (Vec2::new(-side, 900.0), Vec2::new(400.0, 2800.0)),
        (Vec2::new(side, 900.0), Vec2::new(400.0, 2800.0)),
        (Vec2::new(DIVIDE, FLOOR + 150.0), Vec2::new(16.0, 300.0)),
    ];
    for (at, size) in walls {
        let (sprite, collider) = slab(size, STONE);
        scene
            .spawn()
            .at(at)
            .sprite(sprite)
            .behaviour(Body::new(RigidBodyBuilder::fixed(), collider));
    }
    // A kinematic body follows its node, so a tween can drive it.
    let (sprite, collider) = slab(Vec2::new(240.0, 16.0), 0xe8ecf5);
    let paddle = Body::new(RigidBodyBuilder::kinematic_position_based(), collider);
    let stir = StepTween::new(Action::turn_by(TAU, 4.0).forever());
    scene
        .spawn()
        .at(Vec2::new(400.0, FLOOR + 140.0))
        .sprite(sprite)
        .behaviour(paddle)
        .behaviour(stir);
}

/// It starts raised, with its chain stretched out to the left.
fn wrecking_ball(scene: &mut Scene, disc: TextureId) {
    const LINKS: usize = 9;
    let (hook, half) = (Vec2::new(-160.0, 150.0), Vector::new(LINK / 2.0, 0.0));
    let hinge = |first, second| {
        RevoluteJointBuilder::new()
            .local_anchor1(first)
            .local_anchor2(second)
            .contacts_enabled(false)
    };
    let (sprite, collider) = slab(Vec2::new(LINK, 20.0), STONE);
    let anchor = Body::new(RigidBodyBuilder::fixed(), collider.sensor(true));
    let mut last = (scene.spawn().at(hook).sprite(sprite).behaviour(anchor).id(), Vector::ZERO);
    for index in 0..LINKS {
        let (sprite, collider) = slab(Vec2::new(LINK, 7.0), 0x9aa6c4);
        let link = Body::new(RigidBodyBuilder::dynamic(), collider.density(40.0));
        let node = scene.spawn().at(hook - Vec2::X * LINK * (index as f32 + 0.5)).sprite(sprite);
        last = (node.behaviour(link.joint(last.0, hinge(last.1, half))).id(), -half);
    }
    let radius = 42.0;
    let ball = Body::new(RigidBodyBuilder::dynamic(), ColliderBuilder::ball(radius).density(12.0));
    let ball = ball.joint(last.0, hinge(last.1, Vector::new(radius, 0.0))).reports_contacts();
    let sprite = Sprite::new(disc, Vec2::splat(2.0 * radius)).color(Color::hex(0xc9d2e8));
    scene
        .spawn()
        .at(hook - Vec2::X * (LINK * LINKS as f32 + radius))
        .sprite(sprite)
        .behaviour(ball);
}

/// Spawns the largest pyramid of at most `most` bricks, and returns its number of bricks.
fn pyramid(scene: &mut Scene, most: usize) -> Result<usize> {
    let rows = ((8 * most + 1).isqrt() - 1) / 2;
    let side = (330.0 / rows.max(1) as f32).min(30.0);
    for row in 0..rows {
        scene.spawn_many(rows - row, |column, node| {
            let across = column as f32 - (rows - row - 1) as f32 / 2.0;
            let at = Vec2::new(-60.0 + across * side * 1.1, FLOOR + (row as f32 + 0.5) * side);
            let (sprite, collider) =
                slab(Vec2::splat(side), [0xe2794a, 0xc9603c, 0xf09a5e][(row + 2 * column) % 3]);
            node.at(at).sprite(sprite).behaviour(Body::new(RigidBodyBuilder::dynamic(), collider))
        })?;
    }
    Ok(rows * (rows + 1) / 2)
}

/// However many they are, they start in one square above the pool.
fn marbles(scene: &mut Scene, setup: &Setup, disc: TextureId, count: usize) -> Result<()> {
    let columns = (count.isqrt() + 1).max(12);
    let spacing = 400.0 / columns as f32;
    scene.spawn_many(count, |index, node| {
        let random = &mut setup.random(index);
        let radius = spacing * random.range(0.36..0.48);
        let cell = Vec2::new(
            (index % columns) as f32 + random.range(0.48..0.52),
            (index / columns) as f32,
        );
        let color = Color::hsv(0.45 + 0.25 * index as f32 / count as f32, 0.65, 1.0);
        let collider = ColliderBuilder::ball(radius).friction(0.1).restitution(0.2);
        node.at(Vec2::new(DIVIDE + 30.0, -40.0) + cell * spacing)
            .sprite(Sprite::new(disc, Vec2::splat(2.0 * radius)).color(color))
            .behaviour(Body::new(RigidBodyBuilder::dynamic(), collider))
    })
}

/// Whatever the wrecking ball strikes turns red for a moment, unless it has a tween of its own.
fn flash(contact: &Event<Contact>, tweens: Query<&StepTween>, commands: Commands) {
    let is_free = |&node: &NodeId| tweens.get(node).is_none_or(StepTween::is_finished);
    for node in
        [contact.node, contact.other].into_iter().filter(is_free).filter(|_| contact.has_begun)
    {
        let flash =
            Action::tint_to(Color::hex(0xff5040), 0.0).then(Action::tint_to(Color::WHITE, 0.6));
        commands.change(node).behaviour(StepTween::new(flash));
    }
}

//! The mouse, which drags one body or blows many away.

use frameweave::physics::rapier2d::prelude::{Ball, Pose};
use frameweave::physics::{Body, Physics, QueryFilter, to_rapier};
use frameweave::prelude::*;
use frameweave::tween::{Action, Ease, Tween};
use serde::{Deserialize, Serialize};

/// How far from the cursor a body can be picked up.
const REACH: f32 = 6.0;
/// The share of its distance that a held body would cover in a second.
const PULL: f32 = 14.0;
const TOP_SPEED: f32 = 1800.0;
const BLAST_RADIUS: f32 = 170.0;
const BLAST_SPEED: f32 = 1300.0;

#[derive(Clone, Default, Serialize, Deserialize)]
struct Held(Option<NodeId>);

pub(super) fn install(app: &mut App) -> Result<()> {
    app.insert(Held::default());
    app.register_resource::<Held>("held")?;
    let hand = Group::new("hand").with(Job::new("drag", drag)).with(Job::new("blast", blast));
    app.get_mut::<Loop>()?.insert(Place::Before("FixedUpdate/physics"), hand)?;
    app.add_job(Phase::Update, "show blasts", show_blasts)
}

fn drag(
    (input, physics): (Read<Input>, Read<Physics>),
    mut held: Write<Held>,
    mut bodies: Query<(&mut Body, &Transform)>,
) {
    let Some(cursor) = input.cursor_world().filter(|_| input.held(Button::Left)) else {
        held.0 = None;
        return;
    };
    held.0 = held.0.or_else(|| {
        let (at, fingertip) = (Pose::from_translation(to_rapier(cursor)), Ball::new(REACH));
        let touched = physics.world().intersect_shape(at, &fingertip, QueryFilter::only_dynamic());
        touched.filter_map(|(collider, _)| physics.node_of(collider)).min()
    });
    if let Some((body, at)) = held.0.and_then(|node| bodies.get_mut(node)) {
        body.set_velocity(
            ((cursor - at.translation.truncate()) * PULL).clamp_length_max(TOP_SPEED),
        );
    }
}

fn blast_centre(input: &Input) -> Option<Vec2> {
    input.cursor_world().filter(|_| input.just_pressed(Button::Right))
}

fn blast(input: Read<Input>, mut bodies: Query<(&mut Body, &Transform)>) {
    let Some(centre) = blast_centre(&input) else { return };
    bodies.for_each(|(body, at)| {
        let (away, distance) = (at.translation.truncate() - centre).normalize_and_length();
        if distance < BLAST_RADIUS {
            body.set_velocity(
                body.velocity() + away * BLAST_SPEED * (1.0 - distance / BLAST_RADIUS),
            );
        }
    });
}

fn show_blasts(input: Read<Input>, commands: Commands) {
    let Some(centre) = blast_centre(&input) else { return };
    let swell =
        Action::scale_to(Vec3::splat(BLAST_RADIUS / 8.0), 0.3).with(Action::turn_by(1.5, 0.3));
    let burst = swell.with(Action::fade_to(0.0, 0.3)).ease(Ease::CubicOut).then(Action::despawn());
    let sprite = Sprite::solid(Color::hex(0xffe2a8), 10.0).blend(Blend::Additive);
    commands.create().cosmetic().at(centre).sprite(sprite).behaviour(Tween::new(burst));
}

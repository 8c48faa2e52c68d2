//! What keeps the liquids moving: three wandering whirls, and the mouse.

use frameweave::math;
use frameweave::prelude::*;

use super::{FASTEST, LONGEST_STEP};

/// The radius of a whirl and of the cursor's effect, as fractions of the field's height.
const WHIRL_REACH: f32 = 0.33;
const CURSOR_REACH: f32 = 0.14;

pub(super) struct Stirring {
    field: Vec2,
    /// Each whirl's centre, and its anticlockwise speed in cells a second.
    whirls: [(Vec2, f32); 3],
    cursor: Option<Cursor>,
}

#[derive(Clone, Copy)]
struct Cursor {
    position: Vec2,
    velocity: Vec2,
    whirls: bool,
    blows: bool,
}

impl Stirring {
    pub(super) fn new(field: Vec2) -> Self {
        Self { field, whirls: Default::default(), cursor: None }
    }

    /// The stirring force at `point`, where the liquids have the velocity `flow`.
    pub(super) fn force(&self, point: Vec2, flow: Vec2) -> Vec2 {
        let from = |centre: Vec2, reach: f32| {
            let offset = (point - centre) / (reach * self.field.y);
            (offset, (1.0 - offset.length_squared()).max(0.0))
        };
        let mut force = -0.1 * flow;
        for (centre, speed) in self.whirls {
            let (offset, weight) = from(centre, WHIRL_REACH);
            force += (offset.perp() * speed - flow) * weight * 2.0;
        }
        if let Some(Cursor { position, velocity, whirls, blows }) = self.cursor {
            let (offset, weight) = from(position, CURSOR_REACH);
            let wanted = velocity + offset.perp() * f32::from(whirls) * 2.0 * FASTEST;
            force += ((wanted - flow) * 8.0 + offset * f32::from(blows) * 500.0) * weight;
        }
        force
    }
}

pub(super) fn control(
    input: Read<Input>,
    time: Read<Time>,
    mut stirring: Write<Stirring>,
    mut director: Write<Director>,
) {
    let Stirring { field, whirls, cursor } = &mut *stirring;
    let seconds = time.elapsed().as_secs_f32();
    for (whirl, (x, turn)) in whirls.iter_mut().zip([(0.22, 1.0), (0.5, -1.0), (0.78, 1.0)]) {
        let wander =
            math::vec2_from_angle(seconds * (0.2 + 0.2 * x) + 11.0 * x) * Vec2::new(0.03, 0.17);
        *whirl =
            ((Vec2::new(x, 0.5) + wander) * *field, turn * (0.45 * field.y).min(FASTEST / 2.0));
    }
    *cursor = input.cursor_world().map(|position| {
        let moved = cursor.map_or(Vec2::ZERO, |before| position - before.position);
        Cursor {
            position,
            velocity: (moved / LONGEST_STEP).clamp_length_max(FASTEST),
            whirls: input.held(Button::Left),
            blows: input.held(Button::Right),
        }
    });
    if input.just_pressed(Key::Escape) {
        director.end();
    }
}

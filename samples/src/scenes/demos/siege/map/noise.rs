//! Random numbers that belong to places.

use frameweave::glam::IVec2;
use frameweave::prelude::*;

/// The random numbers of a point of a lattice.
pub(crate) fn random_at(seed: u64, point: IVec2) -> Random {
    Random::new(seed, u64::from(point.x as u32) << 32 | u64::from(point.y as u32))
}

/// Value noise from 0 to 1, whose features are about one unit wide.
pub(crate) fn noise(seed: u64, point: Vec2) -> f32 {
    let corner = point.floor();
    let value = |x, y| random_at(seed, corner.as_ivec2() + IVec2::new(x, y)).unit();
    let within = point - corner;
    let weight = within * within * (3.0 - 2.0 * within);
    let row = |y| value(0, y) + (value(1, y) - value(0, y)) * weight.x;
    let (low, high) = (row(0), row(1));
    low + (high - low) * weight.y
}

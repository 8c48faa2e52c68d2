//! A model's bounding sphere.

use super::{Aabb, LoadResult, Part};
use crate::glam::BVec3;
use crate::{Affine3A, Transform, Vec3};

/// The number of poses in which an animated model is measured. It is prime, so that the poses do
/// not line up with evenly spaced keys.
const POSES: u32 = 23;
/// The limit on coordinates. It is far enough below the largest `f32` to leave room for copies and
/// a camera.
const MAX_COORDINATE: f32 = 1e15;

#[derive(Clone, Copy, Debug)]
pub(super) struct Sphere {
    pub(super) centre: Vec3,
    pub(super) radius: f32,
}

pub(super) fn around(points: impl Iterator<Item = Vec3>) -> Aabb {
    points.fold((Vec3::MAX, Vec3::MIN), |(min, max), point| (min.min(point), max.max(point)))
}

/// The sphere around all parts, given the box of each surface. A model of no size gets a diameter
/// of 1, so that a camera can frame it.
pub(super) fn of(parts: &[Part], boxes: &[Aabb]) -> LoadResult<Sphere> {
    let poses = if parts.iter().any(|part| part.tracks.is_some()) { POSES } else { 1 };
    let (mut min, mut max) = (Vec3::MAX, Vec3::MIN);
    let mut worlds: Vec<Affine3A> = Vec::with_capacity(parts.len());
    for pose in 0..poses {
        worlds.clear();
        for part in parts {
            // The last pose is just short of the end, where the animation would loop back to its
            // start.
            let local = posed(part, f64::from(pose) / (f64::from(POSES - 1) + 1e-3));
            let world = part.parent.map_or(local, |parent| worlds[parent] * local);
            worlds.push(world);
            for corner in part.surface.into_iter().flat_map(|surface| corners(boxes[surface])) {
                let point = world.transform_point3(corner);
                if !point.abs().cmple(Vec3::splat(MAX_COORDINATE)).all() {
                    return Err(format!(
                        "a mesh reaches {point}, but must stay within {MAX_COORDINATE:e}"
                    ));
                }
                (min, max) = (min.min(point), max.max(point));
            }
        }
    }
    let diagonal = if min.cmplt(max).any() { (max - min).as_dvec3().length() } else { 1.0 };
    Ok(Sphere { centre: min.midpoint(max), radius: diagonal as f32 / 2.0 })
}

/// A part's local transform after the fraction `share` of each of its tracks has played.
fn posed(part: &Part, share: f64) -> Affine3A {
    let mut transform = part.transform;
    for track in part.tracks.iter().flat_map(|tracks| tracks.iter()) {
        track.apply(share * f64::from(track.period), &mut transform);
    }
    let Transform { translation, rotation, scale } = transform;
    Affine3A::from_scale_rotation_translation(scale, rotation, translation)
}

fn corners((min, max): Aabb) -> [Vec3; 8] {
    std::array::from_fn(|bits| {
        Vec3::select(BVec3::new(bits & 1 != 0, bits & 2 != 0, bits & 4 != 0), max, min)
    })
}

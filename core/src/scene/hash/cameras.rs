//! Hashing how a scene is looked at: its cameras and its light.

use std::hash::{Hash, Hasher};

use super::StateHasher;
use super::words::float_bits;
use crate::scene::{Camera, Projection, Scene};

impl Scene {
    pub(crate) fn hash_cameras(&self) -> u64 {
        let (mut hasher, light) = (StateHasher::new(), self.light());
        (self.is_transparent, self.cameras.last_serial).hash(&mut hasher);
        (light.direction.to_array().map(float_bits), light.color, light.ambient).hash(&mut hasher);
        for (serial, camera) in self.cameras.all() {
            serial.hash(&mut hasher);
            hash_camera(camera, &mut hasher);
        }
        hasher.finish()
    }
}

fn hash_camera(camera: &Camera, hasher: &mut StateHasher) {
    let Camera {
        position,
        rotation,
        projection,
        zoom,
        near,
        far,
        area,
        fit,
        anchor,
        background,
        mask,
        order,
        enabled,
        culling,
        batching,
        target,
        msaa,
        snap,
    } = *camera;
    let field_of_view = match projection {
        Projection::Orthographic => None,
        Projection::Perspective(radians) => Some(float_bits(radians)),
    };
    let point = |point: glam::Vec2| point.to_array().map(float_bits);
    (position.to_array().map(float_bits), rotation.to_array().map(float_bits)).hash(hasher);
    (field_of_view, [zoom, near, far].map(float_bits)).hash(hasher);
    ([area.min, area.max, anchor].map(point), fit.map(point)).hash(hasher);
    (background, mask, order, enabled, culling, batching).hash(hasher);
    if (target, msaa, snap) != Default::default() {
        (target, msaa, snap).hash(hasher);
    }
}

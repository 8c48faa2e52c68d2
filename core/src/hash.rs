//! One number for the state that must not depend on the worker count.

use std::hash::Hash;

use frameweave_render::Color;
use glam::Affine3A;
use xxhash_rust::xxh3::Xxh3;

use crate::scene::{PAGE, Scene, ones};
use crate::shape::Members;

/// Hashes the live nodes, their world transforms, colours, instances and text, and the draw order.
pub(crate) fn state_hash(scene: &Scene, draw_order: impl Iterator<Item = u32>) -> u64 {
    let mut hasher = Xxh3::new();
    let shapes = &scene.shapes.borrow().values;
    for (page, &live) in scene.slots.live.iter().enumerate() {
        for slot in ones(live).map(|offset| page * PAGE + offset) {
            hasher.update(&scene.slots.id(slot as u32).number().to_le_bytes());
            let color = shapes[slot].look(scene.inherited[slot].tint).color;
            add(&mut hasher, scene.worlds[slot].unpack(), color);
        }
    }
    for crowd in scene.crowds.borrow().values() {
        match &crowd.members {
            Members::Batch(batch) => {
                batch.instances.iter().for_each(|it| add(&mut hasher, it.to_affine(), it.color));
            }
            Members::Text(text) => text.label.text().hash(&mut hasher),
        }
    }
    draw_order.for_each(|slot| hasher.update(&slot.to_le_bytes()));
    hasher.digest()
}

fn add(hasher: &mut Xxh3, place: Affine3A, color: Color) {
    hasher.update(place.to_cols_array().map(f32::to_le_bytes).as_flattened());
    color.hash(hasher);
}

//! Hashing a scene, whole or a column at a time.

use std::hash::{Hash, Hasher};

use frameweave_jobs::Key;
use frameweave_render::Color;
use glam::Affine3A;

use super::{HashPart, StateHasher};
use crate::scene::{
    BATCHES, Column, GlobalZ, Members, PAGE, Scene, Style, Transform, WorldTransforms, ones,
};
use crate::schedule::{Param, Read};

/// The live nodes, with their world transforms, colours, instances and text.
pub(super) fn feed_world(scene: &Scene, hasher: &mut StateHasher) {
    let shapes = &scene.columns.shapes.borrow().values;
    for slot in live_slots(scene) {
        hasher.write(&scene.slots.id(slot as u32).number().to_le_bytes());
        let color = shapes[slot].look(scene.inherited[slot].tint).color;
        add(hasher, scene.worlds[slot].unpack(), color);
    }
    feed_instance_sets(scene, hasher);
}

/// Causes come before their effects, so that the first part to differ is the one to name.
pub(super) fn parts() -> [HashPart; 5] {
    let mut batches = part::<WorldTransforms>(BATCHES, feed_instance_sets);
    batches.access.read(BATCHES);
    [
        part::<Column<Transform>>(Key::named("transforms"), |scene, hasher| {
            let column = &scene.columns.transforms.borrow().values;
            for Transform { translation, rotation, scale } in live_slots(scene).map(|at| column[at])
            {
                [translation, scale].map(|it| it.to_array().map(f32::to_bits)).hash(hasher);
                rotation.to_array().map(f32::to_bits).hash(hasher);
            }
        }),
        part::<Column<Style>>(Key::named("appearance"), |scene, hasher| {
            let (shapes, styles) =
                (&scene.columns.shapes.borrow().values, &scene.columns.styles.borrow().values);
            for slot in live_slots(scene) {
                let Style { tint, visible, mask } = styles[slot];
                (shapes[slot].look(Color::WHITE).color, tint, visible, mask).hash(hasher);
            }
        }),
        part::<Column<GlobalZ>>(Key::named("global z"), |scene, hasher| {
            let column = &scene.columns.global_z.borrow().values;
            live_slots(scene).for_each(|slot| column[slot].to_bits().hash(hasher));
        }),
        batches,
        part::<WorldTransforms>(Key::named("nodes"), |scene, hasher| {
            for slot in live_slots(scene) {
                scene.slots.id(slot as u32).hash(hasher);
                add(hasher, scene.worlds[slot].unpack(), scene.inherited[slot].tint);
            }
        }),
    ]
}

fn part<P: Param + 'static>(name: Key, feed: fn(&Scene, &mut StateHasher)) -> HashPart {
    HashPart::new::<P>(name, move |from, hasher| Read::from(from).map(|scene| feed(&scene, hasher)))
}

fn feed_instance_sets(scene: &Scene, hasher: &mut StateHasher) {
    for set in scene.instance_sets.borrow().values() {
        match &set.members {
            Members::Batch(batch) => {
                batch.instances.iter().for_each(|it| add(hasher, it.to_affine(), it.color));
            }
            Members::Text(text) => text.label.text().hash(hasher),
        }
    }
}

fn live_slots(scene: &Scene) -> impl Iterator<Item = usize> {
    let pages = scene.slots.live.iter().enumerate();
    pages.flat_map(|(page, &live)| ones(live).map(move |offset| page * PAGE + offset))
}

fn add(hasher: &mut StateHasher, place: Affine3A, color: Color) {
    hasher.write(place.to_cols_array().map(f32::to_le_bytes).as_flattened());
    color.hash(hasher);
}

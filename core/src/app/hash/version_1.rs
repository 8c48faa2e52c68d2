//! The hash that recordings of version 1 hold. It must never change.

use std::hash::{Hash, Hasher};

use frameweave_render::Color;
use glam::Affine3A;

use super::users::UserParts;
use crate::draw::Visits;
use crate::error::Result;
use crate::scene::{Members, PAGE, Scene, StateHasher, ones};
use crate::schedule::{Read, Resources};

/// Hashes the top scene's live nodes with their world transforms and colours, its instances, text
/// and draw order, and what users have added.
pub(crate) fn version_1_hash(from: &Resources) -> Result<u64> {
    let (scene, visits) = (Read::<Scene>::from(from)?, Read::<Visits>::from(from)?);
    let (hasher, shapes) = (&mut StateHasher::new(), &scene.columns.shapes.borrow().values);
    for (page, &live) in scene.slots.live.iter().enumerate() {
        for slot in ones(live).map(|offset| page * PAGE + offset) {
            hasher.write(&scene.slots.id(slot as u32).number().to_le_bytes());
            let color = shapes[slot].look(scene.inherited[slot].tint).color;
            add(hasher, scene.worlds[slot].unpack(), color);
        }
    }
    for set in scene.instance_sets.borrow().values() {
        match &set.members {
            Members::Batch(batch) => {
                batch.instances.iter().for_each(|it| add(hasher, it.to_affine(), it.color));
            }
            Members::Text(text) => text.label.text().hash(hasher),
        }
    }
    for order in visits.of(scene.id()).into_iter().flat_map(|visit| visit.orders()) {
        order.iter().for_each(|slot| hasher.write(&slot.to_le_bytes()));
    }
    for hash in Read::<UserParts>::from(from)?.0.iter().filter_map(|it| it.version_1.as_ref()) {
        hasher.write(&hash(from).unwrap_or(0).to_le_bytes());
    }
    Ok(hasher.finish())
}

fn add(hasher: &mut StateHasher, place: Affine3A, color: Color) {
    hasher.write(place.to_cols_array().map(f32::to_le_bytes).as_flattened());
    color.hash(hasher);
}

//! One number for the state that must not depend on the worker count.

use xxhash_rust::xxh3::Xxh3;

use crate::scene::{PAGE, Scene, ones};

/// Hashes the live nodes, their world transforms and colours, and the draw order.
pub(crate) fn state_hash(scene: &Scene, draw_order: &[u32]) -> u64 {
    let mut hasher = Xxh3::new();
    let sprites = &scene.sprites.borrow().values;
    for (page, &live) in scene.slots.live.iter().enumerate() {
        for slot in ones(live).map(|offset| page * PAGE + offset) {
            let id = scene.slots.id(slot as u32);
            hasher.update([id.slot, id.generation].map(u32::to_le_bytes).as_flattened());
            let world = scene.worlds[slot].unpack().to_cols_array();
            hasher.update(world.map(f32::to_le_bytes).as_flattened());
            let tint = scene.inherited[slot].tint;
            let color = sprites[slot].map_or(tint, |sprite| sprite.color * tint);
            std::hash::Hash::hash(&color, &mut hasher);
        }
    }
    draw_order.iter().for_each(|slot| hasher.update(&slot.to_le_bytes()));
    hasher.digest()
}

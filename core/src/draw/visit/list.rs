//! Listing what one camera sees, each item with its draw key.
//!
//! Items are listed in tree order, so a stable sort by key gives one total order.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use frameweave_jobs::{SortKey, SortList, Workers};
use frameweave_render::{Blend, Material};
use glam::{Affine3A, Vec4};

use super::instance_sets::InstanceSetSlots;
use super::view::{PageVisibility, View};
use crate::scene::{BLOCK, Camera, Members, PAGE, Queue, Scene, draw_key, ones};

pub(super) fn fill(
    scene: &Scene,
    view: &mut View,
    blocks: &[u32],
    instance_sets: &InstanceSetSlots,
    materials: &[Material],
    workers: Workers<'_>,
) {
    let (order, global_z) = (scene.hierarchy.order(), &scene.columns.global_z.borrow().values[..]);
    let (visibilities, candidates) = (&view.visibilities[..], &view.candidates.0[..]);
    let sorts_by_depth = AtomicBool::new(false);
    let costly =
        CostlyItems { scene, camera: &view.camera, instance_sets, materials, sorts_by_depth };
    view.list.fill(workers, blocks.len() * BLOCK, |range, list| {
        let (visibilities, global_z) = (visibilities, global_z);
        for &block in &blocks[range.start / BLOCK..range.end / BLOCK] {
            let places = candidates[block as usize].load(Relaxed);
            if places == 0 {
                continue;
            }
            let (slots, mut listed) = (order.slots(block), 0);
            for place in ones(places & !(!0u64).unbounded_shl(slots.len() as u32)) {
                let slot = slots[place];
                let Some(visibility) = visibilities.get(slot as usize / PAGE) else { continue };
                let bit = 1 << (slot as usize % PAGE);
                if visibility.seen & !(visibility.meshes | visibility.instance_sets) & bit != 0 {
                    list.push(draw_key(global_z[slot as usize], None), slot);
                } else if (visibility.seen | visibility.instance_sets) & bit != 0 {
                    costly.push(slot, global_z[slot as usize], visibility, list);
                } else {
                    continue;
                }
                listed |= 1 << place;
            }
            candidates[block as usize].store(listed, Relaxed);
        }
    });
    view.sorts_by_depth = costly.sorts_by_depth.into_inner();
}

/// Lists meshes and instance sets, which cost more than the plain sprites that `fill` lists itself.
struct CostlyItems<'a> {
    scene: &'a Scene,
    camera: &'a Camera,
    instance_sets: &'a InstanceSetSlots,
    materials: &'a [Material],
    /// Whether a transparent mesh was listed. `Relaxed` is enough, since it is read after the pass
    /// has ended.
    sorts_by_depth: AtomicBool,
}

impl CostlyItems<'_> {
    #[inline(never)]
    fn push(&self, node: u32, global_z: f32, visibility: &PageVisibility, list: &mut SortList) {
        let (scene, bit) = (self.scene, 1 << (node as usize % PAGE));
        let own = || scene.columns.shapes.borrow().values[node as usize];
        let world = || scene.drawn_worlds()[node as usize].unpack();
        if visibility.seen & bit != 0 {
            list.push(self.key(node as usize, global_z, || own().place(world()).1), node);
        }
        if visibility.instance_sets & bit != 0 {
            let (set, own, world) = (&scene.instance_sets.borrow()[&node], own(), world());
            let instances = match &set.members {
                Members::Batch(batch) => &batch.instances[..],
                Members::Text(_) => &[],
            };
            for (index, slot) in self.instance_sets.slots_of(node).enumerate() {
                // Only a mesh needs its cube. A label has no instances, but for one frame it can have the
                // materials of a batch of meshes that it replaced after the transform update.
                let local = || instances.get(index).map_or(Affine3A::IDENTITY, |it| it.to_affine());
                let cube = || own.place(world * local()).1;
                list.push(self.key(slot, global_z, cube), slot as u32);
            }
        }
    }

    #[inline]
    fn key(&self, slot: usize, global_z: f32, cube: impl FnOnce() -> Vec4) -> SortKey {
        let material = self.materials[slot];
        if !material.is_mesh() || global_z != 0.0 {
            return draw_key(global_z, None);
        }
        // The depth test orders opaque meshes, so they are free to gather by material.
        if matches!(material.blend(), Blend::Opaque | Blend::Cutout) {
            return Queue::OpaqueMeshes.key(material.group());
        }
        if !self.sorts_by_depth.load(Relaxed) {
            self.sorts_by_depth.store(true, Relaxed);
        }
        draw_key(global_z, Some(self.camera.depth_of(cube().truncate())))
    }
}

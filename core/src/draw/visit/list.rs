//! Listing what one camera sees, each item with its draw key.
//!
//! A fill lists all items in tree order, so a stable sort by key gives one total order. If only a
//! few have changed, they are taken out of the last order, and each is put back by a binary search.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use frameweave_jobs::{SortKey, Workers};
use frameweave_render::{Blend, DrawList, Material};
use glam::{Affine3A, Vec4};

use super::blocks::Blocks;
use super::instance_sets::InstanceSetSlots;
use super::view::{ListChanges, Materials, PageVisibility, View, has_unreported_z};
use crate::scene::{BLOCK, Camera, Members, PAGE, Queue, Scene, draw_key, ones, page_and_bit};

/// Brings a camera's list up to date.
pub(super) fn update(
    scene: &Scene,
    view: &mut View,
    blocks: &Blocks,
    instance_sets: &InstanceSetSlots,
    materials: &[Material],
    workers: Workers<'_>,
) {
    let View { changes, list, .. } = view;
    let is_outdated = changes.needs_fill
        || !changes.nodes.is_empty()
        || (changes.has_moved_meshes && view.sorts_by_depth);
    if is_outdated {
        let items = Items {
            scene,
            camera: &view.camera,
            visibilities: &view.visibilities,
            global_z: &scene.columns.global_z.borrow().values,
            blocks,
            instance_sets,
            materials,
            sorts_by_depth: AtomicBool::new(false),
        };
        changes.needs_fill |= view.sorts_by_depth || has_unreported_z(scene);
        if !items.edit(list, changes) {
            items.fill(list, &view.candidates.0, workers);
            if let Materials::One(material) = view.materials {
                list.assume(material);
            }
        }
        view.sorts_by_depth = items.sorts_by_depth.into_inner();
    }
    changes.clear();
}

/// All that it takes to find a node's items and their keys.
struct Items<'a> {
    scene: &'a Scene,
    camera: &'a Camera,
    visibilities: &'a [PageVisibility],
    global_z: &'a [f32],
    blocks: &'a Blocks,
    instance_sets: &'a InstanceSetSlots,
    materials: &'a [Material],
    /// Whether a transparent mesh was listed. `Relaxed` is enough, since it is read after the pass
    /// has ended.
    sorts_by_depth: AtomicBool,
}

impl Items<'_> {
    fn fill(&self, list: &mut DrawList, candidates: &[AtomicU64], workers: Workers<'_>) {
        let (order, blocks) = (self.scene.hierarchy.order(), &self.blocks.in_order[..]);
        list.fill(workers, blocks.len() * BLOCK, |range, list| {
            let (visibilities, global_z) = (self.visibilities, self.global_z);
            for &block in &blocks[range.start / BLOCK..range.end / BLOCK] {
                let places = candidates[block as usize].load(Relaxed);
                if places == 0 {
                    continue;
                }
                let (slots, mut listed) = (order.places(block), places);
                for place in ones(places) {
                    let slot = slots[place];
                    let (page, bit) = page_and_bit(slot);
                    match visibilities.get(page) {
                        Some(it) if it.seen & !(it.meshes | it.instance_sets) & bit != 0 => {
                            list.push(draw_key(global_z[slot as usize], None), slot);
                        }
                        Some(it) if (it.seen | it.instance_sets) & bit != 0 => {
                            self.for_each_of(slot, |key, slot| list.push(key, slot));
                        }
                        _ => listed ^= 1 << place,
                    }
                }
                if listed != places {
                    candidates[block as usize].store(listed, Relaxed);
                }
            }
        });
    }

    /// Makes the changes in place. Returns false if the list must be filled after all.
    fn edit(&self, list: &mut DrawList, changes: &mut ListChanges) -> bool {
        let ListChanges { needs_fill, nodes, vacated, .. } = changes;
        nodes.sort_unstable();
        nodes.dedup();
        let members = || {
            let current = nodes.iter().map(|&node| self.instance_sets.slots_of(node));
            current.chain(vacated.iter().cloned())
        };
        let count = || nodes.len() + members().map(|slots| slots.len()).sum::<usize>();
        if !list.begin_edits(if *needs_fill { usize::MAX } else { count() }) {
            return false;
        }
        nodes.iter().for_each(|&node| list.remove(node));
        members().flatten().for_each(|slot| list.remove(slot as u32));

        let mut has_room = true;
        // A job may have despawned a node since the transform update that made it visible.
        for &node in nodes.iter().filter(|&&node| self.scene.slots.is_live(node)) {
            let rank = self.blocks.rank(self.scene, node);
            self.for_each_of(node, |key, slot| {
                has_room =
                    has_room && list.insert(slot, |other| self.is_before(other, (key, rank, slot)));
            });
        }
        has_room && !self.sorts_by_depth.load(Relaxed)
    }

    /// Whether a listed slot, which is no transparent mesh, is drawn before an item.
    fn is_before(&self, slot: u32, (key, rank, item): (SortKey, (u32, usize), u32)) -> bool {
        let node = self.instance_sets.owner(slot);
        let by_key = self.key(slot as usize, self.global_z[node as usize], || Vec4::ZERO).cmp(&key);
        by_key.then_with(|| (self.blocks.rank(self.scene, node), slot).cmp(&(rank, item))).is_lt()
    }

    /// Calls `each` with the key and the slot of whatever is seen of a node.
    #[inline(never)]
    fn for_each_of(&self, node: u32, mut each: impl FnMut(SortKey, u32)) {
        let (scene, global_z) = (self.scene, self.global_z[node as usize]);
        let (visibility, bit) = (&self.visibilities[node as usize / PAGE], page_and_bit(node).1);
        let own = || scene.columns.shapes.borrow().values[node as usize];
        let world = || scene.drawn_worlds()[node as usize].unpack();
        if visibility.seen & bit != 0 {
            each(self.key(node as usize, global_z, || own().place(world()).1), node);
        }
        if visibility.instance_sets & bit != 0 {
            let (set, own, world) = (&scene.instance_sets.borrow()[&node], own(), world());
            let instances = match &set.members {
                Members::Batch(batch) => batch.drawn(),
                Members::Text(_) => &[],
            };
            for (index, slot) in self.instance_sets.slots_of(node).enumerate() {
                // Only a mesh needs its cube. A label has no instances, but for one frame it can have the
                // materials of a batch of meshes that it replaced after the transform update.
                let local = || instances.get(index).map_or(Affine3A::IDENTITY, |it| it.to_affine());
                let cube = || own.place(world * local()).1;
                each(self.key(slot, global_z, cube), slot as u32);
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

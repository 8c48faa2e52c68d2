//! Hashing a scene on the workers, one aspect at a time.
//!
//! Each page is hashed alone, with its number as the seed, and the results are added up. So a
//! hash does not depend on how the pages are shared out.

mod cameras;
mod hasher;
pub(super) mod words;

use std::hash::{Hash, Hasher};

use bytemuck::cast_slice;
use frameweave_jobs::Workers;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::drawable::Members;
use super::transform::WorldMatrix;
use super::{Columns, NONE, PAGE, Scene, ones};

pub use hasher::StateHasher;
use words::{Words, float_bits, hash_page, hash_rows};

const PAGES_PER_CHUNK: usize = 32;

/// Adds up `hash` of each number below `count`.
pub(crate) fn sum_pages(
    workers: Workers<'_>,
    count: usize,
    hash: impl Fn(usize) -> u64 + Sync,
) -> u64 {
    let of_chunk = |_, pages: std::ops::Range<usize>| pages.map(&hash).fold(0, u64::wrapping_add);
    workers.reduce(0..count, PAGES_PER_CHUNK, of_chunk, u64::wrapping_add).unwrap_or(0)
}

impl Scene {
    /// Which nodes there are, which ids the next ones get, how they are linked, and which are
    /// paused.
    pub(crate) fn hash_nodes(&self, workers: Workers<'_>) -> u64 {
        let (slots, children, order) =
            (&self.slots, self.hierarchy.children(), self.hierarchy.order());
        let of_pages = sum_pages(workers, slots.live.len(), |page| {
            let (first, live) = (page * PAGE, slots.live[page]);
            let links = hash_rows(page, live, |offset| {
                let slot = (first + offset) as u32;
                [self.hierarchy.parent(slot), children.local_z(slot) as u32]
            });
            let seed = xxh3_64_with_seed(&(slots.paused[page] & live).to_le_bytes(), links);
            xxh3_64_with_seed(cast_slice(slots.generations_of(page)), seed ^ page as u64)
        });
        // Where the blocks are cut depends on the scene's history. Pairs of neighbours do not.
        let of_order = sum_pages(workers, order.block_count(), |block| {
            let nodes = order.slots(block as u32).iter().copied();
            let next =
                nodes.clone().skip(1).chain([order.first_after(block as u32).unwrap_or(NONE)]);
            nodes
                .zip(next)
                .map(|pair| xxh3_64(cast_slice(&<[u32; 2]>::from(pair))))
                .fold(0, u64::wrapping_add)
        });
        StateHasher::digest((self.id(), of_pages, of_order, xxh3_64(cast_slice(slots.free_list()))))
    }

    pub(crate) fn hash_columns(&self, columns: Columns, workers: Workers<'_>) -> u64 {
        self.columns.hash(columns, &self.slots.live, workers)
    }

    /// Which nodes have which types of behaviour. A type counts by its place among those in use,
    /// which orders its buckets, and not by its name.
    pub(crate) fn hash_behaviour_types(&self, workers: Workers<'_>) -> u64 {
        let (live, mut hasher) = (&self.slots.live, StateHasher::new());
        self.behaviours.for_each_type(|nodes_in| {
            let sum = sum_pages(workers, live.len(), |page| match nodes_in(page) & live[page] {
                0 => 0,
                nodes => xxh3_64_with_seed(&nodes.to_le_bytes(), page as u64),
            });
            if sum != 0 {
                hasher.write_u64(sum);
            }
        });
        hasher.finish()
    }

    /// The world transforms that jobs still see, of nodes that have moved since the last transform
    /// update. All others follow from the local transforms.
    pub(crate) fn hash_outdated_worlds(&self, workers: Workers<'_>) -> u64 {
        let transforms = &*self.columns.transforms.borrow();
        let is_outdated = |slot: usize| {
            let parent = self.worlds.get(self.hierarchy.parent(slot as u32) as usize).copied();
            WorldMatrix::of(transforms.values[slot], parent).words() != self.worlds[slot].words()
        };
        sum_pages(workers, self.slots.live.len(), |page| {
            let moved = ones(transforms.dirty[page] & self.slots.live[page]);
            let outdated = moved.filter(|offset| is_outdated(page * PAGE + offset));
            hash_page(&self.worlds, page, outdated.fold(0, |bits, offset| bits | 1 << offset))
        })
    }

    /// The labels, and the batches with their instances.
    pub(crate) fn hash_instance_sets(&self, workers: Workers<'_>) -> u64 {
        let sets = &*self.instance_sets.borrow();
        let pages = sets.last_key_value().map_or(0, |(&slot, _)| slot as usize / PAGE + 1);
        sum_pages(workers, pages, |page| {
            let first = (page * PAGE) as u32;
            let hashes = sets.range(first..first + PAGE as u32).map(|(slot, set)| {
                let mut hasher = StateHasher::new();
                slot.hash(&mut hasher);
                match &set.members {
                    Members::Text(text) => text.label.hash_contents(&mut hasher),
                    Members::Batch(batch) => hasher.write_u64(hash_all(&batch.instances, workers)),
                }
                hasher.finish()
            });
            hashes.fold(0, u64::wrapping_add)
        })
    }

    pub(crate) fn hash_clips(&self) -> u64 {
        let mut hasher = StateHasher::new();
        for (slot, rect) in &self.clips.rects {
            (slot, [rect.min, rect.max].map(|it| it.to_array().map(float_bits))).hash(&mut hasher);
        }
        hasher.finish()
    }
}

fn hash_all<T: Words + Sync>(values: &[T], workers: Workers<'_>) -> u64 {
    sum_pages(workers, values.len().div_ceil(PAGE), |page| {
        let values = &values[page * PAGE..values.len().min((page + 1) * PAGE)];
        hash_rows(page, !0 >> (PAGE - values.len()), |offset| values[offset].words())
    })
}

//! Hashing a scene on the workers, one aspect at a time.
//!
//! Each page is hashed alone, with its number as the seed, and the results are added up. So a
//! hash does not depend on how the pages are shared out.

mod cameras;
mod hasher;
mod serializer;
pub(super) mod words;

use std::hash::{Hash, Hasher};

use bytemuck::cast_slice;
use frameweave_jobs::Workers;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::drawable::Members;
use super::transform::WorldMatrix;
use super::{Columns, NONE, PAGE, Scene, Slots, ones};
use crate::id::NodeKind;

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

/// Whether a hash covers cosmetic nodes and types.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum HashScope {
    Everything,
    Simulation,
}

impl HashScope {
    pub(crate) fn covers(self, is_cosmetic: bool) -> bool {
        self == Self::Everything || !is_cosmetic
    }
}

/// Adds up `hash` of each page in `scope`. It also gets the page's number among those of its kind,
/// which pages of the other kind do not change.
pub(crate) fn sum_nodes(
    slots: &Slots,
    scope: HashScope,
    workers: Workers<'_>,
    hash: impl Fn(usize, usize) -> u64 + Sync,
) -> u64 {
    sum_pages(workers, slots.live.len(), |page| {
        let first = slots.index_of((page * PAGE) as u32);
        let is_covered = scope.covers(first.kind() == NodeKind::Cosmetic);
        if is_covered { hash(page, first.0 as usize / PAGE) } else { 0 }
    })
}

impl Scene {
    /// Which nodes there are, which ids the next ones get, how they are linked, and which are
    /// paused.
    pub(crate) fn hash_nodes(&self, scope: HashScope, workers: Workers<'_>) -> u64 {
        let (slots, children) = (&self.slots, self.hierarchy.children());
        let of_pages = sum_pages(workers, slots.all_pages().len(), |page| {
            let index = slots.all_pages()[page];
            let is_spare = index.number() >= slots.used(index.kind());
            if is_spare || !scope.covers(index.kind() == NodeKind::Cosmetic) {
                return 0;
            }
            // An absent page counts as the empty page that it was.
            let (first, number) = (slots.slot_of(index), index.0 as usize / PAGE);
            let page = first.map(|first| first as usize / PAGE);
            let (live, paused) = page.map_or((0, 0), |it| (slots.live[it], slots.paused[it]));
            let links = hash_rows(number, live, |offset| {
                let slot = first.unwrap_or(0) + offset as u32;
                let parent = self.hierarchy.parent(slot);
                let parent = if parent == NONE { NONE } else { slots.index_of(parent).0 };
                [parent, children.local_z(slot) as u32]
            });
            let seed = xxh3_64_with_seed(&(paused & live).to_le_bytes(), links);
            xxh3_64_with_seed(cast_slice(slots.generations_of(index)), seed ^ number as u64)
        });
        let mut free = xxh3_64(cast_slice(slots.free_list(NodeKind::Simulated)));
        if scope.covers(true) {
            let cosmetic = slots.free_list(NodeKind::Cosmetic).iter();
            free = cosmetic.fold(free, |hash, &index| StateHasher::mix(hash, index.into()));
        }
        StateHasher::digest((self.id(), of_pages, self.hash_tree_order(scope, workers), free))
    }

    /// Where the blocks are cut depends on the scene's history. Pairs of neighbours do not.
    fn hash_tree_order(&self, scope: HashScope, workers: Workers<'_>) -> u64 {
        let order = self.hierarchy.order();
        let nodes_of = |block| {
            let indices = order.slots(block).iter().map(|&slot| self.slots.index_of(slot));
            indices.filter(|it| scope.covers(it.kind() == NodeKind::Cosmetic)).map(|it| it.0)
        };
        sum_pages(workers, order.block_count(), |block| {
            let mut nodes = nodes_of(block as u32);
            let Some(first) = nodes.next() else { return 0 };
            let after = order.blocks_from(block as u32).skip(1).flat_map(nodes_of).next();
            let add_pair = |(sum, last): (u64, u32), next| {
                (sum.wrapping_add(xxh3_64(cast_slice(&[last, next]))), next)
            };
            nodes.chain([after.unwrap_or(NONE)]).fold((0, first), add_pair).0
        })
    }

    pub(crate) fn hash_columns(
        &self,
        columns: Columns,
        scope: HashScope,
        workers: Workers<'_>,
    ) -> u64 {
        let has_numbers = columns == Columns::APPEARANCE;
        let numbers = if has_numbers { self.numbers.hash(&self.slots, workers) } else { 0 };
        self.columns.hash(columns, &self.slots, scope, workers).wrapping_add(numbers)
    }

    /// Which nodes have which types of behaviour. A type counts by its place among those in use,
    /// which orders its buckets, and not by its name.
    pub(crate) fn hash_behaviour_types(&self, scope: HashScope, workers: Workers<'_>) -> u64 {
        let mut hasher = StateHasher::new();
        for store in
            self.behaviours.stores.iter().filter(|it| scope.covers(it.behaviour_type.is_cosmetic))
        {
            let sum = sum_nodes(&self.slots, scope, workers, |page, number| {
                match store.nodes.on(page) & self.slots.live[page] {
                    0 => 0,
                    nodes => xxh3_64_with_seed(&nodes.to_le_bytes(), number as u64),
                }
            });
            if sum != 0 {
                hasher.write_u64(sum);
            }
        }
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
                    Members::Batch(batch) => {
                        hasher.write_u64(hash_all(&batch.instances, workers));
                        batch
                            .is_blended
                            .then(|| hasher.write_u64(hash_all(&batch.previous, workers)));
                        batch.is_panel.then(|| hasher.write_u8(1));
                    }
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

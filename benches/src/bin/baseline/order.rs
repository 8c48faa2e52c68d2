//! The draw order: a parallel, stable radix sort of the nodes in view, and its batches.

use std::mem::swap;
use std::ops::Range;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use rayon::prelude::*;

use crate::gpu::{Batch, Staging};

/// The texture of each node.
pub(crate) enum Textures {
    /// All share this one, so no batches need be searched for.
    Same(u8),
    Each(Vec<u8>),
}

/// The key of a node that is out of view.
pub(crate) const CULLED: u32 = u32::MAX;

const DIGIT_BITS: u32 = 11;
const BUCKETS: usize = 1 << DIGIT_BITS;
/// The number of indices that one task stages. It is even, so that each task starts on a multiple
/// of 8 bytes.
const CHUNK: usize = 8192;

/// Maps `z` to an integer that sorts in the same order.
#[inline(always)]
pub(crate) fn key(z: f32) -> u32 {
    // Adding 0 turns -0 into 0.
    let bits = (z + 0.0).to_bits();
    bits ^ ((bits.cast_signed() >> 31).cast_unsigned() | 1 << 31)
}

/// A summary of a frame's sort keys, which tells how much of the sort can be skipped.
#[derive(Clone, Copy)]
pub(crate) struct Keys {
    pub(crate) changed: bool,
    ones: u32,
    zeros: u32,
}

impl Keys {
    pub(crate) const NONE: Self = Self { changed: false, ones: 0, zeros: 0 };

    #[inline(always)]
    pub(crate) fn replace(&mut self, old: &mut u32, new: u32) {
        self.changed |= *old != new;
        *old = new;
        self.ones |= if new == CULLED { 0 } else { new };
        self.zeros |= !new;
    }

    pub(crate) fn unchanged(self) -> Self {
        Self { changed: false, ..self }
    }

    pub(crate) fn join(self, other: Self) -> Self {
        let Self { changed, ones, zeros } = other;
        Self { changed: self.changed | changed, ones: self.ones | ones, zeros: self.zeros | zeros }
    }

    /// The bits that are not the same in the keys of all nodes in view.
    pub(crate) fn varying_bits(self) -> u32 {
        self.ones & self.zeros
    }
}

pub(crate) struct Order {
    /// Each item has a key in its high half and a node's index in its low half. Items are atomic
    /// only so that threads may scatter into one array. They write different items, and rayon's
    /// joins order the passes, so every access is relaxed.
    items: Vec<AtomicU64>,
    spare: Vec<AtomicU64>,
    len: usize,
    /// A histogram for each thread's part of the input. The prefix sum turns its counts into write
    /// positions.
    counts: Vec<[u32; BUCKETS]>,
    chunk_batches: Vec<Vec<Batch>>,
    batches: Vec<Batch>,
}

impl Order {
    pub(crate) fn new(nodes: usize) -> Self {
        let items = || (0..nodes).map(|_| AtomicU64::new(0)).collect();
        Self {
            items: items(),
            spare: items(),
            len: 0,
            counts: vec![[0; BUCKETS]; rayon::current_num_threads()],
            chunk_batches: vec![Vec::new(); nodes.div_ceil(CHUNK)],
            batches: Vec::new(),
        }
    }

    pub(crate) fn len(&self) -> usize {
        self.len
    }

    pub(crate) fn batches(&self) -> &[Batch] {
        &self.batches
    }

    /// Sorts the nodes, with a pass only for the digits that contain `varying_bits`. The first pass
    /// also drops the culled nodes.
    pub(crate) fn sort(&mut self, keys: &[u32], varying_bits: u32) {
        let Self { items, spare, len, counts, .. } = self;
        let digit = |shift| move |item: u64| (item >> (32 + shift)) as usize % BUCKETS;
        let shifts = [0, DIGIT_BITS, 2 * DIGIT_BITS].into_iter();
        let mut shifts = shifts.filter(|shift| (varying_bits >> shift) & (BUCKETS as u32 - 1) != 0);

        let seen = |part: Range<usize>| {
            let keys = keys[part.clone()].iter().zip(part).filter(|&(&key, _)| key != CULLED);
            keys.map(|(&key, node)| u64::from(key) << 32 | node as u64)
        };
        *len = match shifts.next() {
            Some(shift) => scatter(keys.len(), seen, digit(shift), counts, items),
            None => list(keys, seen, items),
        };
        for shift in shifts {
            let sorted = |part: Range<usize>| items[part].iter().map(|item| item.load(Relaxed));
            scatter(*len, sorted, digit(shift), counts, spare);
            swap(items, spare);
        }
    }

    /// Writes the sorted indices for the GPU, and finds the runs of one texture.
    pub(crate) fn stage(&mut self, textures: &Textures, staging: &Staging) {
        let chunks = self.items[..self.len].par_chunks(CHUNK).zip(&mut self.chunk_batches);
        chunks.enumerate().for_each(|(chunk, (items, batches))| {
            let mut mapped = staging.indices(chunk * CHUNK, items.len());
            let (indices, _) = mapped.slice(..).into_chunks();
            indices.write_iter(items.iter().map(|item| node(item).to_ne_bytes()));

            batches.clear();
            match *textures {
                Textures::Same(texture) => batches.push(Batch { texture, len: items.len() as u32 }),
                Textures::Each(ref textures) => {
                    let texture = |item: &AtomicU64| textures[node(item) as usize];
                    let runs = items.chunk_by(|a, b| texture(a) == texture(b));
                    let batch =
                        |run: &[_]| Batch { texture: texture(&run[0]), len: run.len() as u32 };
                    batches.extend(runs.map(batch));
                }
            }
        });

        self.batches.clear();
        for &batch in self.chunk_batches[..self.len.div_ceil(CHUNK)].iter().flatten() {
            match self.batches.last_mut() {
                Some(last) if last.texture == batch.texture => last.len += batch.len,
                _ => self.batches.push(batch),
            }
        }
    }

    #[cfg(test)]
    pub(crate) fn nodes(&self) -> impl Iterator<Item = usize> {
        self.items[..self.len].iter().map(|item| node(item) as usize)
    }
}

fn node(item: &AtomicU64) -> u32 {
    item.load(Relaxed) as u32
}

/// Writes the items that `seen` yields, in the order that they have. Returns their number.
fn list<I: Iterator<Item = u64>>(
    keys: &[u32],
    seen: impl Fn(Range<usize>) -> I + Sync,
    output: &[AtomicU64],
) -> usize {
    let count = |keys: &[u32]| keys.iter().map(|&key| u32::from(key != CULLED)).sum::<u32>();
    let share = keys.len().div_ceil(rayon::current_num_threads());
    let mut total = 0;
    rayon::scope(|scope| {
        for (keys, first) in keys.chunks(share).zip((0..).step_by(share)) {
            let (output, seen) = (&output[total..], &seen);
            scope.spawn(move |_| {
                let items = seen(first..first + keys.len());
                items.zip(output).for_each(|(item, place)| place.store(item, Relaxed));
            });
            total += count(keys) as usize;
        }
    });
    total
}

/// One pass of counting sort, from the items that `input` yields for `0..len` into `output`.
/// Returns the number of items.
fn scatter<I: Iterator<Item = u64>>(
    len: usize,
    input: impl Fn(Range<usize>) -> I + Sync,
    digit: impl Fn(u64) -> usize + Sync,
    counts: &mut [[u32; BUCKETS]],
    output: &[AtomicU64],
) -> usize {
    let parts = counts.len();
    let part = |index: usize| input(len * index / parts..len * (index + 1) / parts);
    counts.par_iter_mut().enumerate().for_each(|(index, counts)| {
        counts.fill(0);
        part(index).for_each(|item| counts[digit(item)] += 1);
    });
    let mut total = 0;
    for bucket in 0..BUCKETS {
        for counts in &mut *counts {
            total += std::mem::replace(&mut counts[bucket], total);
        }
    }
    counts.par_iter_mut().enumerate().for_each(|(index, cursors)| {
        part(index).for_each(|item| {
            let cursor = &mut cursors[digit(item)];
            output[*cursor as usize].store(item, Relaxed);
            *cursor += 1;
        });
    });
    total as usize
}

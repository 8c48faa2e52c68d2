//! The views of several buckets at once, for a pass that takes each range of pages through all.

use std::ops::Range;
use std::panic::Location;
use std::sync::atomic::AtomicU8;

use bumpalo::Bump;
use bumpalo::collections::Vec;
use frameweave_jobs::{FusedPass, Workers};

use super::{
    BorrowedColumn, COLUMNS, Chunk, Data, Mode, Nodes, Part, Request, Run, Subject, View, Wanted,
};
use crate::scene::prefetch::prefetch_rows;
use crate::scene::{PAGE, Scene};

/// The transforms of this many pages stay in a core's second-level cache.
const MOST_PAGES_PER_CHUNK: usize = 32;
const FEWEST_CHUNKS: usize = 32;

/// One of the buckets of a fused pass.
pub(crate) struct FusedBucket<'a> {
    pub(crate) request: &'a Request,
    pub(crate) nodes: Nodes,
    pub(crate) written_columns: &'a AtomicU8,
    /// Its path, and its place in the source code.
    pub(crate) source: (&'a str, &'static Location<'static>),
}

struct Member<'a> {
    nodes: Nodes,
    columns: [BorrowedColumn<'a>; COLUMNS.len()],
    parts: Vec<'a, Part<'a>>,
}

/// All that some buckets' requests ask for, borrowed once and lent to each.
pub(crate) struct FusedBorrows<'a> {
    scene: &'a Scene,
    members: Vec<'a, Member<'a>>,
    /// A power of two, so that no range lies across two groups of pages.
    pages_per_chunk: usize,
    /// The first page of each range on which a bucket has a node.
    starts: &'a [usize],
    _columns: [BorrowedColumn<'a>; COLUMNS.len()],
    _stores: Vec<'a, Part<'a>>,
}

impl<'a> FusedBorrows<'a> {
    /// # Panics
    ///
    /// If one request reads a store on any node that another changes, or if they conflict with a
    /// borrow that is alive.
    pub(crate) fn new(
        scene: &'a Scene,
        buckets: &[FusedBucket<'_>],
        workers: Workers<'_>,
        arena: &'a Bump,
    ) -> Self {
        let modes = |column: usize| buckets.iter().filter_map(move |it| it.request.columns[column]);
        let columns = scene.columns.borrow(std::array::from_fn(|column| modes(column).max()));
        let wanted = buckets.iter().flat_map(|bucket| &bucket.request.parts);
        let stores = strongest_of_each_store(wanted, arena);
        let stores =
            Vec::from_iter_in(stores.iter().map(|&it| Part::borrow(scene, it, workers)), arena);

        let lend = |&wanted: &Wanted| match wanted.subject {
            Subject::Message => Part::borrow(scene, wanted, workers),
            Subject::Behaviour { .. } => {
                let store = &stores[stores.partition_point(|it| it.wanted.id < wanted.id)];
                assert!(!wanted.of_any_node || store.wanted.mode == Mode::Shared);
                Part { wanted, nodes: store.nodes, states: store.states, data: Data::Lent }
            }
        };
        let members = buckets.iter().map(|&FusedBucket { request, nodes, .. }| Member {
            nodes,
            columns: std::array::from_fn(|it| columns[it].lend(request.columns[it])),
            parts: Vec::from_iter_in(request.parts.iter().map(lend), arena),
        });
        let members = Vec::from_iter_in(members, arena);
        let (pages_per_chunk, starts) = cut(scene, &members, arena);
        Self { scene, members, pages_per_chunk, starts, _columns: columns, _stores: stores }
    }

    /// Runs `work` on each bucket's nodes in each range, with the bucket's number.
    pub(crate) fn for_each_chunk(
        &mut self,
        pass: &mut FusedPass,
        workers: Workers<'_>,
        buckets: &[FusedBucket<'_>],
        work: &(dyn Fn(usize, Chunk<'_>) + Sync),
    ) {
        let views = self.members.iter().map(|Member { nodes, columns, parts }| View {
            scene: self.scene,
            nodes: *nodes,
            columns,
            parts,
        });
        let views = &*self.members.bump().alloc_slice_fill_iter(views);
        let (starts, length) = (self.starts, self.pages_per_chunk);
        // The pass runs a range's buckets one at a time, so each has its nodes' rows to itself.
        let of_range = |bucket: usize, chunk: usize| {
            let (view, first) = (views[bucket], starts[chunk]);
            if let Some(&next) = views.get(bucket + 1) {
                prefetch_pages(next, first..first + length);
            }
            let (mut runs, mut count) = ([Run::FILLER; MOST_PAGES_PER_CHUNK], 0);
            // A bucket requires only its own type. Whether a page has any is a coin toss, so an
            // empty run is written too, and then overwritten.
            let of_pages = view.parts[0].nodes.words.get(first..).unwrap_or_default();
            for (page, &nodes) in (first..view.scene.slots.live.len()).zip(of_pages).take(length) {
                let run = Run::new(page, nodes & view.eligible_on(page));
                runs[count] = run.unwrap_or(Run::FILLER);
                count += usize::from(run.is_some());
            }
            if count > 0 {
                let written_columns = buckets[bucket].written_columns;
                work(bucket, Chunk { view, runs: &runs[..count], first: 0, written_columns });
            }
        };
        pass.run(workers, (views.len(), starts.len()), &|it| buckets[it].source, &of_range);
    }
}

/// Each bucket reads a short piece of its store's tables, which no processor would foresee.
fn prefetch_pages(view: View<'_>, pages: Range<usize>) {
    prefetch_rows(&view.parts[0].nodes.words, pages.clone());
    prefetch_rows(view.parts[0].states, pages.clone());
    if let Nodes::Started { store } = view.nodes {
        prefetch_rows(&view.scene.behaviours.stores[store].newcomers, pages);
    }
}

fn strongest_of_each_store<'a, 'w>(
    wanted: impl Iterator<Item = &'w Wanted>,
    arena: &'a Bump,
) -> Vec<'a, Wanted> {
    let mut stores = Vec::from_iter_in(wanted.copied().filter(|it| it.is_behaviour(it.id)), arena);
    stores.sort_unstable_by_key(|it| (it.id, std::cmp::Reverse(it.mode)));
    stores.dedup_by_key(|it| it.id);
    stores
}

/// Returns the length of a range of pages, and where each range starts that has work.
fn cut<'a>(scene: &Scene, members: &[Member<'_>], arena: &'a Bump) -> (usize, &'a [usize]) {
    let occupied = arena.alloc_slice_fill_copy(scene.slots.live.len().div_ceil(PAGE), 0_u64);
    for member in members {
        occupied.iter_mut().zip(&member.parts[0].nodes.occupied).for_each(|(all, one)| *all |= one);
    }
    let pages: usize = occupied.iter().map(|pages| pages.count_ones() as usize).sum();
    let length = 1 << (pages / FEWEST_CHUNKS).clamp(1, MOST_PAGES_PER_CHUNK).ilog2();
    let has_work =
        |&first: &usize| occupied[first / PAGE] >> (first % PAGE) & ((1 << length) - 1) != 0;
    let starts = (0..occupied.len() * PAGE).step_by(length).filter(has_work);
    (length, Vec::from_iter_in(starts, arena).into_bump_slice())
}

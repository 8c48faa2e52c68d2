//! Running neighbouring buckets in one pass.
//!
//! When many types are mixed, each has a few nodes on every page. Their buckets then form a chain of
//! barriers, and each fetches the columns anew. But a behaviour changes only its own node, so "each
//! type over all pages" equals "each range of pages through all types, in order".
//!
//! A *chain* is a row of buckets for which that holds. It is found as the loop is compiled. In each
//! call, a bucket of the chain takes the following ones along if the scene makes that worthwhile.
//! Their own jobs then only report how they fared.

use std::any::TypeId;
use std::cell::LazyCell;
use std::collections::HashSet;
use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};

use bumpalo::Bump;
use frameweave_jobs::{Access, Entry, FusedPass, Key, Plan, Run};

use super::bucket::Runner;
use super::scheduler::GROUPS;
use crate::error::Result;
use crate::scene::{FusedBorrows, FusedBucket, Mode, Nodes, Scene, Wanted};
use crate::schedule::{Read, Resources};

/// A type on fewer pages than this gains little, and may be costly and need finer chunks.
const FEWEST_PAGES: usize = 128;
/// A type with this many nodes on each of its pages reads them as one stream anyway.
const DENSE_PAGE: usize = 16;
/// The types of one pass are within this factor of each other in their numbers of pages, so that
/// each is spread over many of its chunks.
const MOST_IMBALANCE: usize = 4;

struct Link {
    path: String,
    runner: Arc<Runner>,
}

struct Chain {
    links: Vec<Link>,
    /// The links' jobs run one after another, so it is never contended.
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// The links that took part in the last fused pass.
    fused: Range<usize>,
    pass: FusedPass,
    arena: Bump,
}

/// Lets the buckets of each chain in `plan` share passes, by changing their jobs in `compiled`.
pub(crate) fn fuse_buckets(plan: &Plan<Resources>, compiled: &mut Plan<Resources>) -> Result<()> {
    let held_back = LazyCell::new(|| HashSet::<&str>::from_iter(plan.held_back()));
    for group in GROUPS {
        let mut open = OpenChain::default();
        for child in plan.get(group).into_iter().flat_map(Entry::children) {
            let Some((runner, access)) = fusable(child) else {
                std::mem::take(&mut open).close(compiled)?;
                continue;
            };
            let link = Link { path: format!("{group}/{}", child.name()), runner: runner.clone() };
            if !open.admits(runner, access) || held_back.contains(&*link.path) {
                std::mem::take(&mut open).close(compiled)?;
            }
            open.add(link, access);
        }
        open.close(compiled)?;
    }
    Ok(())
}

/// A bucket that reads the whole scene could see other nodes change, and so is never fused.
fn fusable(entry: &Entry<Resources>) -> Option<(&Arc<Runner>, &Access)> {
    let runner = entry.tag::<Arc<Runner>>().filter(|_| entry.is_enabled())?;
    let reads_scene = runner.declared.iter().any(|it| it.key == Key::of::<Scene>());
    (runner.conflict.is_none() && !reads_scene).then_some(runner).zip(entry.access())
}

#[derive(Default)]
struct OpenChain {
    links: Vec<Link>,
    access: Access,
    last_access: Access,
    /// The types that its buckets change, and those that they read on any node.
    changed: HashSet<TypeId>,
    read_anywhere: HashSet<TypeId>,
}

impl OpenChain {
    /// Buckets that do not conflict overlap anyway, and so stay apart.
    fn admits(&self, next: &Runner, access: &Access) -> bool {
        let clashes = |part: &Wanted| match part.mode {
            Mode::Exclusive => self.read_anywhere.contains(&part.id),
            Mode::Shared => part.of_any_node && self.changed.contains(&part.id),
        };
        self.links.last().is_some_and(|last| last.runner.priority == next.priority)
            && self.last_access.conflict(access).is_some()
            && !next.request.parts.iter().any(clashes)
    }

    fn add(&mut self, link: Link, access: &Access) {
        let parts = link.runner.request.parts.iter();
        self.changed.extend(parts.clone().filter(|it| it.mode == Mode::Exclusive).map(|it| it.id));
        self.read_anywhere.extend(parts.filter(|it| it.of_any_node).map(|it| it.id));
        self.access.include(access);
        self.last_access.clone_from(access);
        self.links.push(link);
    }

    /// The first job waits for all that any link does, and each other job waits for the one before.
    /// So any of them may do the work of later ones.
    fn close(self, compiled: &mut Plan<Resources>) -> Result<()> {
        if self.links.len() < 2 {
            return Ok(());
        }
        compiled.widen(&self.links[0].path, &self.access)?;
        let chain = Arc::new(Chain { links: self.links, state: Mutex::default() });
        for (number, link) in chain.links.iter().enumerate() {
            let chain = chain.clone();
            compiled.set_work(&link.path, move |from, run| Ok(chain.run(number, from, run)?))?;
        }
        Ok(())
    }
}

impl Chain {
    fn run(&self, number: usize, from: &Resources, run: &Run<'_>) -> Result<()> {
        let state = &mut *self.state.lock().unwrap_or_else(PoisonError::into_inner);
        // The first link always runs, so a pass whose jobs were skipped after a failure ends here.
        if number == 0 || !state.fused.contains(&number) {
            state.fused = 0..0;
            let count = self.count_worth_fusing(number, from)?;
            if count < 2 {
                return self.links[number].runner.run(from, run);
            }
            run_fused(&self.links[number..number + count], state, from, run)?;
            state.fused = number..number + count;
        }
        state.pass.finish(number - state.fused.start, run.workers());
        Ok(())
    }

    /// How many links from `first` on should share a pass. It goes by counts alone, never by time.
    fn count_worth_fusing(&self, first: usize, from: &Resources) -> Result<usize> {
        if !from.mode.simulates() {
            return Ok(0);
        }
        let scene = Read::<Scene>::from(from)?;
        let (mut fewest, mut most, mut count) = (usize::MAX, 0, 0);
        for (Link { runner, .. }, taken) in self.links[first..].iter().zip(1..) {
            // A missing resource is for the bucket's own job to report.
            if runner.declared.iter().any(|&id| from.cell(id).is_err()) {
                break;
            }
            let store = scene.behaviours.store(runner.request.parts[0].id);
            // A type with no nodes may stand between two others.
            let Some(store) = store.filter(|store| store.len > 0) else {
                if count == 0 { break } else { continue }
            };
            let pages = store.nodes.page_count();
            (fewest, most) = (fewest.min(pages), most.max(pages));
            let is_scattered = pages >= FEWEST_PAGES && store.len <= pages * DENSE_PAGE;
            if !is_scattered || most > fewest * MOST_IMBALANCE {
                break;
            }
            count = taken;
        }
        Ok(count)
    }
}

fn run_fused(links: &[Link], state: &mut State, from: &Resources, run: &Run<'_>) -> Result<()> {
    state.arena.reset();
    let (scene, arena) = (&*Read::<Scene>::from(from)?, &state.arena);
    let buckets = arena.alloc_slice_fill_iter(links.iter().map(|Link { path, runner }| {
        let store = scene.behaviours.place_of(runner.request.parts[0].id);
        FusedBucket {
            request: &runner.request,
            nodes: store.map_or(Nodes::Live, |store| runner.nodes_in(store)),
            written_columns: &runner.written_columns,
            source: (path, runner.origin),
        }
    }));
    let mut calls = bumpalo::collections::Vec::with_capacity_in(links.len(), arena);
    for link in links {
        calls.push(link.runner.begin_call(from, run)?);
    }
    let calls = &calls[..];
    let mut borrows = FusedBorrows::new(scene, buckets, run.workers(), arena);
    borrows
        .for_each_chunk(&mut state.pass, run.workers(), buckets, &|it, chunk| calls[it].run(chunk));
    Ok(())
}

//! Nodes by depth, for passing values from parents to children in parallel.
//!
//! Each level is one parallel pass, so one huge tree spreads as well as many small ones. A level
//! lists pages rather than nodes, which keeps its memory access in order however nodes come and go.

#![expect(unsafe_code, reason = "a level reads and writes different rows of one column")]

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use frameweave_jobs::Workers;
use smallvec::SmallVec;

use super::children::{Children, NONE};
use crate::scene::pages::{PAGE, nonzero, ones, page_and_bit};
use crate::scene::prefetch::{prefetch_row, prefetch_value};

const PAGES_PER_CHUNK: usize = 32;

/// Up to this many dirty pages are looked up in a level, and their children found by their links.
/// A few movers then cost nothing for the still nodes beside them.
const FEW_PAGES: usize = 32;

/// Shifting this many of a level's pages costs about as much as moving one node in the index.
const SHIFTS_PER_NODE: usize = 128;

/// A node's parent is fetched this many slots before its turn.
const SLOTS_AHEAD: usize = 24;

/// The nodes that one page has on one level.
#[derive(Debug)]
struct LevelPage {
    nodes: u64,
    page: u32,
    /// The parent of all `nodes`, or `NONE` if they may have several. A field of still tiles under
    /// one parent is then passed with one test for each page.
    only_parent: u32,
}

#[derive(Debug, Default)]
struct Level {
    /// Sorted by page, with each page at most once.
    pages: Vec<LevelPage>,
    /// How many of those have no nodes left. They stay for a time, since new nodes often follow.
    empty: usize,
}

impl Level {
    /// A page's entry, if it has one.
    fn entry_of(&self, page: usize) -> Option<&LevelPage> {
        let found = self.pages.binary_search_by_key(&page, |entry| entry.page as usize);
        found.ok().map(|index| &self.pages[index])
    }

    /// Where a page is or would be. `hint` is tried first, and then holds the result.
    fn place_of(&self, page: usize, hint: &mut u32) -> usize {
        if self.pages.get(*hint as usize).is_none_or(|it| it.page as usize != page) {
            *hint = self.pages.partition_point(|it| (it.page as usize) < page) as u32;
        }
        *hint as usize
    }
}

/// Invariant: a slot's bit is set on level `depths[slot]` alone, and on none if that is `NONE`.
#[derive(Debug, Default)]
pub(crate) struct ByDepth {
    levels: Vec<Level>,
    depths: Vec<u32>,
    /// For each page, where it was last found in a level, by the level's depth modulo 4.
    hints: Vec<[u32; 4]>,
}

impl ByDepth {
    pub(super) fn depth(&self, slot: u32) -> u32 {
        self.depths[slot as usize]
    }

    #[inline]
    pub(super) fn prefetch(&self, slot: u32) {
        prefetch_row(&self.depths, slot);
        prefetch_row(&self.hints, slot / PAGE as u32);
    }

    /// Moves a node with this `parent` to the level `depth`, or with `NONE` out of every level.
    ///
    /// A page that is new to a level shifts the later ones. Returns what that cost, in nodes moved.
    pub(super) fn set_depth(&mut self, slot: u32, parent: u32, depth: u32) -> usize {
        let (page, bit) = page_and_bit(slot);
        if slot as usize >= self.depths.len() {
            self.depths.resize((page + 1) * PAGE, NONE);
            self.hints.resize(page + 1, [0; 4]);
        }
        let hints = &mut self.hints[page];
        let old = std::mem::replace(&mut self.depths[slot as usize], depth);
        if old != NONE {
            let level = &mut self.levels[old as usize];
            let index = level.place_of(page, &mut hints[old as usize % 4]);
            level.pages[index].nodes &= !bit;
            level.empty += usize::from(level.pages[index].nodes == 0);
        }
        if depth == NONE {
            return 0;
        }
        if depth as usize >= self.levels.len() {
            self.levels.resize_with(depth as usize + 1, Level::default);
        }
        let level = &mut self.levels[depth as usize];
        let index = level.place_of(page, &mut hints[depth as usize % 4]);
        if let Some(entry) = level.pages.get_mut(index).filter(|it| it.page as usize == page) {
            let has_others = entry.nodes != 0 && entry.only_parent != parent;
            level.empty -= usize::from(entry.nodes == 0);
            (entry.nodes, entry.only_parent) =
                (entry.nodes | bit, if has_others { NONE } else { parent });
            return 0;
        }
        level.pages.insert(index, LevelPage { nodes: bit, page: page as u32, only_parent: parent });
        (level.pages.len() - index) / SHIFTS_PER_NODE
    }

    /// Sets `values[slot]` to `derive(slot, parent's value)` for each dirty node and each
    /// descendant of one, parents first, and marks those descendants dirty too.
    ///
    /// `children` must be those that the depths were worked out from.
    pub(in crate::scene) fn propagate<T: Copy + Send + Sync>(
        &mut self,
        workers: Workers<'_>,
        children: &Children,
        dirty: &mut [u64],
        values: &mut [T],
        derive: impl Fn(usize, Option<T>) -> T + Copy + Sync,
    ) {
        let mut dirty_pages: DirtyPages = nonzero(dirty).take(FEW_PAGES + 1).collect();
        if dirty_pages.is_empty() {
            return;
        }
        assert!(self.depths.len() <= values.len());
        assert!(dirty.as_ptr().cast::<AtomicU64>().is_aligned());
        // SAFETY: an atomic has the size of its integer, the alignment has just been checked, and
        // the words are borrowed exclusively.
        let dirty = unsafe { &*(std::ptr::from_mut(dirty) as *const [AtomicU64]) };
        let (rows, depths, parents) =
            (Rows(values.as_mut_ptr()), &self.depths[..], &children.parents);
        let mut above_changed = false;
        for (level, depth) in self.levels.iter_mut().zip(0..) {
            // Levels are kept when their nodes go, but none below an empty one has any.
            if level.empty == level.pages.len() {
                break;
            }
            if level.empty > level.pages.len() / 2 {
                level.pages.retain(|entry| entry.nodes != 0);
                level.empty = 0;
            }
            let pass = LevelPass { rows, parents, depths, dirty, depth, above_changed };
            let chunk = |_, entries| pass.run(entries, derive);
            let chunk: &(dyn Fn(usize, _) -> bool + Sync) = &chunk;
            above_changed = if above_changed || dirty_pages.len() > FEW_PAGES {
                workers.reduce(&level.pages[..], PAGES_PER_CHUNK, chunk, |a, b| a | b) == Some(true)
            } else {
                let (entries, mut are_marked) = (dirty_pages.clone(), true);
                for entry in entries.into_iter().filter_map(|page| level.entry_of(page)) {
                    chunk(0, std::slice::from_ref(entry));
                    are_marked =
                        are_marked && pass.mark_children(entry, children, &mut dirty_pages);
                }
                !are_marked
            };
        }
    }
}

type DirtyPages = SmallVec<[usize; FEW_PAGES + 1]>;

/// What the chunks of one level's pass share.
#[derive(Clone, Copy)]
struct LevelPass<'a, T> {
    rows: Rows<T>,
    parents: &'a [u32],
    depths: &'a [u32],
    /// `Relaxed`: one chunk writes each word, and the others read only bits of an earlier level.
    dirty: &'a [AtomicU64],
    depth: u32,
    above_changed: bool,
}

impl<T: Copy> LevelPass<'_, T> {
    /// Returns whether it recomputed any node.
    ///
    /// It takes copies, which stay in registers. Captured values would be loaded again after each
    /// write through `rows`.
    #[inline(always)]
    fn run(self, entries: &[LevelPage], derive: impl Fn(usize, Option<T>) -> T) -> bool {
        let mut has_changed = false;
        for entry in entries {
            let due = self.mark_due(entry);
            has_changed |= due != 0;
            let slots = ones(due).map(|offset| entry.page as usize * PAGE + offset);
            // SAFETY: by the invariant, `slot` is in bounds and belongs to this chunk alone. No one
            // reads rows of this depth during the pass.
            let write = |slot, value| unsafe { self.rows.at(slot).write(value) };
            if self.depth == 0 {
                slots.for_each(|slot| write(slot, derive(slot, None)));
                continue;
            }
            for slot in slots {
                if let Some(&later) = self.parents.get(slot + SLOTS_AHEAD).filter(|&&it| it != NONE)
                {
                    prefetch_value(self.rows.at(later as usize));
                }
                let parent = self.parents[slot] as usize;
                assert!(parent < self.depths.len());
                debug_assert_eq!(self.depths[parent] + 1, self.depth);
                // SAFETY: it is in bounds of `depths`, and so of the rows. A parent lies on the level
                // above, whose pass has ended.
                write(slot, derive(slot, Some(unsafe { self.rows.at(parent).read() })));
            }
        }
        has_changed
    }

    /// Marks the children of an entry's dirty nodes, and lists their pages. Returns false if they
    /// are so many that the next level should rather test its parents.
    fn mark_children(
        &self,
        entry: &LevelPage,
        children: &Children,
        pages: &mut DirtyPages,
    ) -> bool {
        let dirty = ones(entry.nodes & self.dirty[entry.page as usize].load(Relaxed));
        let all = dirty.flat_map(|offset| children.of(entry.page * PAGE as u32 + offset as u32));
        all.map(page_and_bit).enumerate().all(|(count, (page, bit))| {
            if self.dirty[page].fetch_or(bit, Relaxed) == 0 {
                pages.push(page);
            }
            count < PAGE && pages.len() <= FEW_PAGES
        })
    }

    /// Finds an entry's nodes that are dirty or have a dirty parent, and marks them all dirty.
    #[inline]
    fn mark_due(&self, &LevelPage { nodes, page, only_parent }: &LevelPage) -> u64 {
        let is_dirty = |slot| {
            let (page, bit) = page_and_bit(slot);
            self.dirty[page].load(Relaxed) & bit != 0
        };
        let dirty = self.dirty[page as usize].load(Relaxed);
        let clean = if self.above_changed { nodes & !dirty } else { 0 };
        let inherited = if clean != 0 && only_parent != NONE {
            if is_dirty(only_parent) { clean } else { 0 }
        } else {
            let parent_of = |offset| self.parents[page as usize * PAGE + offset];
            ones(clean).fold(0, |bits, it| bits | u64::from(is_dirty(parent_of(it))) << it)
        };
        if inherited != 0 {
            self.dirty[page as usize].store(dirty | inherited, Relaxed);
        }
        nodes & dirty | inherited
    }
}

/// A mutably borrowed column that several threads use.
#[derive(Clone, Copy)]
struct Rows<T>(*mut T);

// SAFETY: it only hands out pointers; each use of one gives its own reason.
unsafe impl<T: Send + Sync> Sync for Rows<T> {}

impl<T> Rows<T> {
    #[inline]
    fn at(&self, slot: usize) -> *mut T {
        self.0.wrapping_add(slot)
    }
}

//! Nodes by depth, for passing values from parents to children in parallel.
//!
//! Each level is one parallel pass, so one huge tree spreads as well as many small ones. A level
//! lists pages rather than nodes, which keeps its memory access in order however nodes come and go.

#![expect(unsafe_code, reason = "a level reads and writes different rows of one column")]

use frameweave_jobs::Workers;

use super::children::NONE;
use crate::scene::pages::{PAGE, ones, page_and_bit};

const PAGES_PER_CHUNK: usize = 32;

/// Shifting this many of a level's pages costs about as much as moving one node in the index.
const SHIFTS_PER_NODE: usize = 64;

/// The nodes that one page has on one level.
#[derive(Debug)]
struct LevelPage {
    page: usize,
    nodes: u64,
    /// Which of `nodes` the running pass has recomputed.
    recomputed: u64,
    /// The parent of all `nodes`, or `NONE` if they may have several. A field of still tiles under
    /// one parent is then passed with one test for each page.
    only_parent: u32,
}

/// Invariant: a slot's bit is set on level `depths[slot]` alone, and on none if that is `NONE`.
/// A level is sorted by page, and has each page at most once.
#[derive(Debug, Default)]
pub(crate) struct ByDepth {
    levels: Vec<Vec<LevelPage>>,
    depths: Vec<u32>,
}

impl ByDepth {
    pub(super) fn depth(&self, slot: u32) -> u32 {
        self.depths[slot as usize]
    }

    /// Moves a node with this `parent` to the level `depth`. With `NONE`, it takes the node out of every level.
    ///
    /// A page that is new to a level shifts the later ones. Returns what that cost, in nodes moved.
    pub(super) fn set_depth(&mut self, slot: u32, parent: u32, depth: u32) -> usize {
        self.depths.resize(self.depths.len().max(slot as usize + 1), NONE);
        let (page, bit) = page_and_bit(slot);
        let place_in = |level: &[LevelPage]| level.partition_point(|other| other.page < page);
        let old = std::mem::replace(&mut self.depths[slot as usize], depth);
        if old != NONE {
            let level = &mut self.levels[old as usize];
            let index = place_in(level);
            level[index].nodes &= !bit;
        }
        if depth == NONE {
            return 0;
        }
        self.levels.resize_with(self.levels.len().max(depth as usize + 1), Vec::new);
        let level = &mut self.levels[depth as usize];
        let index = place_in(level);
        if let Some(level_page) = level.get_mut(index).filter(|other| other.page == page) {
            let has_others = level_page.nodes != 0 && level_page.only_parent != parent;
            level_page.only_parent = if has_others { NONE } else { parent };
            level_page.nodes |= bit;
            return 0;
        }
        level.insert(index, LevelPage { page, nodes: bit, recomputed: 0, only_parent: parent });
        (level.len() - index) / SHIFTS_PER_NODE
    }

    /// Sets `values[slot]` to `derive(slot, parent's value)` for each dirty node and each
    /// descendant of one, parents first, and marks those descendants dirty too.
    pub(crate) fn propagate<T: Copy + Send + Sync>(
        &mut self,
        workers: Workers<'_>,
        parents: &[u32],
        dirty: &mut [u64],
        values: &mut [T],
        derive: impl Fn(usize, Option<T>) -> T + Copy + Sync,
    ) {
        if dirty.iter().all(|&word| word == 0) {
            return;
        }
        let depths = &self.depths[..];
        assert!(depths.len() <= values.len());
        let rows = Rows(values.as_mut_ptr());
        let mut above_changed = false;
        for (level, depth) in self.levels.iter_mut().zip(0..) {
            // Levels are kept when their nodes go, but none below an empty one has any.
            if level.iter().all(|level_page| level_page.nodes == 0) {
                break;
            }
            workers.for_each(&mut level[..], PAGES_PER_CHUNK, |_, chunk| {
                // These local copies stay in registers. Captured values would be loaded again after
                // each write through `rows`.
                let (rows, parents, depths, depth, derive) = (rows, parents, depths, depth, derive);
                let (mut last_parent, mut parent) = (NONE, None);
                let is_dirty = |slot| {
                    let (page, bit) = page_and_bit(slot);
                    dirty[page] & bit != 0
                };
                for LevelPage { page, nodes, recomputed, only_parent } in chunk {
                    let first = *page * PAGE;
                    *recomputed = *nodes & dirty[*page];
                    let clean = if above_changed { *nodes & !*recomputed } else { 0 };
                    if clean != 0 && *only_parent != NONE {
                        *recomputed |= if is_dirty(*only_parent) { clean } else { 0 };
                    } else {
                        for offset in ones(clean) {
                            *recomputed |= u64::from(is_dirty(parents[first + offset])) << offset;
                        }
                    }
                    for slot in ones(*recomputed).map(|offset| first + offset) {
                        if depth > 0 && parents[slot] != last_parent {
                            last_parent = parents[slot];
                            assert!(depths[last_parent as usize] != depth);
                            // SAFETY: it is in bounds of `depths`, and so of `values`. This pass
                            // writes only rows of its own depth, and the assertion excludes those.
                            parent = Some(unsafe { rows.at(last_parent as usize).read() });
                        }
                        let value = derive(slot, parent);
                        // SAFETY: by the invariant, `slot` is in bounds and belongs to this chunk
                        // alone. No one reads rows of this depth during the pass.
                        unsafe { rows.at(slot).write(value) };
                    }
                }
            });
            above_changed = false;
            for level_page in level {
                dirty[level_page.page] |= level_page.recomputed;
                above_changed |= level_page.recomputed != 0;
            }
        }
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

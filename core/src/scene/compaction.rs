//! Giving back the pages of nodes that have gone, so that a frame costs what is in the scene now.
//!
//! When many pages have long been empty, they lose their slots, and the others move up. Ids stay as
//! they are, and so does the order of the pages. When a spawn takes an id from an absent page, that
//! page gets slots again, in its old place. So no result depends on whether or when this happens.

use std::collections::HashSet;

use super::pages::{PAGE, Renumbering};
use super::{Scene, Style, WorldMatrix};
use crate::id::{NodeIndex, NodeKind};

/// Fewer empty pages than this, some 20 MB, are not worth the time that renumbering takes.
const LEAST_GAIN: usize = 1024;
/// Pages must have been empty for this many frames, so that a scene which empties and fills again
/// keeps its memory.
const PATIENCE: u32 = 30;
/// The fewest empty pages that are kept, or brought back, for the spawns that come next.
const LEAST_SPARE: usize = 256;

#[derive(Default)]
pub(super) struct Compaction {
    /// For how many frames in a row it has been worth doing.
    frames_waited: u32,
    /// How often pages have been brought back since it was last done.
    regrowths: u32,
}

impl Scene {
    /// Called between frames. Returns whether it gave memory back.
    pub(crate) fn compact_if_sparse(&mut self) -> bool {
        let (live, pages) = (&self.slots.live, self.slots.live.len());
        // Each kind of node gets this many spare pages.
        let spare = |occupied: usize| LEAST_SPARE.max(occupied / 16);
        let is_sparse = |occupied: usize| pages - occupied > LEAST_GAIN + 6 * spare(occupied);
        let occupied = || live.iter().filter(|&&nodes| nodes != 0).count();
        let is_due = is_sparse(self.slots.live_count() / PAGE) && is_sparse(occupied());
        self.compaction.frames_waited = if is_due { self.compaction.frames_waited + 1 } else { 0 };
        if self.compaction.frames_waited < PATIENCE || self.slots.has_despawned() {
            return false;
        }

        let firsts = self.slots.first_indices.iter().zip(live);
        let mut wanted: HashSet<_> = firsts.filter(|it| *it.1 != 0).map(|it| *it.0).collect();
        for kind in [NodeKind::Simulated, NodeKind::Cosmetic] {
            self.want_next_pages(kind, spare(occupied()), &mut wanted);
        }
        self.renumber(&wanted);
        self.compaction = Compaction::default();
        self.feeds.shrink();
        self.callbacks.shrink();
        true
    }

    /// Brings back the pages that the next spawns of `kind` need. Each call brings four times as
    /// many as the last, so that all calls together cost little more than the final one.
    #[cold]
    pub(super) fn regrow(&mut self, kind: NodeKind) {
        let count = LEAST_SPARE.max(self.slots.live.len() / 8) << (2 * self.compaction.regrowths);
        self.compaction.regrowths = (self.compaction.regrowths + 1).min(5);
        let mut wanted = self.slots.first_indices.iter().copied().collect();
        self.want_next_pages(kind, count, &mut wanted);
        self.renumber(&wanted);
    }

    /// Adds up to `count` pages to `wanted`, in the order in which spawns will need them.
    fn want_next_pages(&self, kind: NodeKind, count: usize, wanted: &mut HashSet<NodeIndex>) {
        let pages = self.slots.next_indices(kind).map(|it| NodeIndex(it.0 - it.0 % PAGE as u32));
        let mut last = None;
        let pages = pages.filter(|&page| last.replace(page) != Some(page));
        pages.filter(|&page| wanted.insert(page)).take(count).for_each(drop);
    }

    /// Moves all that is stored by slot. `wanted` has the first index of each page that is to have
    /// slots. The visit notices by itself.
    pub(super) fn renumber(&mut self, wanted: &HashSet<NodeIndex>) {
        self.last_saved = None;
        let pages: &Renumbering = &self.slots.renumber(|first| wanted.contains(&first));
        self.hierarchy.renumber(pages);
        self.columns.renumber(pages);
        self.behaviours.renumber(pages);
        self.interpolation.renumber(pages);
        self.clips.renumber(pages);
        self.numbers.renumber(pages);
        self.undrawn.get_mut().renumber(pages);
        self.messages.renumber(&self.slots);
        pages.move_entries(self.instance_sets.get_mut());
        pages.move_rows(&mut self.worlds, WorldMatrix::default());
        pages.move_rows(&mut self.inherited, Style::default());
    }
}

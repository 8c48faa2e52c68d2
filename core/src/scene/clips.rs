//! Rectangles that clip a node and its descendants. A scene that has none pays nothing.

use std::collections::{BTreeMap, HashMap};

use frameweave_jobs::Workers;
use frameweave_render::Area;
use glam::Vec2;

use super::camera::{Camera, Rect, Viewport, to_area};
use super::pages::Renumbering;
use super::{NONE, Scene};

/// A scene's clip rectangles. A clip is known by a number: its node's slot plus 1, so that 0 can
/// mean no clip.
#[derive(Default)]
pub(crate) struct Clips {
    pub(super) rects: BTreeMap<u32, Rect>,
    /// The number of each node's innermost clip, as of the last transform update.
    innermost: Vec<u32>,
}

impl Clips {
    #[inline]
    pub(crate) fn number_for(&self, slot: usize) -> u32 {
        self.innermost.get(slot).copied().unwrap_or(0)
    }

    pub(super) fn renumber(&mut self, pages: &Renumbering) {
        pages.move_entries(&mut self.rects);
        pages.move_rows(&mut self.innermost, 0);
        // Less 1, the number of no clip is `NONE`.
        self.innermost
            .iter_mut()
            .for_each(|it| *it = pages.slot(it.wrapping_sub(1)).wrapping_add(1));
    }
}

/// Which nodes have been found clipped at one pixel. Nodes share their ancestors, so with this a
/// press tests each clip once, however deeply they nest.
#[derive(Default)]
pub(crate) struct ClipTests {
    /// By the camera's serial, and the node's slot.
    results: HashMap<(u64, u32), bool>,
    /// A node and those of its ancestors that have no result yet.
    untested: Vec<u32>,
}

impl ClipTests {
    /// Forgets the results, for another pixel.
    pub(crate) fn clear(&mut self) {
        self.results.clear();
    }
}

impl Scene {
    /// Finds each node's innermost clip. It follows the styles' dirty bits, which adding or
    /// removing a clip sets.
    pub(super) fn propagate_clips(&mut self, workers: Workers<'_>) {
        let Clips { rects, innermost } = &mut self.clips;
        if rects.is_empty() && innermost.is_empty() {
            return;
        }
        let rects = &*rects;
        innermost.resize(self.worlds.len(), 0);
        let ((levels, children), dirty) =
            (self.hierarchy.levels(), &mut self.columns.styles.get_mut().dirty);
        levels.propagate(workers, children, dirty, innermost, |slot, parent| {
            if rects.contains_key(&(slot as u32)) { slot as u32 + 1 } else { parent.unwrap_or(0) }
        });
    }

    /// Fills `areas` with each clip's number and pixels, sorted by number. Each area is cut down to
    /// those of the clips around it. `outer_first` is scratch space.
    pub(crate) fn clip_areas(
        &self,
        camera: &Camera,
        viewport: &Viewport,
        areas: &mut Vec<(u32, Area)>,
        outer_first: &mut Vec<(u32, usize)>,
    ) {
        areas.clear();
        outer_first.clear();
        for (&slot, &rect) in &self.clips.rects {
            let world = self.drawn_worlds()[slot as usize].unpack();
            outer_first.push((self.hierarchy.depth(slot), areas.len()));
            areas.push((slot + 1, to_area(camera.cover(world, rect, viewport))));
        }
        outer_first.sort_unstable();
        for &(_, index) in &*outer_first {
            let outer = self.clip_around(areas[index].0);
            if let Ok(outer) = areas.binary_search_by_key(&outer, |(number, _)| *number) {
                let (outer, inner) = (areas[outer].1, &mut areas[index].1);
                inner.min = inner.min.max(outer.min);
                inner.max = inner.max.min(outer.max).max(inner.min);
            }
        }
    }

    /// Whether a clip keeps a node from showing at a pixel.
    pub(crate) fn is_clipped(
        &self,
        mut slot: u32,
        pixel: Vec2,
        (serial, camera): (u64, &Camera),
        viewport: &Viewport,
        ClipTests { results, untested }: &mut ClipTests,
    ) -> bool {
        if self.clips.rects.is_empty() {
            return false;
        }
        while slot != NONE && !results.contains_key(&(serial, slot)) {
            untested.push(slot);
            slot = self.hierarchy.parent(slot);
        }
        let mut is_clipped = results.get(&(serial, slot)) == Some(&true);
        while let Some(slot) = untested.pop() {
            is_clipped = is_clipped
                || self.clips.rects.get(&slot).is_some_and(|&rect| {
                    let world = self.drawn_worlds()[slot as usize].unpack();
                    !camera.cover(world, rect, viewport).covers(pixel)
                });
            results.insert((serial, slot), is_clipped);
        }
        is_clipped
    }

    fn clip_around(&self, number: u32) -> u32 {
        self.clips.number_for(self.hierarchy.parent(number - 1) as usize)
    }
}

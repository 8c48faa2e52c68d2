//! The transform update: passing places, styles and clips from parents down to children.

use frameweave_jobs::Workers;

use super::Scene;
use super::pages::ColumnData;
use super::transform::WorldMatrix;
use crate::schedule::{Read, Write};
use crate::time::Time;

/// The job that updates the world transforms at the end of each fixed step.
pub(crate) fn update_transforms(mut scene: Write<Scene>, workers: Workers) {
    scene.update_transforms(workers);
}

/// The job that updates the world transforms, and the interpolated ones, before drawing.
pub(crate) fn update_drawn_transforms(mut scene: Write<Scene>, time: Read<Time>, workers: Workers) {
    scene.update_drawn_transforms(workers, time.step_fraction());
}

impl Scene {
    pub(crate) fn update_transforms(&mut self, workers: Workers<'_>) {
        self.propagate(workers);
        let undrawn = self.undrawn.get_mut();
        undrawn.grow_to(self.slots.live.len());
        self.columns.hand_over_changes(undrawn);
    }

    /// Updates the transforms, then places interpolated nodes at `fraction` of the way from one
    /// fixed step to the next.
    pub(crate) fn update_drawn_transforms(&mut self, workers: Workers<'_>, fraction: f32) {
        self.update_transforms(workers);
        self.interpolate(workers, fraction);
        self.undrawn.get_mut().take_from(&mut self.interpolation.dirty, |page| &mut page.moved);
    }

    /// Brings world matrices, inherited styles and clips up to date. Every node that changed,
    /// descendants included, is left marked as dirty.
    fn propagate(&mut self, workers: Workers<'_>) {
        let (levels, children) = self.hierarchy.levels();
        if let ColumnData { values, dirty, may_be_dirty: true, .. } =
            self.columns.transforms.get_mut()
        {
            let values = &values[..];
            levels.propagate(workers, children, dirty, &mut self.worlds, move |slot, parent| {
                WorldMatrix::of(values[slot], parent)
            });
            self.interpolation.note_moved(dirty);
        }
        if let ColumnData { values, dirty, may_be_dirty: true, .. } = self.columns.styles.get_mut()
        {
            levels.propagate(workers, children, dirty, &mut self.inherited, |slot, parent| {
                parent.map_or(values[slot], |parent| values[slot].under(parent))
            });
        }
        self.propagate_clips(workers);
    }
}

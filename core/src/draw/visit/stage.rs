//! Sending the GPU what it lacks of the nodes that a camera sees on one page.

use frameweave_render::{Quad, Writer};
use glam::Vec3;

use super::PageState;
use super::nodes::CameraPass;
use super::view::PageVisibility;
use crate::scene::{PAGE, ones};

/// A page with at least this many nodes to send goes whole, so that it joins its neighbours in one
/// copy. Fewer go one by one.
const WHOLE_FROM: u32 = 16;

impl CameraPass<'_> {
    /// Stages the quads that are seen and out of date. Returns the nodes written.
    pub(super) fn stage_quads(
        &self,
        page: usize,
        state: &mut PageState,
        visibility: &PageVisibility,
        quads: &mut [Quad; PAGE],
        writer: &mut Writer,
    ) -> u64 {
        let due = widened(state.stale_quads & visibility.seen);
        let already_placed = (state.moved | state.restyled) & visibility.eligible;
        for offset in ones(due & state.drawable & !already_placed) {
            quads[offset] = self.place_node(page, offset, state).0;
        }
        match due {
            u64::MAX => writer.quads((page * PAGE) as u32, quads),
            _ => ones(due).for_each(|it| writer.quad((page * PAGE + it) as u32, quads[it])),
        }
        state.stale_quads &= !due;
        due
    }

    pub(super) fn stage_z_axes(&self, page: usize, due: u64, writer: &mut Writer) {
        let axis = |offset: usize| Vec3::from(self.worlds[page][offset].unpack().z_axis);
        match widened(due) {
            u64::MAX => {
                writer.z_axes((page * PAGE) as u32, &std::array::from_fn::<_, PAGE, _>(axis))
            }
            _ => ones(due).for_each(|it| writer.z_axis((page * PAGE + it) as u32, axis(it))),
        }
    }

    /// They go with the looks, so this comes before [`stage_looks`](Self::stage_looks).
    pub(super) fn stage_numbers(
        &self,
        page: usize,
        state: &PageState,
        seen: u64,
        writer: &mut Writer,
    ) {
        let (due, first) = (widened(widened(state.stale_looks & seen) & state.shaded), page * PAGE);
        let numbers = |offset: usize| self.scene.numbers.get(first + offset);
        match due {
            u64::MAX => writer.numbers(first as u32, &std::array::from_fn::<_, PAGE, _>(numbers)),
            _ => ones(due).for_each(|it| writer.numbers_of((first + it) as u32, numbers(it))),
        }
    }

    pub(super) fn stage_looks(
        &self,
        page: usize,
        state: &mut PageState,
        seen: u64,
        writer: &mut Writer,
    ) {
        let (due, first) = (widened(state.stale_looks & seen), page * PAGE);
        let look = |offset: usize| {
            self.shapes[first + offset].look(self.scene.inherited[first + offset].tint)
        };
        match due {
            0 => return,
            u64::MAX => writer.looks(first as u32, &std::array::from_fn::<_, PAGE, _>(look)),
            _ => ones(due).for_each(|offset| writer.look((first + offset) as u32, look(offset))),
        }
        state.stale_looks &= !due;
    }
}

#[inline]
fn widened(nodes: u64) -> u64 {
    if nodes != 0 && nodes.count_ones() >= WHOLE_FROM { !0 } else { nodes }
}

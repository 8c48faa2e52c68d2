//! Placing and culling the nodes of one page that have changed.

use frameweave_render::Quad;
use glam::{BVec4A, Vec3A, Vec4};

use super::PageState;
use super::nodes::CameraPass;
use super::view::PageVisibility;
use crate::scene::{NO_QUAD, Outline, PAGE, WorldMatrix, ones};

/// This many changed sprites on a page are culled together.
const BUSY: u32 = 8;

/// Where the nodes of the running page are drawn. Only the places of changed nodes are up to date.
pub(super) struct Placed {
    pub(super) quads: [Quad; PAGE],
    centres: [Vec3A; PAGE],
}

impl Default for Placed {
    fn default() -> Self {
        Self { quads: [NO_QUAD; PAGE], centres: [Vec3A::ZERO; PAGE] }
    }
}

impl CameraPass<'_> {
    /// Culls the nodes that have changed. Leaves the quads of those that the camera may draw in
    /// `placed`.
    pub(super) fn place(
        &self,
        page: usize,
        state: &mut PageState,
        visibility: &mut PageVisibility,
        placed: &mut Placed,
    ) {
        let worlds = &self.worlds[page];
        let restyled = if self.has_new_mask { !0 } else { state.restyled };
        let shows = |offset: usize| self.scene.inherited[page * PAGE + offset].shows_in(self.mask);
        visibility.eligible =
            visibility.eligible & !restyled | bits_where(restyled & state.drawable, shows);
        visibility.meshes = state.meshes;

        let changed = state.moved | state.restyled;
        let due = changed & visibility.eligible;
        let (mut seen, hidden) = self.cull_sprites(page, due & !state.meshes, state, placed);
        let mut non_finite = 0;
        for offset in ones(due & !seen & !hidden) {
            let cube;
            (placed.quads[offset], cube) = self.place_node(page, offset, state);
            seen |= u64::from(self.frustum.touches(cube)) << offset;
            non_finite |= u64::from(!worlds[offset].is_finite()) << offset;
        }
        visibility.seen = visibility.seen & visibility.eligible & !changed | seen & !non_finite;
        visibility.uncached |= changed;

        if self.turn.is_first {
            non_finite |=
                bits_where(changed & !visibility.eligible, |offset| !worlds[offset].is_finite());
            for offset in ones(non_finite & !state.non_finite & self.scene.slots.live[page]) {
                let node = self.scene.slots.id((page * PAGE + offset) as u32);
                log::warn!("{node} has a non-finite transform, and is not drawn");
            }
            state.non_finite = state.non_finite & !changed | non_finite;
        }
    }

    #[inline(always)]
    pub(super) fn place_node(&self, page: usize, offset: usize, state: &PageState) -> (Quad, Vec4) {
        let world = self.worlds[page][offset].unpack();
        match state.same_outline >> offset & 1 {
            0 => self.shapes[page * PAGE + offset].place(world),
            _ => state.outline.place(world),
        }
    }

    /// Places many sprites, and culls them by their centres. Returns those that are surely seen, and
    /// those that are surely not. The others lie near an edge, and need a test of their own.
    fn cull_sprites(
        &self,
        page: usize,
        sprites: u64,
        state: &PageState,
        placed: &mut Placed,
    ) -> (u64, u64) {
        if sprites.count_ones() < BUSY {
            return (0, 0);
        }
        let (worlds, shapes) = (&self.worlds[page], &self.shapes.as_chunks::<PAGE>().0[page]);
        let bounds = match sprites & !state.same_outline {
            0 => placed.add(worlds, |_| Some(state.outline), sprites),
            _ => placed.add(worlds, |offset| shapes[offset].outline(), sprites),
        };
        let Some((min, max)) = bounds else { return (0, 0) };
        if self.frustum.holds(min, max) {
            return (sprites, 0);
        }

        let mut insets = [Vec4::ZERO; PAGE / 4];
        for (inset, centres) in insets.iter_mut().zip(placed.centres.as_chunks().0) {
            *inset = self.planes.insets(centres);
        }
        let inside = sprites & lanes_where(&insets, |inset| inset.cmpge(Vec4::ZERO));
        if (sprites ^ inside).count_ones() < BUSY {
            return (inside, 0);
        }
        let reach = |Quad { x, y, .. }| Vec3A::from(x).abs() + Vec3A::from(y).abs();
        let reaches = ones(sprites ^ inside).map(|offset| reach(placed.quads[offset]));
        let half_width = reaches.fold(Vec3A::ZERO, Vec3A::max).max_element() * 0.5;
        (inside, sprites & lanes_where(&insets, |inset| (inset + half_width).cmplt(Vec4::ZERO)))
    }
}

impl Placed {
    /// Works out the sprites' quads and centres. Returns the box around those, if all are finite.
    #[inline(never)]
    fn add(
        &mut self,
        worlds: &[WorldMatrix; PAGE],
        outline: impl Fn(usize) -> Option<Outline>,
        sprites: u64,
    ) -> Option<(Vec3A, Vec3A)> {
        let (mut min, mut max, mut sum) = (Vec3A::MAX, Vec3A::MIN, Vec3A::ZERO);
        for offset in ones(sprites) {
            let centre;
            (self.quads[offset], centre) = outline(offset)?.quad(worlds[offset].unpack());
            self.centres[offset] = centre;
            (min, max) = (min.min(centre), max.max(centre));
            // The sum is not finite if any term is not. The centre already depends on the x and y
            // axes, so only the z axis is added.
            sum += centre + worlds[offset].unpack().z_axis;
        }
        sum.is_finite().then_some((min, max))
    }
}

/// The set bits whose position passes `test`.
#[inline]
fn bits_where(bits: u64, test: impl Fn(usize) -> bool) -> u64 {
    ones(bits).fold(0, |bits_where, offset| bits_where | u64::from(test(offset)) << offset)
}

/// A bit for each lane that passes `test`.
#[inline]
fn lanes_where(values: &[Vec4; PAGE / 4], test: impl Fn(Vec4) -> BVec4A) -> u64 {
    values.iter().rfold(0, |bits, &value| bits << 4 | u64::from(test(value).bitmask()))
}

//! What one camera draws in a frame.

use glam::{Mat4, UVec2};

use crate::packet::draw_call::{DrawCall, TextureSet};
use crate::{Color, Target};

/// A rectangle of pixels, counted from the target's top left. It may be empty, and one that
/// reaches past the target is clamped to it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Area {
    /// The first column and row inside.
    pub min: UVec2,
    /// The first column and row outside.
    pub max: UVec2,
}

#[cfg(feature = "gpu")]
impl Area {
    pub(crate) fn size(self) -> UVec2 {
        self.max.saturating_sub(self.min)
    }

    pub(crate) fn is_empty(self) -> bool {
        self.size().min_element() == 0
    }

    /// The intersection with `outer`. Even an empty result has `min <= max` and lies in `outer`.
    pub(crate) fn within(self, outer: Self) -> Self {
        let min = self.min.max(outer.min).min(outer.max);
        Self { min, max: self.max.min(outer.max).max(min) }
    }
}

/// One camera: where it draws, and what. The default shows clip space on the whole target.
#[derive(Debug)]
pub struct View {
    /// From the world to clip space, whose depth is reversed: 1 is near and 0 is far.
    pub view_projection: Mat4,
    /// The pixels that clip space is spread over.
    pub area: Area,
    /// A colour blended over the area before anything is drawn. The default is transparent.
    pub background: Color,
    /// The camera's order, which `PassPlace::AfterCamera` refers to. It does not sort the views.
    pub order: i32,
    /// The areas that [`Material::clipped`](crate::Material::clipped) names, sorted by id. An id
    /// that is missing clips nothing.
    pub clips: Vec<(u32, Area)>,
    /// Whether neighbours share draw calls, as they do by default.
    pub batching: bool,
    /// Whether the packet's lines are drawn, over all else in this view.
    pub shows_lines: bool,
    /// What it draws to in place of the picture.
    pub target: Option<Target>,
    /// Whether it takes four samples of each pixel.
    pub msaa: bool,
    /// Whether the corners of its sprites move to the nearest corners of pixels.
    pub snaps: bool,
    /// Among the views that have a target, lower turns are drawn first. See [`order_targets`](crate::order_targets).
    pub(crate) turn: usize,
    /// For each of the draw calls that has several textures, its index and those.
    pub(crate) texture_sets: Vec<(usize, TextureSet)>,
    pub(crate) draw_calls: Vec<DrawCall>,
    /// How many instances those draw.
    pub(crate) instances: usize,
    pub(crate) has_meshes: bool,
}

impl Default for View {
    fn default() -> Self {
        Self {
            view_projection: Mat4::IDENTITY,
            area: Area { min: UVec2::ZERO, max: UVec2::MAX },
            background: Color::TRANSPARENT,
            order: 0,
            clips: Vec::new(),
            batching: true,
            shows_lines: false,
            target: None,
            msaa: false,
            snaps: false,
            turn: 0,
            texture_sets: Vec::new(),
            draw_calls: Vec::new(),
            instances: 0,
            has_meshes: false,
        }
    }
}

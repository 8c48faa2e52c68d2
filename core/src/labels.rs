//! The job that turns labels into glyphs.

use frameweave_render::Fonts;

use crate::camera::Viewport;
use crate::param::{Read, Write};
use crate::scene::Scene;
use crate::shape::{Crowd, Members};
use crate::stack::Stack;

/// Covered scenes are included: they may show under an overlay, and share the glyph atlas.
pub(crate) fn lay_out(
    mut top: Write<Scene>,
    mut stack: Write<Stack>,
    mut fonts: Write<Fonts>,
    viewport: Read<Viewport>,
) {
    for scene in stack.covered.iter_mut().chain([&mut *top]) {
        for Crowd { members, revision } in scene.crowds.get_mut().values_mut() {
            if let Members::Text(text) = members {
                *revision += u64::from(text.lay_out(&mut fonts, viewport.scale()));
            }
        }
    }
}

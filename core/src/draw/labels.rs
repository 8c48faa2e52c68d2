//! The job that turns labels into glyphs.

use frameweave_render::Fonts;

use crate::scene::{InstanceSet, Members, Scene, Stack, Viewport};
use crate::schedule::{Read, Write};

/// Lays out each label that has changed. Covered scenes are included, since they may show through
/// the top one and they share its glyph atlas.
pub(crate) fn lay_out_labels(
    mut top: Write<Scene>,
    mut stack: Write<Stack>,
    mut fonts: Write<Fonts>,
    viewport: Read<Viewport>,
) {
    for scene in stack.covered.iter_mut().chain([&mut *top]) {
        for (&slot, InstanceSet { members, revision }) in scene.instance_sets.get_mut() {
            if let Members::Text(text) = members {
                // Glyphs are rasterised for the densest camera that draws the label. Zoom is
                // ignored, because a smooth zoom would fill the atlas with every size on the way.
                let mask = scene.inherited[slot as usize].layers();
                let cameras =
                    scene.cameras.enabled().filter(|(_, camera)| camera.mask.shares(mask));
                let density = cameras.map(|(_, camera)| camera.density(&viewport)).reduce(f32::max);
                let density = density.filter(|it| it.is_normal()).unwrap_or(viewport.scale());
                *revision += u64::from(text.lay_out(&mut fonts, density));
            }
        }
    }
}

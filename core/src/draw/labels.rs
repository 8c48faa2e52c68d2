//! The job that turns labels into glyphs.

use frameweave_render::Fonts;

use crate::scene::{InstanceSet, Members, Scene, Stack, Viewport};
use crate::schedule::{Read, Write};

/// Covered scenes are included: they may show through another, and share the glyph atlas.
pub(crate) fn lay_out_labels(
    mut top: Write<Scene>,
    mut stack: Write<Stack>,
    mut fonts: Write<Fonts>,
    viewport: Read<Viewport>,
) {
    for scene in stack.covered.iter_mut().chain([&mut *top]) {
        for (&slot, InstanceSet { members, revision }) in scene.instance_sets.get_mut() {
            if let Members::Text(text) = members {
                // Sharp enough for the densest camera that draws it. A zoom is left out, since
                // one that glides would fill the atlas.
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

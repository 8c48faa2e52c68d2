//! The job that turns labels into glyphs.

use frameweave_jobs::Workers;
use frameweave_render::Fonts;
use smallvec::SmallVec;

use crate::scene::{InstanceSet, Members, Scene, Stack, Text, Viewport};
use crate::schedule::{Read, Write};

/// Labels are laid out this many at a time, so that later ones find earlier ones' glyphs.
const BATCH: usize = 256;
const LABELS_PER_CHUNK: usize = 2;

/// Lays out each label that has changed. Covered scenes are included, since they may show through
/// the top one and they share its glyph atlas.
pub(crate) fn lay_out_labels(
    mut top: Write<Scene>,
    mut stack: Write<Stack>,
    mut fonts: Write<Fonts>,
    viewport: Read<Viewport>,
    workers: Workers,
) {
    let mut outdated = SmallVec::<[_; BATCH]>::new();
    for scene in stack.covered.iter_mut().chain([&mut *top]) {
        // Glyphs are rasterised for the densest camera that draws the label. Zoom is ignored,
        // because a smooth zoom would fill the atlas with every size on the way.
        let density_on = |mask| {
            let cameras = scene.cameras.enabled().filter(|(_, camera)| camera.mask.shares(mask));
            let density = cameras.map(|(_, camera)| camera.density(&viewport)).reduce(f32::max);
            (mask, density.filter(|it| it.is_normal()).unwrap_or(viewport.scale()))
        };
        let mut last = None;
        for (&slot, InstanceSet { members, revision }) in scene.instance_sets.get_mut() {
            let Members::Text(text) = members else { continue };
            let mask = scene.inherited[slot as usize].layers();
            let known = last.filter(|&(known, _)| known == mask);
            let (_, density) = *last.insert(known.unwrap_or_else(|| density_on(mask)));
            if text.is_outdated(&fonts, density) {
                *revision += 1;
                outdated.push((text, density));
            }
            if outdated.len() == BATCH {
                lay_out(&mut outdated, &mut fonts, workers);
                outdated.clear();
            }
        }
    }
    lay_out(&mut outdated, &mut fonts, workers);
}

/// Most labels need no new glyph, and are done in parallel. The others follow in order, so that the
/// atlas is filled alike on any number of workers.
fn lay_out(labels: &mut [(&mut Text, f32)], fonts: &mut Fonts, workers: Workers<'_>) {
    workers.for_each(&mut *labels, LABELS_PER_CHUNK, |_, labels| {
        labels.iter_mut().for_each(|(text, density)| text.try_lay_out(fonts, *density));
    });
    for (text, density) in labels {
        if text.is_outdated(fonts, *density) {
            text.lay_out(fonts, *density);
        }
    }
}

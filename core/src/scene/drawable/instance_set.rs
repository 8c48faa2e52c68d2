//! Many shapes on one node: the instances of a batch, or the glyphs of a label.

use frameweave_jobs::{Workers, contain_panic};
use frameweave_render::{Fonts, Glyph, Label};
use glam::{Affine3A, Vec3, Vec3A, Vec4};

use super::{Instance, Shape, cube_around};

const CHUNK: usize = 4096;

#[derive(Debug)]
pub(crate) struct InstanceSet {
    pub(crate) members: Members,
    /// Rises whenever a member may have changed.
    pub(crate) revision: u64,
}

#[derive(Debug)]
pub(crate) enum Members {
    Batch(Batch),
    Text(Text),
}

#[derive(Debug, Default)]
pub(crate) struct Batch {
    pub(crate) instances: Vec<Instance>,
    bounds: Bounds,
    /// Whether it is the slices of its node's sprite, which can then be pressed.
    pub(crate) is_panel: bool,
    /// Whether the last fixed step filled it, and asked for it to be drawn on its way from `previous`.
    pub(crate) is_blended: bool,
    pub(crate) previous: Vec<Instance>,
    previous_bounds: Bounds,
    /// The blend for this frame, or nothing.
    blend: Vec<Instance>,
}

/// The bounding box of a batch's positions, and its largest scale.
#[derive(Clone, Copy, Debug, Default)]
struct Bounds {
    min: Vec3A,
    max: Vec3A,
    scale: Vec3A,
}

#[derive(Debug)]
pub(crate) struct Text {
    pub(crate) label: Label,
    pub(crate) glyphs: Vec<Glyph>,
    /// The lowest and highest corners of the text's box.
    pub(crate) extent: (Vec3, Vec3),
    /// The fonts' generation and the pixel density that `glyphs` are right for.
    laid_out_for: Option<(u64, f32)>,
}

impl Batch {
    /// The instances as they are drawn.
    pub(crate) fn drawn(&self) -> &[Instance] {
        if self.is_blended && !self.blend.is_empty() { &self.blend } else { &self.instances }
    }

    /// Says whether the fill that follows is to be blended with the last step's.
    pub(crate) fn set_blended(&mut self, is_blended: bool) {
        if !std::mem::replace(&mut self.is_blended, is_blended) && is_blended {
            std::mem::swap(&mut self.previous, &mut self.instances);
            self.previous_bounds = self.bounds;
        }
        self.blend.clear();
    }

    /// An instance that the last step lacked is drawn as it is.
    pub(crate) fn interpolate(&mut self, workers: Workers<'_>, fraction: f32) {
        let Self { instances, previous, blend, .. } = self;
        blend.resize(instances.len(), Instance::at(Vec3::ZERO));
        workers.for_each((&instances[..], &mut blend[..]), CHUNK, |first, (instances, blend)| {
            for ((&now, drawn), index) in instances.iter().zip(blend).zip(first..) {
                *drawn = previous.get(index).map_or(now, |then| then.towards(now, fraction));
            }
        });
    }

    pub(crate) fn fill(
        &mut self,
        workers: Workers<'_>,
        count: usize,
        instance: impl Fn(usize) -> Instance + Sync,
    ) {
        // If `instance` panics, this leaves the batch empty. Which instances had been made by then
        // would depend on the workers.
        let mut instances = std::mem::take(&mut self.instances);
        instances.resize(count, Instance::at(Vec3::ZERO));
        let fill = |first, chunk: &mut [Instance]| {
            chunk.iter_mut().zip(first..).fold(Bounds::NONE, |bounds, (place, index)| {
                *place = instance(index);
                bounds.and(Bounds::of(place))
            })
        };
        let bounds = workers.reduce(&mut instances[..], CHUNK, fill, Bounds::and);
        (self.instances, self.bounds) = (instances, bounds.unwrap_or_default());
    }
}

impl Bounds {
    const NONE: Self = Self { min: Vec3A::MAX, max: Vec3A::MIN, scale: Vec3A::ZERO };

    /// The bounds of one instance. One that is not finite is not drawn, and is left out so that it
    /// cannot spoil the bounds of the others.
    #[inline]
    fn of(instance: &Instance) -> Self {
        let (at, scale) = (Vec3A::from(instance.position), Vec3A::from(instance.scale).abs());
        if (at + scale).is_finite() { Self { min: at, max: at, scale } } else { Self::NONE }
    }

    #[inline]
    fn and(self, other: Self) -> Self {
        let (min, max) = (self.min.min(other.min), self.max.max(other.max));
        Self { min, max, scale: self.scale.max(other.scale) }
    }
}

impl Text {
    pub(crate) fn new(label: Label) -> Self {
        Self { label, glyphs: Vec::new(), extent: Default::default(), laid_out_for: None }
    }

    /// Replaces the label. The old glyphs stay until the next layout.
    pub(crate) fn set(&mut self, label: Label) {
        if label != self.label {
            (self.label, self.laid_out_for) = (label, None);
        }
    }

    /// Whether the label, the fonts or `scale` has changed since the last layout.
    pub(crate) fn is_outdated(&self, fonts: &Fonts, scale: f32) -> bool {
        self.laid_out_for != Some((fonts.generation(), scale))
    }

    pub(crate) fn lay_out(&mut self, fonts: &mut Fonts, scale: f32) {
        // A label that makes the shaper panic is not tried again.
        self.laid_out_for = Some((fonts.generation(), scale));
        let (min, max) = fonts.lay_out(&self.label, scale, &mut self.glyphs);
        self.extent = (min.extend(0.0), max.extend(0.0));
    }

    /// It stays outdated if it needs a glyph that is not in the atlas yet.
    pub(crate) fn try_lay_out(&mut self, fonts: &Fonts, scale: f32) {
        let extent = contain_panic(|| fonts.try_lay_out(&self.label, scale, &mut self.glyphs));
        if let Ok(Some((min, max))) = extent {
            self.laid_out_for = Some((fonts.generation(), scale));
            self.extent = (min.extend(0.0), max.extend(0.0));
        }
    }
}

impl InstanceSet {
    pub(crate) fn len(&self) -> usize {
        match &self.members {
            Members::Batch(batch) => batch.instances.len(),
            Members::Text(text) => text.glyphs.len(),
        }
    }

    /// A bounding cube of all members in world space, or `None` if there is nothing to draw. `own`
    /// is the node's shape.
    pub(crate) fn cube(&self, own: Shape, world: Affine3A) -> Option<Vec4> {
        let (min, max) = match &self.members {
            Members::Batch(batch) => {
                let earlier = if batch.is_blended { batch.previous_bounds } else { Bounds::NONE };
                let bounds = batch.bounds.and(earlier);
                let (low, high) = own.extent()?;
                let reach = low.abs().max(high.abs()).length() * bounds.scale.max_element();
                (Vec3::from(bounds.min) - reach, Vec3::from(bounds.max) + reach)
            }
            // Glyphs may reach outside the text's box.
            Members::Text(text) => text.glyphs.iter().fold(text.extent, |(min, max), glyph| {
                let corner = glyph.origin.extend(0.0);
                (min.min(corner), max.max(corner + glyph.size.extend(0.0)))
            }),
        };
        // One member far from the rest makes the cube huge. Halving before adding avoids overflow,
        // and the margin keeps rounding from leaving the rest outside.
        let cube = (min * 0.5 + max * 0.5).extend((max * 0.5 - min * 0.5).max_element() * 1.001);
        let cube = Some(cube_around(world, cube)).filter(|cube| cube.is_finite());
        (self.len() > 0 && world.is_finite()).then(|| cube.unwrap_or(Vec4::W * f32::MAX))
    }
}

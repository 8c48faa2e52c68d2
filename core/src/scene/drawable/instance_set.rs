//! Many shapes on one node: the instances of a batch, or the glyphs of a label.

use frameweave_jobs::Workers;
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
    spread: Spread,
}

/// The box of a batch's positions, and its largest scale.
#[derive(Clone, Copy, Debug, Default)]
struct Spread {
    min: Vec3A,
    max: Vec3A,
    scale: Vec3A,
}

#[derive(Debug)]
pub(crate) struct Text {
    pub(crate) label: Label,
    pub(crate) glyphs: Vec<Glyph>,
    /// The text's box.
    pub(crate) extent: (Vec3, Vec3),
    /// The fonts' generation and the pixel density that `glyphs` are right for.
    laid_out_for: Option<(u64, f32)>,
}

impl Batch {
    pub(crate) fn fill(
        &mut self,
        workers: Workers<'_>,
        count: usize,
        instance: impl Fn(usize) -> Instance + Sync,
    ) {
        self.instances.resize(count, Instance::at(Vec3::ZERO));
        let fill = |first, chunk: &mut [Instance]| {
            chunk.iter_mut().zip(first..).fold(Spread::NONE, |spread, (place, index)| {
                *place = instance(index);
                spread.and(Spread::of(place))
            })
        };
        let spread = workers.reduce(&mut self.instances[..], CHUNK, fill, Spread::and);
        self.spread = spread.unwrap_or_default();
    }
}

impl Spread {
    const NONE: Self = Self { min: Vec3A::MAX, max: Vec3A::MIN, scale: Vec3A::ZERO };

    /// An instance that is not finite is not drawn, and must not hide the others.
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

    /// The old glyphs stay until the next layout.
    pub(crate) fn set(&mut self, label: Label) {
        if label != self.label {
            (self.label, self.laid_out_for) = (label, None);
        }
    }

    /// False if the last layout still holds.
    pub(crate) fn lay_out(&mut self, fonts: &mut Fonts, scale: f32) -> bool {
        let wanted = Some((fonts.generation(), scale));
        let is_outdated = std::mem::replace(&mut self.laid_out_for, wanted) != wanted;
        if is_outdated {
            let (min, max) = fonts.lay_out(&self.label, scale, &mut self.glyphs);
            self.extent = (min.extend(0.0), max.extend(0.0));
        }
        is_outdated
    }
}

impl InstanceSet {
    pub(crate) fn len(&self) -> usize {
        match &self.members {
            Members::Batch(batch) => batch.instances.len(),
            Members::Text(text) => text.glyphs.len(),
        }
    }

    /// A cube around all members in the world, unless there is nothing to draw.
    pub(crate) fn cube(&self, own: Shape, world: Affine3A) -> Option<Vec4> {
        let (min, max) = match &self.members {
            Members::Batch(Batch { spread, .. }) => {
                let (low, high) = own.extent()?;
                let reach = low.abs().max(high.abs()).length() * spread.scale.max_element();
                (Vec3::from(spread.min) - reach, Vec3::from(spread.max) + reach)
            }
            // Ink may overhang the text's box.
            Members::Text(text) => text.glyphs.iter().fold(text.extent, |(min, max), glyph| {
                let corner = glyph.origin.extend(0.0);
                (min.min(corner), max.max(corner + glyph.size.extend(0.0)))
            }),
        };
        // One stray member can make it so large that rounding, or overflow, would lose the rest.
        let cube = (min * 0.5 + max * 0.5).extend((max * 0.5 - min * 0.5).max_element() * 1.001);
        let cube = Some(cube_around(world, cube)).filter(|cube| cube.is_finite());
        (self.len() > 0 && world.is_finite()).then(|| cube.unwrap_or(Vec4::W * f32::MAX))
    }
}

//! A small painter of smooth shapes. It works in world units, with y up and the origin on the node.

use frameweave::glam::Vec4;
use frameweave::prelude::*;

/// The texels in a world unit.
pub(super) const DETAIL: f32 = 2.0;

type Point = (f32, f32);

/// An sRGB colour and its opacity.
#[derive(Clone, Copy)]
pub(super) struct Paint(Vec4);

pub(super) fn paint(rgb: u32) -> Paint {
    let [_, red, green, blue] = rgb.to_be_bytes().map(|byte| f32::from(byte) / 255.0);
    Paint(Vec4::new(red, green, blue, 1.0))
}

impl Paint {
    /// Darker for a factor below 1, and lighter above.
    pub(super) fn lit(self, factor: f32) -> Self {
        Self((self.0 * factor).with_w(self.0.w))
    }

    pub(super) fn mixed(self, other: Self, share: f32) -> Self {
        Self(self.0.lerp(other.0, share.clamp(0.0, 1.0)))
    }

    pub(super) fn faded(self, opacity: f32) -> Self {
        Self(self.0.with_w(self.0.w * opacity.clamp(0.0, 1.0)))
    }
}

/// What a shape is filled with: `0xRRGGBB`, a [`Paint`], or a function from points to paint.
pub(super) trait Ink {
    fn at(&self, point: Vec2) -> Paint;
}

impl Ink for u32 {
    fn at(&self, _: Vec2) -> Paint {
        paint(*self)
    }
}

impl Ink for Paint {
    fn at(&self, _: Vec2) -> Paint {
        *self
    }
}

impl<F: Fn(Vec2) -> Paint> Ink for F {
    fn at(&self, point: Vec2) -> Paint {
        self(point)
    }
}

pub(super) struct Canvas {
    pub(super) bounds: Rect,
    pub(super) size: UVec2,
    /// Premultiplied, row by row from the top.
    texels: Vec<Vec4>,
}

impl Canvas {
    pub(super) fn new(min: Point, max: Point) -> Self {
        let bounds = Rect::new(min.into(), max.into());
        let size = (bounds.size() * DETAIL).as_uvec2();
        Self { bounds, size, texels: vec![Vec4::ZERO; size.element_product() as usize] }
    }

    /// Paints every texel.
    pub(super) fn wash(&mut self, ink: impl Ink) {
        self.fill(self.bounds, |_| -1.0, ink);
    }

    pub(super) fn block(&mut self, min: Point, max: Point, ink: impl Ink) {
        let block = Rect::new(min.into(), max.into());
        self.fill(block, |point| (block.min - point).max(point - block.max).max_element(), ink);
    }

    pub(super) fn oval(&mut self, centre: Point, radii: Point, ink: impl Ink) {
        let (centre, radii) = (Vec2::from(centre), Vec2::from(radii));
        let distance =
            |point: Vec2| (((point - centre) / radii).length() - 1.0) * radii.min_element();
        self.fill(Rect::new(centre - radii, centre + radii), distance, ink);
    }

    /// An oval that is lit from the top left.
    pub(super) fn ball(&mut self, centre: Point, radii: Point, rgb: u32) {
        let slope = |point: Vec2| (point - Vec2::from(centre)) / Vec2::from(radii);
        let light = |point| 1.0 + slope(point).dot(Vec2::new(-0.12, 0.22));
        self.oval(centre, radii, |point| paint(rgb).lit(light(point)));
    }

    /// A line with round ends.
    pub(super) fn line(&mut self, from: Point, to: Point, width: f32, ink: impl Ink) {
        let (from, to, radius) = (Vec2::from(from), Vec2::from(to), width / 2.0);
        let distance = |point: Vec2| {
            let along = (point - from).dot(to - from) / from.distance_squared(to);
            point.distance(from.lerp(to, along.clamp(0.0, 1.0))) - radius
        };
        self.fill(Rect::new(from.min(to) - radius, from.max(to) + radius), distance, ink);
    }

    /// A convex polygon, whose corners go anticlockwise.
    pub(super) fn polygon<const N: usize>(&mut self, corners: [Point; N], ink: impl Ink) {
        let corners = corners.map(Vec2::from);
        let edges: [_; N] = std::array::from_fn(|index| {
            (corners[index], (corners[(index + 1) % N] - corners[index]).normalize())
        });
        let distance = |point: Vec2| {
            let outside = edges.iter().map(|&(start, along)| (point - start).perp_dot(along));
            outside.fold(f32::MIN, f32::max)
        };
        let extreme = |pick: fn(Vec2, Vec2) -> Vec2| corners.into_iter().fold(corners[0], pick);
        self.fill(Rect::new(extreme(Vec2::min), extreme(Vec2::max)), distance, ink);
    }

    /// Draws a dark line around all that has been painted, so that it stands out in a crowd.
    pub(super) fn outline(&mut self) {
        let (width, before) = (self.size.x as usize, self.texels.clone());
        for (index, texel) in self.texels.iter_mut().enumerate() {
            let left = if index % width == 0 { index } else { index - 1 };
            let right = if (index + 1) % width == 0 { index } else { index + 1 };
            let around = [left, right, index.wrapping_sub(width), index + width];
            let cover =
                around.iter().filter_map(|&it| before.get(it)).fold(0.0, |most, it| it.w.max(most));
            *texel += premultiplied(paint(0x1c1418).faded(0.85 * cover)) * (1.0 - texel.w);
        }
    }

    /// Puts a soft shadow under all that has been painted.
    pub(super) fn shadow(&mut self, centre: Point, radii: Point) {
        for index in 0..self.texels.len() as u32 {
            let point = self.point(index % self.size.x, index / self.size.x);
            let out = ((point - Vec2::from(centre)) / Vec2::from(radii)).length();
            let shade = premultiplied(paint(0x101020).faded(0.5 * (3.0 * (1.0 - out)).min(1.0)));
            let texel = &mut self.texels[index as usize];
            *texel += shade * (1.0 - texel.w);
        }
    }

    /// The same picture without its empty margins, which would cost time to draw.
    pub(super) fn trimmed(self) -> Self {
        let place = |index: u32| UVec2::new(index % self.size.x, index / self.size.x);
        let painted = (0..).zip(&self.texels).filter(|(_, texel)| texel.w > 0.0);
        let (first, end) = painted.fold((self.size, UVec2::ZERO), |(first, end), (index, _)| {
            (first.min(place(index)), end.max(place(index) + 1))
        });
        let row = |y| &self.texels[(y * self.size.x) as usize..][first.x as usize..end.x as usize];
        let corner = |texel: UVec2| self.point(texel.x, texel.y) + Vec2::new(-0.5, 0.5) / DETAIL;
        Self {
            bounds: Rect::new(corner(first), corner(end)),
            size: end - first,
            texels: (first.y..end.y).flat_map(row).copied().collect(),
        }
    }

    /// A row of texels as an image holds them.
    pub(super) fn row(&self, y: u32) -> impl Iterator<Item = u8> {
        let row = &self.texels[(y * self.size.x) as usize..][..self.size.x as usize];
        row.iter().flat_map(|&texel| {
            let straight = (texel / texel.w.max(1e-6)).with_w(texel.w);
            straight.to_array().map(|channel| (channel * 255.0 + 0.5) as u8)
        })
    }

    /// Paints where `distance` is negative, which must be within `area`.
    fn fill(&mut self, area: Rect, distance: impl Fn(Vec2) -> f32, ink: impl Ink) {
        let texel =
            |x: f32, y: f32| Vec2::new(x - self.bounds.min.x, self.bounds.max.y - y) * DETAIL;
        let first = (texel(area.min.x, area.max.y) - 1.0).as_uvec2();
        let end = (texel(area.max.x, area.min.y) + 2.0).as_uvec2().min(self.size);
        for (x, y) in (first.y..end.y).flat_map(|y| (first.x..end.x).map(move |x| (x, y))) {
            let point = self.point(x, y);
            let cover = 0.5 - distance(point) * DETAIL;
            if cover > 0.0 {
                let over = premultiplied(ink.at(point).faded(cover));
                let texel = &mut self.texels[(y * self.size.x + x) as usize];
                *texel = over + *texel * (1.0 - over.w);
            }
        }
    }

    /// The centre of a texel.
    fn point(&self, x: u32, y: u32) -> Vec2 {
        let from_corner = (UVec2::new(x, y).as_vec2() + 0.5) / DETAIL;
        Vec2::new(self.bounds.min.x + from_corner.x, self.bounds.max.y - from_corner.y)
    }
}

fn premultiplied(Paint(color): Paint) -> Vec4 {
    (color.min(Vec4::ONE) * color.w).with_w(color.w)
}

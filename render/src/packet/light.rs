//! The light that meshes are shaded by.

use glam::Vec3;

use crate::Color;

/// A sun and a sky. The default shines from above, from the right and from the front.
///
/// In linear light, a surface shows its own colour times
/// `min(1, ambient + color * max(0, normal · -direction))`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Light {
    /// The direction in which the sunlight travels. Its length does not matter, but zero turns the
    /// sun off.
    pub direction: Vec3,
    /// The sun's colour.
    pub color: Color,
    /// The light that reaches every surface, whichever way it faces.
    pub ambient: Color,
}

impl Light {
    /// A light from its fields.
    pub const fn new(direction: Vec3, color: Color, ambient: Color) -> Self {
        Self { direction, color, ambient }
    }
}

impl Default for Light {
    fn default() -> Self {
        let grey = |level| Color::from_linear([level, level, level, 1.0]);
        Self::new(Vec3::new(-1.0, -3.0, -2.0), grey(0.8), grey(0.2))
    }
}

//! What a node draws.

pub(crate) mod batches;
pub(crate) mod draw_key;
mod instance;
mod instance_set;
mod mesh;
mod nine_slice;
pub(super) mod numbers;
mod outline;
mod sprite;
mod switches;

use frameweave_render::{Color, Glyph, Look, Material, MaterialId, Quad, math};
use glam::{Affine3A, Vec3, Vec4};
use serde::{Deserialize, Serialize};

use super::hash::words::Words;

pub use instance::Instance;
pub(crate) use instance_set::{Batch, InstanceSet, Members, Text};
pub use mesh::Mesh;
pub(crate) use outline::Outline;
pub use sprite::Sprite;

/// What a node draws.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Shape {
    /// Nothing.
    #[default]
    Empty,
    /// A sprite.
    Sprite(Sprite),
    /// A mesh.
    Mesh(Mesh),
}

const _: () = assert!(size_of::<Shape>() == 40, "every node pays for it");

pub(crate) const NO_QUAD: Quad = Quad { x: Vec3::ZERO, y: Vec3::ZERO, origin: Vec3::ZERO };

impl Shape {
    #[inline]
    pub(crate) fn of_glyph(glyph: &Glyph, material: MaterialId) -> Self {
        Self::Sprite(Sprite::of_glyph(glyph).material(material))
    }

    /// The shape's quad in world space, as the GPU takes it, and its bounding cube as a centre and
    /// a half-width.
    #[inline(always)]
    pub(crate) fn place(&self, world: Affine3A) -> (Quad, Vec4) {
        match self {
            Self::Sprite(sprite) => sprite.outline.place(world),
            Self::Mesh(Mesh { geometry, .. }) => {
                let (x, y) = (world.matrix3.x_axis.into(), world.matrix3.y_axis.into());
                let cube = cube_around(world, geometry.centre().extend(geometry.reach()));
                (Quad { x, y, origin: world.translation.into() }, cube)
            }
            Self::Empty => (NO_QUAD, Vec4::ZERO),
        }
    }

    /// The outline of a sprite, or `None` for any other shape.
    #[inline(always)]
    pub(crate) fn outline(&self) -> Option<Outline> {
        if let Self::Sprite(sprite) = self { Some(sprite.outline) } else { None }
    }

    #[inline]
    pub(crate) fn look(&self, tint: Color) -> Look {
        match self {
            Self::Sprite(sprite) => Look { color: sprite.color * tint, region: sprite.region }
                .of_texture(sprite.texture),
            Self::Mesh(mesh) => Look { color: mesh.color * tint, region: [0; 4] },
            Self::Empty => Look { color: tint, region: [0; 4] },
        }
    }

    /// The material to draw with. `world` is called only for a mesh, to find whether it is
    /// mirrored.
    #[inline]
    pub(crate) fn material(&self, tint: Color, world: impl FnOnce() -> Affine3A) -> Material {
        match self {
            Self::Sprite(sprite) => Material::sprite(sprite.texture, sprite.blend, sprite.filter)
                .shaded(sprite.material),
            Self::Mesh(mesh) => {
                mesh.draw_state(tint).mirrored(math::affine_determinant(world()) < 0.0)
            }
            Self::Empty => Material::default(),
        }
    }

    /// The corners of the shape's bounding box, in its node's space.
    pub(crate) fn extent(&self) -> Option<(Vec3, Vec3)> {
        match self {
            Self::Sprite(sprite) => {
                Some((sprite.rect().min.extend(0.0), sprite.rect().max.extend(0.0)))
            }
            Self::Mesh(Mesh { geometry, .. }) => {
                Some((geometry.centre() - geometry.reach(), geometry.centre() + geometry.reach()))
            }
            Self::Empty => None,
        }
    }
}

/// An axis-aligned cube that holds `cube` after `world` has transformed it.
#[inline]
fn cube_around(world: Affine3A, cube: Vec4) -> Vec4 {
    let axes = world.matrix3;
    let stretch = (axes.x_axis.abs() + axes.y_axis.abs() + axes.z_axis.abs()).max_element();
    world.transform_point3(cube.truncate()).extend(cube.w * stretch)
}

impl Words for Shape {
    type Row = [u32; 10];

    #[inline]
    fn words(&self) -> Self::Row {
        match self {
            Self::Empty => [0; 10],
            Self::Sprite(sprite) => sprite.words(),
            Self::Mesh(mesh) => mesh.words(),
        }
    }
}

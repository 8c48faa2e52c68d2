//! Triangles in memory.

use std::f32::consts::{PI, TAU};
use std::fmt;

use glam::{Vec2, Vec3};

use crate::math::sin_cos;
use crate::{Color, Error, Result};

/// The triangles of a mesh. A triangle's front is the side from which it winds anticlockwise.
#[derive(Clone, PartialEq)]
pub struct Geometry {
    pub(crate) positions: Vec<Vec3>,
    pub(crate) indices: Vec<u32>,
    // Each of the attributes below is either empty or as long as `positions`.
    pub(crate) normals: Vec<Vec3>,
    pub(crate) uvs: Vec<Vec2>,
    pub(crate) colors: Vec<Color>,
}

impl Geometry {
    /// The most positions that one mesh can have.
    pub const MAX_VERTICES: usize = 1 << 24;
    /// The most triangles that one mesh can have.
    pub const MAX_TRIANGLES: usize = 1 << 23;

    /// A triangle for each three indices into `positions`. Without normals it is flat shaded.
    pub fn new(positions: Vec<Vec3>, indices: Vec<u32>) -> Result<Self> {
        let (vertices, corners) = (positions.len(), indices.len());
        if !corners.is_multiple_of(3) {
            return refuse(format!("it has {corners} indices, but each triangle takes three"));
        }
        check_count("positions", vertices, Self::MAX_VERTICES)?;
        check_count("triangles", corners / 3, Self::MAX_TRIANGLES)?;
        if let Some(index) = indices.iter().find(|&&index| index as usize >= vertices) {
            return refuse(format!("an index is {index}, but there are {vertices} positions"));
        }
        check_finite("position", &positions, Vec3::is_finite)?;
        Ok(Self::bare(positions, indices))
    }

    /// Gives each position a normal, for smooth shading. The normals need not have unit length.
    pub fn with_normals(self, normals: Vec<Vec3>) -> Result<Self> {
        self.check_length("normals", normals.len())?;
        check_finite("normal", &normals, Vec3::is_finite)?;
        Ok(Self { normals, ..self })
    }

    /// Gives each position a place in the texture, from (0, 0) at its top left to (1, 1).
    pub fn with_uvs(self, uvs: Vec<Vec2>) -> Result<Self> {
        self.check_length("uvs", uvs.len())?;
        check_finite("uv", &uvs, Vec2::is_finite)?;
        Ok(Self { uvs, ..self })
    }

    /// Gives each position a colour, which multiplies the texture.
    pub fn with_colors(self, colors: Vec<Color>) -> Result<Self> {
        self.check_length("colours", colors.len())?;
        Ok(Self { colors, ..self })
    }

    /// The corners of its triangles.
    pub fn positions(&self) -> &[Vec3] {
        &self.positions
    }

    /// Three indices into the positions for each triangle.
    pub fn indices(&self) -> &[u32] {
        &self.indices
    }

    /// A normal for each position, or none.
    pub fn normals(&self) -> &[Vec3] {
        &self.normals
    }

    /// A place in the texture for each position, or none.
    pub fn uvs(&self) -> &[Vec2] {
        &self.uvs
    }

    /// A colour for each position, or none.
    pub fn colors(&self) -> &[Color] {
        &self.colors
    }

    /// A cube 1 unit across, about the origin. Each face shows the whole texture.
    pub fn cube() -> Self {
        let mut cube = Self::bare(Vec::new(), Vec::new());
        let sides = [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z].map(|normal| (normal, Vec3::Y));
        for (normal, up) in sides.into_iter().chain([(Vec3::Y, -Vec3::Z), (-Vec3::Y, Vec3::Z)]) {
            cube.add_face(normal / 2.0, normal, up);
        }
        cube
    }

    /// A sphere 1 unit across, about the origin. The texture wraps it as a map does a globe.
    pub fn sphere() -> Self {
        let mut sphere = Self::bare(Vec::new(), Vec::new());
        sphere.add_grid(32, 16, |uv| {
            let ((east, back), (radius, y)) = (sin_cos(uv.x * TAU), sin_cos(uv.y * PI));
            let normal = Vec3::new(-east * radius, y, -back * radius);
            (normal / 2.0, normal)
        });
        sphere
    }

    /// A square 1 unit across, about the origin, that faces +z.
    pub fn square() -> Self {
        let mut square = Self::bare(Vec::new(), Vec::new());
        square.add_face(Vec3::ZERO, Vec3::Z, Vec3::Y);
        square
    }

    fn bare(positions: Vec<Vec3>, indices: Vec<u32>) -> Self {
        Self { positions, indices, normals: Vec::new(), uvs: Vec::new(), colors: Vec::new() }
    }

    fn add_face(&mut self, centre: Vec3, normal: Vec3, up: Vec3) {
        let right = up.cross(normal);
        self.add_grid(1, 1, |uv| (centre + right * (uv.x - 0.5) + up * (0.5 - uv.y), normal));
    }

    /// Adds a grid of cells, each of two triangles. `surface` maps a uv to a position and a normal.
    fn add_grid(&mut self, columns: u32, rows: u32, surface: impl Fn(Vec2) -> (Vec3, Vec3)) {
        for row in 0..=rows {
            for column in 0..=columns {
                if row < rows && column < columns {
                    let here = self.positions.len() as u32;
                    let below = here + columns + 1;
                    self.indices.extend([here, below, below + 1, here, below + 1, here + 1]);
                }
                let uv = Vec2::new(column as f32 / columns as f32, row as f32 / rows as f32);
                let (position, normal) = surface(uv);
                self.positions.push(position);
                self.normals.push(normal);
                self.uvs.push(uv);
            }
        }
    }

    fn check_length(&self, what: &str, found: usize) -> Result<()> {
        let wanted = self.positions.len();
        if found != wanted {
            return refuse(format!("it has {found} {what}, but {wanted} positions need one each"));
        }
        Ok(())
    }
}

impl fmt::Debug for Geometry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Geometry")
            .field("vertices", &self.positions.len())
            .field("triangles", &(self.indices.len() / 3))
            .finish_non_exhaustive()
    }
}

fn check_count(what: &str, count: usize, most: usize) -> Result<()> {
    if !(1..=most).contains(&count) {
        return refuse(format!("it has {count} {what}, but must have 1 to {most}"));
    }
    Ok(())
}

fn check_finite<T: Copy + fmt::Display>(
    what: &str,
    values: &[T],
    is_finite: impl Fn(T) -> bool,
) -> Result<()> {
    match values.iter().position(|&value| !is_finite(value)) {
        Some(index) => refuse(format!("{what} {index} is {}, but must be finite", values[index])),
        None => Ok(()),
    }
}

fn refuse<T>(cause: String) -> Result<T> {
    Err(Error::Geometry { cause })
}

//! From one of glTF's primitives to a list of triangles.

use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked::Valid;

use super::accessors::Floats;
use super::materials::remap_alpha;
use super::source::valid;
use super::{Aabb, Accessors, Appearance, Ignored, LoadResult, Materials, bounds};
use crate::{Color, Geometry, Vec3};

/// The numbers in a vertex: its position, normal, uv and colour.
const NUMBERS_A_VERTEX: usize = 12;

/// Reads a primitive's geometry, appearance and box. Returns `None` if it has no triangles.
pub(super) fn read(
    primitive: &Primitive,
    accessors: &mut Accessors,
    materials: &mut Materials,
    ignored: &Ignored,
) -> LoadResult<Option<(Geometry, Appearance, Aabb)>> {
    let mode = valid(primitive.mode, "mode")?;
    if !matches!(mode, Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan) {
        ignored.note("points and lines");
        return Ok(None);
    }
    let material = materials.read(primitive.material)?;
    let mut attribute = |semantic, widths| {
        let index = primitive.attributes.get(&Valid(semantic));
        index.map(|&index| accessors.floats(index, widths)).transpose()
    };
    let Some(positions) = attribute(Semantic::Positions, 3..=3)? else {
        ignored.note("primitives with no positions");
        return Ok(None);
    };
    let normals = attribute(Semantic::Normals, 3..=3)?;
    let colors = attribute(Semantic::Colors(0), 3..=4)?;
    let uvs = match material.appearance.image {
        Some(_) => attribute(Semantic::TexCoords(material.uv_set), 2..=2)?,
        None => None,
    };
    let count = positions.len();
    if let Some(other) =
        [&normals, &colors, &uvs].into_iter().flatten().find(|it| it.len() != count)
    {
        return Err(format!("it has {count} positions, but {} of another attribute", other.len()));
    }

    let corners = match primitive.indices {
        Some(indices) => accessors.indices(indices)?,
        None => (0..count as u32).collect(),
    };
    if let Some(index) = corners.iter().find(|&&index| index as usize >= count) {
        return Err(format!("an index is {index}, but there are {count} positions"));
    }
    let mut corners = triangulate(corners, mode, accessors)?;
    if corners.is_empty() {
        return Ok(None);
    }
    let used = keep_used(&mut corners, count);
    accessors.numbers.spend((used.len() * NUMBERS_A_VERTEX) as u64)?;

    let positions = gather(&positions, &used, Vec3::from);
    let bounds = bounds::around(positions.iter().copied());
    let mut geometry = Geometry::new(positions, corners);
    if let Some(normals) = normals {
        geometry = geometry.and_then(|it| it.with_normals(gather(&normals, &used, Vec3::from)));
    }
    if let Some(uvs) = uvs {
        let uvs = gather(&uvs, &used, |uv| material.uv_transform.transform_point2(uv.into()));
        geometry = geometry.and_then(|it| it.with_uvs(uvs));
    }
    if let Some(colors) = colors {
        let colors = gather(&colors, &used, |[red, green, blue, alpha]| {
            Color::from_linear([red, green, blue, remap_alpha(alpha, material.vertex_cutoff)])
        });
        geometry = geometry.and_then(|it| it.with_colors(colors));
    }
    Ok(Some((geometry.map_err(|cause| cause.to_string())?, material.appearance, bounds)))
}

/// Turns a strip or a fan into a triangle list, keeping the winding.
fn triangulate(corners: Vec<u32>, mode: Mode, accessors: &Accessors) -> LoadResult<Vec<u32>> {
    let is_list = mode == Mode::Triangles;
    let triangles = if is_list { corners.len() / 3 } else { corners.len().saturating_sub(2) };
    if triangles > Geometry::MAX_TRIANGLES {
        let limit = Geometry::MAX_TRIANGLES;
        return Err(format!("it has {triangles} triangles, but the limit is {limit}"));
    }
    accessors.numbers.spend(triangles as u64 * 3)?;
    if is_list {
        return Ok(corners);
    }
    let triangle = |first: usize| match mode {
        Mode::TriangleFan => [first + 1, first + 2, 0],
        _ => [first, first + 1 + first % 2, first + 2 - first % 2],
    };
    Ok((0..triangles).flat_map(triangle).map(|corner| corners[corner]).collect())
}

/// Returns the vertices to keep, and renumbers `corners` to index that list. Many primitives may
/// share one large vertex array, and none should copy all of it.
fn keep_used(corners: &mut [u32], count: usize) -> Vec<u32> {
    if count <= corners.len() {
        return (0..count as u32).collect();
    }
    let mut used = corners.to_vec();
    used.sort_unstable();
    used.dedup();
    for corner in corners {
        *corner = used.partition_point(|vertex| vertex < corner) as u32;
    }
    used
}

fn gather<const N: usize, T>(from: &Floats, used: &[u32], make: impl Fn([f32; N]) -> T) -> Vec<T> {
    used.iter().map(|&vertex| make(from.get(vertex as usize))).collect()
}

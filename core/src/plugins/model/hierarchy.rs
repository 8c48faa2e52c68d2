//! Checks that glTF's nodes form trees, and lists them parents first.
//!
//! Nothing here recurses, so a deep hierarchy cannot overflow the stack.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::ops::Range;

use gltf::json::{Index, Mesh, Node, Root};

use super::source::{Budget, lookup};
use super::track::unit_rotation;
use super::{Ignored, LoadResult, Part, Track};
use crate::glam::{Mat3, Mat4, Vec4};
use crate::{Quat, Transform, Vec3, math};

const MAX_PARTS: u64 = 1 << 22;

/// Lists the parts of the default scene. `tracks` is keyed by node index. `surfaces_of` is called
/// once for each mesh that the scene uses.
pub(super) fn read(
    root: &Root,
    mut tracks: HashMap<usize, Vec<Track>>,
    ignored: &Ignored,
    mut surfaces_of: impl FnMut(&Mesh) -> LoadResult<Range<usize>>,
) -> LoadResult<Vec<Part>> {
    let budget = Budget::new(MAX_PARTS, "nodes and primitives");
    let (mut parts, mut meshes) = (Vec::new(), HashMap::new());
    let mut waiting: Vec<_> =
        roots(root, ignored)?.into_iter().rev().map(|top| (top, None)).collect();
    while let Some((number, parent)) = waiting.pop() {
        let (node, here) = (&root.nodes[number], Some(parts.len()));
        let mut surfaces = match node.mesh.map(|mesh| (mesh, meshes.entry(mesh.value()))) {
            None => 0..0,
            Some((_, Entry::Occupied(known))) => Range::clone(known.get()),
            Some((mesh, Entry::Vacant(new))) => {
                let surfaces = surfaces_of(lookup(&root.meshes, mesh, "mesh")?);
                new.insert(surfaces.map_err(|cause| format!("mesh {mesh}, {cause}"))?).clone()
            }
        };
        budget.spend(surfaces.len().max(1) as u64)?;
        let (transform, tracks) =
            (transform(node, ignored), tracks.remove(&number).map(Into::into));
        parts.push(Part { parent, transform, surface: surfaces.next(), tracks });
        // A node draws one mesh, so each further primitive is a child.
        parts.extend(surfaces.map(|it| Part {
            parent: here,
            surface: Some(it),
            ..Part::default()
        }));
        waiting.extend(children(node).rev().map(|child| (child.value(), here)));
    }
    Ok(parts)
}

/// The root nodes of the default scene. In a file with no scenes, they are all nodes that have no
/// parent.
fn roots(root: &Root, ignored: &Ignored) -> LoadResult<Vec<usize>> {
    let mut has_parent = vec![false; root.nodes.len()];
    for child in root.nodes.iter().flat_map(children) {
        lookup(&root.nodes, child, "node")?;
        if std::mem::replace(&mut has_parent[child.value()], true) {
            return Err(format!(
                "node {child} has two parents or is in a cycle, but nodes must form trees"
            ));
        }
    }
    let orphans: Vec<_> = (0..root.nodes.len()).filter(|&node| !has_parent[node]).collect();
    let listed = listed_in_scene(root)?.unwrap_or_else(|| orphans.clone());
    let mut is_listed = vec![false; root.nodes.len()];
    for &node in &listed {
        if std::mem::replace(&mut is_listed[node], true) {
            return Err(format!("the scene lists node {node} twice"));
        }
    }

    // For each node that the walk reaches, whether the scene lists one of its ancestors.
    let mut is_under_listed = vec![None; root.nodes.len()];
    let mut waiting: Vec<_> = orphans.into_iter().map(|node| (node, false)).collect();
    while let Some((node, is_under)) = waiting.pop() {
        is_under_listed[node] = Some(is_under);
        let is_shown = is_under || is_listed[node];
        waiting.extend(children(&root.nodes[node]).map(|child| (child.value(), is_shown)));
    }
    if let Some(node) = is_under_listed.iter().position(Option::is_none) {
        return Err(format!("node {node} is in or under a cycle, but nodes must form trees"));
    }
    // glTF allows only roots in a scene, but some exporters list children too. Each is shown once.
    let (again, roots): (Vec<_>, _) =
        listed.into_iter().partition(|&node| is_under_listed[node] == Some(true));
    ignored.note_if(!again.is_empty(), "scene entries for nodes that are shown under a parent");
    ignored.note_if(roots.iter().any(|&node| has_parent[node]), "parents outside the scene");
    Ok(roots)
}

/// The nodes that the default scene lists, or `None` if the file has no scenes.
fn listed_in_scene(root: &Root) -> LoadResult<Option<Vec<usize>>> {
    if root.scenes.is_empty() {
        return Ok(None);
    }
    let scene = lookup(&root.scenes, root.scene.unwrap_or(Index::new(0)), "scene")?;
    let check = |&node: &Index<Node>| lookup(&root.nodes, node, "node").map(|_| node.value());
    scene.nodes.iter().map(check).collect::<LoadResult<_>>().map(Some)
}

fn children(node: &Node) -> impl DoubleEndedIterator<Item = Index<Node>> {
    node.children.iter().flatten().copied()
}

fn transform(node: &Node, ignored: &Ignored) -> Transform {
    if let Some(matrix) = &node.matrix {
        return decompose(Mat4::from_cols_array(matrix), ignored);
    }
    let rotation = Vec4::from(node.rotation.unwrap_or_default().0);
    Transform {
        translation: node.translation.map_or(Vec3::ZERO, Vec3::from),
        rotation: unit_rotation(rotation),
        scale: node.scale.map_or(Vec3::ONE, Vec3::from),
    }
}

/// Splits a matrix into translation, rotation and scale. Unlike glam's function, this accepts a
/// scale of zero on an axis.
fn decompose(matrix: Mat4, ignored: &Ignored) -> Transform {
    let columns = [0, 1, 2].map(|axis| matrix.col(axis).truncate());
    let mut scale = Vec3::from(columns.map(Vec3::length));
    let mut axes = columns.map(Vec3::normalize_or_zero);
    for axis in 0..3 {
        let (next, last) = (axes[(axis + 1) % 3], axes[(axis + 2) % 3]);
        ignored.note_if(next.dot(last).abs() > 0.01, "shear");
        if axes[axis] == Vec3::ZERO {
            let any = (next + last).normalize_or(Vec3::Z).any_orthonormal_vector();
            axes[axis] = next.cross(last).normalize_or(any);
        }
    }
    if axes[0].cross(axes[1]).dot(axes[2]) < 0.0 {
        (axes[0], scale.x) = (-axes[0], -scale.x);
    }
    let rotation =
        math::quat_normalize(Quat::from_mat3(&Mat3::from_cols(axes[0], axes[1], axes[2])));
    Transform { translation: matrix.w_axis.truncate(), rotation, scale }
}

//! Which nodes are under a pointer, and which of them is on top.

use frameweave_jobs::SortKey;
use frameweave_render::math;
use glam::{Affine3A, Mat2, Vec2, Vec3};

use crate::id::NodeId;
use crate::scene::{
    Camera, ClipTests, Members, Ray, Rect, Scene, Shape, Viewport, WorldMatrix, draw_key,
};

/// A node's place in the draw order: by camera, then by sort key, then in tree order. A greater
/// value is drawn later, and so on top.
pub(super) type DrawOrder = (Option<(i32, u64)>, SortKey, (u32, usize));

/// The node's place in the draw order of the last camera that draws it. Of two meshes, the nearer
/// counts as drawn later.
pub(super) fn draw_order(scene: &Scene, worlds: &[WorldMatrix], node: NodeId) -> DrawOrder {
    let slot = slot_of(scene, node);
    let camera = cameras_of(scene, slot).max_by_key(|(rank, _)| *rank);
    let shape = scene.columns.shapes.borrow().values[slot];
    let depth = camera
        .filter(|_| matches!(shape, Shape::Mesh(_)))
        .map(|(_, camera)| camera.depth_of(shape.place(worlds[slot].unpack()).1.truncate()));
    let key = draw_key(scene.columns.global_z.borrow().values[slot], depth);
    (camera.map(|(rank, _)| rank), key, scene.hierarchy.order().rank(slot as u32))
}

/// Whether some camera shows the node's sprite, label or mesh's bounding cube at a pixel.
pub(super) fn hits(
    scene: &Scene,
    node: NodeId,
    pixel: Vec2,
    viewport: &Viewport,
    clip_tests: &mut ClipTests,
) -> bool {
    let slot = slot_of(scene, node);
    let shape = scene.columns.shapes.borrow().values[slot].extent();
    let extents = match scene.instance_sets.borrow().get(&(slot as u32)).map(|set| &set.members) {
        None => [shape, None],
        Some(Members::Text(text)) => [shape, Some(text.extent)],
        Some(Members::Batch(batch)) if batch.is_panel => [shape, None],
        Some(Members::Batch(_)) => return false,
    };
    let world = scene.drawn_worlds()[slot].unpack();
    cameras_of(scene, slot).any(|((_, serial), camera)| {
        let ray = camera.screen_to_ray(pixel, viewport);
        let mut distances = extents.into_iter().filter_map(|extent| distance(ray, world, extent?));
        camera.pixels(viewport).covers(pixel)
            && distances.any(|it| camera.depth_of(ray.origin + ray.direction * it) <= camera.far)
            && !scene.is_clipped(slot as u32, pixel, (serial, camera), viewport, clip_tests)
    })
}

fn slot_of(scene: &Scene, node: NodeId) -> usize {
    scene.slots.find(node).expect("only the listeners of live nodes are sorted") as usize
}

fn cameras_of(scene: &Scene, slot: usize) -> impl Iterator<Item = ((i32, u64), &Camera)> {
    let style = scene.inherited[slot];
    scene
        .cameras
        .enabled()
        .filter(move |(_, camera)| style.shows_in(camera.mask) && camera.target.is_none())
}

/// The distance along the ray to its first hit on a box, which is given in the node's local space.
fn distance(ray: Ray, world: Affine3A, (min, max): (Vec3, Vec3)) -> Option<f32> {
    let offset = ray.origin - Vec3::from(world.translation);
    if min.z == max.z {
        // A flat box is intersected in the plane perpendicular to the ray. There, neither the
        // node's z scale nor its distance affects the result.
        let (right, up) = ray.direction.any_orthonormal_pair();
        let across = |vector: Vec3| Vec2::new(vector.dot(right), vector.dot(up));
        let axes = Mat2::from_cols(across(world.x_axis.into()), across(world.y_axis.into()));
        let point = axes.inverse() * across(offset);
        let along = (world.transform_vector3(point.extend(0.0)) - offset).dot(ray.direction);
        let is_inside = Rect::new(min.truncate(), max.truncate()).contains(point);
        return (is_inside && along >= 0.0).then_some(along);
    }
    let inverse = math::affine_inverse(world).matrix3;
    let (origin, direction) = (inverse * offset, inverse * ray.direction);
    let (a, b) = ((min - origin) / direction, (max - origin) / direction);
    let (entry, exit) = (a.min(b).max_element().max(0.0), a.max(b).min_element());
    (origin.is_finite() && entry <= exit).then_some(entry)
}

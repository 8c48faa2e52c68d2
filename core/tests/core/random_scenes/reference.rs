//! The rules of the draw order, applied to every node in every frame.

use std::collections::HashSet;

use frameweave::prelude::*;

use super::edits::{Edit, Figure, LAYERS, Property};

/// The width of a cube about a node that holds the cube around its glyphs or instances.
const CROWD_WIDTH: f32 = 20.0;
const ROUNDING: f32 = 0.01;

#[derive(Default)]
pub(super) struct Node {
    pub(super) parent: Option<usize>,
    /// By local z, then by arrival.
    children: Vec<usize>,
    pub(super) figure: Option<Figure>,
    pub(super) has_label: bool,
    pub(super) instances: Option<Vec<Vec3>>,
    local_z: i32,
    global_z: f32,
    own: Inherited,
}

#[derive(Clone, Copy, Default)]
struct Inherited {
    is_hidden: bool,
    fades: bool,
    layer: Option<usize>,
}

#[derive(Default)]
pub(super) struct Reference {
    pub(super) nodes: Vec<Node>,
    pub(super) living: Vec<usize>,
    roots: Vec<usize>,
    pub(super) cameras: Vec<Camera>,
}

/// A node that draws something. It must be drawn if `core` is in view, and not unless `bounds` is.
struct Item<'a> {
    id: NodeId,
    node: &'a Node,
    world: Affine3A,
    layer: Mask,
    is_opaque: bool,
    core: (Vec3, f32),
    bounds: (Vec3, f32),
}

impl Reference {
    pub(super) fn apply(&mut self, edit: &Edit) {
        match *edit {
            Edit::Spawn(parent) => {
                self.living.push(self.nodes.len());
                self.nodes.push(Node { parent, ..Node::default() });
                self.link(self.nodes.len() - 1);
            }
            Edit::Despawn(node) => {
                self.unlink(node);
                let living = self.living.iter().copied();
                self.living = living.filter(|&it| !self.is_within(Some(it), node)).collect();
            }
            Edit::Reparent(node, parent) => {
                self.unlink(node);
                self.nodes[node].parent = parent;
                self.link(node);
            }
            Edit::Set(node, ref property) => self.set(node, property),
            Edit::AddCamera(camera) => self.cameras.push(camera),
            Edit::SetCamera(index, camera) => self.cameras[index] = camera,
            Edit::RemoveCamera(index) => _ = self.cameras.remove(index),
        }
    }

    pub(super) fn is_within(&self, node: Option<usize>, ancestor: usize) -> bool {
        node.is_some_and(|it| it == ancestor || self.is_within(self.nodes[it].parent, ancestor))
    }

    /// Checks the app's draw order, and returns the length compared.
    pub(super) fn check(&self, app: &App, ids: &[NodeId], frame: usize) -> usize {
        let (scene, mut items) = (app.scene(), Vec::new());
        for &root in &self.roots {
            self.walk(root, Inherited::default(), &mut |node, inherited| {
                let world = scene.world(ids[node]).unwrap();
                items.extend(Item::new(ids[node], &self.nodes[node], world, inherited));
            });
        }
        let mut cameras = Vec::from_iter(self.cameras.iter().filter(|camera| camera.enabled));
        cameras.sort_by_key(|camera| camera.order);
        let (mut expected, mut unsure) = (Vec::new(), HashSet::new());
        for camera in cameras {
            let planes = planes(camera, app.get::<Viewport>().unwrap().size());
            let mut keyed = Vec::new();
            for item in items.iter().filter(|item| camera.mask.union(item.layer) == camera.mask) {
                if !touches(&planes, item.bounds) {
                    continue;
                } else if touches(&planes, item.core) {
                    keyed.extend(item.keys(camera).into_iter().map(|key| (key, item.id)));
                } else {
                    unsure.insert(item.id);
                }
            }
            keyed.sort_by(|a, b| a.0.partial_cmp(&b.0).unwrap());
            expected.extend(keyed.into_iter().map(|(_, id)| id));
        }

        // Opaque meshes may come in any order among themselves.
        let opaque: HashSet<_> = items.iter().filter(|it| it.is_opaque).map(|it| it.id).collect();
        let [drawn, expected] = [app.draw_order(), expected].map(|mut order| {
            order.retain(|id| !unsure.contains(id));
            let runs = order.chunk_by_mut(|a, b| opaque.contains(a) && opaque.contains(b));
            runs.for_each(<[NodeId]>::sort_unstable);
            order.dedup();
            order
        });
        let length = drawn.len().max(expected.len());
        for place in 0..length {
            assert_eq!(drawn.get(place), expected.get(place), "frame {frame}, place {place}");
        }
        length
    }

    fn walk(&self, number: usize, above: Inherited, each: &mut impl FnMut(usize, Inherited)) {
        let Node { children, own, .. } = &self.nodes[number];
        if own.is_hidden {
            return;
        }
        let here =
            Inherited { fades: own.fades || above.fades, layer: own.layer.or(above.layer), ..*own };
        let behind = children.partition_point(|&child| self.nodes[child].local_z < 0);
        children[..behind].iter().for_each(|&child| self.walk(child, here, each));
        each(number, here);
        children[behind..].iter().for_each(|&child| self.walk(child, here, each));
    }

    fn set(&mut self, number: usize, property: &Property) {
        let node = &mut self.nodes[number];
        match *property {
            Property::Transform(_) | Property::Clip(_) => {}
            Property::Figure(figure) => node.figure = Some(figure),
            Property::Label(_) => (node.has_label, node.instances) = (true, None),
            Property::Batch => (node.has_label, node.instances) = (false, Some(Vec::new())),
            Property::Fill(ref instances) => node.instances = Some(instances.clone()),
            Property::Nothing => {
                (node.figure, node.has_label, node.instances) = (None, false, None)
            }
            Property::Visible(visible) => node.own.is_hidden = !visible,
            Property::Tint(tint) => node.own.fades = tint.alpha() < 1.0,
            Property::Layer(layer) => node.own.layer = layer,
            Property::GlobalZ(z) => node.global_z = z,
            Property::LocalZ(z) if z == node.local_z => {}
            Property::LocalZ(z) => {
                node.local_z = z;
                self.unlink(number);
                self.link(number);
            }
        }
    }

    fn link(&mut self, node: usize) {
        let siblings = std::mem::take(self.siblings(node));
        let z = self.nodes[node].local_z;
        let place = siblings.partition_point(|&other| self.nodes[other].local_z <= z);
        *self.siblings(node) = siblings;
        self.siblings(node).insert(place, node);
    }

    fn unlink(&mut self, node: usize) {
        self.siblings(node).retain(|&other| other != node);
    }

    fn siblings(&mut self, node: usize) -> &mut Vec<usize> {
        match self.nodes[node].parent {
            Some(parent) => &mut self.nodes[parent].children,
            None => &mut self.roots,
        }
    }
}

impl<'a> Item<'a> {
    fn new(id: NodeId, node: &'a Node, world: Affine3A, inherited: Inherited) -> Option<Self> {
        let origin = Vec3::from(world.translation);
        let half_width = |size: Vec3| (world.matrix3.abs() * size).max_element() / 2.0;
        let (core, reach) = match (&node.instances, node.figure) {
            (Some(instances), figure) => {
                figure?;
                ((world.transform_point3(*instances.first()?), 0.0), CROWD_WIDTH)
            }
            (None, _) if node.has_label => ((origin, 0.0), CROWD_WIDTH),
            (None, figure) => {
                let reach = half_width(match figure? {
                    Figure::Sprite(_, size) => size.extend(0.0),
                    Figure::Cube(..) => Vec3::ONE,
                });
                ((origin, reach - ROUNDING), reach + ROUNDING)
            }
        };
        let is_crowd = node.has_label || node.instances.is_some();
        let reach = if is_crowd { half_width(Vec3::splat(reach)) } else { reach };
        let is_opaque = node.global_z == 0.0
            && match node.figure {
                Some(Figure::Cube(_, Blend::Opaque)) => !inherited.fades,
                figure => matches!(figure, Some(Figure::Cube(_, Blend::Cutout))),
            };
        let (layer, bounds) = (LAYERS[inherited.layer.unwrap_or(0)], (origin, reach));
        origin.is_finite().then_some(Self { id, node, world, layer, is_opaque, core, bounds })
    }

    /// The queue of each thing that it draws, and the place within that.
    fn keys(&self, camera: &Camera) -> Vec<(u8, f32)> {
        let z = self.node.global_z;
        match self.node.figure {
            _ if z < 0.0 => vec![(0, z)],
            _ if self.is_opaque => vec![(1, 0.0)],
            Some(Figure::Cube(..)) if z == 0.0 => {
                let back = camera.rotation * Vec3::Z;
                let nearness = |&at| (self.world.transform_point3(at) - camera.position).dot(back);
                let centres = self.node.instances.as_deref().unwrap_or(&[Vec3::ZERO]);
                centres.iter().map(|at| (2, nearness(at))).collect()
            }
            _ => vec![(3, z)],
        }
    }
}

/// Each plane's inward normal, its offset, and how far a unit of a cube's half-width reaches.
fn planes(camera: &Camera, viewport: Vec2) -> Vec<(Vec3, f32, f32)> {
    if !camera.culling {
        return Vec::new();
    }
    let pixels = camera.area.size() * viewport;
    let (low, high) = (camera.anchor * pixels, (1.0 - camera.anchor) * pixels);
    let sides = [(Vec3::X, low.x), (Vec3::NEG_X, high.x), (Vec3::Y, low.y), (Vec3::NEG_Y, high.y)];
    let sides = sides.map(|(normal, aside)| match camera.projection {
        Projection::Perspective(radians) => {
            let slope = aside / camera.zoom * (radians / 2.0).tan() / (pixels.y / 2.0);
            (normal.with_z(-slope), 0.0)
        }
        _ => (normal, aside / camera.zoom),
    });
    let ends = [(Vec3::NEG_Z, -camera.near), (Vec3::Z, camera.far)];
    Vec::from_iter(sides.into_iter().chain(ends).map(|(normal, offset)| {
        let normal = camera.rotation * normal;
        (normal, offset - normal.dot(camera.position), normal.abs().element_sum())
    }))
}

fn touches(planes: &[(Vec3, f32, f32)], (centre, half_width): (Vec3, f32)) -> bool {
    planes
        .iter()
        .all(|&(normal, offset, reach)| normal.dot(centre) + offset + reach * half_width >= 0.0)
}

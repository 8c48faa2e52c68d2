//! Edits as data, so that they can be made again in another scene.

use frameweave::prelude::*;

/// Nodes are numbered in the order spawned. Cameras are counted as they stand, the main one first.
#[derive(Clone)]
pub(super) enum Edit {
    Spawn(Option<usize>),
    Despawn(usize),
    Reparent(usize, Option<usize>),
    Set(usize, Property),
    AddCamera(Camera),
    SetCamera(usize, Camera),
    RemoveCamera(usize),
}

#[derive(Clone)]
pub(super) enum Property {
    Transform(Transform),
    Figure(Figure),
    Label(String),
    Batch,
    Fill(Vec<Vec3>),
    Nothing,
    Visible(bool),
    Tint(Color),
    Layer(Option<usize>),
    Clip(Option<Rect>),
    LocalZ(i32),
    GlobalZ(f32),
}

/// A shape about its node, with what the reference cannot ask it.
#[derive(Clone, Copy)]
pub(super) enum Figure {
    Sprite(Sprite, Vec2),
    Cube(Mesh, Blend),
}

pub(super) const LAYERS: [Mask; 3] = [Mask::WORLD, Mask::layer::<1>(), Mask::SCREEN];

/// The ids that one scene has given out.
#[derive(Default)]
pub(super) struct Editor {
    pub(super) nodes: Vec<NodeId>,
    added_cameras: Vec<CameraId>,
}

impl Editor {
    pub(super) fn apply(&mut self, scene: &mut Scene, edit: &Edit) {
        let nodes = &mut self.nodes;
        match *edit {
            Edit::Spawn(None) => nodes.push(scene.spawn().id()),
            Edit::Spawn(Some(parent)) => nodes.push(scene.spawn_under(nodes[parent]).unwrap().id()),
            Edit::Despawn(node) => scene.despawn(nodes[node]).unwrap(),
            Edit::Reparent(node, parent) => {
                scene.set_parent(nodes[node], parent.map(|parent| nodes[parent])).unwrap();
            }
            Edit::Set(node, ref property) => set(scene, nodes[node], property),
            Edit::AddCamera(camera) => self.added_cameras.push(scene.add_camera(camera)),
            Edit::SetCamera(index, camera) => *self.camera(scene, index) = camera,
            Edit::RemoveCamera(index) => {
                scene.remove_camera(self.added_cameras.remove(index - 1)).unwrap();
            }
        }
    }

    pub(super) fn turn_off_culling_and_batching(&self, scene: &mut Scene) {
        for index in 0..=self.added_cameras.len() {
            let camera = self.camera(scene, index);
            (camera.culling, camera.batching) = (false, false);
        }
    }

    fn camera<'a>(&self, scene: &'a mut Scene, index: usize) -> &'a mut Camera {
        match index {
            0 => scene.camera_mut(),
            _ => scene.added_camera_mut(self.added_cameras[index - 1]).unwrap(),
        }
    }
}

fn set(scene: &mut Scene, id: NodeId, property: &Property) {
    let node = scene.edit(id).unwrap();
    _ = match *property {
        Property::Transform(transform) => node.transform(transform),
        Property::Figure(Figure::Sprite(sprite, _)) => node.sprite(sprite),
        Property::Figure(Figure::Cube(mesh, blend)) => node.mesh(mesh.blend(blend)),
        Property::Label(ref text) => node.label(Label::new(text).size(6.0)),
        Property::Batch => node.batch(),
        Property::Fill(ref at) => {
            return scene.fill_batch(id, at.len(), |index| Instance::at(at[index])).unwrap();
        }
        Property::Nothing => node.draw_nothing(),
        Property::Visible(visible) => node.visible(visible),
        Property::Tint(tint) => node.tint(tint),
        Property::Layer(layer) => node.mask(layer.map(|layer| LAYERS[layer])),
        Property::Clip(rect) => node.clip(rect),
        Property::LocalZ(z) => node.local_z(z),
        Property::GlobalZ(z) => node.global_z(z),
    };
}

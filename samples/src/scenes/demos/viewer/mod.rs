//! `viewer`: a user's model, or copies of it in rows, under an orbit camera.

mod orrery;

use std::sync::Arc;

use frameweave::math;
use frameweave::prelude::*;

use crate::gltf_loader::{Model, Track};
use crate::scenes::demos::orbit::Orbit;
use crate::scenes::setup::Setup;

/// Plays a node's animation tracks, which all copies of the model share.
struct Animate(Arc<[Track]>);

impl Behaviour for Animate {
    const TOUCHES: Columns = Columns::TRANSFORM;

    #[inline]
    fn update(&mut self, node: &mut NodeMut, frame: &Frame) {
        let seconds = frame.time().elapsed().as_secs_f64();
        self.0.iter().for_each(|track| track.apply(seconds, node.transform_mut()));
    }
}

pub(crate) fn viewer(app: &mut App, setup: &mut Setup) -> Result<()> {
    let model = match setup.model.take() {
        Some(model) => model,
        None => Arc::new(Model::orrery(setup.image.take())?),
    };
    let meshes = add_meshes(app, &model)?;

    // Each copy has a root node of its own, which places it in the grid of copies.
    let copies = (setup.nodes / (model.parts.len() + 1)).max(1);
    let columns = (copies as f64).sqrt().ceil() as usize;
    let spacing = 2.0 * model.bounds.radius;
    let place = |x: usize, z: usize| Vec3::new(x as f32, 0.0, -(z as f32)) * spacing;
    let mut ids = Vec::new();
    for copy in 0..copies {
        let translation = place(copy % columns, copy / columns);
        let mut scene = app.scene_mut();
        let root = scene.spawn().transform(Transform { translation, ..Transform::IDENTITY }).id();
        ids.clear();
        for part in &model.parts {
            let parent = part.parent.map_or(root, |parent| ids[parent]);
            let shape = part.surface.map_or(Shape::Empty, |surface| Shape::Mesh(meshes[surface]));
            let node = scene.spawn_under(parent)?.transform(part.transform).shape(shape);
            ids.push(node.id());
            if let Some(tracks) = &part.tracks {
                node.behaviour(Animate(tracks.clone()));
            }
        }
    }

    let span = place(columns - 1, (copies - 1) / columns);
    let (centre, radius) =
        (model.bounds.centre + span / 2.0, model.bounds.radius + span.length() / 2.0);
    Orbit::around(centre, radius, 0.35).install(app, Color::hex(0x20242e))?;
    app.add_job(Phase::PreLateUpdate, "light", light_from_behind_the_camera)
}

/// Adds the model's geometry and images to the app, and returns a mesh for each surface.
fn add_meshes(app: &mut App, model: &Model) -> Result<Vec<Mesh>> {
    let textures: Vec<_> = {
        let mut textures = app.get_mut::<Textures>()?;
        model.images.iter().map(|image| textures.add(image.clone().with_mipmaps())).collect()
    };
    let mut meshes = app.get_mut::<Meshes>()?;
    let surfaces = model.surfaces.iter();
    Ok(surfaces
        .map(|(shape, appearance)| appearance.mesh(meshes.add(shape.clone()), &textures))
        .collect())
}

fn light_from_behind_the_camera(mut scene: Write<Scene>) {
    let direction = math::quat_mul_vec3(scene.camera().rotation, Vec3::new(0.5, -0.7, -1.0));
    *scene.light_mut() = Light::new(direction, Color::hex(0xe6e6e6), Color::hex(0x808080));
}

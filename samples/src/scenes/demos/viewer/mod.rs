//! `viewer`: a user's model, or copies of it in rows, under an orbit camera.

mod orrery;

use frameweave::math;
use frameweave::prelude::*;

use crate::scenes::demos::orbit::Orbit;
use crate::scenes::setup::Setup;

/// What the viewer shows copies of.
struct Exhibit {
    nodes: usize,
    /// The centre and radius of a sphere around it.
    bounds: (Vec3, f32),
    spawn_under: Box<SpawnUnder>,
}

type SpawnUnder = dyn Fn(&mut Scene, NodeId) -> Result<()>;

pub(crate) fn viewer(app: &mut App, setup: &mut Setup) -> Result<()> {
    let Exhibit { nodes, bounds: (centre, radius), spawn_under } = exhibit(app, setup)?;

    // Each copy has a root node of its own, which places it in the grid of copies.
    let copies = (setup.nodes / (nodes + 1)).max(1);
    let columns = (copies as f64).sqrt().ceil() as usize;
    let place = |x: usize, z: usize| Vec3::new(x as f32, 0.0, -(z as f32)) * (2.0 * radius);
    for copy in 0..copies {
        let translation = place(copy % columns, copy / columns);
        let mut scene = app.scene_mut();
        let root = scene.spawn().transform(Transform { translation, ..Transform::IDENTITY }).id();
        spawn_under(&mut scene, root)?;
    }

    let span = place(columns - 1, (copies - 1) / columns);
    let (centre, radius) = (centre + span / 2.0, radius + span.length() / 2.0);
    Orbit::around(centre, radius, 0.35).install(app, Color::hex(0x20242e))?;
    app.add_job(Phase::PreLateUpdate, "light", light_from_behind_the_camera)
}

fn exhibit(app: &mut App, setup: &mut Setup) -> Result<Exhibit> {
    #[cfg(feature = "gltf")]
    if let Some(model) = setup.model.take() {
        let prefab = model.add_to(app)?;
        let spawn_under = Box::new(move |scene: &mut Scene, root| prefab.spawn_under(scene, root));
        return Ok(Exhibit { nodes: model.node_count(), bounds: model.bounds(), spawn_under });
    }
    orrery::orrery(app, setup.image.take())
}

fn light_from_behind_the_camera(mut scene: Write<Scene>) {
    let direction = math::quat_mul_vec3(scene.camera().rotation, Vec3::new(0.5, -0.7, -1.0));
    *scene.light_mut() = Light::new(direction, Color::hex(0xe6e6e6), Color::hex(0x808080));
}

//! A second camera, which looks straight down on pavements and roofs.

use frameweave::prelude::*;

use crate::scenes::demos::orbit::Orbit;

/// The mask of nodes that show only on the map.
pub(super) const LAYER: Mask = Mask::layer::<1>();
/// The mask of nodes that show both on the map and in the main view.
pub(super) const BOTH_VIEWS: Mask = LAYER.union(Mask::WORLD);

/// The map's side and its margin, as fractions of the view's shorter side.
const SIDE: f32 = 0.3;
const MARGIN: f32 = 0.02;
/// The height of the [`Pin`], which is above the tallest tower.
const PIN_HEIGHT: f32 = 200.0;

/// The distance from the map's centre to its edge, in world units.
struct Reach(f32);

/// Marks the main camera's target and heading on the map.
pub(super) struct Pin;

impl Behaviour for Pin {
    const TOUCHES: Columns = Columns::TRANSFORM;

    fn uses(uses: &mut Uses) {
        uses.resource::<Orbit>();
        uses.resource::<Reach>();
    }

    fn update(&mut self, node: &mut NodeMut, frame: &Frame) {
        let orbit = frame.get::<Orbit>();
        *node.transform_mut() = Transform {
            translation: orbit.target().with_y(PIN_HEIGHT),
            rotation: orbit.heading(),
            scale: Vec3::splat(frame.get::<Reach>().0 / 8.0),
        };
    }
}

pub(super) fn install(app: &mut App, radius: f32) -> Result<()> {
    app.insert(Reach(radius * 1.04));
    let mut camera = Camera::orthographic();
    camera.look_at(Vec3::NEG_Y, Vec3::NEG_Z);
    (camera.mask, camera.order, camera.background) = (LAYER, 1, Color::hex(0x0c1020));
    let map = app.scene_mut().add_camera(camera);

    let keep_square =
        move |viewport: Read<Viewport>, reach: Read<Reach>, mut scene: Write<Scene>| {
            let view = viewport.logical_size().max(Vec2::ONE);
            let square = view.min_element() / view;
            scene.added_camera_mut(map).map(|camera| {
                camera.area = Rect::new(1.0 - square * MARGIN, 1.0 - square * (MARGIN + SIDE));
                camera.zoom = view.min_element() * SIDE / (2.0 * reach.0);
            })
        };
    app.add_job(Phase::PreLateUpdate, "minimap", keep_square)
}

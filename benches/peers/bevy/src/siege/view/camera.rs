//! The main camera, which tours the walls.

use bevy::prelude::*;

use super::layer;
use crate::math;
use crate::scene::{self, HALF_VIEW};
use crate::siege::battle::Land;
use crate::siege::gallery::hex;
use crate::siege::map::Layout;

const TOUR_SPEED: f32 = 50.0;

#[derive(Resource)]
pub(crate) struct View {
    camera: Entity,
    pub(super) centre: Vec2,
    pub(super) zoom: f32,
}

impl View {
    pub(crate) fn area(&self) -> Rect {
        Rect::from_center_half_size(self.centre, HALF_VIEW / self.zoom)
    }

    /// The scale at which a label keeps its size on the screen, up to `most`.
    pub(super) fn label_scale(&self, most: f32) -> Vec3 {
        Vec2::splat(self.zoom.recip().min(most)).extend(1.0)
    }
}

pub(super) fn projection(scale: f32) -> Projection {
    let (near, far) = (-layer::DEPTH, layer::DEPTH);
    OrthographicProjection { near, far, scale, ..OrthographicProjection::default_2d() }.into()
}

pub(super) fn spawn(world: &mut World, layout: Layout) -> Entity {
    let (camera, clear_color) = (scene::camera(world), Color::from(hex(0x141c18)).into());
    world.entity_mut(camera).insert((Camera { clear_color, ..default() }, projection(1.0)));
    world.insert_resource(View { camera, centre: tour_stop(layout, 0.0), zoom: 0.9 });
    camera
}

fn tour_stop(layout: Layout, seconds: f32) -> Vec2 {
    let start = 1.3 / layout.lanes().count() as f32;
    let wall = layout.along_walls((start + seconds * TOUR_SPEED / (8.0 * layout.wall())).fract());
    wall + layout.lane_near(wall).outward * 110.0
}

/// The zoom is the camera's scale, so that its children keep their places on the screen.
pub(super) fn tour(
    (time, map): (Res<Time>, Res<Land>),
    mut view: ResMut<View>,
    mut cameras: Query<&mut Transform, With<Camera>>,
) -> Result {
    let seconds = time.elapsed_secs();
    view.zoom = 0.9 * math::exp(0.5 * math::sin(seconds / 6.0));
    let slack = (map.layout.edge() - HALF_VIEW / view.zoom).max(Vec2::ZERO);
    let centre = view.centre.lerp(tour_stop(map.layout, seconds), time.delta_secs().min(1.0));
    view.centre = centre.clamp(-slack, slack);
    *cameras.get_mut(view.camera)? =
        scene::at(view.centre, 0.0).with_scale(view.label_scale(f32::INFINITY));
    Ok(())
}

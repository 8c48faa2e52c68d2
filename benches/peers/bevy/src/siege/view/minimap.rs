//! The minimap: a second camera, which sees a chart of the town and the markers above it.

use bevy::camera::visibility::RenderLayers;
use bevy::camera::{RenderTarget, Viewport};
use bevy::prelude::*;

use super::camera::{View, projection};
use super::ground::light;
use super::{hud, layer};
use crate::scene::{self, HALF_VIEW, at};
use crate::siege::art::color_of;
use crate::siege::gallery::hex;
use crate::siege::map::{Map, PLOT, Plot, centre_of};

pub(super) const LAYER: RenderLayers = RenderLayers::layer(1);
const SIDE: f32 = 190.0;
const MARGIN: f32 = 12.0;
const OUTSKIRTS: i32 = 26;

#[derive(Resource)]
pub(super) struct Minimap {
    /// The units in one of its pixels.
    pub(super) pixel: f32,
}

/// The rectangle that stands for the main camera's view.
#[derive(Component)]
pub(super) struct Window;

pub(super) fn spawn(world: &mut World, map: &Map, main_camera: Entity) -> Result {
    let reach = (map.layout.wall() / PLOT) as i32 + OUTSKIRTS;
    let plots = (-reach..reach).rev().flat_map(|y| (-reach..reach).map(move |x| IVec2::new(x, y)));
    let texels = plots.flat_map(|plot| chart_color(map, plot).to_u8_array()).collect();
    let chart = crate::prelude::Image::from_rgba(2 * reach as u32, 2 * reach as u32, texels)?;
    let chart = Sprite::from_image(world.resource_mut::<Assets<Image>>().add(chart));
    let width = 2.0 * reach as f32 * PLOT;
    world.spawn((Sprite { custom_size: Some(Vec2::splat(width)), ..chart }, LAYER));
    world.spawn((Sprite::from_color(LinearRgba::WHITE.with_alpha(0.07), Vec2::ONE), LAYER, Window));
    let border = hud::panel(Vec2::splat(SIDE + 8.0), MARGIN + SIDE / 2.0 - HALF_VIEW);
    world.spawn((border, ChildOf(main_camera)));

    let viewport = Some(Viewport {
        physical_position: Vec2::new(MARGIN, 2.0 * HALF_VIEW.y - MARGIN - SIDE).as_uvec2(),
        physical_size: UVec2::splat(SIDE as u32),
        ..default()
    });
    let camera = Camera { viewport, order: 1, clear_color: ClearColorConfig::None, ..default() };
    let target = world.get::<RenderTarget>(main_camera).ok_or("the camera has no target")?.clone();
    world.spawn((scene::plain_camera(target), camera, projection(width / SIDE), LAYER));
    world.insert_resource(Minimap { pixel: width / SIDE });
    Ok(())
}

fn chart_color(map: &Map, plot: IVec2) -> Srgba {
    let color = hex(match map.plot(plot) {
        Plot::Wall => 0xffffff,
        Plot::House => 0x9c6c50,
        Plot::Tree => 0x3c6c3c,
        Plot::Open | Plot::Water | Plot::Gate(_) => color_of(map.layout.ground(centre_of(plot))),
    });
    let factors = [color, light(map.layout, centre_of(plot)), hex(0xb0b0b0)];
    LinearRgba::from_vec4(factors.into_iter().map(LinearRgba::to_vec4).product()).into()
}

pub(super) fn follow(mut window: Single<&mut Transform, With<Window>>, view: Res<View>) {
    **window = at(view.centre, layer::LABELS).with_scale(view.area().size().extend(1.0));
}

use frameweave::Target;
use frameweave::prelude::*;
use frameweave::raw::{Pass, PassContext, PassPlace, Passes};

use super::*;
use crate::apps::{STEP, square};

/// Adds a camera that draws `mask` to a new target of 16 pixels a side.
fn film(app: &mut App, mask: Mask, order: i32) -> Target {
    let (target, mut camera) = (
        app.get_mut::<Textures>().unwrap().add_target(UVec2::splat(16)).unwrap(),
        Camera::orthographic(),
    );
    (camera.target, camera.mask, camera.order, camera.background) =
        (Some(target), mask, order, Color::TRANSPARENT);
    app.scene_mut().add_camera(camera);
    target
}

fn showing(target: Target) -> Sprite {
    Sprite::new(target.texture(), Vec2::splat(16.0))
}

/// A red corner goes through a sprite's target and a material's, whose cameras' orders say the opposite.
fn relay(app: &mut App) {
    let (inner, outer) = (film(app, Mask::layer::<1>(), 9), film(app, Mask::layer::<2>(), 5));
    let material = shader(app, "extra_texture(0u, in.uv)");
    app.get_mut::<Materials>().unwrap().set_texture(material, 0, outer.texture()).unwrap();
    let mut scene = app.scene_mut();
    scene.camera_mut().background = Color::BLUE;
    let corner = Sprite::solid(Color::RED.with_alpha(0.5), 8.0).anchor(Vec2::ZERO);
    scene.spawn().mask(Mask::layer::<1>()).sprite(corner);
    scene.spawn().mask(Mask::layer::<2>()).sprite(showing(inner));
    scene.spawn().sprite(Sprite::solid(Color::WHITE, 16.0).material(material));
}

fn assert_relayed(app: &mut App) {
    assert_near(
        draw(app, [(4, 4), (-4, 4), (4, -4), (12, 4)]),
        [linear(0.5, 0.0, 0.5), BLUE, BLUE, BLUE],
    );
}

#[test]
fn targets_are_drawn_upright_in_the_order_of_their_use_within_one_frame() {
    let mut app = studio(2);
    relay(&mut app);
    assert_relayed(&mut app);
}

#[test]
fn targets_and_effects_survive_a_resize_pipelining_and_a_lost_device() {
    struct Destroy(bool);
    impl Pass for Destroy {
        fn record(&mut self, context: &mut PassContext<'_>) {
            std::mem::take(&mut self.0).then(|| context.device.destroy());
        }
    }
    let mut app = studio(2);
    relay(&mut app);
    let bloom = frameweave::effects::bloom(&mut app, 2.0, 1.0).unwrap();
    bloom.into_iter().for_each(|effect| _ = app.get_mut::<Effects>().unwrap().push(effect));
    app.get_mut::<Effects>().unwrap().set_hdr(true);
    app.scene_mut().camera_mut().msaa = true;
    app.set_pipelined(true);
    assert_relayed(&mut app);
    app.set_viewport(Viewport::new(UVec2::new(50, 90), 1.0).unwrap()).unwrap();
    assert_relayed(&mut app);
    app.get_mut::<Passes>().unwrap().insert(PassPlace::First, Destroy(true));
    run(&mut app, 4);
    assert_relayed(&mut app);
}

#[test]
fn a_mesh_shows_a_target() {
    let mut app = studio(0);
    let (target, cube) = (
        film(&mut app, Mask::layer::<1>(), 0),
        app.get_mut::<Meshes>().unwrap().add(Geometry::cube()),
    );
    app.scene_mut().spawn().mask(Mask::layer::<1>()).sprite(Sprite::solid(Color::GREEN, 16.0));
    let place = Transform { scale: Vec3::splat(20.0), ..Transform::IDENTITY };
    app.scene_mut()
        .spawn()
        .transform(place)
        .mesh(Mesh::new(cube).unlit(true).texture(target.texture()));
    assert_eq!(draw(&mut app, [(0, 0), (20, 0)]), [GREEN, BLACK]);
}

#[test]
fn a_cycle_fails_each_frame_until_it_is_broken() {
    for mut app in [app_on(0), studio(2)] {
        let masks = [Mask::layer::<1>(), Mask::layer::<2>()];
        let [first, second] = masks.map(|mask| film(&mut app, mask, 0));
        app.scene_mut().spawn().mask(masks[0]).sprite(showing(second));
        let link = app.scene_mut().spawn().mask(masks[1]).sprite(showing(first)).id();
        for _ in 0..2 {
            assert!(app.step(STEP).unwrap_err().to_string().contains("needs its own picture"));
        }
        app.scene_mut().edit(link).unwrap().sprite(square());
        run(&mut app, 1);

        let mut effect = Effect::new(MaterialId::PLAIN);
        (effect.source, effect.target) = (Some(first.texture()), Some(first));
        app.get_mut::<Effects>().unwrap().push(effect).unwrap();
        assert!(app.step(STEP).is_err());
    }
}

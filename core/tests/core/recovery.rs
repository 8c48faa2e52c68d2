//! A device that is destroyed under a running app.

use frameweave::prelude::*;
use frameweave::raw::{Pass, PassContext, PassPlace, Passes, wgpu};

use crate::apps::{STEP, app_on, run};

/// Keeps the device, and destroys it in as many frames as it is told to.
#[derive(Default)]
struct Saboteur {
    strikes: u32,
    device: Option<wgpu::Device>,
}

impl Pass for Saboteur {
    fn record(&mut self, context: &mut PassContext<'_>) {
        self.device = Some(context.device.clone());
        if self.strikes > 0 {
            self.strikes -= 1;
            context.device.destroy();
        }
    }
}

fn sabotage(app: &mut App, how: impl FnOnce(&mut Saboteur)) {
    how(app.get_mut::<Passes>().unwrap().get_mut().unwrap());
}

/// A red texture, a green mesh and a blue glyph side by side, none of which ever changes.
fn still_life(workers: usize, pipelined: bool, backend: Backend) -> App {
    let mut app = app_on(workers);
    app.set_pipelined(pipelined);
    app.render_offscreen(backend, UVec2::new(96, 32)).unwrap();
    app.get_mut::<Passes>().unwrap().insert(PassPlace::First, Saboteur::default());
    let red = Image::from_rgba(1, 1, vec![255, 0, 0, 255]).unwrap();
    let red = app.get_mut::<Textures>().unwrap().add(red);
    let square = app.get_mut::<Meshes>().unwrap().add(Geometry::square());
    let large = Transform { scale: Vec3::splat(16.0), ..Transform::default() };
    {
        let mut scene = app.scene_mut();
        scene.spawn().sprite(Sprite::new(red, Vec2::splat(16.0))).at(Vec2::new(-32.0, 0.0));
        scene.spawn().mesh(Mesh::new(square).color(Color::GREEN).unlit(true)).transform(large);
        let label = Label::new("H").size(30.0).color(Color::BLUE).anchor(Vec2::splat(0.5));
        scene.spawn().label(label).at(Vec2::new(32.0, 0.0));
    }
    run(&mut app, 2);
    app
}

#[test]
fn the_same_picture_is_drawn_after_a_loss_in_a_frame_or_between_two() {
    let in_a_frame = |saboteur: &mut Saboteur| saboteur.strikes = 1;
    let between_two = |saboteur: &mut Saboteur| saboteur.device.take().unwrap().destroy();
    for (workers, pipelined) in [(0, false), (4, false), (0, true), (4, true)] {
        let mut app = still_life(workers, pipelined, Backend::Auto);
        let (before, hash) = (app.screenshot().unwrap(), app.state_hash());
        for color in [Color::RED, Color::GREEN, Color::BLUE] {
            assert!(before.bytes().as_chunks().0.contains(&color.to_srgb8()), "no {color:?}");
        }
        for loss in [in_a_frame, between_two] {
            sabotage(&mut app, loss);
            // A loss may show only once the frames in flight are done.
            run(&mut app, 10);
            assert!(app.screenshot().unwrap().bytes() == before.bytes());
            assert_eq!(app.state_hash(), hash);
        }
    }
}

#[test]
fn a_frame_lost_with_its_device_has_no_screenshot() {
    let mut app = still_life(0, false, Backend::Auto);
    // This leaves no frame in flight, so the loss shows in the very next one.
    app.screenshot().unwrap();
    sabotage(&mut app, |saboteur| saboteur.device.take().unwrap().destroy());
    run(&mut app, 1);
    assert!(app.screenshot().unwrap_err().to_string().contains("not submitted"));
}

#[test]
fn a_device_that_keeps_being_lost_is_one_error_and_the_app_goes_on_without() {
    for pipelined in [false, true] {
        let mut app = still_life(2, pipelined, Backend::Noop);
        sabotage(&mut app, |saboteur| saboteur.strikes = u32::MAX);
        let errors: Vec<_> = (0..30).filter_map(|_| app.step(STEP).err()).collect();
        assert!(matches!(&errors[..], [one] if one.to_string().contains("lost 4 times in a row")));
        assert_eq!((app.backend(), app.draw_order().len()), (None, 3));
    }
}

#[test]
fn losses_far_apart_do_not_add_up() {
    let mut app = still_life(0, false, Backend::Noop);
    for _ in 0..4 {
        sabotage(&mut app, |saboteur| saboteur.strikes = 1);
        run(&mut app, 305);
    }
    assert_eq!(app.backend(), Some(Backend::Noop));
}

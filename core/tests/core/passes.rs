//! A user's own wgpu passes.

use frameweave::prelude::*;
use frameweave::raw::{Pass, PassContext, PassPlace, Passes, wgpu};

use crate::apps::{STEP, square};
use crate::canvas::*;

/// Paints the whole target blue.
struct Flood;

impl Pass for Flood {
    fn record(&mut self, context: &mut PassContext<'_>) {
        let target = wgpu::RenderPassColorAttachment {
            view: context.target,
            depth_slice: None,
            resolve_target: None,
            ops: wgpu::Operations {
                load: wgpu::LoadOp::Clear(wgpu::Color::BLUE),
                store: wgpu::StoreOp::Store,
            },
        };
        context.encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(target)],
            ..Default::default()
        });
    }
}

struct Faulty;

impl Pass for Faulty {
    fn record(&mut self, _: &mut PassContext<'_>) {
        panic!("out of ink");
    }
}

#[test]
fn a_pass_covers_what_comes_before_its_place_and_nothing_after() {
    let mut app = offscreen(2);
    app.scene_mut().camera_mut().background = Color::TRANSPARENT;
    app.scene_mut().add_camera(Camera::screen());
    app.scene_mut().spawn().sprite(square().color(Color::RED));
    app.scene_mut().spawn().sprite(square().color(Color::GREEN)).mask(Mask::SCREEN);
    let places = [
        (PassPlace::First, [BLUE, RED, GREEN]),
        (PassPlace::AfterCamera(0), [BLUE, BLUE, GREEN]),
        (PassPlace::AfterCamera(7), [[0; 4], RED, GREEN]),
        (PassPlace::AfterCamera(1000), [BLUE; 3]),
        (PassPlace::Last, [BLUE; 3]),
    ];
    for pipelined in [false, true] {
        app.set_pipelined(pipelined);
        for (place, [behind, world, screen]) in places {
            app.get_mut::<Passes>().unwrap().insert(place, Flood);
            shows(&mut app, &[(20, 20, behind), (0, 0, world), (-32, -32, screen)]);
        }
    }
}

#[test]
fn a_failed_pass_is_named_and_the_app_draws_on() {
    let mut app = offscreen(2);
    app.scene_mut().spawn().sprite(square().color(Color::RED));
    app.get_mut::<Passes>().unwrap().insert(PassPlace::First, Faulty);
    let error = app.step(STEP).unwrap_err().to_string();
    assert!(error.contains("Faulty") && error.contains("out of ink"), "{error}");
    app.get_mut::<Passes>().unwrap().remove::<Faulty>().unwrap();
    shows(&mut app, &[(0, 0, RED)]);
}

//! The overlay, worked as a user would: by the labels on the screen.

mod desk;

use std::time::Duration;

use frameweave::overlay::{Overlay, egui};
use frameweave::prelude::*;
use frameweave::profile::{Detail, Timeline};
use serde::{Deserialize, Serialize};

use crate::apps::{Log, app_on, every_mode, on_update, run, scratch_path, square};
use desk::{BESIDE, Desk, LEFT_DOWN, LEFT_UP};

struct Gravity(i32);

#[derive(Serialize, Deserialize)]
struct SetGravity(i32);

fn with_button(overlay: Overlay) -> Overlay {
    overlay.panel("Tools", |ui, _| {
        let _ = ui.button("Idle");
        Ok(())
    })
}

#[test]
fn clicks_wheel_and_touches_reach_the_scene_only_beside_a_panel() {
    for scale in [1.0, 2.0] {
        let mut app = app_on(0);
        app.set_viewport(Viewport::new(UVec2::new(1280, 720), scale).unwrap()).unwrap();
        let mut desk = Desk::new(app, with_button(Overlay::new()));
        for (position, reaches) in [(desk.find("Idle"), false), (BESIDE, true)] {
            let touch = |phase| InputEvent::Touch { id: 7, phase, position };
            let events = [
                LEFT_DOWN,
                LEFT_UP,
                InputEvent::Wheel(Vec2::Y),
                touch(PointerPhase::Pressed),
                touch(PointerPhase::Released),
            ];
            desk.send([InputEvent::CursorMoved(position)]);
            assert_eq!(desk.send(events), if reaches { &events[..] } else { &[] });
        }
    }
}

#[test]
fn the_release_of_a_press_that_the_scene_saw_reaches_it_on_a_panel() {
    let mut desk = Desk::new(app_on(0), with_button(Overlay::new()));
    desk.send([InputEvent::CursorMoved(BESIDE), LEFT_DOWN]);
    desk.send([InputEvent::CursorMoved(desk.find("Idle"))]);
    assert_eq!(desk.send([LEFT_UP]), [LEFT_UP]);
}

#[test]
fn typing_goes_to_a_field_for_as_long_as_it_has_the_focus() {
    let mut name = String::new();
    let overlay = Overlay::new().panel("Player", move |ui, _| {
        let label = ui.label("Name");
        ui.add(egui::TextEdit::singleline(&mut name)).labelled_by(label.id);
        ui.label(format!("Hello, {name}"));
        Ok(())
    });
    let mut desk = Desk::new(app_on(0), overlay);
    let key = |key, pressed| InputEvent::Key { key, pressed };
    let typed = [key(Key::A, true), InputEvent::Text('a'), key(Key::A, false)];
    desk.send([key(Key::W, true)]);

    desk.click_at(desk.find("Name") + Vec2::new(0.0, 22.0));
    assert_eq!(desk.send(typed.into_iter().chain(typed)), []);
    assert_eq!(desk.send([key(Key::Backspace, true), key(Key::Backspace, false)]), []);
    assert_eq!(desk.send([key(Key::W, false)]), [key(Key::W, false)]);

    desk.click_at(BESIDE);
    assert_eq!(desk.send(typed), typed);
    assert!(desk.shows("Hello, a"));
}

#[test]
fn the_key_hides_the_overlay_and_lets_clicks_through() {
    let mut desk = Desk::new(app_on(0), with_button(Overlay::new()));
    desk.send([InputEvent::CursorMoved(desk.find("Idle"))]);
    let f1 = |pressed| InputEvent::Key { key: Key::F1, pressed };
    // The second press is the keyboard's repeat.
    assert_eq!(desk.send([f1(true), f1(true), f1(false)]), []);
    assert_eq!(desk.send([LEFT_DOWN, LEFT_UP]), [LEFT_DOWN, LEFT_UP]);
    desk.send([f1(true), f1(false)]);
    assert_eq!(desk.send([LEFT_DOWN, LEFT_UP]), []);
}

#[test]
fn a_grabbed_cursor_passes_over_panels() -> Result<()> {
    let mut desk = Desk::new(app_on(0), with_button(Overlay::new()));
    desk.send([InputEvent::CursorMoved(desk.find("Idle"))]);
    desk.app.get_mut::<WindowSettings>()?.set_cursor(Cursor::Grabbed);
    assert_eq!(desk.send([LEFT_DOWN, LEFT_UP]), [LEFT_DOWN, LEFT_UP]);
    Ok(())
}

#[test]
fn a_panel_reads_a_resource_and_its_edit_arrives_even_in_a_pause() -> Result<()> {
    for mut app in every_mode() {
        app.insert(Gravity(10));
        app.add_edit("gravity", |SetGravity(to), mut gravity: Write<Gravity>| gravity.0 = to)?;
        let overlay = Overlay::new().panel("Physics", |ui, app| {
            let gravity = app.get::<Gravity>()?.0;
            ui.label(format!("gravity {gravity}"));
            if ui.button("Double").clicked() {
                app.remote().send_edit(SetGravity(2 * gravity))?;
            }
            Ok(())
        });
        let mut desk = Desk::new(app, overlay);
        assert!(desk.shows("gravity 10"));
        desk.click("Double");
        assert!(desk.shows("gravity 20"));
        desk.app.get_mut::<Director>()?.pause();
        desk.click("Double");
        assert_eq!(desk.app.get::<Gravity>()?.0, 40);
    }
    Ok(())
}

#[test]
fn a_panel_that_fails_says_why_and_frames_go_on() {
    let calls = Log::new();
    let noted = calls.clone();
    let overlay = Overlay::new()
        .panel("Missing", |_, app| app.get::<Gravity>().map(drop))
        .panel("Nested", |_, app| app.handle().tick().map(drop))
        .panel("Broken", move |_, _| {
            noted.push(());
            panic!("out of ink")
        });
    let desk = Desk::new(app_on(0), overlay);
    assert!(desk.shows(&desk.app.get::<Gravity>().err().unwrap().to_string()));
    assert!(desk.shows(&Error::Reentrant.to_string()));
    assert!(desk.shows("This panel panicked: out of ink"));
    assert_eq!(calls.take().len(), 1);
}

#[test]
fn the_controls_change_workers_and_pipelining() -> Result<()> {
    let mut desk = Desk::new(app_on(2), Overlay::new().unfolded(true));
    desk.click("Serial");
    assert_eq!(desk.app.workers()?, 0);
    desk.click("Serial");
    assert_eq!(desk.app.workers()?, 2);
    desk.click_at(desk.slider_start(1.0));
    assert_eq!(desk.app.workers()?, 1);
    for expected in [true, false] {
        desk.click("Pipelined");
        assert_eq!(desk.app.is_pipelined(), expected);
    }
    Ok(())
}

#[test]
fn the_controls_pause_step_and_resume() -> Result<()> {
    let (mut app, updates) = (app_on(2), Log::new());
    let noted = updates.clone();
    app.add_job(Phase::Update, "note", move || noted.push(()))?;
    let mut desk = Desk::new(app, Overlay::new().unfolded(true));
    desk.click("Pause");
    updates.take();
    run(&mut desk.app, 3);
    assert_eq!(updates.take().len(), 0);
    desk.click("Step");
    assert_eq!(updates.take().len(), 1);
    desk.click("Resume");
    updates.take();
    run(&mut desk.app, 3);
    assert_eq!(updates.take().len(), 3);
    Ok(())
}

#[test]
fn the_timeline_names_a_planted_bottleneck_and_asks_for_chunks_only_while_shown() -> Result<()> {
    let mut app = app_on(2);
    app.insert(Timeline::new(Detail::Passes));
    app.add_job(Phase::Update, "ponder", || std::thread::sleep(Duration::from_millis(100)))?;
    let mut desk = Desk::new(app, Overlay::new());
    assert!(!desk.shows("Update/ponder"));
    desk.click("50 fps");
    assert!(desk.shows("Update/ponder"));
    assert_eq!(desk.app.get::<Timeline>()?.detail(), Detail::Chunks);
    desk.click("50 fps");
    assert_eq!(desk.app.get::<Timeline>()?.detail(), Detail::Passes);
    Ok(())
}

#[test]
fn hashes_equal_those_without_the_overlay_whatever_is_switched() {
    let build = || {
        let mut app = app_on(2);
        for index in 0..50 {
            let wander = on_update(move |node, frame| {
                let kick = if frame.input().just_pressed(Button::Left) { 100.0 } else { 1.0 };
                node.set_position(node.position() + kick * Vec2::from_angle(index as f32));
            });
            app.scene_mut().spawn().sprite(square()).behaviour(wander);
        }
        app.render_offscreen(Backend::Noop, UVec2::new(1280, 720)).unwrap();
        app
    };
    let (mut plain, mut desk) = (build(), Desk::new(build(), Overlay::new().unfolded(true)));
    for label in ["Pipelined", "Serial", "Serial", "Pipelined"] {
        desk.click(label);
        let behind = desk.app.get::<Time>().unwrap().frame() - plain.get::<Time>().unwrap().frame();
        run(&mut plain, behind as usize);
        assert_eq!(desk.app.state_hash(), plain.state_hash(), "after {label}");
    }
}

#[test]
fn a_run_that_was_paused_and_stepped_replays_without_the_overlay() -> Result<()> {
    let build = || {
        let mut app = app_on(2);
        let drift = on_update(|node, _| node.set_position(node.position() + Vec2::X));
        app.scene_mut().spawn().sprite(square()).behaviour(drift);
        app
    };
    let (mut live, mut replayed, file) = (build(), build(), scratch_path());
    live.record(&file, &())?;
    let mut desk = Desk::new(live, Overlay::new().unfolded(true));
    ["Pause", "Step", "Serial", "Resume"].into_iter().for_each(|label| desk.click(label));

    replayed.replay(Recording::open(&file)?)?;
    run(&mut replayed, desk.app.get::<Time>()?.frame() as usize);
    assert_eq!(replayed.state_hash(), desk.app.state_hash());
    Ok(())
}

#[test]
fn it_is_drawn_over_the_scene_on_each_new_device_until_it_is_taken_away() -> Result<()> {
    const SIZE: UVec2 = UVec2::new(480, 200);
    const BLUE: [u8; 4] = [0, 0, 255, 255];
    let mut app = app_on(0);
    app.scene_mut().camera_mut().background = Color::BLUE;
    app.render_offscreen(Backend::Auto, SIZE)?;
    let overlay = Overlay::new().panel("Ink", |ui, _| {
        ui.label(egui::RichText::new("MW").size(60.0).color(egui::Color32::GREEN));
        Ok(())
    });
    let mut desk = Desk::new(app, overlay);
    let count = |app: &mut App, color: [u8; 4]| {
        run(app, 1);
        let image = app.screenshot().unwrap();
        let pixels = (0..SIZE.x * SIZE.y).map(|at| image.pixel(at % SIZE.x, at / SIZE.x));
        pixels.filter(|&pixel| pixel == color).count() as u32
    };
    let ink = count(&mut desk.app, [0, 255, 0, 255]);
    assert!(ink > 300, "{ink} pixels of text");
    assert_eq!(desk.app.screenshot()?.pixel(SIZE.x - 1, SIZE.y - 1), BLUE);

    desk.app.render_offscreen(Backend::Auto, SIZE)?;
    assert_eq!(count(&mut desk.app, [0, 255, 0, 255]), ink);
    desk.app.set_overlay(None);
    assert_eq!(count(&mut desk.app, BLUE), SIZE.x * SIZE.y);
    Ok(())
}

#[test]
fn odd_views_and_numbers_do_no_harm() -> Result<()> {
    let mut desk = Desk::new(app_on(2), with_button(Overlay::new().unfolded(true)));
    desk.app.render_offscreen(Backend::Noop, UVec2::new(1280, 720))?;
    for (size, scale) in [(0, 1.0), (1, 16.0), (30, 1.0), (4096, 0.0625), (720, 1.0)] {
        desk.app.set_viewport(Viewport::new(UVec2::splat(size), scale)?)?;
        for odd in [Vec2::NAN, Vec2::MAX, Vec2::MIN] {
            desk.send([InputEvent::CursorMoved(odd), LEFT_DOWN, InputEvent::Wheel(odd), LEFT_UP]);
        }
    }
    let lanes = desk.find("Longest on the critical path") - Vec2::new(0.0, 50.0);
    for odd in [Vec2::MAX, Vec2::MIN] {
        desk.send([InputEvent::CursorMoved(lanes), InputEvent::Wheel(odd), LEFT_DOWN]);
        desk.send([InputEvent::CursorMoved(odd)]);
        desk.send([LEFT_UP]);
    }
    desk.click("Serial");
    assert_eq!(desk.app.workers()?, 0);
    Ok(())
}

#[test]
fn the_rewind_slider_pauses_and_goes_back_or_says_why_it_cannot() {
    let mut desk = Desk::new(app_on(0), Overlay::new().unfolded(true));
    desk.app.insert(Gravity(0));
    desk.click("Rewind");
    let refusal = desk.app.snapshot().unwrap_err().to_string();
    assert!(desk.shows(&refusal) && refusal.contains("Gravity"), "{refusal}");

    desk.app.mark_cosmetic::<Gravity>();
    desk.click("Rewind");
    let (first, later) = (desk.app.recent_snapshots()[0].step(), desk.app.scene_mut().spawn().id());
    run(&mut desk.app, 20);
    desk.click_at(desk.slider_start(0.0));
    assert!(desk.shows("Resume") && desk.shows(&format!("step {first}")));
    assert!(!desk.app.scene().contains(later) && desk.app.recent_snapshots().len() > 20);
}

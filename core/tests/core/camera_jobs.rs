//! Moving cameras through the `Cameras` parameter.

use frameweave::prelude::*;

use crate::apps::{Log, STEP, app_on, every_mode, run, square};
use crate::overlap::Rendezvous;

/// Jobs that each append a digit to the x of a random camera, through `Cameras` or the scene.
fn digits_game(app: &mut App, is_through_scene: fn(u64) -> bool) -> Log<[f32; 3]> {
    let ids = [(); 2].map(|()| app.scene_mut().add_camera(Camera::screen()));
    let log = Log::new();
    for (job, phase) in (0..12).zip([Phase::FixedUpdate, Phase::Update].repeat(6)) {
        let picks = move |time: &Time| {
            let mut random = Random::new(time.step(), job);
            [(); 4].map(|()| ids.get(random.below(3)).copied())
        };
        let append =
            move |it: &mut Camera| it.position.x = it.position.x * 3.0 % 997.0 + job as f32;
        let (log, name) = (log.clone(), format!("job {job}"));
        let x = |camera: &Camera| camera.position.x;
        let added = if is_through_scene(job) {
            app.add_job(phase, &name, move |mut scene: Write<Scene>, time: Read<Time>| {
                let [a, b] = ids.map(|id| x(scene.added_camera(id).unwrap()));
                log.push([x(scene.camera()), a, b]);
                for pick in picks(&time) {
                    match pick {
                        Some(id) => append(scene.added_camera_mut(id).unwrap()),
                        None => append(scene.camera_mut()),
                    }
                }
                let [a, b] = ids.map(|id| x(scene.added_camera(id).unwrap()));
                log.push([x(scene.camera()), a, b]);
            })
        } else {
            app.add_job(phase, &name, move |mut cameras: Cameras, time: Read<Time>| {
                let [a, b] = ids.map(|id| x(cameras.get(id).unwrap()));
                log.push([x(cameras.main()), a, b]);
                for pick in picks(&time) {
                    match pick {
                        Some(id) => append(cameras.get_mut(id).unwrap()),
                        None => append(cameras.main_mut()),
                    }
                }
                let [a, b] = ids.map(|id| x(cameras.get(id).unwrap()));
                log.push([x(cameras.main()), a, b]);
            })
        };
        added.unwrap();
    }
    log
}

#[test]
fn changes_through_cameras_equal_changes_through_the_scene() {
    let play = |mut app: App, is_through_scene| {
        let log = digits_game(&mut app, is_through_scene);
        (1..6).for_each(|steps| _ = app.step(STEP * steps).unwrap());
        (log.take(), app.state_hash())
    };
    let expected = play(app_on(0), |_| true);
    for is_through_scene in [|_| false, |job| job % 3 == 0] {
        every_mode().for_each(|app| assert_eq!(play(app, is_through_scene), expected));
    }
}

#[test]
fn the_determinism_check_hashes_cameras_while_jobs_move_them() {
    let build = || {
        let mut app = App::new();
        digits_game(&mut app, |_| false);
        Ok(app)
    };
    DeterminismCheck::new().frames(5).run(build).unwrap();
}

#[test]
fn a_camera_job_overlaps_a_bucket() {
    struct Mover(Rendezvous);
    impl Behaviour for Mover {
        fn update(&mut self, _: &mut NodeMut, _: &Frame) {
            self.0.meet();
        }
    }
    let (mut app, meeting) = (app_on(3), Rendezvous::default());
    app.scene_mut().spawn().behaviour(Mover(meeting.clone()));
    let theirs = meeting.clone();
    let pan = move |_: Cameras, _: WorldTransforms| theirs.meet();
    app.add_job(Phase::Update, "pan", pan).unwrap();
    run(&mut app, 1);
    meeting.assert_met();
}

#[test]
fn the_same_frame_is_drawn_from_where_the_camera_has_followed_a_node() {
    struct Run;
    impl Behaviour for Run {
        fn fixed_update(&mut self, node: &mut NodeMut, _: &Frame) {
            node.set_position(node.position() + Vec2::X * 10_000.0);
        }
    }
    let mut app = app_on(0);
    let hero = app.scene_mut().spawn().sprite(square()).interpolated(true).behaviour(Run).id();
    let follow = move |mut cameras: Cameras, worlds: WorldTransforms, _: ColumnMut<Style>| {
        cameras.main_mut().position = worlds.drawn(hero).unwrap().translation.into();
    };
    app.add_job(Phase::PostLateUpdate, "follow", follow).unwrap();
    app.step(STEP * 5 / 2).unwrap();
    assert!((app.scene().camera().position.x - 15_000.0).abs() < 1.0);
    assert_eq!(app.draw_order(), [hero]);
}

#[test]
fn a_removed_or_covered_camera_is_not_found() {
    let (mut app, log) = (app_on(0), Log::new());
    let ids = [(); 2].map(|()| app.scene_mut().add_camera(Camera::screen()));
    let shared = log.clone();
    let zoom = move |mut cameras: Cameras| {
        shared.push(ids.map(|id| cameras.get_mut(id).map(|camera| camera.zoom += 1.0).is_some()));
    };
    app.add_job(Phase::Update, "zoom", zoom).unwrap();
    let remove =
        move |mut scene: Write<Scene>| assert_eq!(scene.remove_camera(ids[0]).unwrap().zoom, 2.0);
    app.add_timer(Timer::once(STEP), remove).unwrap();
    run(&mut app, 1);
    app.get_mut::<Director>().unwrap().push(|scene| _ = scene.add_camera(Camera::screen()));
    run(&mut app, 1);
    app.get_mut::<Director>().unwrap().pop();
    run(&mut app, 1);
    assert_eq!(log.take(), [[true, true], [false, true], [false, false]]);
    assert_eq!(app.scene().added_camera(ids[1]).unwrap().zoom, 3.0);
    assert_eq!(app.scene().camera().zoom, 1.0);
}

#[test]
fn what_a_job_changed_before_it_panicked_stays() {
    let mut app = app_on(0);
    let zoom = |mut cameras: Cameras| {
        cameras.main_mut().zoom += 1.0;
        assert!(cameras.main().zoom > 2.0, "too far out");
    };
    app.add_job(Phase::Update, "zoom", zoom).unwrap();
    assert!(app.step(STEP).is_err());
    run(&mut app, 1);
    assert_eq!(app.scene().camera().zoom, 3.0);
}

#[test]
fn cameras_are_refused_beside_the_whole_scene() {
    let mut app = App::new();
    let error = app.add_job(Phase::Update, "both", |_: Cameras, _: Read<Scene>| {}).unwrap_err();
    assert!(error.to_string().ends_with("conflict over `cameras`"), "{error}");
    assert!(app.add_job(Phase::Update, "twice", |_: Cameras, _: Cameras| {}).is_err());
}

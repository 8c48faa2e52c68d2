//! Deltas, fixed steps and drawing between them.

use std::cell::Cell;
use std::rc::Rc;
use std::time::Duration;

use frameweave::prelude::*;

use crate::apps::{STEP, every_mode, run, square};

const MS: Duration = Duration::from_millis(1);

#[derive(Clone, Default)]
struct Manual(Rc<Cell<Duration>>);

impl Clock for Manual {
    fn now(&self) -> Duration {
        self.0.get()
    }

    fn sleep_until(&self, deadline: Duration) {
        self.0.set(deadline);
    }
}

struct Steps(u32);

/// Apps that count their fixed steps, each with its clock.
fn apps() -> impl Iterator<Item = (App, Rc<Cell<Duration>>)> {
    every_mode().map(|mut app| {
        let clock = Manual::default();
        app.set_clock(clock.clone());
        app.insert(Steps(0));
        let count = |mut steps: Write<Steps>, time: Read<Time>| {
            assert_eq!(time.delta(), time.fixed_step().as_secs_f32());
            steps.0 += 1;
        };
        app.add_job(Phase::FixedUpdate, "count", count).unwrap();
        (app, clock.0)
    })
}

/// The last frame's delta in whole milliseconds, and the steps since the last call.
fn outcome(app: &mut App) -> (f32, u32) {
    let delta = app.get::<Time>().unwrap().delta();
    ((delta * 1e3).round(), std::mem::take(&mut app.get_mut::<Steps>().unwrap().0))
}

fn step(app: &mut App, millis: u32) -> (f32, u32) {
    app.step(millis * MS).unwrap();
    outcome(app)
}

#[test]
fn a_hitch_is_capped_then_scaled_and_smoothed() -> Result<()> {
    for (mut app, _) in apps() {
        for millis in [17, 18, 18, 18, 18, 18] {
            step(&mut app, millis);
        }
        assert_eq!(step(&mut app, 1016), (333.0, 17));
        let mut time = app.get_mut::<Time>()?;
        assert_eq!(
            (time.elapsed().as_millis(), (time.smoothed_delta() * 1e3).round()),
            (440, 81.0)
        );
        assert_eq!((time.unscaled_delta(), time.unscaled_elapsed()), (1016 * MS, 1123 * MS));
        time.set_scale(2.0)?;
        time.set_max_delta(0.001)?;
        drop(time);
        assert_eq!(step(&mut app, 500), (40.0, 2));
    }
    Ok(())
}

#[test]
fn a_scale_applies_from_the_next_frame_and_bad_values_are_refused() -> Result<()> {
    for (mut app, _) in apps() {
        app.remote().post(|mut time: Write<Time>| time.set_scale(0.0));
        app.add_job(Phase::Update, "update", |mut steps: Write<Steps>| steps.0 += 100)?;
        assert_eq!([step(&mut app, 40), step(&mut app, 40)], [(40.0, 102), (0.0, 100)]);
        let mut time = app.get_mut::<Time>()?;
        for bad in [-1.0, f64::NAN, f64::INFINITY] {
            for result in [time.set_scale(bad), time.set_fixed_step(bad), time.set_max_delta(bad)] {
                assert!(result.unwrap_err().to_string().contains(&bad.to_string()));
            }
        }
        assert_eq!((time.scale(), time.fixed_step()), (0.0, STEP));
    }
    Ok(())
}

#[test]
fn a_delta_is_exact_after_thirty_days() -> Result<()> {
    for (mut app, now) in apps() {
        app.set_jitter(None);
        app.get_mut::<Time>()?.set_fixed_step(3600.0)?;
        for hour in 0..=720 {
            now.set(Duration::from_hours(hour));
            app.tick()?;
        }
        let delta = Duration::from_nanos(16_666_667);
        now.set(now.get() + delta);
        app.tick()?;
        let time = app.get::<Time>()?;
        assert_eq!((time.delta(), time.elapsed()), (delta.as_secs_f32(), now.get()));
    }
    Ok(())
}

#[test]
fn time_away_never_shows_up() -> Result<()> {
    type Change = fn(&mut Director);
    let breaks: [(Change, Change); 3] =
        [(|_| {}, |_| {}), (Director::pause, Director::resume), (Director::stop, Director::start)];
    for (mut app, now) in apps() {
        for (round, (leave, come_back)) in breaks.into_iter().enumerate() {
            let mut tick = |change: Change, millis: u32| {
                change(&mut app.get_mut::<Director>().unwrap());
                now.set(now.get() + millis * MS);
                app.tick().unwrap();
                outcome(&mut app)
            };
            assert_eq!(tick(leave, 5000).1, 0, "round {round}");
            assert_eq!(tick(come_back, 5000 * round as u32), (0.0, 0));
            assert_eq!(tick(|_| {}, 20), (20.0, 1));
        }
        assert_eq!(app.get::<Time>()?.elapsed(), 60 * MS);
    }
    Ok(())
}

#[test]
fn slow_steps_slow_the_game_while_drawing_input_and_quit_work() -> Result<()> {
    for (mut app, now) in apps() {
        let clock = now.clone();
        app.add_main_thread_job(Phase::FixedUpdate, "slow", move || clock.update(|t| t + 50 * MS))?;
        app.scene_mut().spawn().sprite(square());
        app.tick()?;
        now.set(1000 * MS);
        for pressed in [true, false, true, false] {
            app.send_input(InputEvent::Key { key: Key::Space, pressed });
            app.tick()?;
            assert!(matches!(outcome(&mut app).1, 16 | 17));
            assert_eq!(app.get::<Input>()?.held(Key::Space), pressed);
            assert_eq!(app.get::<Stats>()?.visible, 1);
        }
        app.remote().end();
        assert_eq!(app.tick()?, Status::Ended);
    }
    Ok(())
}

#[test]
fn a_jittery_display_gets_one_step_a_frame() -> Result<()> {
    for hertz in [59.94, 60.0, 144.0] {
        for (mut app, now) in apps() {
            app.set_refresh_rate(Some(hertz))?;
            app.get_mut::<Time>()?.set_fixed_step(1.0 / hertz)?;
            for frame in 0..200_u32 {
                let jitter = f64::from(frame * 7919 % 401) * 1e-6 - 2e-4;
                now.set(Duration::from_secs_f64(1.0 + f64::from(frame) / hertz + jitter));
                app.tick()?;
                assert_eq!(outcome(&mut app).1, frame.min(1), "frame {frame} at {hertz} Hz");
            }
        }
    }
    Ok(())
}

#[test]
fn stats_count_sprites_draw_calls_and_real_frames_a_second() -> Result<()> {
    for mut app in every_mode() {
        for x in [0.0, 20.0, 9000.0] {
            app.scene_mut().spawn().sprite(square()).at(Vec2::X * x);
        }
        app.get_mut::<Time>()?.set_scale(0.5)?;
        run(&mut app, 3);
        let stats = app.get::<Stats>()?;
        assert_eq!((stats.visible, stats.draw_calls, stats.fps.round()), (2, 1, 50.0));
    }
    Ok(())
}

#[test]
fn a_batch_runs_exactly_its_steps_and_nothing_else() -> Result<()> {
    for (mut app, _) in apps() {
        app.add_job(Phase::Update, "update", |mut steps: Write<Steps>| steps.0 += 1000)?;
        app.scene_mut().spawn().sprite(square());
        assert_eq!(app.run_fixed_steps(100)?, Status::Running);
        assert_eq!((outcome(&mut app).1, app.get::<Stats>()?.visible), (100, 0));
        assert_eq!(app.get::<Time>()?.elapsed(), 100 * STEP);
        assert_eq!((step(&mut app, 20).1, app.get::<Stats>()?.visible), (1001, 1));
    }
    Ok(())
}

/// Moves 100 pixels a step.
struct Runner;

impl Behaviour for Runner {
    fn fixed_update(&mut self, node: &mut NodeMut, _: &Frame) {
        node.set_position(node.position() + Vec2::X * 100.0);
    }
}

#[test]
fn a_hundred_steps_with_spawns_despawns_and_events_are_equal_at_any_rate() -> Result<()> {
    struct Died(NodeId);
    struct Mortal(u32);
    impl Behaviour for Mortal {
        fn fixed_update(&mut self, node: &mut NodeMut, frame: &Frame) {
            self.0 -= 1;
            if self.0 == 0 {
                frame.commands().despawn(node.id());
                frame.commands().send(Died(node.id()));
            }
        }
    }
    #[derive(Clone, Debug, Default, PartialEq)]
    struct History(Vec<(NodeId, Vec3)>, Vec<(u32, NodeId, Vec3)>);

    let mut histories = Vec::new();
    for fps in [Some(30), Some(144), None] {
        for (mut app, _) in apps() {
            app.insert(History::default());
            let breed = |mut scene: Write<Scene>, mut log: Write<History>, steps: Read<Steps>| {
                if steps.0 <= 100 {
                    let node = scene.spawn().behaviour(Runner).behaviour(Mortal(1 + steps.0 % 7));
                    log.0.push((node.id(), Vec3::ZERO));
                    for (node, at) in log.0.iter_mut().filter(|(node, _)| scene.contains(*node)) {
                        *at = scene.world(*node).unwrap().translation.into();
                    }
                }
            };
            app.add_job(Phase::FixedUpdate, "breed", breed)?;
            app.listen(1, |died: &Event<Died>, mut log: Write<History>, steps: Read<Steps>| {
                let (_, at) = *log.0.iter().find(|(node, _)| *node == died.0).unwrap();
                log.1.extend((steps.0 <= 100).then_some((steps.0, died.0, at)));
            })?;
            while app.get::<Steps>()?.0 < 100 {
                match fps {
                    Some(fps) => app.step(1000 * MS / fps)?,
                    None => app.run_fixed_steps(10)?,
                };
            }
            histories.push(app.get::<History>()?.clone());
        }
    }
    assert_eq!((histories[0].0.len(), histories[0].1.len()), (100, 96));
    histories.iter().for_each(|history| assert_eq!(*history, histories[0]));
    Ok(())
}

#[cfg(feature = "gpu")]
#[test]
fn nodes_are_drawn_between_steps_but_spawns_and_teleports_do_not_streak() -> Result<()> {
    fn drawn_at(app: &mut App, millis: u32) -> Vec<i32> {
        app.step(millis * MS).unwrap();
        let image = app.screenshot().unwrap();
        let is_white = |x: &i32| image.pixel(512_u32.strict_add_signed(*x), 8) == [255; 4];
        (-500..500).step_by(25).filter(is_white).collect()
    }
    for mut app in every_mode() {
        app.render_offscreen(Backend::Auto, UVec2::new(1024, 16))?;
        let node =
            app.scene_mut().spawn().sprite(square()).interpolated(true).behaviour(Runner).id();
        assert_eq!([25, 5, 15].map(|millis| drawn_at(&mut app, millis)), [[25], [50], [125]]);
        assert_eq!(app.scene().world(node)?.translation.x, 200.0);
        app.add_job(Phase::FixedUpdate, "jump", move |mut scene: Write<Scene>| {
            scene.edit(node).unwrap().teleport(Vec2::X * -400.0);
            scene.spawn().sprite(square()).interpolated(true).at(Vec2::X * 400.0);
        })?;
        assert_eq!(drawn_at(&mut app, 25), [-400, 400]);
    }
    Ok(())
}

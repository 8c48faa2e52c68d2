//! Wherever users' code runs, `Drop` included, a panic fails one frame and loses nothing else.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use frameweave::Clock;
use frameweave::prelude::*;

use crate::apps::{Log, STEP, app_on, every_mode, on_update, run, square};

const NEVER: Duration = Duration::from_secs(3600);

/// Counts its drop, and then panics.
struct Bomb(Arc<AtomicUsize>);

impl Drop for Bomb {
    fn drop(&mut self) {
        self.0.fetch_add(1, Relaxed);
        panic!("boom");
    }
}

impl Behaviour for Bomb {}

/// Makes bombs, and counts how many were made and dropped.
#[derive(Clone, Default)]
struct Bombs {
    made: Arc<AtomicUsize>,
    dropped: Arc<AtomicUsize>,
}

impl Bombs {
    fn one(&self) -> Bomb {
        self.made.fetch_add(1, Relaxed);
        Bomb(self.dropped.clone())
    }

    fn job(&self) -> impl FnMut() + Send + use<> {
        let bomb = self.one();
        move || {
            let _held = &bomb;
        }
    }

    fn listener<E>(&self) -> impl FnMut(&Event<E>) + Send + use<E> {
        let bomb = self.one();
        move |_: &Event<E>| {
            let _held = &bomb;
        }
    }

    fn hook(&self) -> impl FnMut(&mut Scene) + Send + use<> {
        let bomb = self.one();
        move |_: &mut Scene| {
            let _held = &bomb;
        }
    }

    #[track_caller]
    fn assert_all_dropped(&self) {
        assert_ne!(self.made.load(Relaxed), 0);
        assert_eq!(self.dropped.load(Relaxed), self.made.load(Relaxed));
    }

    /// A parent and a child, each with two bombs in its timers and listeners and one as a behaviour.
    fn plant_on_nodes(&self, scene: &mut Scene) -> NodeId {
        let parent = scene.spawn().behaviour(self.one()).id();
        let child = scene.spawn_under(parent).unwrap().behaviour(self.one()).id();
        for node in [parent, child, parent, child] {
            scene.add_timer(Timer::once(NEVER).on_node(node), self.job()).unwrap();
            scene.listen(node, self.listener::<AfterUpdate>()).unwrap();
        }
        parent
    }

    /// Bombs in everything that a scene can own.
    fn plant_in_scene(&self, scene: &mut Scene) {
        struct Other(#[expect(dead_code, reason = "it is only dropped")] Bomb);

        self.plant_on_nodes(scene);
        scene.insert(self.one());
        scene.insert(Other(self.one()));
        for name in ["first", "second"] {
            scene.add_job(Phase::Update, Job::new(name, self.job()));
            scene.on_enter(self.hook());
            scene.on_exit(self.hook());
        }
    }
}

/// Runs some frames, of which exactly one must fail with `message`. Every frame must still run its
/// fixed step, its timers and its last event.
#[track_caller]
fn assert_one_frame_fails(app: &mut App, message: &str) {
    const FRAMES: usize = 6;
    let log = Log::new();
    let [step, timer, end] = ["step", "timer", "end"].map(|name| {
        let log = log.clone();
        move || log.push(name)
    });
    app.add_job(Phase::FixedUpdate, "witness", step).unwrap();
    app.add_timer(Timer::every(Duration::ZERO), timer).unwrap();
    app.listen(0, move |_: &Event<AfterDraw>| end()).unwrap();
    let errors: Vec<_> = (0..FRAMES).filter_map(|_| app.step(STEP).err()).collect();
    assert!(matches!(&errors[..], [one] if one.to_string().contains(message)), "{errors:?}");
    assert_eq!(log.take(), ["step", "timer", "end"].repeat(FRAMES));
}

/// Calls `plant` on an app in each mode. One frame must then fail, and all bombs must have gone.
#[track_caller]
fn assert_contained(plant: impl Fn(&mut App, &Bombs) -> Result<()>) {
    for mut app in every_mode() {
        let bombs = Bombs::default();
        plant(&mut app, &bombs).unwrap();
        assert_one_frame_fails(&mut app, "panicked: boom");
        bombs.assert_all_dropped();
    }
}

/// Makes `change` from a job of `phase`, once.
fn in_phase(app: &mut App, phase: Phase, change: impl FnOnce(&mut Scene) + Send + 'static) {
    let mut change = Some(change);
    let job = move |mut scene: Write<Scene>| change.take().map_or((), |change| change(&mut scene));
    app.add_job(phase, "change", job).unwrap();
}

/// Has `plant` prepare a change, which the host then makes, and in other apps a job.
#[track_caller]
fn assert_change_is_contained<F: FnOnce(&mut Scene) + Send + 'static>(
    plant: impl Fn(&mut Scene, &Bombs) -> F,
) {
    for phase in [None, Some(Phase::FixedUpdate), Some(Phase::PostLateUpdate)] {
        assert_contained(|app, bombs| {
            let change = plant(&mut app.scene_mut(), bombs);
            run(app, 1);
            match phase {
                Some(phase) => in_phase(app, phase, change),
                None => change(&mut app.scene_mut()),
            }
            Ok(())
        });
    }
}

#[test]
fn a_despawn_drops_all_that_its_nodes_held() {
    assert_change_is_contained(|scene, bombs| {
        let node = bombs.plant_on_nodes(scene);
        move |scene| {
            scene.despawn(node).unwrap();
            assert!(scene.is_empty());
        }
    });
}

#[test]
fn behaviours_are_replaced_and_removed() {
    assert_change_is_contained(|scene, bombs| {
        let (node, second) = (scene.spawn().behaviour(bombs.one()).id(), bombs.one());
        move |scene| {
            scene.edit(node).unwrap().behaviour(second);
            assert!(scene.behaviour_mut::<Bomb>(node).is_some());
            scene.edit(node).unwrap().remove_behaviour::<Bomb>();
            assert!(scene.behaviour_mut::<Bomb>(node).is_none());
        }
    });
}

#[test]
fn timers_and_listeners_are_ended() {
    assert_change_is_contained(|scene, bombs| {
        let timer = scene.add_timer(Timer::once(NEVER), bombs.job()).unwrap();
        let listener = scene.listen(0, bombs.listener::<AfterUpdate>()).unwrap();
        move |scene| assert!(scene.cancel_timer(timer) && scene.remove_listener(listener))
    });
}

#[test]
fn a_node_freed_between_two_steps_of_a_frame_costs_no_step() -> Result<()> {
    for mut app in every_mode() {
        let (bombs, steps) = (Bombs::default(), Log::new());
        let node = bombs.plant_on_nodes(&mut app.scene_mut());
        in_phase(&mut app, Phase::FixedUpdate, move |scene| scene.despawn(node).unwrap());
        let log = steps.clone();
        app.add_job(Phase::FixedUpdate, "count", move || log.push(()))?;
        assert!(app.step(STEP * 3).is_err());
        assert_eq!(steps.take().len(), 3);
        bombs.assert_all_dropped();
        run(&mut app, 2);
    }
    Ok(())
}

#[test]
fn timers_run_out() {
    assert_contained(|app, bombs| {
        (0..2).try_for_each(|_| app.add_timer(Timer::once(STEP), bombs.job()).map(drop))
    });
}

#[test]
fn a_listener_that_removes_itself_keeps_no_event_from_the_others() -> Result<()> {
    for mut app in every_mode() {
        let (bomb, heard) = (Bombs::default().one(), Log::new());
        app.listen(0, move |event: &Event<u8>, mut scene: Write<Scene>| {
            let _held = &bomb;
            scene.remove_listener(event.listener());
        })?;
        let log = heard.clone();
        app.listen(1, move |event: &Event<u8>| log.push(**event))?;
        (0..3_u8).for_each(|number| app.scene_mut().send(number));
        assert_one_frame_fails(&mut app, "boom");
        assert_eq!(heard.take(), [0, 1, 2]);
    }
    Ok(())
}

#[test]
fn events_expire() {
    assert_contained(|app, bombs| {
        (0..3).for_each(|_| app.scene_mut().send(bombs.one()));
        Ok(())
    });
}

#[test]
fn events_past_the_limit_are_dropped() -> Result<()> {
    let (mut app, bombs) = (app_on(0), Bombs::default());
    let source = bombs.clone();
    app.listen(0, move |_: &Event<u8>, mut scene: Write<Scene>| {
        (0..1_000_000).for_each(|_| scene.send(()));
        (0..2).for_each(|_| scene.send(source.one()));
    })?;
    app.scene_mut().send(0_u8);
    assert!(app.step(STEP).unwrap_err().to_string().contains("must stop sending"));
    bombs.assert_all_dropped();
    run(&mut app, 3);
    Ok(())
}

#[test]
fn commands_that_panic_hold_up_no_other_command_or_event() -> Result<()> {
    for mut app in every_mode() {
        let heard = Log::new();
        let log = heard.clone();
        app.listen(0, move |event: &Event<u8>, commands: Commands| {
            log.push(**event);
            commands.defer(|_| panic!("boom"));
            commands.spawn(|node| node);
        })?;
        (0..3_u8).for_each(|number| app.scene_mut().send(number));
        assert!(app.step(STEP).unwrap_err().to_string().contains("panicked: boom"));
        assert_eq!((heard.take(), app.scene().len()), (vec![0, 1, 2], 3));
        run(&mut app, 2);
    }
    Ok(())
}

#[test]
fn posted_closures_are_dropped_by_a_restart() -> Result<()> {
    for mut app in every_mode() {
        let bombs = Bombs::default();
        (0..2).for_each(|_| app.remote().post(bombs.job()));
        let mut director = app.get_mut::<Director>()?;
        (0..2).for_each(|_| director.push(bombs.hook()));
        director.restart(|scene| _ = scene.spawn());
        drop(director);
        assert_one_frame_fails(&mut app, "boom");
        bombs.assert_all_dropped();
        assert_eq!(app.scene().len(), 1);
    }
    Ok(())
}

#[test]
fn an_app_ends_though_its_mail_and_handlers_panic() -> Result<()> {
    let (mut app, bombs) = (app_on(0), Bombs::default());
    let (mut first, mut second) = (bombs.job(), bombs.job());
    app.add_edit("first", move |_: u8| first())?;
    app.add_edit("second", move |_: u16| second())?;
    (0..2).for_each(|_| app.remote().post(bombs.job()));
    app.remote().end();
    assert!(app.step(STEP).is_err());
    assert_eq!(app.step(STEP)?, Status::Ended);
    bombs.assert_all_dropped();
    Ok(())
}

#[test]
fn a_cancelled_tasks_result_and_closure_are_dropped() -> Result<()> {
    let (mut app, bombs) = (app_on(0), Bombs::default());
    let (result, mut finish) = (bombs.one(), bombs.job());
    let work = move |task: &Task| {
        task.cancel();
        result
    };
    app.get_mut::<Tasks>()?.spawn(work, move |_: Bomb| finish())?;
    app.get_mut::<Tasks>()?.spawn(|_| (), |(), mut scene: Write<Scene>| _ = scene.spawn())?;
    let mut failures = 0;
    while app.scene().is_empty() {
        failures += usize::from(app.step(STEP).is_err());
    }
    assert_eq!(failures, 1);
    bombs.assert_all_dropped();
    Ok(())
}

#[test]
fn a_resource_is_replaced() -> Result<()> {
    for mut app in every_mode() {
        app.insert(Some(Bombs::default().one()));
        app.insert(None::<Bomb>);
        assert_one_frame_fails(&mut app, "dropping the resource `Option<Bomb>` panicked: boom");
        assert!(app.get::<Option<Bomb>>()?.is_none());
    }
    Ok(())
}

#[test]
fn jobs_and_conditions_leave_the_loop() {
    assert_contained(|app, bombs| {
        let mut test = bombs.job();
        let group = Group::new("group").run_if(move || {
            test();
            true
        });
        let group = group.with(Job::new("any", bombs.job()));
        let group = group.with(Job::on_main_thread("main", bombs.job()));
        app.get_mut::<Loop>()?.add(Phase::Update, group)?;
        run(app, 1);
        app.run_fixed_steps(1)?;
        app.get_mut::<Loop>()?.remove("Update/group").map(drop)
    });
}

#[test]
fn scenes_that_were_never_built_are_popped() {
    assert_contained(|app, bombs| {
        let mut director = app.get_mut::<Director>()?;
        (0..2).for_each(|_| director.push(bombs.hook()));
        director.pop_to(1);
        assert_eq!(director.depth(), 1);
        Ok(())
    });
}

#[test]
fn a_scene_ends_with_all_that_it_owns() -> Result<()> {
    for mut app in every_mode() {
        let bombs = Bombs::default();
        bombs.plant_in_scene(&mut app.scene_mut());
        run(&mut app, 1);
        app.get_mut::<Director>()?.replace(|scene| _ = scene.spawn());
        // Its nodes and hooks go at the switch. Its jobs and resources go as the next frame starts.
        assert!(app.step(Duration::ZERO).is_err());
        assert_one_frame_fails(&mut app, "boom");
        bombs.assert_all_dropped();
        assert_eq!(app.scene().len(), 1);
        assert!(app.get::<Bomb>().is_err() && !app.get::<Loop>()?.contains("Update/scene 0"));
    }
    Ok(())
}

#[test]
fn hooks_outlive_one_that_panics() -> Result<()> {
    for mut app in every_mode() {
        let log = Log::new();
        let mut scene = app.scene_mut();
        let panics_once = || {
            let mut has_panicked = false;
            move |_: &mut Scene| assert!(std::mem::replace(&mut has_panicked, true), "boom")
        };
        scene.on_enter(panics_once());
        scene.on_exit(panics_once());
        let (enters, exits) = (log.clone(), log.clone());
        scene.on_enter(move |_| enters.push("enter"));
        scene.on_exit(move |_| exits.push("exit"));
        drop(scene);
        assert!(app.step(STEP).is_err());
        for fails in [true, false] {
            app.get_mut::<Director>()?.push(|_| {});
            assert_eq!(app.step(STEP).is_err(), fails);
            app.get_mut::<Director>()?.pop();
            run(&mut app, 1);
        }
        assert_eq!(log.take(), ["enter", "exit", "enter", "exit", "enter"]);
    }
    Ok(())
}

#[test]
fn a_panic_in_reads_keeps_no_other_type_from_running() {
    struct Broken;

    impl Behaviour for Broken {
        fn reads(_: &mut Reads) {
            panic!("boom");
        }
    }

    for mut app in every_mode() {
        let updates = Log::new();
        let log = updates.clone();
        app.scene_mut().spawn().behaviour(Broken).behaviour(on_update(move |_, _| log.push(())));
        assert_one_frame_fails(&mut app, "`Broken::reads` panicked: boom");
        assert_eq!(updates.take().len(), 6);
    }
}

#[test]
fn a_clock_that_panics_loses_no_time() -> Result<()> {
    /// The time, and whether the next reading panics.
    struct Shaky(Arc<AtomicUsize>, Log<()>);

    impl Clock for Shaky {
        fn now(&self) -> Duration {
            assert!(self.1.take().is_empty(), "boom");
            STEP * self.0.load(Relaxed) as u32
        }

        fn sleep_until(&self, _: Duration) {}
    }

    let (mut app, now, faults) = (app_on(0), Arc::new(AtomicUsize::new(0)), Log::new());
    app.set_clock(Shaky(now.clone(), faults.clone()));
    for frame in 0..5 {
        now.store(frame, Relaxed);
        if frame == 2 {
            faults.push(());
        }
        let error = app.tick().err().map(|error| error.to_string());
        assert_eq!(error.as_deref(), (frame == 2).then_some("the clock panicked: boom"));
    }
    assert_eq!(app.get::<Time>()?.elapsed(), STEP * 4);
    Ok(())
}

#[test]
fn a_fill_that_panics_leaves_its_batch_empty_on_any_workers() -> Result<()> {
    for mut app in every_mode() {
        let node = app.scene_mut().spawn().sprite(square()).batch().id();
        app.add_job(Phase::Update, "fill", move |mut batches: Batches, time: Read<Time>| {
            let fails = time.elapsed() == STEP;
            let instance = |index| {
                assert!(index != 9_000, "boom");
                Instance::at(Vec3::ZERO)
            };
            if fails { batches.fill(node, 20_000, instance) } else { Ok(()) }
        })?;
        assert!(app.step(STEP).is_err());
        run(&mut app, 1);
        assert_eq!(app.get::<Stats>()?.draw_calls, 0);
    }
    Ok(())
}

#[test]
fn a_panic_fails_only_its_own_app() {
    let (mut first, mut second) = (app_on(0), app_on(0));
    let node = Bombs::default().plant_on_nodes(&mut first.scene_mut());
    first.scene_mut().despawn(node).unwrap();
    run(&mut second, 1);
    assert!(first.step(STEP).is_err());
    Bombs::default().plant_in_scene(&mut first.scene_mut());
    drop(first);
    run(&mut second, 1);
}

#[test]
fn dropping_an_app_drops_all_that_it_holds() -> Result<()> {
    for (mut app, frames) in every_mode().zip([0, 1, 1]) {
        let bombs = Bombs::default();
        bombs.plant_in_scene(&mut app.scene_mut());
        run(&mut app, frames);
        for _ in 0..2 {
            app.scene_mut().send(bombs.one());
            app.remote().post(bombs.job());
            app.get_mut::<Director>()?.push(bombs.hook());
            let (mut work, mut finish) = (bombs.job(), bombs.job());
            app.get_mut::<Tasks>()?.spawn(move |_| work(), move |()| finish()).map(drop)?;
        }
        #[cfg(feature = "gpu")]
        {
            use frameweave::raw::{Pass, PassContext, PassPlace, Passes};

            struct Armed<const N: usize>(#[expect(dead_code, reason = "it is only dropped")] Bomb);

            impl<const N: usize> Pass for Armed<N> {
                fn record(&mut self, _: &mut PassContext<'_>) {}
            }

            let mut passes = app.get_mut::<Passes>()?;
            passes.insert(PassPlace::First, Armed::<0>(bombs.one()));
            passes.insert(PassPlace::First, Armed::<1>(bombs.one()));
        }
        #[cfg(feature = "overlay")]
        app.set_overlay((0..2).fold(frameweave::overlay::Overlay::new(), |overlay, _| {
            let mut show = bombs.job();
            overlay.panel("armed", move |_, _| {
                show();
                Ok(())
            })
        }));
        assert!(catch_unwind(AssertUnwindSafe(|| drop(app))).is_ok());
        bombs.assert_all_dropped();
    }
    Ok(())
}

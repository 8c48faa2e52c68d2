//! Commands as data, and commands from wide work.

use std::sync::Arc;

use frameweave::prelude::*;
use rayon::prelude::*;

use crate::apps::{Log, STEP, app_on, every_mode, position, run, square};

struct Number(usize);

impl Behaviour for Number {}

fn numbers(app: &mut App) -> Vec<usize> {
    app.scene_mut().query::<&Number>().unwrap().iter().map(|number| number.0).collect()
}

#[test]
fn commands_apply_by_job_then_pass_then_chunk_then_call() {
    for mut app in every_mode() {
        for (job, base) in [("first", 0), ("second", 2000)] {
            let spawn = move |commands: Commands, workers: Workers| {
                let number = |number| _ = commands.create().behaviour(Number(base + number));
                number(0);
                workers.for_each(1..901, 100, |_, chunk| {
                    let first = chunk.start;
                    number(first);
                    workers.for_each(first + 1..first + 99, 7, |_, inner| inner.for_each(number));
                    number(first + 99);
                });
                number(901);
                commands.spawn_many(1097, |index, node| node.behaviour(Number(base + 902 + index)));
                commands.spawn(move |node| node.behaviour(Number(base + 1999)));
            };
            app.add_job(Phase::FixedUpdate, job, spawn).unwrap();
        }
        // The second step's commands are recorded before the first's are applied.
        app.get_mut::<Loop>().unwrap().remove("FixedUpdate/apply changes").unwrap();
        app.step(STEP * 2).unwrap();
        assert!(numbers(&mut app).into_iter().eq((0..4000).chain(0..4000)));
    }
}

#[test]
fn events_from_a_querys_chunks_come_in_slot_order() {
    for mut app in every_mode() {
        app.scene_mut().spawn_many(500, |index, node| node.behaviour(Number(index))).unwrap();
        let send =
            |mut all: Query<&Number>, commands: Commands| all.for_each(|it| commands.send(it.0));
        app.add_job(Phase::Update, "send", send).unwrap();
        let heard = Log::new();
        let log = heard.clone();
        app.listen(0, move |event: &Event<usize>| log.push(**event)).unwrap();
        run(&mut app, 1);
        assert!(heard.take().into_iter().eq(0..500));
    }
}

#[test]
fn commands_from_other_threads_are_not_lost() {
    for mut app in every_mode() {
        let spawn = |commands: Commands| {
            (0..200)
                .into_par_iter()
                .for_each(|index| _ = commands.create().behaviour(Number(index)));
            commands.create().behaviour(Number(200));
        };
        app.add_job(Phase::Update, "spawn", spawn).unwrap();
        run(&mut app, 1);
        let mut numbers = numbers(&mut app);
        numbers[..200].sort_unstable();
        assert!(numbers.into_iter().eq(0..=200));
    }
}

#[test]
fn a_builder_makes_what_the_same_calls_make_at_once() {
    macro_rules! describe {
        ($node:expr) => {
            $node
                .transform(Transform { scale: Vec3::splat(2.0), ..Transform::IDENTITY })
                .at(Vec2::X)
                .interpolated(true)
                .teleport(Vec2::Y)
                .paused(true)
                .batch()
                .draw_nothing()
                .sprite(square())
                .label(Label::new("a").size(9.0))
                .text("b")
                .mask(Mask::SCREEN)
                .clip(Rect::new(Vec2::ZERO, Vec2::ONE))
                .tint(Color::RED)
                .visible(false)
                .global_z(3.0)
                .local_z(-2)
                .behaviour(Number(1))
                .remove_behaviour::<Number>()
                .behaviour(Number(2))
        };
    }
    let [mut direct, created, mut changed] = [0; 3].map(app_on);
    describe!(direct.scene_mut().spawn());
    created.remote().post(|commands: Commands| _ = describe!(commands.create()));
    let node = changed.scene_mut().spawn().id();
    changed.remote().post(move |commands: Commands| _ = describe!(commands.change(node)));
    let results = [direct, created, changed].map(|mut app| {
        // A type that is new in a frame postpones that frame's step.
        run(&mut app, 2);
        (app.state_hash(), numbers(&mut app))
    });
    assert!(results.iter().all(|result| *result == (results[0].0, vec![2])));
}

#[test]
fn children_follow_their_parents_and_are_not_spawned_without_them() {
    let mut app = app_on(0);
    let [root, gone] = [10.0, 0.0].map(|x| app.scene_mut().spawn().at(Vec2::X * x).id());
    app.remote().post(move |commands: Commands| {
        commands.despawn(gone);
        for parent in [gone, root] {
            let branch = commands.create().at(Vec2::X).behaviour(Number(0));
            branch
                .child(|twig| twig.at(Vec2::Y).child(|leaf| leaf.behaviour(Number(1))))
                .under(parent);
        }
        commands.change(gone).behaviour(Number(9)).child(|child| child);
    });
    run(&mut app, 1);
    assert_eq!(app.scene().len(), 4);
    assert_eq!(numbers(&mut app), [0, 1]);
    let leaf = app.scene_mut().query::<(NodeId, &Number)>().unwrap().iter().last().unwrap().0;
    assert_eq!(position(&app, leaf), Vec2::new(11.0, 1.0));

    app.remote().post(move |commands: Commands| _ = commands.change(root).under(leaf));
    assert!(app.step(STEP).unwrap_err().to_string().contains("one of its descendants"));
    app.remote().post(move |commands: Commands| _ = commands.change(leaf).under(None));
    run(&mut app, 1);
    assert_eq!(position(&app, leaf), Vec2::ZERO);
}

#[test]
fn too_many_spawns_are_refused_before_any_is_built() {
    let mut app = app_on(0);
    let refused = app.scene_mut().spawn_many(usize::MAX, |_, _| unreachable!());
    assert!(matches!(refused, Err(Error::TooManyNodes)));
    app.remote().post(|commands: Commands| commands.spawn_many(usize::MAX, |_, _| unreachable!()));
    assert!(app.step(STEP).unwrap_err().to_string().contains("at most"));
}

#[test]
fn values_of_any_layout_arrive_whole_and_are_dropped_once() {
    #[repr(align(256))]
    struct Aligned(u8, #[expect(dead_code, reason = "it is counted")] Arc<()>);
    struct Nothing;
    impl Behaviour for Aligned {}
    impl Behaviour for Nothing {}

    let (mut app, count) = (app_on(3), Arc::new(()));
    let shared = count.clone();
    let churn = move |mut all: Query<(NodeId, &Aligned, &Nothing, Option<Inbox<Aligned>>)>,
                      commands: Commands| {
        let value = |number| Aligned(number, shared.clone());
        all.for_each(|(id, own, _, inbox)| {
            for value in inbox.into_iter().flatten().chain([own]) {
                assert_eq!((std::ptr::from_ref(value).addr() % 256, value.0), (0, own.0));
            }
            commands.post(id, value(own.0));
            match own.0 % 3 {
                0 => commands.despawn(id),
                1 => _ = commands.change(id).remove_behaviour::<Aligned>(),
                _ => {}
            }
            if own.0 % 3 != 1 {
                commands.change(id).behaviour(value(own.0));
            }
        });
        commands
            .spawn_many(150, |index, node| node.behaviour(Nothing).behaviour(value(index as u8)));
    };
    app.add_job(Phase::FixedUpdate, "churn", churn).unwrap();
    run(&mut app, 5);
    assert_eq!(app.scene_mut().query::<&Aligned>().unwrap().len(), 150 + 4 * 50);
    // This leaves commands that are never applied.
    app.get_mut::<Loop>().unwrap().remove("FixedUpdate/apply changes").unwrap();
    app.run_fixed_steps(1).unwrap();
    drop(app);
    assert_eq!(Arc::strong_count(&count), 1);
}

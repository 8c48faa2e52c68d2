//! Behaviours that use each other, and what is refused.

use frameweave::prelude::*;

use crate::apps::{STEP, app_on, every_mode, position, run};

struct Velocity(Vec2);
struct Health(u32);
struct Hit;

impl Behaviour for Health {}

impl Behaviour for Velocity {
    const PRIORITY: i32 = 1;

    fn fixed_update(&mut self, node: &mut NodeMut, _: &Frame) {
        node.set_position(node.position() + self.0);
    }
}

/// Its case number decides what it declares, and what it then does.
struct Case<const N: usize>;

impl<const N: usize> Behaviour for Case<N> {
    const TOUCHES: Columns = Columns::TRANSFORM.read_only();
    const COSMETIC: bool = N == 9;

    fn uses(uses: &mut Uses) {
        match N {
            2 | 3 => uses.own::<Health>(),
            5 => uses.any::<Self>(),
            6 => uses.own::<Self>(),
            7 => (uses.any::<Health>(), uses.own_mut::<Health>()).1,
            9 => uses.own_mut::<Health>(),
            _ => {}
        }
    }

    fn fixed_update(&mut self, node: &mut NodeMut, frame: &Frame) {
        match N {
            0 => _ = node.get::<Health>(),
            1 => _ = node.inbox::<Hit>(),
            2 | 9 => _ = node.get_mut::<Health>(),
            3 => _ = frame.behaviour::<Health>(node.id()),
            4 => _ = frame.get::<Time>(),
            8 => node.set_position(node.position() + 1.0),
            _ => {}
        }
    }
}

#[test]
fn a_behaviour_steers_another_of_its_node_by_a_third_nodes() {
    struct Chase(NodeId);

    impl Behaviour for Chase {
        fn uses(uses: &mut Uses) {
            uses.own_mut::<Velocity>();
            uses.any::<Health>();
        }

        fn fixed_update(&mut self, node: &mut NodeMut, frame: &Frame) {
            let speed = frame.behaviour::<Health>(self.0).map_or(0, |health| health.0);
            node.get_mut::<Velocity>().unwrap().0 = Vec2::X * speed as f32;
        }
    }

    for mut app in every_mode() {
        let mut scene = app.scene_mut();
        let pairs = Vec::from_iter((0..300).map(|index| {
            let prey = scene.spawn().behaviour(Health(index)).id();
            (prey, scene.spawn().behaviour(Velocity(Vec2::Y)).behaviour(Chase(prey)).id())
        }));
        drop(scene);
        run(&mut app, 2);
        app.scene_mut().despawn(pairs[7].0).unwrap();
        run(&mut app, 1);
        for (index, &(_, hunter)) in pairs.iter().enumerate() {
            let steps = if index == 7 { 2.0 } else { 3.0 };
            assert_eq!(position(&app, hunter), Vec2::X * index as f32 * steps);
        }
    }
}

#[test]
fn an_undeclared_or_conflicting_use_says_what_to_write() {
    fn error_of<const N: usize>() -> String {
        let mut app = app_on(2);
        let node = app.scene_mut().spawn().behaviour(Health(1)).behaviour(Case::<N>).id();
        let error = app.step(STEP).unwrap_err().to_string();
        app.scene_mut().despawn(node).unwrap();
        run(&mut app, 1);
        error
    }
    let cases = [
        (error_of::<0>(), "add `uses.own::<Health>()`"),
        (error_of::<1>(), "add `uses.inbox::<Hit>()`"),
        (error_of::<2>(), "add `uses.own_mut::<Health>()`"),
        (error_of::<3>(), "add `uses.any::<Health>()`"),
        (error_of::<4>(), "add `uses.resource::<Time>()`"),
        (error_of::<5>(), "cannot read any node's `Case<5>`"),
        (error_of::<6>(), "its own `Case<6>` is `self`"),
        (error_of::<7>(), "copy that to a resource with `Query::gather`"),
        (error_of::<8>(), "drop `read_only`"),
        (error_of::<9>(), "cannot change the `Health` of a simulated node"),
    ];
    for (error, advice) in cases {
        assert!(error.contains(advice), "{error}");
    }
}

#[test]
fn a_query_that_aliases_is_refused_as_its_job_is_added() {
    let mut app = app_on(0);
    let errors = [
        app.add_job(Phase::Update, "a", |_: Query<(&Health, Option<&mut Health>)>| {}),
        app.add_job(Phase::Update, "b", |_: Query<(&mut Transform, (NodeId, &Transform))>| {}),
        app.add_job(Phase::Update, "c", |_: Query<&mut Health>, _: Query<&Health>| {}),
        app.add_job(Phase::Update, "d", |_: Query<&Health>, _: Write<Scene>| {}),
        app.scene_mut().query::<(&mut Style, &mut Style)>().map(drop),
    ];
    let advice = [
        "once, as `&mut Health`",
        "once, as `&mut Transform`",
        "one `Query`",
        "`Commands`",
        "`&mut Style`",
    ];
    for (error, advice) in errors.into_iter().zip(advice) {
        let error = error.unwrap_err().to_string();
        assert!(error.contains(advice), "{error}");
    }
    let fine = |_: Query<(&Shape, &mut Style, Without<Health>)>, _: Query<&mut Health>| {};
    app.add_job(Phase::Update, "e", fine).unwrap();
}

#[test]
fn a_posted_query_that_aliases_fails_its_frame() {
    let mut app = app_on(0);
    app.scene_mut().spawn().behaviour(Health(1));
    app.remote()
        .post(|_: Query<(&mut Transform, &mut Transform)>| unreachable!("it is refused") as ());
    assert!(app.step(STEP).unwrap_err().to_string().contains("twice"));
    run(&mut app, 1);
}

#[test]
fn buckets_wait_for_each_other_only_over_what_one_changes() {
    let mut app = app_on(0);
    let mut scene = app.scene_mut();
    scene.spawn().behaviour(Case::<2>).behaviour(Case::<3>).behaviour(Case::<9>);
    drop(scene);
    let dot = app.graph_dot().unwrap();
    // Both readers come before the one writer, in each of the three phases. Nothing else does.
    assert_eq!(dot.matches("BehavioursOf<Health>").count(), 6, "{dot}");
}

#[test]
fn a_few_nodes_that_were_spawned_last_are_spread_over_many_chunks() {
    use frameweave::profile::{Detail, Timeline};

    let mut app = app_on(2);
    app.scene_mut().spawn_many(20_000, |_, node| node).unwrap();
    let mut scene = app.scene_mut();
    let late = Vec::from_iter((0..100).map(|_| scene.spawn().behaviour(Velocity(Vec2::X)).id()));
    drop(scene);
    run(&mut app, 2);
    app.insert(Timeline::new(Detail::Chunks));
    run(&mut app, 1);
    let timeline = app.get::<Timeline>().unwrap();
    let chunks = timeline.chunks().filter(|it| it.path.ends_with("Velocity"));
    assert_eq!(chunks.count(), 25);
    // Chunks that share a page must not lose each other's dirty bits.
    assert!(late.iter().all(|&node| position(&app, node) == Vec2::X * 3.0));
}

#[test]
fn a_sum_of_floats_has_the_same_bits_on_any_workers() {
    let sums = every_mode().map(|mut app| {
        let at = |index| Vec2::splat(Random::new(3, index as u64).range(-1e6..1e6));
        app.scene_mut().spawn_many(9000, |index, node| node.at(at(index))).unwrap();
        app.insert(0.0_f32);
        let sum = |mut all: Query<&Transform>, mut sum: Write<f32>| {
            *sum = all.reduce(|at| at.translation.x, |a, b| a + b).unwrap();
        };
        app.add_job(Phase::Update, "sum", sum).unwrap();
        run(&mut app, 1);
        let (sum, exact) = (*app.get::<f32>().unwrap(), (0..9000).map(|it| f64::from(at(it).x)));
        assert!((f64::from(sum) - exact.sum::<f64>()).abs() < 100.0);
        sum.to_bits()
    });
    let sums = Vec::from_iter(sums);
    assert_eq!(sums, [sums[0]; 3]);
}

#[test]
fn what_a_query_writes_is_drawn_and_passed_to_children() {
    let mut app = app_on(0);
    let mut scene = app.scene_mut();
    let parents = [0, 1].map(|health| scene.spawn().behaviour(Health(health)).id());
    let children = parents.map(|parent| scene.spawn_under(parent).unwrap().id());
    drop(scene);
    run(&mut app, 1);
    app.scene_mut().query::<&mut Transform>().unwrap().get_mut(parents[0]).unwrap().translation.x =
        4.0;
    run(&mut app, 1);
    for (health, at) in app.scene_mut().query::<(&Health, &mut Transform)>().unwrap().iter_mut() {
        at.translation.y = health.0 as f32;
    }
    assert_eq!(position(&app, children[0]), Vec2::X * 4.0);
    run(&mut app, 1);
    assert_eq!(position(&app, children[1]), Vec2::Y);
}

#[test]
fn the_host_reads_a_behaviour_and_a_job_is_told_how_to() {
    let mut app = app_on(0);
    let node = app.scene_mut().spawn().behaviour(Health(4)).id();
    assert_eq!(app.scene().behaviour::<Health>(node).unwrap().unwrap().0, 4);
    assert!(app.scene().behaviour::<Velocity>(node).unwrap().is_none());
    app.remote().post(move |scene: Read<Scene>| scene.behaviour::<Health>(node).map(drop));
    assert!(app.step(STEP).unwrap_err().to_string().contains("a job takes `Query<&Health>`"));
}

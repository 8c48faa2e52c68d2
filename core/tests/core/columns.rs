//! Parameters that borrow one part of the scene.

use frameweave::prelude::*;

use crate::apps::{Log, app_on, every_mode, position, run, square};
use crate::overlap::Rendezvous;

struct Health(u32);
impl Behaviour for Health {}

struct Score(u32);
impl Behaviour for Score {}

#[test]
fn jobs_read_and_write_the_behaviours_of_living_nodes() {
    for mut app in every_mode() {
        let [a, gone, b] = [1, 2, 3].map(|n| app.scene_mut().spawn().behaviour(Health(n)).id());
        let bare = app.scene_mut().spawn().id();
        app.scene_mut().despawn(gone).unwrap();
        let write = move |mut all: BehavioursMut<Health>, mut unused: BehavioursMut<Score>| {
            all.iter_mut().for_each(|(_, health)| health.0 *= 10);
            all.get_mut(b).unwrap().0 += 1;
            assert!(all.get_mut(bare).is_none() && unused.iter_mut().next().is_none());
        };
        let log = Log::new();
        let seen = log.clone();
        let read = move |all: Behaviours<Health>| {
            all.iter().for_each(|(node, health)| seen.push((node, health.0)));
            assert!(all.get(a).is_some() && all.get(bare).is_none());
        };
        app.add_job(Phase::Update, "write", write).unwrap();
        app.add_job(Phase::Update, "read", read).unwrap();
        run(&mut app, 2);
        assert_eq!(log.take(), [(a, 10), (b, 31), (a, 100), (b, 311)]);
    }
}

#[test]
fn writes_to_columns_are_read_and_drawn_in_the_same_frame() {
    for mut app in every_mode() {
        let [a, gone, b, c] = [(); 4].map(|()| app.scene_mut().spawn().sprite(square()).id());
        app.scene_mut().despawn(gone).unwrap();
        run(&mut app, 2);
        let write = move |mut all: ColumnMut<Transform>,
                          mut z: ColumnMut<GlobalZ>,
                          mut sprites: ColumnMut<Shape>| {
            all.iter_mut().for_each(|(_, transform)| transform.translation.x += 2.0);
            *z.get_mut(a).unwrap() = 1.0;
            *sprites.get_mut(c).unwrap() = Shape::Empty;
            assert!(all.get_mut(gone).is_none());
        };
        let read = move |all: Column<Transform>, z: Column<GlobalZ>| {
            assert!(
                all.iter()
                    .map(|(node, it)| (node, it.translation.x))
                    .eq([a, b, c].map(|node| (node, 2.0)))
            );
            assert_eq!([a, gone].map(|node| z.get(node)), [Some(&1.0), None]);
        };
        app.add_job(Phase::Update, "write", write).unwrap();
        app.add_job(Phase::Update, "read", read).unwrap();
        run(&mut app, 1);
        assert_eq!(position(&app, b), Vec2::X * 2.0);
        assert_eq!(app.draw_order(), [b, a]);
    }
}

#[test]
fn worlds_are_those_of_the_last_transform_update() {
    for mut app in every_mode() {
        let parent = app.scene_mut().spawn().id();
        let child = app.scene_mut().spawn_under(parent).unwrap().at(Vec2::X).id();
        let push =
            move |mut all: ColumnMut<Transform>| all.get_mut(parent).unwrap().translation.x += 10.0;
        app.add_job(Phase::Update, "push", push).unwrap();
        let log = Log::new();
        for phase in [Phase::Update, Phase::PostLateUpdate] {
            let log = log.clone();
            let read =
                move |worlds: WorldTransforms| log.push(worlds.get(child).unwrap().translation.x);
            app.add_job(phase, "read", read).unwrap();
        }
        run(&mut app, 2);
        assert_eq!(log.take(), [1.0, 11.0, 11.0, 21.0]);
    }
}

#[test]
fn clashing_parameters_are_refused() {
    let mut app = app_on(0);
    let results = [
        app.add_job(Phase::Update, "a", |_: Column<Transform>, _: ColumnMut<Transform>| {}),
        app.add_job(Phase::Update, "b", |_: Behaviours<Health>, _: BehavioursMut<Health>| {}),
        app.add_job(Phase::Update, "c", |_: WorldTransforms, _: Write<Scene>| {}),
    ];
    for result in results {
        assert!(matches!(result, Err(Error::ConflictingParameters { .. })), "{result:?}");
    }
}

#[test]
fn jobs_with_disjoint_or_shared_parts_overlap() {
    macro_rules! overlap {
        ($first:ty, $second:ty) => {
            let (mut app, place) = (app_on(2), Rendezvous::default());
            let (first, second) = (place.clone(), place.clone());
            let node = app.scene_mut().spawn().behaviour(Health(0)).behaviour(Score(7)).id();
            app.add_job(Phase::Update, "first", move |_held: $first| first.meet()).unwrap();
            app.add_job(Phase::Update, "second", move |_held: $second| second.meet()).unwrap();
            run(&mut app, 1);
            place.assert_met();
            assert_eq!(app.scene_mut().behaviour_mut::<Score>(node).unwrap().0, 7);
        };
    }
    overlap!(BehavioursMut<Health>, BehavioursMut<Score>);
    overlap!(Behaviours<Health>, Behaviours<Health>);
    overlap!(BehavioursMut<Health>, ColumnMut<Transform>);
    overlap!(ColumnMut<Transform>, ColumnMut<GlobalZ>);
    overlap!(ColumnMut<Style>, Column<Transform>);
    overlap!(Column<Transform>, Column<Transform>);
    overlap!(ColumnMut<Transform>, WorldTransforms);
}

#[test]
fn parameters_that_conflict_are_both_named() {
    let refusal = App::new().add_job(Phase::Update, "fill", |_: Read<Scene>, _: Batches| {});
    assert_eq!(
        refusal.unwrap_err().to_string(),
        "`fill` cannot take both `Read<Scene>` and `Batches`, which conflict over `batches`"
    );
}

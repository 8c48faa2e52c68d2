//! Bodies on nodes, against mechanics and against rapier alone.

use std::time::Duration;

use frameweave::physics::rapier2d::prelude::{PhysicsWorld, RevoluteJointBuilder, Vector};
use frameweave::physics::{
    Body, ColliderBuilder, Contact, DEBUG_LINES, Physics, QueryFilter, RigidBodyBuilder, to_rapier,
};
use frameweave::prelude::*;
use frameweave::tween::{Action, StepTween, Tweens};

use super::{direct_at_once, has_one_future};
use crate::apps::{Log, STEP, position, run};

/// In units a second squared, with 100 units in a metre.
const GRAVITY: f32 = 981.0;

fn with_physics(mut app: App) -> App {
    app.add_plugin(Physics::new(100.0)).unwrap();
    app
}

/// Its top is at y = 0.
fn floor(scene: &mut Scene) -> NodeId {
    let body = Body::new(RigidBodyBuilder::fixed(), ColliderBuilder::cuboid(2000.0, 50.0));
    scene.spawn().at(Vec2::Y * -50.0).behaviour(body).id()
}

fn ball() -> Body {
    Body::new(RigidBodyBuilder::dynamic(), ColliderBuilder::ball(10.0))
}

fn spawn(app: &mut App, at: Vec2, body: Body) -> NodeId {
    app.scene_mut().spawn().at(at).behaviour(body).id()
}

fn bodies(app: &App) -> usize {
    app.get::<Physics>().unwrap().world().bodies.len()
}

#[test]
fn a_body_falls_as_mechanics_says_and_is_drawn_between_its_steps() {
    let mut app = with_physics(App::new());
    let node = spawn(&mut app, Vec2::ZERO, ball());
    run(&mut app, 49);
    let before = position(&app, node).y;
    app.step(STEP + STEP / 2).unwrap();
    let after = position(&app, node).y;
    assert!((after / (-GRAVITY / 2.0) - 1.0).abs() < 0.01, "{after}");
    let velocity = app.scene().behaviour::<Body>(node).unwrap().unwrap().velocity();
    assert!((velocity.y + GRAVITY).abs() < 0.1, "{velocity}");
    assert!(
        (app.scene().drawn_world(node).unwrap().translation.y - before.midpoint(after)).abs()
            < 0.01
    );
}

#[test]
fn nodes_end_where_rapier_alone_puts_their_bodies() {
    let (mut app, mut alone) = (with_physics(App::new()), PhysicsWorld::new());
    alone.gravity *= 100.0;
    (alone.integration_parameters.length_unit, alone.integration_parameters.dt) = (100.0, 0.02);
    floor(&mut app.scene_mut());
    let ground = RigidBodyBuilder::fixed().translation(Vector::new(0.0, -50.0));
    alone.insert(ground, ColliderBuilder::cuboid(2000.0, 50.0));
    let pairs = Vec::from_iter((0..40).map(|index| {
        let at = Vec2::new((index % 4 * 13 + index / 4 * 3) as f32, (20 + index * 25) as f32);
        let (body, shape) =
            (RigidBodyBuilder::dynamic().angvel(2.0), ColliderBuilder::cuboid(12.0, 8.0));
        let handle = alone.insert(body.clone().translation(to_rapier(at)), shape.clone()).0;
        (spawn(&mut app, at, Body::new(body, shape)), handle)
    }));
    run(&mut app, 120);
    (0..120).for_each(|_| alone.step());
    for (node, handle) in pairs {
        let (ours, theirs) = (app.scene().world(node).unwrap(), alone.bodies[handle].position());
        assert_eq!(ours.translation.truncate().to_array(), theirs.translation.to_array());
        assert!(
            ours.x_axis
                .truncate()
                .abs_diff_eq(Vec2::new(theirs.rotation.re, theirs.rotation.im), 1e-4)
        );
    }
}

struct Thruster;

impl Behaviour for Thruster {
    fn uses(uses: &mut Uses) {
        uses.own_mut::<Body>();
    }

    fn fixed_update(&mut self, node: &mut NodeMut, _: &Frame) {
        let body = node.get_mut::<Body>().unwrap();
        body.set_velocity(Vec2::X * 50.0);
        body.set_velocity(Vec2::NAN);
        body.apply_impulse(Vec2::X * 200.0);
    }
}

#[test]
fn a_behaviour_steers_its_body_in_the_same_step_and_a_moved_node_takes_its_body_along() {
    let mut app = with_physics(App::new());
    let weightless = RigidBodyBuilder::dynamic().gravity_scale(0.0);
    let body = Body::new(weightless, ColliderBuilder::ball(10.0).mass(4.0));
    let node = app.scene_mut().spawn().behaviour(body).behaviour(Thruster).id();
    run(&mut app, 1);
    assert!(position(&app, node).abs_diff_eq(Vec2::X * (50.0 + 200.0 / 4.0) * 0.02, 1e-4));
    app.scene_mut().edit(node).unwrap().teleport(Vec2::Y * 300.0);
    run(&mut app, 1);
    assert!(position(&app, node).abs_diff_eq(Vec2::new(2.0, 300.0), 1e-4));
}

#[test]
fn a_platform_that_a_tween_moves_carries_its_load() {
    let mut app = with_physics(App::new());
    let deck =
        Body::new(RigidBodyBuilder::kinematic_position_based(), ColliderBuilder::cuboid(99.0, 5.0));
    let lift = StepTween::new(Action::move_by(Vec2::new(100.0, 50.0), 2.0));
    app.scene_mut().spawn().behaviour(deck).behaviour(lift);
    let load = Body::new(RigidBodyBuilder::dynamic(), ColliderBuilder::cuboid(5.0, 5.0));
    let load = spawn(&mut app, Vec2::Y * 10.0, load);
    run(&mut app, 150);
    assert!(
        position(&app, load).abs_diff_eq(Vec2::new(100.0, 60.0), 4.0),
        "{}",
        position(&app, load)
    );
}

struct Feeler(Log<Contact>);

impl Behaviour for Feeler {
    fn uses(uses: &mut Uses) {
        uses.inbox::<Contact>();
    }

    fn fixed_update(&mut self, node: &mut NodeMut, _: &Frame) {
        node.inbox::<Contact>().for_each(|contact| self.0.push(*contact));
    }
}

#[test]
fn contacts_come_sorted_as_events_and_to_each_node_and_a_despawn_ends_them() {
    let (mut app, events, messages) = (with_physics(App::new()), Log::new(), Log::new());
    let balls =
        [60.0, -60.0, 0.0].map(|x| spawn(&mut app, Vec2::new(x, 40.0), ball().reports_contacts()));
    let (floor, heard) = (floor(&mut app.scene_mut()), events.clone());
    spawn(&mut app, Vec2::new(200.0, 40.0), ball());
    app.scene_mut().edit(floor).unwrap().behaviour(Feeler(messages.clone()));
    app.listen(0, move |contact: &Event<Contact>| heard.push(**contact)).unwrap();
    let summary = |log: &Log<Contact>| {
        Vec::from_iter(
            log.take().iter().map(|it| (it.node, it.other, it.has_begun, it.normal.round())),
        )
    };
    run(&mut app, 40);
    assert_eq!(summary(&events), balls.map(|ball| (ball, floor, true, Vec2::NEG_Y)));
    assert_eq!(summary(&messages), balls.map(|ball| (floor, ball, true, Vec2::Y)));

    app.scene_mut().despawn(balls[1]).unwrap();
    app.scene_mut().edit(balls[2]).unwrap().remove_behaviour::<Body>();
    run(&mut app, 2);
    assert_eq!(summary(&messages), [1, 2].map(|index| (floor, balls[index], false, Vec2::ZERO)));
    assert_eq!((bodies(&app), app.get::<Physics>().unwrap().body_of(balls[1])), (3, None));
}

#[test]
fn a_body_that_is_assigned_over_another_takes_its_place() {
    let mut app = with_physics(App::new());
    floor(&mut app.scene_mut());
    let node = spawn(&mut app, Vec2::Y * 10.0, ball());
    run(&mut app, 5);
    *app.scene_mut().behaviour_mut::<Body>(node).unwrap() =
        Body::new(RigidBodyBuilder::dynamic(), ColliderBuilder::ball(4.0));
    run(&mut app, 50);
    assert_eq!((bodies(&app), position(&app, node).y.round()), (2, 4.0));
}

#[test]
fn a_ray_gives_the_nearest_node_and_only_within_its_length() {
    let mut app = with_physics(App::new());
    let floor = floor(&mut app.scene_mut());
    let node = spawn(&mut app, Vec2::Y * 10.0, ball());
    run(&mut app, 1);
    let physics = app.get::<Physics>().unwrap();
    let cast = |to: f32, filter| {
        let hit = physics.cast_ray(Vec2::Y * 100.0, Vec2::Y * to, filter)?;
        Some((hit.node?, hit.point.round(), hit.normal.round()))
    };
    let past_it = QueryFilter::new().exclude_rigid_body(physics.body_of(node).unwrap());
    assert_eq!(cast(-99.0, QueryFilter::new()), Some((node, Vec2::Y * 20.0, Vec2::Y)));
    assert_eq!(cast(-99.0, past_it), Some((floor, Vec2::ZERO, Vec2::Y)));
    assert_eq!(cast(21.0, QueryFilter::new()), None);
}

#[test]
fn each_scene_has_a_world_that_waits_while_it_is_covered_or_paused() {
    let (mut app, mut twin) = (with_physics(App::new()), with_physics(App::new()));
    let balls = [&mut app, &mut twin].map(|app| {
        let falling = spawn(app, Vec2::Y * 30.0, ball());
        run(app, 5);
        [falling, spawn(app, Vec2::X * 99.0, ball())]
    });
    direct_at_once(&mut app, |it| it.push(|scene| _ = floor(scene)));
    run(&mut app, 30);
    assert_eq!(bodies(&app), 1);
    direct_at_once(&mut app, Director::pop);
    direct_at_once(&mut app, Director::pause);
    run(&mut app, 5);
    direct_at_once(&mut app, Director::resume);
    run(&mut app, 40);
    run(&mut twin, 40);
    assert_eq!(balls[0].map(|it| position(&app, it)), balls[1].map(|it| position(&twin, it)));
    assert_eq!(bodies(&app), 2);
}

#[test]
fn a_body_that_cannot_be_added_fails_one_frame_and_spares_the_others() {
    let mut app = with_physics(App::new());
    let parent = app.scene_mut().spawn().at(Vec2::X).id();
    app.scene_mut().spawn_under(parent).unwrap().behaviour(ball());
    let good = spawn(&mut app, Vec2::ZERO, ball());
    assert!(app.step(STEP).unwrap_err().to_string().contains("an ancestor that is moved"));
    run(&mut app, 2);
    let copy = app.scene().behaviour::<Body>(good).unwrap().unwrap().clone();
    spawn(&mut app, Vec2::X * 99.0, copy);
    assert!(app.step(STEP).unwrap_err().to_string().contains("is a copy of one"));
    run(&mut app, 2);
    assert_eq!((bodies(&app), position(&app, good).x), (1, 0.0));
    assert!(
        App::new()
            .add_plugin(Physics::new(0.0))
            .unwrap_err()
            .to_string()
            .contains("metre cannot be 0")
    );
}

#[test]
fn debug_lines_change_the_picture_and_not_the_simulation() {
    let hashes = [false, true].map(|has_lines| {
        let mut app = with_physics(App::new());
        floor(&mut app.scene_mut());
        run(&mut app, 1);
        app.get_mut::<Loop>().unwrap().set_enabled(DEBUG_LINES, has_lines).unwrap();
        app.step(Duration::ZERO).unwrap();
        app.get_mut::<Loop>().unwrap().set_enabled(DEBUG_LINES, false).unwrap();
        (app.step_hash(), app.state_hash())
    });
    assert!(hashes[0].0 == hashes[1].0 && hashes[0].1 != hashes[1].1);
}

/// Replaces a ball that has struck anything with one high up.
fn recycle(contact: &Event<Contact>, time: Read<Time>, commands: Commands) {
    if contact.has_begun && time.step().is_multiple_of(3) {
        commands.despawn(contact.other);
        let at = Vec2::new(Random::new(time.step(), 0).range(-90.0..90.0), 150.0);
        commands.create().at(at).behaviour(ball().reports_contacts());
    }
}

/// Joints, a driven paddle, bodies that sleep, fast ones, and ones that come and go.
fn workshop(app: App) -> App {
    let mut app = with_physics(app);
    app.add_plugin(Tweens).unwrap();
    floor(&mut app.scene_mut());
    let paddle =
        Body::new(RigidBodyBuilder::kinematic_position_based(), ColliderBuilder::cuboid(60.0, 4.0));
    let turn = StepTween::new(Action::turn_by(3.0, 1.0).forever());
    let mut last =
        app.scene_mut().spawn().at(Vec2::Y * 70.0).behaviour(paddle).behaviour(turn).id();
    for link in 1..5 {
        let hinge = RevoluteJointBuilder::new().local_anchor1(Vector::new(25.0, 0.0));
        last = spawn(&mut app, Vec2::new(25.0 * link as f32, 70.0), ball().joint(last, hinge));
    }
    for index in 0..30 {
        let brick = Body::new(RigidBodyBuilder::dynamic(), ColliderBuilder::cuboid(10.0, 10.0));
        spawn(
            &mut app,
            Vec2::new((500 + index % 10 * 30) as f32, (10 + index / 10 * 20) as f32),
            brick,
        );
        spawn(
            &mut app,
            Vec2::new((index * 37 % 200 - 100) as f32, (100 + index * 21) as f32),
            ball().reports_contacts(),
        );
    }
    let bullet = RigidBodyBuilder::dynamic().linvel(Vector::new(3000.0, 0.0)).ccd_enabled(true);
    spawn(&mut app, Vec2::new(300.0, 30.0), Body::new(bullet, ColliderBuilder::ball(3.0)));
    app.listen(0, recycle).unwrap();
    app.register_listener("recycle", recycle).unwrap();
    app
}

#[test]
fn physics_has_one_future_on_any_workers_and_platform_and_through_snapshots() {
    assert_eq!(has_one_future(workshop, 150), 0xdc48_e4aa_419c_6e3f);
}

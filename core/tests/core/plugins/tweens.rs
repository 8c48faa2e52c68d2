//! Tweens, against the values that their rules give.

use std::f32::consts::{FRAC_PI_2, PI};
use std::time::Duration;

use frameweave::prelude::*;
use frameweave::tween::{Action, Ease, Signal, StepTween, Tween, Tweens};

use super::{direct_at_once, has_one_future};
use crate::apps::{Log, position, run};

fn playing(action: Action) -> (App, NodeId) {
    let mut app = App::new();
    app.get_mut::<Time>().unwrap().set_max_delta(100.0).unwrap();
    let node = app.scene_mut().spawn().at(Vec2::new(10.0, 0.0)).behaviour(Tween::new(action)).id();
    (app, node)
}

fn wait(app: &mut App, millis: u64) {
    app.step(Duration::from_millis(millis)).unwrap();
}

fn signals(app: &mut App) -> Log<u32> {
    let log = Log::new();
    let heard = log.clone();
    app.listen(0, move |signal: &Event<Signal>| heard.push(signal.number)).unwrap();
    log
}

#[test]
fn each_change_is_halfway_at_half_time_and_exact_at_its_end() {
    let all = Action::move_to(Vec2::new(30.0, 8.0), 1.0)
        .with(Action::turn_to(FRAC_PI_2, 1.0))
        .with(Action::scale_to(Vec3::new(3.0, 5.0, 1.0), 1.0))
        .with(Action::tint_to(Color::RED, 1.0))
        .with(Action::fade_to(0.0, 2.0));
    let (mut app, node) = playing(all);
    wait(&mut app, 500);
    let (half, tint) =
        (app.scene().transform(node).unwrap(), app.scene().style(node).unwrap().tint);
    assert_eq!(
        (half.translation, half.scale),
        (Vec3::new(20.0, 4.0, 0.0), Vec3::new(2.0, 3.0, 1.0))
    );
    assert!(half.rotation.abs_diff_eq(Quat::from_rotation_z(PI / 4.0), 1e-6));
    assert_eq!(tint, Color::from_linear([1.0, 0.5, 0.5, 0.75]));

    wait(&mut app, 777);
    assert_eq!(position(&app, node), Vec2::new(30.0, 8.0));
    assert!(!app.scene().behaviour::<Tween>(node).unwrap().unwrap().is_finished());
    wait(&mut app, 723);
    assert_eq!(app.scene().style(node).unwrap().tint, Color::RED.with_alpha(0.0));
    assert!(app.scene().behaviour::<Tween>(node).unwrap().unwrap().is_finished());
}

#[test]
fn changes_by_an_amount_add_up_in_2d_and_3d() {
    let moves = Action::move_by(Vec2::X * 8.0, 1.0).with(Action::translate_by(Vec3::Z * 4.0, 2.0));
    let turns =
        Action::turn_by(5.0 * PI, 1.0).then(Action::rotate_by(Vec3::Y * 9.0, FRAC_PI_2, 1.0));
    let (mut app, node) = playing(moves.with(turns).ease(Ease::BackInOut));
    (0..8).for_each(|_| wait(&mut app, 300));
    let world = app.scene().world(node).unwrap();
    assert!(
        world.transform_point3(Vec3::X).abs_diff_eq(Vec3::new(18.0, 0.0, 5.0), 1e-4),
        "{world}"
    );
}

#[test]
fn nested_repeats_play_each_part_once_however_frames_fall() {
    let step = Action::signal(1).then(Action::move_by(Vec2::X, 0.05));
    let round = step.repeat(2).then(Action::wait(0.1)).then(Action::signal(2));
    let all =
        round.repeat(3).then(Action::signal(7).repeat(0)).then(Action::move_to(Vec2::ZERO, 1.0));
    for millis in [1, 50, 70, 350, 700] {
        let (mut app, node) = playing(all.clone());
        let heard = signals(&mut app);
        wait(&mut app, 0);
        (0..700 / millis).for_each(|_| wait(&mut app, millis));
        assert_eq!(heard.take(), [1, 1, 2].repeat(3), "{millis}");
        // Six moves to 16, and then a tenth of the way back to 0.
        assert!((position(&app, node).x - 14.4).abs() < 1e-3, "{millis}");
    }
}

#[test]
fn times_that_make_no_sense_neither_hang_nor_spoil_the_node() {
    for seconds in [0.0, -1.0, f32::NAN] {
        let (mut app, node) = playing(Action::move_by(Vec2::X, seconds).forever().forever());
        wait(&mut app, 100);
        assert_eq!(position(&app, node).x, 10.0 + 101.0, "one round in each millisecond");
    }
    let never = Action::wait(f32::INFINITY).repeat(u32::MAX).then(Action::despawn());
    let (mut app, node) = playing(never.clone().then(never));
    wait(&mut app, 90_000);
    assert!(app.scene().contains(node));
}

#[test]
fn curves_have_their_known_values_and_no_jumps() {
    use Ease::*;
    #[rustfmt::skip]
    let at_a_quarter = [
        (Linear, 0.25), (QuadIn, 0.0625), (QuadOut, 0.4375), (QuadInOut, 0.125),
        (CubicIn, 0.0156), (CubicOut, 0.5781), (CubicInOut, 0.0625),
        (SineIn, 0.0761), (SineOut, 0.3827), (SineInOut, 0.1464),
        (BackIn, -0.0641), (BackOut, 0.8174), (BackInOut, -0.0438),
        (ElasticIn, -0.0055), (ElasticOut, 0.9116), (BounceIn, 0.0273), (BounceOut, 0.4727),
    ];
    for (ease, expected) in at_a_quarter {
        assert!((ease.at(0.25) - expected).abs() < 1e-4, "{ease:?}: {}", ease.at(0.25));
        assert_eq!([-1.0, 0.0, 1.0, 2.0].map(|time| ease.at(time)), [0.0, 0.0, 1.0, 1.0]);
        let at = |thousandths| ease.at(thousandths as f32 / 1000.0);
        assert!((0..1000).all(|it| (at(it + 1) - at(it)).abs() < 0.02), "{ease:?}");
    }
}

#[test]
fn each_kind_follows_its_own_clock_and_both_wait_in_a_pause_or_under_a_scene() {
    let action = Action::move_to(Vec2::new(110.0, 0.0), 1.0);
    let (mut app, smooth) = playing(action.clone());
    let stepped = app.scene_mut().spawn().at(Vec2::X * 10.0).behaviour(StepTween::new(action)).id();
    let places = |app: &App| [smooth, stepped].map(|node| position(app, node).x.round());
    wait(&mut app, 30);
    assert_eq!(places(&app), [13.0, 12.0]);

    for request in [Director::pause, |it: &mut Director| it.push(|_| {}), Director::resume] {
        direct_at_once(&mut app, request);
        run(&mut app, 3);
    }
    direct_at_once(&mut app, Director::pop);
    assert_eq!(places(&app), [13.0, 12.0]);
    wait(&mut app, 10);
    assert_eq!(places(&app), [14.0, 14.0]);
}

#[test]
fn an_action_of_whole_steps_ends_in_its_last_step_at_any_rate() {
    for rate in [24, 30, 50, 60, 144] {
        let mut app = App::new();
        app.get_mut::<Time>().unwrap().set_fixed_step(1.0 / f64::from(rate)).unwrap();
        app.scene_mut()
            .spawn()
            .behaviour(StepTween::new(Action::wait(3.0).then(Action::despawn())));
        app.run_fixed_steps(3 * rate as u64 - 1).unwrap();
        assert_eq!(app.scene().len(), 1, "{rate}");
        app.run_fixed_steps(1).unwrap();
        assert!(app.scene().is_empty(), "{rate}");
    }
}

fn dancers(mut app: App) -> App {
    app.add_plugin(Tweens).unwrap();
    let spawned = app.scene_mut().spawn_many(300, |index, node| {
        let random = &mut Random::new(1, index as u64);
        let there =
            Action::move_to(Vec2::new(random.unit(), 9.0), random.unit()).ease(Ease::ElasticOut);
        let back =
            Action::move_by(Vec2::NEG_Y, 0.1).with(Action::turn_to(random.range(-3.0..3.0), 0.2));
        let dance = there.then(back).then(Action::signal(3)).repeat(1 + random.below(3) as u32);
        node.behaviour(StepTween::new(dance.then(Action::despawn())))
    });
    spawned.unwrap();
    app
}

#[test]
fn step_tweens_have_one_future_on_any_workers_and_platform_and_through_snapshots() {
    assert_eq!(has_one_future(dancers, 40), 0x9325_d48a_7f56_f2c8);
}

#[test]
fn twenty_levels_of_actions_come_back_from_a_save() {
    let nest = |action: Action, level| match level % 2 {
        0 => action.then(Action::wait(0.0)),
        _ => action.with(Action::wait(0.0)),
    };
    let action = (0..20).fold(Action::move_to(Vec2::X, 1.0), nest);
    let build = |mut app: App| {
        app.add_plugin(Tweens).unwrap();
        app.scene_mut().spawn().behaviour(StepTween::new(action.clone()));
        app
    };
    assert_ne!(has_one_future(build, 10), has_one_future(build, 5));
}

//! Two players, through a relay that mistreats their packets.
//!
//! `NETWORK_STEPS` sets the length of the game between two processes.

mod relay;

use std::thread;
use std::time::Duration;

use frameweave::Link;
use frameweave::glam::IVec2;
use frameweave::prelude::*;
use frameweave_samples::FRAME;
use frameweave_samples::siege::{self, Order, Score};
use serde_json::Value;

use crate::command::{finish, json};
use crate::{build, frameweave};
use relay::Relay;

const UNITS: usize = 200;

/// Runs a process for each player, with its own flags, and returns what they printed.
fn processes(common: &str, own: [&str; 2], code: i32) -> [(String, String); 2] {
    let relay = Relay::start();
    let play = |player: usize| {
        let (port, peer) = relay.ends[player];
        let link = format!("--player {player} --port {port} --connect {peer}");
        finish(&mut frameweave(&format!("{common} {} {link} --json", own[player])), code)
    };
    thread::scope(|scope| {
        [0, 1].map(|it| scope.spawn(move || play(it))).map(|it| it.join().unwrap())
    })
}

#[test]
fn two_processes_stay_in_step_and_end_as_a_run_alone_does() {
    let steps = std::env::var("NETWORK_STEPS").unwrap_or("300".into());
    let run = format!("run siege --backend noop --nodes {UNITS} --frames {steps}");
    let alone = json(&run);
    for (out, _) in processes(&run, ["--serial", "--workers 8"], 0) {
        assert_eq!(serde_json::from_str::<Value>(&out).unwrap()["step_hash"], alone["step_hash"]);
    }
}

#[test]
fn two_processes_that_start_differently_both_exit_with_1() {
    let run = format!("run siege --backend noop --nodes {UNITS}");
    for (_, error) in processes(&run, ["--seed 1", "--seed 2"], 1) {
        assert!(error.contains("step 0") && error.contains("Luck"), "{error}");
    }
}

/// Two apps in this process, which take turns.
struct Match {
    apps: [App; 2],
    _relay: Relay,
}

impl Match {
    fn new(choose: impl Fn(Link) -> Link, prepare: impl Fn(usize, &mut App)) -> Self {
        let relay = Relay::start();
        let apps = [0, 1].map(|player| {
            let (mut app, (port, peer)) = (build("siege", UNITS), relay.ends[player]);
            if player == 0 {
                app.set_serial()
            } else {
                app.set_workers(3).unwrap()
            }
            prepare(player, &mut app);
            siege::connect(&mut app, choose(Link::new(player, port, peer))).unwrap();
            app
        });
        Self { apps, _relay: relay }
    }

    /// Runs frames until both have ended or failed.
    fn play(&mut self) -> [Result<()>; 2] {
        let mut outcomes = [None, None];
        while outcomes.iter().any(Option::is_none) {
            for (app, outcome) in
                self.apps.iter_mut().zip(&mut outcomes).filter(|it| it.1.is_none())
            {
                *outcome = Some(app.step(FRAME)).filter(|it| !matches!(it, Ok(Status::Running)));
            }
            thread::sleep(Duration::from_micros(200));
        }
        outcomes.map(|outcome| outcome.unwrap().map(drop))
    }
}

fn give_orders(player: usize, app: &mut App) {
    let (mut players, random) =
        (app.get_mut::<Players<Order>>().unwrap(), &mut Random::new(9, player as u64));
    for _ in 0..120 {
        let (companies, to) = (random.bits(), IVec2::splat(random.below(900) as i32));
        let orders = [Order::March { companies, to }, Order::Barrage { at: to * 1_000_000 }];
        players.send(player, orders.get(random.below(8)).copied().unwrap_or_default());
    }
}

#[test]
fn orders_take_effect_after_the_delay_in_lockstep_and_with_rollback_and_can_be_replayed() {
    for (delay, rollback) in [(4, 0), (0, 8), (2, 3)] {
        let mut alone = build("siege", UNITS);
        for player in 0..2 {
            (0..delay)
                .for_each(|_| alone.get_mut::<Players<Order>>().unwrap().send(player, Order::Wait));
            give_orders(player, &mut alone);
        }
        alone.run_fixed_steps(150).unwrap();

        let file = tempfile::NamedTempFile::new().unwrap();
        let prepare = |player, app: &mut App| {
            give_orders(player, app);
            (player == 0).then(|| app.record(file.path(), &()).unwrap());
        };
        let mut both =
            Match::new(|link| link.delay(delay).predict(rollback).end_after(150), prepare);
        both.play().into_iter().for_each(Result::unwrap);
        assert_eq!(both.apps.each_mut().map(|app| app.step_hash()), [alone.step_hash(); 2]);

        let mut replay = build("siege", UNITS);
        replay.replay(Recording::open(file.path()).unwrap()).unwrap();
        while replay.step(FRAME).unwrap() != Status::Ended {}
        assert_eq!(replay.step_hash(), alone.step_hash());
    }
}

#[test]
fn a_planted_desync_is_named_by_its_step_and_its_type_on_both_sides() {
    let cheat =
        |time: Read<Time>, mut score: Write<Score>| score.days[0] += u32::from(time.step() == 37);
    for rollback in [0, 6] {
        let prepare = |player, app: &mut App| {
            (player == 1).then(|| app.add_job(Phase::FixedUpdate, "cheat", cheat).unwrap());
        };
        for outcome in Match::new(|link| link.predict(rollback), prepare).play() {
            let Err(Error::Desync { step, parts, .. }) = outcome else { panic!("{outcome:?}") };
            assert!(
                step == 37 && parts.contains("Score") && !parts.contains(','),
                "{step}: {parts}"
            );
        }
    }
}

#[test]
fn a_player_who_leaves_or_never_comes_is_an_error_after_which_the_app_goes_on_alone() {
    for says_farewell in [true, false] {
        let mut both = Match::new(|link| link.patience(Duration::from_secs(2)), |_, _| {});
        let [app, other] = &mut both.apps;
        let step = |app: &App| app.get::<Time>().unwrap().step();
        while says_farewell && step(app) < 20 {
            app.step(FRAME).and(other.step(FRAME)).unwrap();
        }
        assert!(matches!(app.restore(&app.recent_snapshots()[0]), Err(Error::Network { .. })));
        says_farewell.then(|| other.disconnect().unwrap());
        let error = std::iter::repeat_with(|| app.step(FRAME)).find_map(Result::err).unwrap();
        assert!(matches!(error, Error::Network { .. }), "{error}");
        let before = step(app);
        app.step(3 * FRAME).unwrap();
        assert!(step(app) > before);
    }
}

#[test]
fn it_binds_loopback_unless_told_and_names_a_port_that_is_taken() {
    let taken = std::net::UdpSocket::bind("127.0.0.1:0").unwrap();
    let address = taken.local_addr().unwrap();
    let link = format!(
        "--backend noop --nodes 9 --player 0 --port {} --connect {address}",
        address.port()
    );
    let (_, error) = finish(&mut frameweave(&format!("run siege {link}")), 1);
    assert!(error.contains(&format!("from {address}")), "{error}");
    assert!(finish(&mut frameweave(&format!("run game {link}")), 1).1.contains("`siege` is"));
}

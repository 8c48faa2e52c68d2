//! `siege`: its hashes, its size, and a game played by scripted input.

use std::collections::HashSet;
use std::time::Duration;

use frameweave::prelude::*;
use frameweave_samples::siege::{
    Blessed, Body, Burning, Commander, Company, Health, Order, Player, Projectile, Route, Score,
    Side, Soldier, Stunned,
};
use frameweave_samples::{FRAME, VIEW};
use serde_json::Value;

use crate::command::finish;
use crate::{build, frameweave};

/// Enough for a few pages of each type, and for a fight on every wall.
const UNITS: usize = 800;

struct Game {
    app: App,
    /// The frame's hash after each frame, if they are kept.
    hashes: Option<Vec<u64>>,
}

impl Game {
    fn new(units: usize) -> Self {
        let mut app = build("siege", units);
        app.set_serial();
        Self { app, hashes: None }
    }

    fn wait(&mut self, frames: usize) {
        for _ in 0..frames {
            self.app.step(FRAME).unwrap();
            self.hashes.iter_mut().for_each(|hashes| hashes.push(self.app.state_hash()));
        }
    }

    fn send(&mut self, event: InputEvent) {
        self.app.send_input(event);
        self.wait(1);
    }

    fn tap(&mut self, key: Key) {
        [true, false].into_iter().for_each(|pressed| self.send(InputEvent::Key { key, pressed }));
    }

    /// Zooms out until the whole town is in view.
    fn overlook(&mut self) {
        self.send(InputEvent::Wheel(Vec2::Y * -9.0));
    }

    fn point_at(&mut self, world: Vec2) {
        let viewport = *self.app.get::<Viewport>().unwrap();
        let pixel = self.app.scene().camera().world_to_screen(world.extend(0.0), &viewport);
        self.send(InputEvent::CursorMoved(pixel.unwrap()));
    }

    fn drag(&mut self, button: Button, from: Vec2, to: Vec2) {
        for (at, pressed) in [(from, true), (to, false)] {
            self.point_at(at);
            self.send(InputEvent::Button { button, pressed });
        }
    }

    /// Selects the attackers of the south wall, sends them away and calls a barrage.
    fn play(&mut self) {
        self.overlook();
        self.drag(Button::Left, SOUTH.min, SOUTH.max);
        self.drag(Button::Right, RALLY, RALLY);
        self.tap(Key::Space);
    }

    fn step(&self) -> u64 {
        self.app.get::<Time>().unwrap().step()
    }

    fn selected(&self) -> u64 {
        self.app.get::<Player>().unwrap().selected
    }

    fn all<B: Behaviour>(&mut self) -> HashSet<NodeId> {
        let mut scene = self.app.scene_mut();
        scene.query::<(NodeId, &B)>().unwrap().iter().map(|(node, _)| node).collect()
    }

    /// Each label's node and text.
    fn texts(&mut self) -> HashSet<(NodeId, String)> {
        let mut scene = self.app.scene_mut();
        let nodes: Vec<_> = scene.query::<NodeId>().unwrap().iter().collect();
        let text = |node| Some((node, scene.label(node).unwrap()?.text().to_owned()));
        nodes.into_iter().filter_map(text).collect()
    }

    /// Each attacker's company as a bit, and its position.
    fn attackers(&mut self) -> Vec<(u64, Vec2)> {
        let mut scene = self.app.scene_mut();
        let bodies = scene.query::<(&Body, &Side, &Transform)>().unwrap();
        let attackers = bodies.iter().filter(|(_, side, _)| **side == Side::Attackers);
        attackers
            .map(|(body, _, at)| (1 << body.company.unwrap(), at.translation.truncate()))
            .collect()
    }
}

/// The ground before the south wall of the town for [`UNITS`], and a place well behind it.
const SOUTH: Rect = Rect { min: Vec2::new(-400.0, -800.0), max: Vec2::new(400.0, -545.0) };
const RALLY: Vec2 = Vec2::new(0.0, -900.0);

fn hashes(prepare: impl FnOnce(&mut App)) -> Vec<u64> {
    let mut game = Game { hashes: Some(Vec::new()), ..Game::new(UNITS) };
    // By then arrows are landing.
    game.app.run_fixed_steps(45).unwrap();
    prepare(&mut game.app);
    game.play();
    // Long enough for the route of the order to arrive.
    game.wait(12);
    game.hashes.unwrap()
}

#[test]
fn every_frame_matches_serial_mode_on_any_workers_and_when_pipelined() {
    let serial = hashes(|_| {});
    assert_eq!(serial.iter().collect::<HashSet<_>>().len(), serial.len());
    let jitter = |app: &mut App, workers| {
        app.set_workers(workers).unwrap();
        app.set_jitter(Some(Duration::from_micros(10)));
    };
    for workers in [1, 2, 3, 8, 16] {
        assert_eq!(hashes(|app| jitter(app, workers)), serial, "on {workers} workers");
    }
    let pipelined = hashes(|app| {
        jitter(app, 3);
        app.render_offscreen(Backend::Noop, VIEW).unwrap();
        app.set_pipelined(true);
    });
    assert_eq!(pipelined, serial);
}

#[test]
fn the_step_hash_is_the_same_at_any_frame_rate_and_wherever_the_camera_goes() {
    const STEPS: u64 = 120;
    let hash = |rate: u32, moves: &[InputEvent]| {
        let mut game = Game::new(UNITS);
        let mut moves = moves.iter();
        while game.step() < STEPS {
            moves.next().into_iter().for_each(|&event| game.app.send_input(event));
            // Near the end, no frame may hold more steps than are left.
            let frame = Duration::from_secs(1) / rate;
            game.app.step(if game.step() + 8 < STEPS { frame } else { frame.min(FRAME) }).unwrap();
        }
        assert_eq!(game.step(), STEPS);
        game.app.step_hash()
    };
    let hold = |key| InputEvent::Key { key, pressed: true };
    let mut undrawn = Game::new(UNITS);
    undrawn.app.run_fixed_steps(STEPS).unwrap();
    let expected = undrawn.app.step_hash();
    assert_eq!(hash(60, &[]), expected);
    assert_eq!(hash(20, &[InputEvent::Wheel(Vec2::Y * -8.0), hold(Key::W)]), expected);
    assert_eq!(hash(144, &[hold(Key::A), InputEvent::Wheel(Vec2::Y * 4.0)]), expected);
}

#[test]
fn all_of_the_battle_is_hashed() {
    let mut game = Game::new(UNITS);
    game.wait(120);
    let cosmetic =
        "Banner Fading Figure Flipbook Lookout Marker Pin Readout Ring Sparks Structure Tally";
    let mut unhashed = game.app.unhashed_types();
    unhashed.retain(|name| cosmetic.split(' ').all(|cosmetic| cosmetic != name));
    assert_eq!(unhashed, [""; 0]);
}

#[test]
fn a_box_selects_the_companies_that_have_a_soldier_in_it_and_changes_no_step() {
    let (mut game, mut idle) = (Game::new(UNITS), Game::new(UNITS));
    game.overlook();
    game.drag(Button::Left, SOUTH.min, SOUTH.max);
    let attackers = game.attackers();
    let within = |margin: f32| {
        let area = Rect::new(SOUTH.min - margin, SOUTH.max + margin);
        attackers.iter().filter(|(_, at)| area.contains(*at)).fold(0, |set, (bit, _)| set | bit)
    };
    let (inside, near, selected) = (within(0.0), within(20.0), game.selected());
    assert!(inside != 0 && near != within(5000.0));
    assert_eq!((selected & inside, selected & near), (inside, selected));

    game.drag(Button::Left, Vec2::ZERO, Vec2::ZERO);
    assert_eq!(game.selected(), 0);
    idle.app.run_fixed_steps(game.step()).unwrap();
    assert_eq!(game.app.step_hash(), idle.app.step_hash());
}

#[test]
fn an_order_moves_the_selected_companies_and_no_others() {
    let mut game = Game::new(UNITS);
    game.play();
    game.app.run_fixed_steps(420).unwrap();
    let (selected, attackers) = (game.selected(), game.attackers());
    let share_at_rally = |companies: u64| {
        let soldiers = || attackers.iter().filter(|(bit, _)| bit & companies != 0);
        soldiers().filter(|(_, at)| at.distance(RALLY) < 230.0).count() * 100 / soldiers().count()
    };
    assert!(share_at_rally(selected) > 90, "{}%", share_at_rally(selected));
    assert_eq!(share_at_rally(!selected), 0);
}

#[test]
fn each_order_reaches_exactly_one_step() {
    struct Seen(Vec<Order>);
    let mut game = Game::new(UNITS);
    game.app.insert(Seen(Vec::new()));
    let note = |orders: Read<Players<Order>>, mut seen: Write<Seen>| {
        seen.0.extend(
            [0, 1].map(|side| orders.input(side)).into_iter().filter(|&order| order != Order::Wait),
        );
    };
    game.app.add_job(Phase::FixedUpdate, "note", note).unwrap();
    game.play();
    game.tap(Key::R);
    game.wait(5);
    let (companies, to) = (game.selected(), RALLY.as_ivec2());
    let given =
        [Order::March { companies, to }, Order::Barrage { at: to }, Order::Release { companies }];
    assert_eq!(game.app.get::<Seen>().unwrap().0, given);
}

#[test]
fn the_menu_stops_the_steps_changes_sides_and_resumes() {
    let mut game = Game::new(UNITS);
    game.wait(5);
    game.tap(Key::Escape);
    let paused = (game.step(), game.app.step_hash());
    game.tap(Key::Tab);
    game.wait(10);
    assert_eq!((game.step(), game.app.step_hash()), paused);
    assert_eq!(game.app.get::<Player>().unwrap().side, Side::Defenders);

    game.tap(Key::Escape);
    let resumed = game.step();
    game.wait(10);
    assert_eq!(game.step(), resumed + 10);

    game.tap(Key::Escape);
    game.app.send_input(InputEvent::Key { key: Key::Q, pressed: true });
    assert!((0..2).any(|_| game.app.step(FRAME).unwrap() == Status::Ended));
}

#[test]
fn a_played_game_replays_on_other_workers() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("played.replay");
    let mut game = Game::new(UNITS);
    game.app.record(&path, &()).unwrap();
    game.play();
    game.wait(20);
    game.tap(Key::Escape);
    game.tap(Key::Escape);
    game.wait(20);

    let mut again = build("siege", UNITS);
    again.set_workers(3).unwrap();
    again.replay(Recording::open(&path).unwrap()).unwrap();
    while again.step(FRAME).unwrap() != Status::Ended {}
    assert_eq!(again.recorded_hash(), game.app.recorded_hash());
}

#[test]
fn the_command_records_and_replays_it_and_takes_a_seed() {
    let folder = tempfile::tempdir().unwrap();
    let step_hash = |flags: &str| {
        let mut run = frameweave(&format!("run --json --backend noop {flags}"));
        let (out, _) = finish(run.current_dir(&folder), 0);
        serde_json::from_str::<Value>(&out).unwrap()["step_hash"].clone()
    };
    let recorded = step_hash("siege --nodes 200 --frames 20 --seed 3 --serial --record a");
    assert_eq!(step_hash("--replay a --workers 2"), recorded);
    assert_ne!(step_hash("siege --nodes 200 --frames 20 --seed 4"), recorded);
}

#[test]
fn any_number_of_units_is_deployed_exactly() {
    for units in [0, 1, 2, 33] {
        let mut game = Game::new(units);
        game.wait(20);
        assert_eq!(game.all::<Soldier>().len(), units);
    }
}

#[test]
fn the_fallen_are_replaced_and_each_company_knows_its_strength() {
    let mut game = Game::new(UNITS);
    let (first, mut effects) = (game.all::<Soldier>(), [0; 3]);
    for _ in 0..60 {
        game.app.run_fixed_steps(10).unwrap();
        assert!((UNITS - 8..=UNITS).contains(&game.all::<Soldier>().len()));
        let now =
            [game.all::<Burning>().len(), game.all::<Stunned>().len(), game.all::<Blessed>().len()];
        assert!(now.iter().all(|&count| count < UNITS / 4), "effects do not wear off: {now:?}");
        effects = std::array::from_fn(|effect| effects[effect] + now[effect]);
    }
    assert!(effects.iter().all(|&count| count > 0), "{effects:?}");
    assert!(first.difference(&game.all::<Soldier>()).count() > UNITS / 20);

    // Reports take a step to arrive, so the companies lag by the last step's wounds.
    let mut scene = game.app.scene_mut();
    let health: i32 =
        scene.query::<(&Soldier, &Health)>().unwrap().iter().map(|(_, it)| it.points).sum();
    let strength: i32 = scene.query::<&Company>().unwrap().iter().map(|it| it.strength).sum();
    assert!(health.abs_diff(strength) < health as u32 / 100, "{health} and {strength}");
}

#[test]
fn the_standard_battle_has_the_stated_size() {
    let mut game = Game::new(20_000);
    let commanders = game.all::<Commander>();
    let soldiers = game.all::<Soldier>();
    assert_eq!((soldiers.len(), commanders.len()), (20_000, 100));
    assert!(
        commanders.iter().map(|node| node.number()).min()
            > soldiers.iter().map(|node| node.number()).max()
    );
    assert_eq!(game.app.get::<Score>().unwrap().flags, [16, 16]);

    let goals = |game: &mut Game| -> Vec<_> {
        game.app.scene_mut().query::<&Route>().unwrap().iter().map(|route| route.goal).collect()
    };
    let first_goals = goals(&mut game);
    game.app.run_fixed_steps(50).unwrap();
    for _ in 0..5 {
        let (step, before) = (game.step(), game.all::<Projectile>());
        game.wait(1);
        let after = game.all::<Projectile>();
        let (spawned, despawned) =
            (after.difference(&before).count(), before.difference(&after).count());
        assert!(spawned >= 500 && despawned >= 500, "{spawned} spawned, {despawned} despawned");
        assert_eq!(game.step(), step + 1);
    }
    assert!(goals(&mut game) != first_goals, "no task has brought a new route");

    let before = game.texts();
    game.wait(4);
    let changed = game.texts().difference(&before).count();
    assert!(changed >= 195, "{changed} labels changed");

    let soldiers = game.all::<Soldier>();
    let scene = game.app.scene();
    let children = |node| scene.children(Some(node)).unwrap().count();
    assert!(soldiers.len() > 19_950);
    assert!(soldiers.iter().all(|&soldier| scene.is_interpolated(soldier).unwrap()));
    assert!(soldiers.iter().all(|&soldier| children(soldier) == 2));
    assert_eq!(scene.children(None).unwrap().map(children).max(), Some(250_000));
}

#[test]
fn figures_are_drawn_from_the_top_down_and_all_comes_from_four_atlases() {
    let mut game = Game::new(UNITS);
    game.overlook();
    game.wait(20);
    let soldiers = game.all::<Soldier>();
    let (order, scene) = (game.app.draw_order(), game.app.scene());
    let drawn: Vec<_> = order.iter().filter(|node| soldiers.contains(node)).collect();
    assert!(drawn.len() > UNITS - 8);
    // Global z is coarser than y, so those at nearly one height may tie.
    let y = |node: NodeId| scene.transform(node).unwrap().translation.y;
    assert!(drawn.is_sorted_by(|&&behind, &&ahead| y(behind) > y(ahead) - 0.01));

    let texture = |&node| match scene.shape(node) {
        Ok(Shape::Sprite(sprite)) => Some(sprite.texture()),
        _ => None,
    };
    let textures: HashSet<_> = order.iter().filter_map(texture).collect();
    // The others are the minimap's chart, the fog, and the white of plain rectangles.
    assert_eq!(textures.len(), 4 + 3);
}

#[test]
fn a_day_in_which_no_flag_changes_hands_goes_to_the_defenders_after_three_minutes() {
    let mut game = Game::new(0);
    for (steps, days) in [(3 * 60 * 60 - 1, [0, 0]), (1, [0, 1])] {
        game.app.run_fixed_steps(steps).unwrap();
        assert_eq!(game.app.get::<Score>().unwrap().days, days);
    }
}

#[test]
fn a_gamepad_drags_a_box_and_sends_what_it_holds() {
    let mut game = Game::new(UNITS);
    let button = |button, pressed| InputEvent::PadButton { pad: 0, button, pressed };
    let tilt = |axis, value| InputEvent::PadAxis { pad: 0, axis, value };
    game.send(InputEvent::PadConnected(0));
    game.send(button(PadButton::South, true));
    let start = game.app.scene().camera().position.truncate();
    let way = (game.attackers()[0].1 - start).normalize();
    game.app.send_input(tilt(frameweave::PadAxis::LeftX, way.x));
    game.send(tilt(frameweave::PadAxis::LeftY, way.y));
    game.wait(120);
    game.send(button(PadButton::South, false));
    assert_ne!(game.selected(), 0);
    game.send(button(PadButton::West, true));
    game.wait(1);
    let order = game.app.get::<Players<Order>>().unwrap().input(0);
    assert!(
        matches!(order, Order::March { companies, .. } if companies == game.selected()),
        "{order:?}"
    );
}

#[test]
fn it_takes_at_most_twenty_draws_beside_its_effects() {
    let mut game = Game::new(4000);
    game.overlook();
    for _ in 0..10 {
        game.wait(12);
        let Stats { draw_calls, effect_draws, .. } = *game.app.get().unwrap();
        assert!(draw_calls <= 20 && effect_draws == 6, "{draw_calls} and {effect_draws}");
    }
}

//! The game, played by scripted input.

use std::time::Duration;

use frameweave::prelude::*;
use frameweave_samples::{Bullet, Bullets, Hull, Round, Screen, Side};

use crate::build;

/// Four and a half fixed steps, so that frames fall both on steps and between them.
const FRAME: Duration = Duration::from_millis(90);
const ARENA: Vec2 = Vec2::new(640.0, 360.0);

struct Player {
    app: App,
    hashes: Vec<u64>,
}

impl Player {
    fn new(most_bullets: usize, workers: Option<usize>) -> Self {
        let mut app = build("game", most_bullets);
        match workers {
            Some(workers) => {
                app.set_workers(workers).unwrap();
                // Or frames as small as these might leave the workers asleep.
                app.set_jitter(Some(Duration::ZERO));
            }
            None => app.set_serial(),
        }
        Self { app, hashes: Vec::new() }
    }

    fn in_a_round(most_bullets: usize, workers: Option<usize>) -> Self {
        let mut player = Self::new(most_bullets, workers);
        assert_eq!(player.tap(Key::Enter), Screen::Playing);
        player
    }

    fn wait(&mut self, frames: usize) {
        for _ in 0..frames {
            self.app.step(FRAME).unwrap();
            self.hashes.push(self.app.state_hash());
        }
    }

    #[track_caller]
    fn wait_until(&mut self, is_done: impl Fn(&Self) -> bool) {
        for _ in 0..700 {
            if is_done(self) {
                return;
            }
            self.wait(1);
        }
        panic!("a minute passed, and the round stands at {:?}", self.round());
    }

    fn set(&mut self, key: Key, pressed: bool) {
        self.app.send_input(InputEvent::Key { key, pressed });
    }

    /// Returns the screen that the key led to.
    fn tap(&mut self, key: Key) -> Screen {
        for pressed in [true, false] {
            self.set(key, pressed);
            self.wait(1);
        }
        self.screen()
    }

    fn screen(&self) -> Screen {
        *self.app.get().unwrap()
    }

    fn round(&self) -> Round {
        *self.app.get().unwrap()
    }

    fn bullets(&self) -> Vec<Bullet> {
        self.app.get::<Bullets>().unwrap().live().to_vec()
    }
}

fn play_to_the_end(workers: Option<usize>) -> Vec<u64> {
    let fresh = Round { score: 0, ships: 3, wave: 0 };
    let mut player = Player::new(20_000, workers);
    player.wait(3);
    assert_eq!(player.screen(), Screen::Menu);
    assert!(player.hashes.windows(2).all(|pair| pair[0] != pair[1]), "the menu stands still");
    assert_eq!((player.tap(Key::Space), player.round()), (Screen::Playing, fresh));

    player.set(Key::Space, true);
    player.set(Key::ArrowLeft, true);
    player.wait(4);
    player.set(Key::ArrowLeft, false);
    player.wait_until(|player| player.round().score >= 100);

    assert_eq!(player.tap(Key::Escape), Screen::Paused);
    let frozen = (player.round(), player.bullets());
    assert!(!frozen.1.is_empty());
    // Longer than the time between waves.
    player.wait(100);
    assert_eq!((player.round(), player.bullets()), frozen);
    assert_eq!(player.tap(Key::Escape), Screen::Playing);
    assert_eq!(player.round().wave, frozen.0.wave);
    assert_ne!(player.bullets(), frozen.1);

    player.set(Key::Space, false);
    for ships in (0..player.round().ships).rev() {
        player.wait_until(|player| player.round().ships == ships);
        assert_eq!(player.screen(), Screen::Playing);
    }
    player.wait_until(|player| player.screen() == Screen::GameOver);
    assert_eq!(player.tap(Key::Space), Screen::GameOver);

    assert_eq!((player.tap(Key::Enter), player.round()), (Screen::Playing, fresh));
    assert_eq!((player.bullets(), player.app.get::<Director>().unwrap().depth()), (vec![], 2));
    player.wait_until(|player| !player.bullets().is_empty());
    assert_eq!([Key::Escape, Key::Q].map(|key| player.tap(key)), [Screen::Paused, Screen::Menu]);
    player.tap(Key::Escape);
    assert_eq!(player.app.step(FRAME).unwrap(), Status::Ended);
    player.hashes
}

#[test]
fn it_plays_to_its_end_alike_serially_and_on_workers() {
    let serial = play_to_the_end(None);
    for workers in [2, 5] {
        assert_eq!(play_to_the_end(Some(workers)), serial, "on {workers} workers");
    }
}

/// Tries every pair. Returns the survivors and the score, and takes the damage off the hulls.
fn brute_force(bullets: &[Bullet], hulls: &mut [(Vec2, Hull)]) -> (Vec<Bullet>, u32) {
    let on = |side| (0..bullets.len()).filter(move |&index| bullets[index].side == side);
    let touch = |a: Vec2, b: Vec2, reach: f32| {
        let (x, y) = (a.x - b.x, a.y - b.y);
        x * x + y * y < reach * reach
    };
    let (mut met, shots) = (vec![false; bullets.len()], on(Side::Player).collect::<Vec<_>>());
    for a in on(Side::Enemy) {
        for &b in &shots {
            if touch(bullets[a].position, bullets[b].position, 2.0 * Bullet::RADIUS) {
                (met[a], met[b]) = (true, true);
            }
        }
    }
    let (mut survivors, mut score) = (Vec::new(), 0);
    for (bullet, met) in bullets.iter().zip(met) {
        let hit = hulls.iter_mut().find(|(centre, hull)| {
            hull.side != bullet.side
                && touch(bullet.position, *centre, hull.radius + Bullet::RADIUS)
        });
        if let Some((_, hull)) = hit {
            hull.health -= 1;
        } else if met {
            score += u32::from(bullet.side == Side::Enemy);
        } else if bullet.position.abs().cmple(ARENA + Bullet::RADIUS).all() {
            survivors.push(*bullet);
        }
    }
    (survivors, score)
}

#[test]
fn twenty_thousand_bullets_collide_as_by_brute_force() {
    let mut random = Random::new(1, 0);
    let mut point = |reach| Vec2::new(random.range(-1.0..1.0), random.range(-1.0..1.0)) * reach;
    let side = |index: usize| if index.is_multiple_of(16) { Side::Player } else { Side::Enemy };
    let bullet = |index| {
        let (position, velocity) = (point(ARENA), point(Vec2::splat(600.0)));
        Bullet { position, velocity, side: side(index), color: 0 }
    };
    let bullets: Vec<_> = (0..20_000).map(bullet).collect();
    let hull =
        |index: usize| (point(ARENA), Hull { side: side(index * 4), radius: 40.0, health: 1000 });
    let hulls: Vec<_> = (0..24).map(hull).collect();

    let fly = |&it: &Bullet| Bullet { position: it.position + it.velocity * 0.02, ..it };
    let mut damaged = hulls.clone();
    let (survivors, score) =
        brute_force(&bullets.iter().map(fly).collect::<Vec<_>>(), &mut damaged);
    assert!(score > 1000 && survivors.len() > 10_000 && damaged != hulls);

    for workers in [None, Some(3)] {
        let mut player = Player::in_a_round(20_000, workers);
        let app = &mut player.app;
        let spawn =
            |&(centre, hull)| app.scene_mut().spawn().at(centre).behaviour::<Hull>(hull).id();
        let nodes: Vec<_> = hulls.iter().map(spawn).collect();
        app.get_mut::<Bullets>().unwrap().fire(bullets.iter().copied());
        assert_eq!(app.get::<Bullets>().unwrap().live().len(), 20_000);
        app.run_fixed_steps(1).unwrap();

        for (node, (_, hull)) in nodes.into_iter().zip(&damaged) {
            assert_eq!(app.scene_mut().behaviour_mut::<Hull>(node).unwrap(), hull);
        }
        assert!(player.bullets() == survivors);
        assert_eq!(player.round().score, score);
    }
}

#[test]
fn a_late_wave_fires_thousands_of_bullets_and_stops_at_the_cap() {
    let mut player = Player::in_a_round(3000, Some(2));
    player.app.get_mut::<Round>().unwrap().wave = 9;
    player.wait_until(|player| player.bullets().len() >= 3000);
    for _ in 0..5 {
        player.wait(1);
        assert!(player.bullets().len() <= 3000);
    }
    assert_eq!(player.round().wave, 10);
}

#[test]
fn losing_focus_pauses_a_round() {
    let mut player = Player::in_a_round(100, None);
    player.app.send_input(InputEvent::FocusLost);
    player.wait(2);
    assert_eq!(player.screen(), Screen::Paused);
}

#[test]
fn the_arena_fits_a_view_of_any_size_and_scale() {
    let mut player = Player::in_a_round(100, None);
    // The view, its scale, and the pixel of the arena's top right corner.
    for (size, scale, corner) in [
        ((2560, 1440), 2.0, (2560.0, 0.0)),
        ((640, 1000), 1.0, (640.0, 320.0)),
        ((3000, 360), 1.5, (1820.0, 0.0)),
    ] {
        let viewport = Viewport::new(size.into(), scale).unwrap();
        player.app.set_viewport(viewport).unwrap();
        player.wait(1);
        let pixel = player.app.scene().camera().world_to_screen(ARENA.extend(0.0), &viewport);
        assert!(pixel.unwrap().abs_diff_eq(corner.into(), 0.01), "{pixel:?} in {size:?}");
    }
    for side in [0, 1] {
        player.app.set_viewport(Viewport::new(UVec2::splat(side), 1.0).unwrap()).unwrap();
        player.wait(1);
        let viewport = *player.app.get::<Viewport>().unwrap();
        assert!(player.app.scene().camera().screen_to_world(Vec2::ZERO, &viewport).is_finite());
    }
}

#[test]
fn a_gamepad_starts_flies_and_fires_and_unplugging_it_pauses() {
    let mut player = Player::new(100, None);
    player.app.send_input(InputEvent::PadConnected(2));
    player.app.send_input(InputEvent::PadButton {
        pad: 2,
        button: PadButton::South,
        pressed: true,
    });
    player.app.send_input(InputEvent::PadAxis {
        pad: 2,
        axis: frameweave::PadAxis::LeftX,
        value: -1.0,
    });
    player.wait_until(|it| {
        it.screen() == Screen::Playing && it.bullets().iter().any(|it| it.position.x < -300.0)
    });
    assert!(player.bullets().iter().any(|bullet| bullet.side == Side::Player));
    player.app.send_input(InputEvent::PadDisconnected(2));
    player.wait(2);
    assert_eq!(player.screen(), Screen::Paused);
}

//! One round, from the first wave to the last ship: its jobs, timers and listeners.

use std::time::Duration;

use frameweave::prelude::*;

use super::art::COLORS;
use super::bullets::{self, Bullets, Side};
use super::collision::{self, Destroyed, Fates, Grid, Parried, Targets};
use super::screens::{self, Screen};
use super::{Kit, enemy, hud, scenery, ship, view};

const FIRST_WAVE: Duration = Duration::from_millis(500);
const BETWEEN_WAVES: Duration = Duration::from_secs(8);
/// The time from the loss of a ship to the next ship, or to the end of the round.
const RESPAWN_DELAY: Duration = Duration::from_millis(1200);

/// The resource that holds a round's score and progress.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Round {
    /// 100 for each enemy destroyed, and 1 for each bullet shot down.
    pub score: u32,
    /// The ships left, counting the one in flight.
    pub ships: u32,
    /// The latest wave, from 1.
    pub wave: u32,
}

impl Round {
    pub(super) const START: Self = Self { score: 0, ships: 3, wave: 0 };
}

/// The highest score of the rounds that have ended.
pub(super) struct Best(pub(super) u32);

pub(super) fn begin(scene: &mut Scene, kit: Kit) -> Result<()> {
    view::frame(scene);
    scenery::sky(scene, kit);
    bullets::show(scene, kit.art.orbs());
    ship::launch(scene, kit.art)?;
    hud::show(scene)?;

    scene.insert(Screen::Playing);
    scene.insert(Round::START);
    scene.insert(Bullets::new(kit.max_bullets));
    scene.insert(Targets::default());
    scene.insert(Grid::default());
    scene.insert(Fates::default());
    let step = [
        Job::new("fly", bullets::fly),
        Job::new("index", collision::index),
        Job::new("find targets", collision::find_targets),
        Job::new("collide", collision::collide),
        Job::new("resolve", collision::resolve),
        // The ship fires before the enemies, so that they cannot use up the limit on bullets first.
        Job::new("ship fires", ship::fire),
        Job::new("enemies fire", enemy::fire),
    ];
    step.into_iter().for_each(|job| scene.add_job(Phase::FixedUpdate, job));

    scene.add_timer(Timer::every(BETWEEN_WAVES).delay(FIRST_WAVE), enemy::next_wave)?;
    scene
        .listen(0, |parried: &Event<Parried>, mut round: Write<Round>| round.score += parried.0)?;
    scene.listen(0, destroy)?;
    Ok(())
}

fn destroy(
    wreck: &Event<Destroyed>,
    kit: Read<Kit>,
    mut round: Write<Round>,
    mut scene: Write<Scene>,
) -> Result<()> {
    scene.despawn(wreck.node)?;
    let random = Random::new(kit.seed, round.score.into());
    if wreck.side == Side::Enemy {
        round.score += 100;
        scenery::explode(&mut scene, kit.art, wreck.position, Color::hex(0xffd9a0), random);
        return Ok(());
    }
    scenery::explode(&mut scene, kit.art, wreck.position, Color::hex(COLORS[0]), random);
    round.ships -= 1;
    match round.ships {
        0 => scene.add_timer(Timer::once(RESPAWN_DELAY), end)?,
        _ => scene.add_timer(Timer::once(RESPAWN_DELAY), relaunch)?,
    };
    Ok(())
}

fn relaunch(kit: Read<Kit>, mut scene: Write<Scene>) -> Result<()> {
    ship::launch(&mut scene, kit.art)
}

fn end(round: Read<Round>, mut best: Write<Best>, mut director: Write<Director>) {
    best.0 = best.0.max(round.score);
    let (score, best) = (round.score, best.0);
    director.push_transparent(move |scene| screens::game_over(scene, score, best));
}

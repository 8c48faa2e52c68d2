//! One round, from the first wave to the last ship: its jobs, timers and listeners.

use frameweave::prelude::*;
use serde::{Deserialize, Serialize};

use super::art::COLORS;
use super::bullets::{self, Bullets, Side};
use super::collision::{self, Destroyed, Fates, Grid, Parried, Targets};
use super::screens::{self, Screen};
use super::{Kit, enemy, hud, scenery, ship, view};

// These count fixed steps, of which there are 50 in a second.
const FIRST_WAVE: u64 = 25;
const BETWEEN_WAVES: u64 = 400;
/// From the loss of a ship to the next ship, or to the end of the round.
const RESPAWN_DELAY: u64 = 60;

/// The resource that holds a round's score and progress.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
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
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Best(pub(super) u32);

/// Names all that decides how a round goes on, for the hashes, snapshots and save files.
pub(super) fn register(app: &mut App) -> Result<()> {
    app.register_resource::<Best>("best")?;
    app.register_resource::<Bullets>("bullets")?;
    app.register_resource::<Round>("round")?;
    app.register_behaviour::<enemy::Enemy>("enemy")?;
    app.register_behaviour::<collision::Hull>("hull")?;
    app.register_behaviour::<ship::Ship>("ship")?;
    app.register_timer("next wave", enemy::next_wave)?;
    app.register_timer("relaunch", relaunch)?;
    app.register_timer("end", end)?;
    app.register_listener("parry", parry)?;
    app.register_listener("destroy", destroy)?;
    app.mark_cosmetic::<hud::Announce>();
    // Each step fills these anew.
    app.mark_cosmetic::<Targets>();
    app.mark_cosmetic::<Grid>();
    app.mark_cosmetic::<Fates>();
    Ok(())
}

pub(super) fn begin(scene: &mut Scene, kit: Kit) -> Result<()> {
    scene.set_name("round");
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

    scene.add_timer(Timer::every_steps(BETWEEN_WAVES).delay_steps(FIRST_WAVE), enemy::next_wave)?;
    scene.listen(0, parry)?;
    scene.listen(0, destroy)?;
    Ok(())
}

fn parry(parried: &Event<Parried>, mut round: Write<Round>) {
    round.score += parried.0;
}

fn destroy(
    wreck: &Event<Destroyed>,
    (kit, time): (Read<Kit>, Read<Time>),
    mut round: Write<Round>,
    mut scene: Write<Scene>,
) -> Result<()> {
    scene.despawn(wreck.node)?;
    if !time.is_rerun() {
        let color = Color::hex(if wreck.side == Side::Enemy { 0xffd9a0 } else { COLORS[0] });
        let random = Random::new(kit.seed, round.score.into());
        scenery::explode(&mut scene, kit.art, wreck.position, color, random);
    }
    if wreck.side == Side::Enemy {
        round.score += 100;
        return Ok(());
    }
    round.ships -= 1;
    match round.ships {
        0 => scene.add_timer(Timer::after_steps(RESPAWN_DELAY), end)?,
        _ => scene.add_timer(Timer::after_steps(RESPAWN_DELAY), relaunch)?,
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

//! 100,000 running tweens, against the behaviours of `swarm`, each of which moves and turns its node.

use std::process::ExitCode;
use std::time::Duration;

use frameweave::prelude::*;
use frameweave::tween::{Action, Ease, Tween};
use frameweave_benches::{Result, percentiles, run, sample, warm_up};
use frameweave_samples::{FRAME, VIEW};

const TWEENS: usize = 100_000;
const ROUNDS: usize = 15;
const FRAMES: usize = 20;

type MakeAction = fn(&mut Random) -> Action;

fn place(random: &mut Random) -> Vec2 {
    Vec2::new(random.range(-640.0..640.0), random.range(-360.0..360.0))
}

/// It outlasts the measurement.
fn one_move(random: &mut Random) -> Action {
    Action::move_to(place(random), random.range(10.0..20.0)).ease(Ease::QuadInOut)
}

fn move_and_turn(random: &mut Random) -> Action {
    one_move(random).with(Action::turn_by(random.range(-30.0..30.0), 20.0))
}

fn to_and_fro(random: &mut Random) -> Action {
    let mut leg = || Action::move_to(place(random), random.range(0.5..2.0)).ease(Ease::QuadInOut);
    leg().then(leg()).forever()
}

fn tweened(action: MakeAction) -> Result<App> {
    let mut app = App::new();
    app.scene_mut().spawn_many(TWEENS, |index, node| {
        let random = &mut Random::new(0, index as u64);
        node.at(place(random))
            .sprite(Sprite::solid(Color::WHITE, 4.0))
            .behaviour(Tween::new(action(random)))
    })?;
    app.render_offscreen(Backend::Noop, VIEW)?;
    Ok(app)
}

fn buckets_of_a_frame(app: &mut App) -> Result<Duration> {
    app.step(FRAME)?;
    let mut sum = Duration::ZERO;
    app.timings(|it| {
        sum += if it.path.contains("/buckets/") { it.elapsed } else { Duration::ZERO }
    });
    Ok(sum)
}

fn main() -> ExitCode {
    run(|| {
        let kinds: [(_, MakeAction); 3] = [
            ("one eased move", one_move),
            ("a move with a turn", move_and_turn),
            ("two moves, for ever", to_and_fro),
        ];
        println!(
            "{TWEENS} nodes, each with an action of its own; medians of {ROUNDS} alternating rounds"
        );
        for (name, action) in kinds {
            let (mut apps, mut times) =
                ([tweened(action)?, sample("swarm", Backend::Noop)?], [vec![], vec![]]);
            apps.iter_mut().try_for_each(warm_up)?;
            for side in (0..2 * ROUNDS).map(|round| round % 2) {
                for _ in 0..FRAMES {
                    times[side].push(buckets_of_a_frame(&mut apps[side])?);
                }
            }
            let [ours, swarm] = times.map(|times| percentiles(times)[0]);
            let ratio = ours.div_duration_f64(swarm);
            println!(
                "{name}: {ours:.1?}, swarm {swarm:.1?}, ratio {ratio:.2} (target: 1.5 or less)"
            );
        }
        Ok(())
    })
}

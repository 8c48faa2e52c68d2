//! A simulation over plain arrays: no nodes, window or clock, and one answer on any core count.

use frameweave::prelude::*;

const SPRINGS: usize = 100_000;
const CHUNK: usize = 4096;

struct Positions(Vec<f32>);
struct Speeds(Vec<f32>);

fn pull(time: Read<Time>, positions: Read<Positions>, mut speeds: Write<Speeds>, workers: Workers) {
    let (delta, positions) = (time.delta(), &positions.0);
    workers.for_each(&mut speeds.0[..], CHUNK, |first, chunk| {
        chunk.iter_mut().zip(&positions[first..]).for_each(|(speed, x)| *speed -= x * delta);
    });
}

fn drift(
    time: Read<Time>,
    speeds: Read<Speeds>,
    mut positions: Write<Positions>,
    workers: Workers,
) {
    let (delta, speeds) = (time.delta(), &speeds.0);
    workers.for_each(&mut positions.0[..], CHUNK, |first, chunk| {
        chunk.iter_mut().zip(&speeds[first..]).for_each(|(x, speed)| *x += speed * delta);
    });
}

fn main() -> Result<()> {
    let mut app = App::new();
    let mut random = Random::new(7, 0);
    app.insert(Positions((0..SPRINGS).map(|_| random.range(0.0..2.0)).collect()));
    app.insert(Speeds(vec![0.0; SPRINGS]));
    app.add_job(Phase::FixedUpdate, "pull", pull)?;
    app.add_job(Phase::FixedUpdate, "drift", drift)?;
    app.get_mut::<Time>()?.set_fixed_step(0.01)?;

    for second in 1..=5 {
        app.run_fixed_steps(100)?;
        let mean = app.get::<Positions>()?.0.iter().sum::<f32>() / SPRINGS as f32;
        println!("after {second} s the mean position is {mean}");
    }
    Ok(())
}

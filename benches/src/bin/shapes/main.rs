//! Small scenes in the shapes that games have, each of which a uniform scene would never show.
//!
//! Each shape has a plain twin, which does about as much work without that shape.

mod scenes;

use std::num::NonZero;
use std::process::ExitCode;

use clap::{Parser, ValueEnum};
use frameweave::profile::{Profiler, ReportJson, Timeline};
use frameweave::{App, Backend, Stats};
use frameweave_benches::{Report, cores, run};
use frameweave_samples::{FRAME, VIEW};

#[derive(Clone, Copy, ValueEnum)]
enum Shape {
    /// Movers of 40 types of behaviour, mixed at random
    Mixed,
    /// The same movers, of one type
    Unmixed,
    /// 200 costly agents, spawned after still sprites
    Agents,
    /// Still sprites sorted by y, and three short-lived spawns a frame
    Sparks,
    /// The same with no spawns
    Quiet,
    /// One mover beside still tiles that have one parent
    Tiles,
    /// The same with no parent
    LooseTiles,
}

/// Times one scene on the noop backend, and prints JSON.
#[derive(Parser)]
struct Options {
    shape: Shape,
    /// The number of movers or still sprites
    #[arg(long)]
    nodes: usize,
    /// Frames to run
    #[arg(long, default_value = "200")]
    frames: NonZero<usize>,
    /// Worker threads
    #[arg(long, default_value_t = cores())]
    workers: NonZero<usize>,
    /// Run every job on the calling thread
    #[arg(long, conflicts_with = "workers")]
    serial: bool,
    /// Overlap each frame's submit with the next frame
    #[arg(long)]
    pipelined: bool,
    /// Add the profiler's report
    #[arg(long)]
    report: bool,
}

fn main() -> ExitCode {
    run(|| {
        let Options { shape, nodes, frames, workers, serial, pipelined, report } = Options::parse();
        let mut app = App::new();
        match shape {
            Shape::Mixed => scenes::movers(&mut app, nodes, scenes::TYPES),
            Shape::Unmixed => scenes::movers(&mut app, nodes, 1),
            Shape::Agents => scenes::agents(&mut app, nodes),
            Shape::Sparks => scenes::sorted(&mut app, nodes, 3)?,
            Shape::Quiet => scenes::sorted(&mut app, nodes, 0)?,
            Shape::Tiles => scenes::tiles(&mut app, nodes, true)?,
            Shape::LooseTiles => scenes::tiles(&mut app, nodes, false)?,
        }
        if serial {
            app.set_serial();
        } else {
            app.set_workers(workers.get())?;
        }
        app.set_pipelined(pipelined);
        app.render_offscreen(Backend::Noop, VIEW)?;

        let (mut profiler, mut frame) = (report.then(Profiler::new), 0);
        if report {
            app.insert(Timeline::default());
        }
        let measured = Report::measure(frames, || {
            app.step(FRAME)?;
            frame += 1;
            if let Some(profiler) = profiler.as_mut().filter(|_| frame > frames.get() / 5) {
                profiler.add(&*app.get::<Timeline>()?);
            }
            Ok(())
        })?;
        let report = profiler.map(|it| it.report()).transpose()?;
        let report = report.map(|it| serde_json::to_value(ReportJson(it))).transpose()?;
        let Stats { visible, draw_calls, .. } = *app.get::<Stats>()?;
        Report { visible: Some(visible), draw_calls: Some(draw_calls), report, ..measured }.print()
    })
}

//! Long runs that must neither hang nor grow: of frames, plugins, panics, whole apps and locks.

mod gauge;
mod locks;
mod panics;
mod plugins;
mod world;

use std::process::ExitCode;
use std::time::Duration;

use clap::{Parser, ValueEnum};
use frameweave::{App, Backend, UVec2};
use frameweave_benches::{Result, run};
use frameweave_samples::FRAME;

use gauge::{SLACK, watch};
use panics::Minefield;
use world::World;

/// The growth of resident memory that the allocator's arenas can cause. Each app has new threads,
/// and each arena may keep some 8 MB of a dropped app.
const ARENAS: usize = 64 << 20;

/// Runs 1,000,000 frames, 200,000 with plugins, 10,000 panics, 1,000 apps and 300,000 frames with a
/// shared lock, and fails if one hangs or if memory or threads grow.
#[derive(Parser)]
struct Options {
    /// How much of each run to make; under 5, memory would have no time to settle
    #[arg(long, default_value_t = 100, value_parser = clap::value_parser!(u64).range(5..=1_000_000))]
    percent: u64,
    /// Worker threads
    #[arg(long, default_value_t = 2)]
    workers: usize,
    /// Make one of the runs, rather than all
    #[arg(long)]
    only: Option<Part>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Part {
    Frames,
    Plugins,
    Panics,
    Apps,
    /// Always on 2, 4 and 16 workers
    Locks,
}

fn main() -> ExitCode {
    run(|| {
        let Options { percent, workers, only } = Options::parse();
        let folder = tempfile::tempdir()?;
        let picture = world::save_picture(folder.path())?;

        // In a short run, the heap settles but the allocator's arenas are still filling.
        let slack = if percent < 100 { ARENAS } else { SLACK };

        let includes = |part| only.is_none_or(|only| only == part);
        if includes(Part::Frames) {
            let mut world = World::new(app(workers)?, &picture)?;
            watch("frames", 10_000 * percent, slack, |_| world.step(FRAME))?;
            println!("{}", world.summary()?);
        }
        if includes(Part::Plugins) {
            let mut rain = plugins::Rain::new(app(workers)?)?;
            watch("plugins", 2000 * percent, slack, |frame| rain.step(frame))?;
            if rain.frames_heard < 1000 * percent {
                return Err(format!("only {} frames had a sound", rain.frames_heard).into());
            }
        }
        if includes(Part::Panics) {
            let mut minefield = Minefield::new(app(workers)?)?;
            watch("panics", 100 * percent, slack, |round| minefield.set_off(round))?;
        }
        if includes(Part::Apps) {
            // The first frame starts a texture load, so each app is dropped with a task running.
            watch("apps", 10 * percent, ARENAS, |round| {
                let mut world = World::new(app(workers)?, &picture)?;
                (0..=round % 4).try_for_each(|_| world.step(FRAME))
            })?;
        }
        if includes(Part::Locks) {
            locks::run(1000 * percent)?;
        }
        Ok(())
    })
}

fn app(workers: usize) -> Result<App> {
    let mut app = App::new();
    app.set_workers(workers)?;
    // Jitter forces frames onto the workers. Frames this small would otherwise stay on the calling
    // thread.
    app.set_jitter(Some(Duration::ZERO));
    app.render_offscreen(Backend::Noop, UVec2::new(640, 360))?;
    Ok(app)
}

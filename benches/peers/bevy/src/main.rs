//! Frameweave's benchmark scenes on Bevy, from the update to the submit, on a noop device.

// The files that are shared with Frameweave look for its names here. See `stand_in`.
extern crate self as frameweave;

mod churn;
mod device;
mod drawn;
#[allow(dead_code, unused_imports)]
#[path = "../../../../render/src/math/mod.rs"]
mod math;
mod motion;
#[allow(dead_code)]
#[path = "../../../../jobs/src/parallel/random.rs"]
mod random;
mod scene;
mod siege;
mod stand_in;

use std::num::NonZero;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use bevy::app::{PluginsState, TaskPoolThreadAssignmentPolicy, TerminalCtrlCHandlerPlugin};
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::render::error_handler::RenderErrorHandler;
use bevy::render::pipelined_rendering::PipelinedRenderingPlugin;
use bevy::time::TimeUpdateStrategy;
use bevy::transform::systems::StaticTransformOptimizations;
use bevy::window::ExitCondition;
use clap::Parser;
#[allow(clippy::single_component_path_imports)]
use glam;

use drawn::Drawn;
use scene::{Scene, Setup, Sprites};
use siege::{Census, Tiles};
use stand_in::{prelude, scenes};

const FRAME: Duration = Duration::from_nanos(16_666_667);
/// Shaders and textures arrive in the first frames. These are never timed.
const START_UP: usize = 4;

/// Runs a scene on Bevy with a noop device, and prints JSON.
#[derive(Parser)]
struct Options {
    /// The scene to run
    scene: Scene,
    /// Number of nodes [default: the sample's]
    #[arg(long)]
    nodes: Option<usize>,
    /// Seed of the scene's random numbers
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Threads of the compute pool [default: one for each core]
    #[arg(long)]
    threads: Option<NonZero<usize>>,
    /// Frames after the start-up; a fifth of them, and at most 30, are warm-up
    #[arg(long, default_value = "50")]
    frames: NonZero<usize>,
    /// Render one frame while the next is simulated
    #[arg(long)]
    pipelined: bool,
    /// Skip unchanged trees when propagating transforms
    #[arg(long)]
    static_transforms: bool,
    /// How sprites are drawn
    #[arg(long, default_value = "plain")]
    sprites: Sprites,
    /// How the ground of `siege` is drawn; no other scene has tiles
    #[arg(long, default_value = "sprites")]
    tiles: Tiles,
}

fn main() -> ExitCode {
    let Err(error) = measure(&Options::parse()) else { return ExitCode::SUCCESS };
    eprintln!("error: {error}");
    ExitCode::FAILURE
}

fn measure(options: &Options) -> Result {
    let mut app = app(options)?;
    let drawn = Drawn::watch(&mut app);
    let nodes = options.nodes.unwrap_or(options.scene.nodes());
    let Options { seed, sprites, tiles, .. } = *options;
    options.scene.build(&mut app, Setup { nodes, seed, sprites, tiles })?;
    while app.plugins_state() == PluginsState::Adding {
        bevy::tasks::tick_global_task_pools_on_main_thread();
    }
    app.finish();
    app.cleanup();

    let frames = options.frames.get();
    let mut times = Vec::new();
    for _ in 0..START_UP + frames {
        let start = Instant::now();
        app.update();
        times.push((start.elapsed(), drawn.last_frame()));
    }
    let (visible, draw_calls) = drawn.last_frame();
    let mut times = times.split_off(START_UP + (frames / 5).min(30));
    if visible > 0 && times.iter().any(|(_, (visible, _))| *visible == 0) {
        return Err("some timed frames drew nothing; ask for more --frames".into());
    }
    times.sort();
    let mut report = serde_json::json!({
        "frame_ms": { "p50": times[(times.len() - 1) / 2].0.as_nanos() as f64 / 1e6 },
        "visible": visible,
        "draw_calls": draw_calls,
        "memory_bytes": memory_stats::memory_stats().map(|memory| memory.physical_mem),
    });
    if matches!(options.scene, Scene::Siege) {
        let census = Census::take(app.world_mut());
        report["visible"] = census.sprites(visible).into();
        report["drawn_items"] = visible.into();
        report["steps"] = census.steps.into();
        report["units"] = census.units.into();
        report["projectiles"] = census.projectiles.into();
    }
    println!("{report}");
    Ok(())
}

fn app(options: &Options) -> Result<App> {
    // By default, half of a small machine's threads are kept for loading.
    let threads = options.threads.map_or_else(bevy::tasks::available_parallelism, NonZero::get);
    let mut pools = TaskPoolOptions::default();
    pools.compute = TaskPoolThreadAssignmentPolicy {
        min_threads: threads,
        max_threads: threads,
        ..pools.compute
    };

    let mut plugins = DefaultPlugins
        .set(TaskPoolPlugin { task_pool_options: pools })
        .set(WindowPlugin {
            primary_window: None,
            exit_condition: ExitCondition::DontExit,
            ..default()
        })
        .set(RenderPlugin {
            render_creation: device::noop()?,
            synchronous_pipeline_compilation: true,
            ..default()
        })
        .disable::<TerminalCtrlCHandlerPlugin>();
    if !options.pipelined {
        plugins = plugins.disable::<PipelinedRenderingPlugin>();
    }

    let mut app = App::new();
    app.add_plugins(plugins).insert_resource(TimeUpdateStrategy::ManualDuration(FRAME));
    app.insert_resource(match options.static_transforms {
        true => StaticTransformOptimizations::Enabled,
        false => StaticTransformOptimizations::Disabled,
    });
    // Bevy's own handler would stop rendering, and tell only its log.
    app.insert_resource(RenderErrorHandler(|error, _, _| {
        eprintln!("error from wgpu: {}", error.description);
        std::process::exit(1)
    }));
    Ok(app)
}

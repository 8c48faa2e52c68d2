//! `frameweave run`.

use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use clap::Parser;
use frameweave::overlay::Overlay;
use frameweave::{App, Backend, Director, Recording, Stats, Status, UVec2, Viewport, Window};
use frameweave_samples::{FRAME, Sample, Settings};
use serde::Serialize;
use serde_json::{Map, Value};

use super::frame_times::{FrameTimes, Percentiles};
use super::input_files::{InputFiles, viewer_if_scene};
use super::input_source::{InputSource, RecordedSettings, Replay};
use super::profiling::{FrameReport, Profiling};
use super::{Error, mode, values, write_json};

/// The length of a headless run that is given no `--frames`.
const HEADLESS_FRAMES: u32 = 300;
/// How long a run lasts if no window opens and it falls back to headless.
const FALLBACK: Duration = Duration::from_secs(3);
/// Stages quicker than this are left out of the table.
const MIN_SHOWN_MS: f64 = 0.005;

#[derive(Parser)]
pub(super) struct Run {
    /// The scene to run [default: galaxy]
    #[arg(value_parser = values::sample(), default_value_ifs = viewer_if_scene())]
    sample: Option<&'static Sample>,
    /// Number of nodes [default: as in `list`]
    #[arg(long, value_name = "N", value_parser = values::nodes)]
    nodes: Option<usize>,
    /// Seed of the scene's random choices
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Worker threads [default: FRAMEWEAVE_WORKERS, or one for each core]
    #[arg(long, value_name = "N", value_parser = values::workers)]
    workers: Option<usize>,
    /// Run every job on the main thread, in serial order
    #[arg(long, conflicts_with = "workers")]
    serial: bool,
    /// Submit each frame while the next is simulated, for one more frame of latency
    #[arg(long)]
    pipelined: bool,
    /// Stop after this many frames [default: 300 if headless]
    #[arg(long, value_name = "N", value_parser = values::frames)]
    frames: Option<u32>,
    /// Most frames a second [default: the display's rate; unpaced if headless]
    #[arg(long, value_name = "N", value_parser = values::fps)]
    fps: Option<f64>,
    /// Draw to a texture, in steps of exactly 1/60 s
    #[arg(long)]
    headless: bool,
    /// Leave out the statistics and controls that F1 hides and shows in a window
    #[arg(long)]
    no_overlay: bool,
    /// Graphics API; noop draws nothing, and is always headless
    #[arg(long, default_value = "auto", value_parser = values::backend())]
    backend: Backend,
    /// Size of the view in pixels
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = values::size)]
    size: UVec2,
    #[command(flatten)]
    files: InputFiles,
    /// Save the last frame
    #[arg(long, value_name = "FILE.png", value_parser = values::png)]
    screenshot: Option<PathBuf>,
    #[command(flatten)]
    profiling: Profiling,
    #[command(flatten)]
    input_source: InputSource,
    /// Print the results as one JSON object
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Results {
    sample: &'static str,
    nodes: usize,
    /// 0 in serial mode.
    workers: usize,
    frames: u64,
    backend: Option<String>,
    visible: usize,
    draw_calls: usize,
    hash: String,
    frame_ms: Percentiles,
    stages: Map<String, Value>,
    /// Resident memory of the process, where the system tells.
    memory_bytes: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    report: Option<FrameReport>,
}

impl Run {
    pub(super) fn execute(mut self, out: &mut impl Write) -> Result<(), Error> {
        let recording = self.follow_recording()?;
        self.check_screenshot(Some(self.backend))?;
        let Self { nodes, seed, pipelined, .. } = self;
        let settings =
            Settings { nodes, seed, pipelined, ..self.files.settings(&[self.sample()])? };
        let mut app = self.sample().build(&settings)?;
        if self.serial {
            app.set_serial();
        } else if let Some(workers) = self.workers {
            app.set_workers(workers)?;
        }
        // Reading the count now reports a bad FRAMEWEAVE_WORKERS before a window opens.
        let workers = app.workers()?;

        let mut times = FrameTimes::new(self.profiling.start(&mut app, self.frames)?);
        self.input_source.start(&mut app, recording, self.header())?;
        if self.headless || self.backend == Backend::Noop {
            let frames = self.frames.unwrap_or(HEADLESS_FRAMES);
            self.offscreen(&mut app, &mut times, frames, self.fps, Duration::MAX)?;
        } else {
            self.in_window(&mut app, &mut times)?;
        }

        self.input_source.announce(times.frames);
        let report = Results::new(self.sample(), workers, &mut app, &mut times)?;
        if let Some(path) = &self.screenshot {
            if app.backend().is_none() {
                self.redraw_offscreen(&mut app)?;
            }
            app.screenshot()?.save(path).map_err(frameweave::Error::from)?;
            eprintln!("Saved the last frame as {}", path.display());
        }
        Ok(if self.json { write_json(out, &report) } else { report.write_table(out) }?)
    }

    fn sample(&self) -> &'static Sample {
        self.sample.unwrap_or(&Sample::ALL[0])
    }

    fn header(&self) -> RecordedSettings {
        RecordedSettings {
            sample: self.sample().name.into(),
            nodes: self.nodes.unwrap_or(self.sample().nodes),
            seed: self.seed,
            texture: self.files.texture.clone(),
            scene: self.files.scene.clone(),
            size: self.size,
        }
    }

    /// Opens the file to replay, if there is one, and takes the run's settings from it.
    fn follow_recording(&mut self) -> Result<Option<Recording>, Error> {
        let outputs = [self.screenshot.as_deref(), self.profiling.trace.as_deref()];
        let Some(Replay { recording, header, sample }) =
            self.input_source.open(self.sample, &outputs)?
        else {
            return Ok(None);
        };
        (self.sample, self.nodes) = (Some(sample), Some(header.nodes));
        (self.seed, self.size) = (header.seed, header.size);
        self.files.texture = self.files.texture.take().or(header.texture);
        self.files.scene = self.files.scene.take().or(header.scene);
        let frames = recording.frames().try_into().unwrap_or(u32::MAX);
        self.frames = Some(self.frames.map_or(frames, |most| most.min(frames)));
        Ok(Some(recording))
    }

    /// Refuses a screenshot that cannot succeed before the run, rather than after it.
    fn check_screenshot(&self, backend: Option<Backend>) -> Result<(), Error> {
        let Some(path) = &self.screenshot else { return Ok(()) };
        if backend == Some(Backend::Noop) {
            return Err(Error::NoPixels);
        }
        match path.parent().filter(|folder| !folder.as_os_str().is_empty()) {
            Some(folder) if !folder.is_dir() => Err(Error::NoFolder(path.clone())),
            _ => Ok(()),
        }
    }

    /// Draws the last frame again offscreen, because closing a window drops its picture.
    fn redraw_offscreen(&self, app: &mut App) -> frameweave::Result<()> {
        let size = app.get::<Viewport>()?.size().as_uvec2();
        app.render_offscreen(self.backend, size.max(UVec2::ONE))
    }

    fn in_window(&self, app: &mut App, times: &mut FrameTimes) -> Result<(), Error> {
        let title = format!("Frameweave: {}", self.sample().name);
        let mut window = Window::new().title(title).size(self.size).backend(self.backend);
        if let Some(fps) = self.fps {
            window = window.frame_limit(fps);
        }
        // The gallery shows an image pixel for pixel, with nothing over it.
        if !self.no_overlay && self.sample().name != "gallery" {
            app.set_overlay(Overlay::new());
        }
        let result = app.run_with(window, |app, work| {
            if let Some(controls) = self.sample().controls.filter(|_| times.frames == 0) {
                eprintln!("Controls: {controls}.");
            }
            times.add(app, self.input_source.work(app, work));
            if self.frames.is_some_and(|frames| times.frames >= frames.into())
                && let Ok(mut director) = app.get_mut::<Director>()
            {
                director.end();
            }
        });
        // The overlay must not show in a screenshot or a headless run that follows.
        app.set_overlay(None);
        match result {
            Err(cause @ (frameweave::Error::Window { .. } | frameweave::Error::Render(_)))
                if times.frames == 0 =>
            {
                let (frames, longest, length) = match self.frames {
                    Some(frames) => (frames, Duration::MAX, format!("{frames} frames")),
                    None => (u32::MAX, FALLBACK, format!("{} seconds", FALLBACK.as_secs())),
                };
                eprintln!("{cause}\nRunning headless for {length} instead.");
                self.offscreen(app, times, frames, self.fps.or(Some(60.0)), longest)
            }
            result => Ok(result?),
        }
    }

    fn offscreen(
        &self,
        app: &mut App,
        times: &mut FrameTimes,
        frames: u32,
        fps: Option<f64>,
        longest: Duration,
    ) -> Result<(), Error> {
        // Relaxed: the flag guards no other data.
        static INTERRUPTED: AtomicBool = AtomicBool::new(false);
        if let Err(cause) = ctrlc::set_handler(|| INTERRUPTED.store(true, Ordering::Relaxed)) {
            log::debug!("Ctrl-C will not end this run in order: {cause}");
        }
        app.render_offscreen(self.backend, self.size)?;
        self.check_screenshot(app.backend())?;

        let period = fps.map_or(Duration::ZERO, |fps| Duration::from_secs_f64(fps.recip()));
        let begun = Instant::now();
        let mut due = begun;
        for _ in 0..frames {
            if let Some(early) = due.checked_duration_since(Instant::now()) {
                let _wait = frameweave::profile::wait("pacing");
                std::thread::sleep(early);
            }
            let start = Instant::now();
            if app.step(FRAME)? == Status::Ended {
                break;
            }
            times.add(app, self.input_source.work(app, start.elapsed()));
            // Paces as `App::set_frame_limit` does; its `tick` cannot be used, as it would not give
            // exact deltas. Deadlines are one period apart. After falling a whole frame behind they
            // restart from now, so that no burst of frames follows.
            due = if start - due < period { due } else { start } + period;
            if INTERRUPTED.load(Ordering::Relaxed) || begun.elapsed() >= longest {
                break;
            }
        }
        Ok(())
    }
}

impl Results {
    fn new(
        sample: &Sample,
        workers: usize,
        app: &mut App,
        times: &mut FrameTimes,
    ) -> Result<Self, Error> {
        let memory_bytes = memory_stats::memory_stats().map(|memory| memory.physical_mem);
        let hash = app.recorded_hash().unwrap_or_else(|| app.state_hash());
        let (nodes, hash) = (app.scene().len(), format!("{hash:016x}"));
        let stats = app.get::<Stats>()?;
        Ok(Self {
            sample: sample.name,
            nodes,
            workers,
            frames: times.frames,
            backend: times.backend.map(|backend| backend.to_string()),
            visible: stats.visible,
            draw_calls: stats.draw_calls,
            hash,
            frame_ms: times.frame_ms(),
            stages: times.stages().map(|(path, median)| (path.into(), median.into())).collect(),
            memory_bytes,
            report: times.profilers.finish()?,
        })
    }

    fn write_table(&self, out: &mut impl Write) -> io::Result<()> {
        let Self { sample, nodes, frames, visible, draw_calls, hash, .. } = self;
        let (mode, backend) = (mode(self.workers), self.backend.as_deref().unwrap_or("none"));
        writeln!(out, "{sample}: {nodes} nodes, {mode}, {frames} frames, backend {backend}")?;
        writeln!(out, "visible {visible}, draw calls {draw_calls}, hash {hash}\n")?;

        let stages = self.stages.iter().filter_map(|(path, median)| Some((path, median.as_f64()?)));
        let stages: Vec<_> = stages.filter(|&(_, median)| median >= MIN_SHOWN_MS).collect();
        let width = stages.iter().map(|(path, _)| path.len()).fold(12, usize::max);
        writeln!(out, "{:<width$}  median ms", "stage")?;
        for (path, median) in stages {
            writeln!(out, "{path:<width$}  {median:>9.3}")?;
        }
        let Percentiles { p50, p99, max } = self.frame_ms;
        writeln!(out, "{:<width$}  {p50:>9.3}  (p99 {p99:.3}, max {max:.3})", "whole frame")?;
        self.report.iter().try_for_each(|FrameReport(report)| write!(out, "\n{report}"))
    }
}

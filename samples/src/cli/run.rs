//! `frameweave run`.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use clap::Parser;
use frameweave::overlay::Overlay;
use frameweave::{App, Backend, Director, Recording, Save, Status, Time, UVec2, Viewport, Window};
use frameweave_samples::{FRAME, Sample, Settings};

use super::console::notice;
use super::frame_times::FrameTimes;
use super::input_files::{self, InputFiles, viewer_if_scene};
use super::input_source::{InputSource, RecordedSettings, Replay};
use super::network::Network;
use super::output_file::{self, OutputFile};
use super::profiling::Profiling;
use super::results::Results;
use super::saves::{Loaded, SavedSettings, Saves};
use super::values::WorkerChoice;
use super::{Error, interrupt, values, write_json};

/// The length of a headless run that is given no `--frames`.
const HEADLESS_FRAMES: u32 = 300;
/// How long a run lasts if no window opens and it falls back to headless.
const FALLBACK: Duration = Duration::from_secs(3);
/// How long an unpaced run rests after a frame in which it had to wait for the other player.
const WAIT_FOR_PEER: Duration = Duration::from_millis(1);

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
    /// Worker threads, or `auto` to follow the best count [default: FRAMEWEAVE_WORKERS, or one for
    /// each core]
    #[arg(long, value_name = "N", value_parser = values::worker_choice)]
    workers: Option<WorkerChoice>,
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
    /// Play no sound in a window; a headless run never does
    #[arg(long)]
    mute: bool,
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
    #[command(flatten)]
    saves: Saves,
    #[command(flatten)]
    network: Network,
    /// Print the results as one JSON object
    #[arg(long)]
    json: bool,
}

impl Run {
    pub(super) fn execute(mut self, out: &mut impl Write) -> Result<(), Error> {
        let recording = self.follow_recording()?;
        let loaded = self.follow_save()?;
        self.saves.check(self.sample())?;
        self.network.check(self.sample())?;
        self.check_screenshot(Some(self.backend))?;
        let save = OutputFile::check("--save", self.saves.save.as_deref())?;
        let record = OutputFile::check("--record", self.input_source.record.as_deref())?;
        let trace = OutputFile::check("--trace", self.profiling.trace.as_deref())?;
        let screenshot = OutputFile::check("--screenshot", self.screenshot.as_deref())?;
        let Self { nodes, seed, pipelined, .. } = self;
        let settings =
            Settings { nodes, seed, pipelined, ..self.files.settings(&[self.sample()])? };
        let mut inputs = input_files::paths(&settings);
        inputs.extend(self.input_source.replay.as_deref());
        let outputs = [&record, &trace, &screenshot, &save];
        output_file::check_distinct(outputs.into_iter().flatten(), &inputs)?;
        // A save may replace the one that the run went on from, unless a recording needs that.
        let others = outputs.into_iter().take(if self.input_source.has_file() { 4 } else { 3 });
        output_file::check_distinct(others.flatten(), self.saves.load.as_deref().as_slice())?;

        let mut app = self.build(&settings)?;
        loaded.map_or(Ok(()), |save| app.load(&save))?;
        // Reading the count now reports a bad FRAMEWEAVE_WORKERS before a window opens.
        let workers = app.workers()?;
        let mut times = FrameTimes::new(self.profiling.start(&mut app, self.frames, trace)?);
        interrupt::listen();
        let first_step = app.get::<Time>()?.step();
        let started = self.start(&mut app, recording);
        let ran = started.and_then(|()| self.run_frames(&mut app, &mut times));

        // A first frame that fails is recorded all the same, and is worth keeping.
        if let Some(record) = record.as_ref().filter(|_| times.frames == 0)
            && app.recorded_hash().is_none()
        {
            app.stop_recording();
            record.remove_if_new();
        }
        let traced = times.profilers.finish_trace();
        // A game whose other player has left is as sound as ever, and worth keeping.
        let is_sound = matches!(ran, Ok(()) | Err(Error::App(frameweave::Error::Network { .. })));
        let kept = match is_sound && times.frames > 0 {
            true => self.saves.finish(&mut app, &self.game()),
            false => Ok(()),
        };
        if ran.is_err() {
            return Error::first_of([ran, traced, kept]);
        }
        let steps = app.get::<Time>()?.step().saturating_sub(first_step);
        let complete = self.check_complete(if self.network.is_on() { steps } else { times.frames });
        if complete.is_ok() || record.is_some() {
            self.input_source.announce(times.frames);
        }
        let results = Results::new(self.sample(), workers, &mut app, &times);
        let saved = screenshot.map_or(Ok(()), |file| self.save_screenshot(&mut app, &file.path));
        let printed = results.and_then(|results| {
            Ok(if self.json { write_json(out, &results) } else { results.write_table(out) }?)
        });
        Error::first_of([traced, kept, saved, printed, complete])
    }

    fn build(&self, settings: &Settings) -> frameweave::Result<App> {
        let mut app = self.sample().build(settings)?;
        #[cfg(feature = "sound")]
        if !self.mute && !self.is_headless() {
            self.sample().add_sound(&mut app, frameweave::sound::Audio::new)?;
        }
        if self.serial {
            app.set_serial();
        } else if let Some(workers) = self.workers {
            match workers {
                WorkerChoice::Count(count) => app.set_workers(count)?,
                WorkerChoice::Auto => app.set_auto_workers(None)?,
            }
        }
        Ok(app)
    }

    fn start(&self, app: &mut App, recording: Option<Recording>) -> Result<(), Error> {
        self.input_source.start(app, recording, self.header())?;
        self.saves.rollback.map_or(Ok(()), |steps| app.check_rollback(steps))?;
        self.network.start(app, self.frames_wanted())
    }

    fn run_frames(&self, app: &mut App, times: &mut FrameTimes) -> Result<(), Error> {
        match self.frames_wanted() {
            Some(frames) if self.is_headless() => {
                self.offscreen(app, times, frames, self.fps, None)?;
            }
            _ => self.in_window(app, times)?,
        }
        if times.frames == 0 { Err(Error::NoFrames) } else { Ok(()) }
    }

    fn is_headless(&self) -> bool {
        self.headless || self.backend == Backend::Noop
    }

    /// `None` for a window that stays open until the user ends it.
    fn frames_wanted(&self) -> Option<u32> {
        self.frames.or(self.is_headless().then_some(HEADLESS_FRAMES))
    }

    /// Fails if a signal cut the run short, or if anything cut a replay short. A user who quits a
    /// live run in its window has asked for no more frames.
    fn check_complete(&self, done: u64) -> Result<(), Error> {
        let is_owed = interrupt::has_come() || self.input_source.replay.is_some();
        match self.frames_wanted() {
            Some(wanted) if is_owed && done < wanted.into() => {
                Err(Error::Unfinished { done, wanted })
            }
            _ => Ok(()),
        }
    }

    fn sample(&self) -> &'static Sample {
        self.sample.unwrap_or(&Sample::ALL[0])
    }

    fn game(&self) -> SavedSettings {
        let nodes = self.nodes.unwrap_or(self.sample().nodes);
        SavedSettings { sample: self.sample().name.into(), nodes, seed: self.seed }
    }

    fn header(&self) -> RecordedSettings {
        RecordedSettings {
            game: self.game(),
            load: self.saves.load.clone(),
            texture: self.files.texture.clone(),
            scene: self.files.scene.clone(),
            size: self.size,
        }
    }

    /// Opens the file to replay, if there is one, and takes the run's settings from it.
    fn follow_recording(&mut self) -> Result<Option<Recording>, Error> {
        let Some(Replay { recording, header, sample }) = self.input_source.open(self.sample)?
        else {
            return Ok(None);
        };
        (self.sample, self.nodes) = (Some(sample), Some(header.game.nodes));
        (self.seed, self.size) = (header.game.seed, header.size);
        self.saves.load = self.saves.load.take().or(header.load);
        // Going back changes what is cosmetic, and that is in a frame's hash.
        self.input_source.unchecked |= self.saves.rollback.is_some();
        self.files.texture = self.files.texture.take().or(header.texture);
        self.files.scene = self.files.scene.take().or(header.scene);
        let frames = recording.frames().try_into().unwrap_or(u32::MAX);
        if self.frames.is_some_and(|wanted| wanted > frames) {
            notice!("The recording holds only {frames} frames.");
        }
        self.frames = Some(self.frames.map_or(frames, |most| most.min(frames)));
        Ok(Some(recording))
    }

    /// Opens the file to load, if there is one, and takes the run's settings from it.
    fn follow_save(&mut self) -> Result<Option<Save>, Error> {
        let loaded = self.saves.open(self.sample)?;
        Ok(loaded.map(|Loaded { save, settings, sample }| {
            (self.sample, self.nodes, self.seed) =
                (Some(sample), Some(settings.nodes), settings.seed);
            save
        }))
    }

    /// Refuses a screenshot that cannot succeed before the run, rather than after it.
    fn check_screenshot(&self, backend: Option<Backend>) -> Result<(), Error> {
        let has_no_pixels = backend == Some(Backend::Noop);
        if has_no_pixels && self.screenshot.is_some() { Err(Error::NoPixels) } else { Ok(()) }
    }

    fn save_screenshot(&self, app: &mut App, path: &Path) -> Result<(), Error> {
        // Closing a window drops its picture, so the last frame is drawn again offscreen.
        if app.backend().is_none() {
            let size = app.get::<Viewport>()?.size().as_uvec2();
            app.render_offscreen(self.backend, size.max(UVec2::ONE))?;
        }
        app.screenshot()?.save(path).map_err(frameweave::Error::from)?;
        notice!("Saved the last frame as {}", path.display());
        Ok(())
    }

    fn in_window(&self, app: &mut App, times: &mut FrameTimes) -> Result<(), Error> {
        let title = format!("Frameweave: {}", self.sample().name);
        let mut window = Window::new()
            .title(title)
            .size(self.size)
            .backend(self.backend)
            .end_when(interrupt::flag());
        if let Some(fps) = self.fps {
            window = window.frame_limit(fps);
        }
        // The gallery shows an image pixel for pixel, with nothing over it.
        if !self.no_overlay && self.sample().name != "gallery" {
            app.set_overlay(Overlay::new());
        }
        let may_load = self.input_source.record.is_none() && !self.network.is_on();
        // A replay's keys were pressed long ago, and must not overwrite a file now.
        let has_keys = self.sample().has_snapshots && self.input_source.replay.is_none();
        let mut keys = has_keys.then(|| self.saves.keys(self.game(), may_load));
        let frames = self.frames.filter(|_| !self.network.is_on());
        let result = app.run_with(window, |app, work| {
            if let Some(controls) = self.sample().controls.filter(|_| times.frames == 0) {
                notice!("Controls: {controls}.");
            }
            times.add(app, self.input_source.work(app, work));
            // Any frame may be the last, and a headless replay must report the same hash for it.
            times.step_hash = self.input_source.has_file().then(|| app.step_hash());
            keys.iter_mut().for_each(|keys| keys.obey(app));
            if frames.is_some_and(|frames| times.frames >= frames.into())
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
                    Some(frames) => (frames, None, format!("{frames} frames")),
                    None => (u32::MAX, Some(FALLBACK), format!("{} seconds", FALLBACK.as_secs())),
                };
                notice!("{cause}\nRunning headless for {length} instead.");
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
        longest: Option<Duration>,
    ) -> Result<(), Error> {
        app.render_offscreen(self.backend, self.size)?;
        self.check_screenshot(app.backend())?;

        let period = fps.map_or(Duration::ZERO, |fps| Duration::from_secs_f64(fps.recip()));
        let mut due = Instant::now();
        let end = longest.map(|longest| due + longest);
        // A connection ends the app by itself.
        for _ in 0..if self.network.is_on() { u64::MAX } else { frames.into() } {
            interrupt::sleep_until(due);
            if interrupt::has_come() {
                break;
            }
            let (start, step) = (Instant::now(), app.get::<Time>()?.step());
            if app.step(FRAME)? == Status::Ended {
                break;
            }
            times.add(app, self.input_source.work(app, start.elapsed()));
            if self.network.is_on() && app.get::<Time>()?.step() == step {
                std::thread::sleep(WAIT_FOR_PEER);
            }
            // Paces as `App::set_frame_limit` does; its `tick` cannot be used, as it would not give
            // exact deltas. Deadlines are one period apart. After falling a whole frame behind they
            // restart from now, so that no burst of frames follows.
            due = if start - due < period { due } else { start } + period;
            if end.is_some_and(|end| due.max(Instant::now()) >= end) {
                break;
            }
        }
        Ok(())
    }
}

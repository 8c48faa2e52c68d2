//! Builds an app for each mode in each round, and times its frames.

use std::time::{Duration, Instant};

use cpu_time::ProcessTime;

use super::Bench;
use crate::error::within;
use crate::tools::profile::tuning::{self, median};
use crate::tools::profile::{Profiler, Report, Timeline};
use crate::update::{PATIENCE, Tasks};
use crate::{App, Error, Recording, Result, Stats, Status};

const ROUNDS: u64 = 5;
const FRAMES: u32 = 40;
/// The untimed frames of a round. A short recording gives only its first fifth.
const WARM_UP: u64 = 10;

#[derive(Clone, Copy, Default)]
pub(super) struct Mode {
    /// 0 in serial mode, and the whole pool if the count is automatic.
    pub(super) workers: usize,
    pub(super) is_auto: bool,
}

impl Mode {
    pub(super) fn name(self) -> String {
        if self.is_auto { "auto".into() } else { tuning::mode(self.workers) }
    }
}

/// What one mode measured, over all rounds.
#[derive(Default)]
pub(super) struct Measurements {
    pub(super) mode: Mode,
    pub(super) times: Vec<Duration>,
    /// Each round's median frame.
    pub(super) medians: Vec<Duration>,
    pub(super) cpu: Duration,
    pub(super) backend: Option<String>,
    pub(super) nodes: usize,
    pub(super) hash: u64,
    pub(super) step_hash: u64,
}

pub(super) struct Rounds<'a, 'b, B> {
    bench: &'a mut Bench<'b>,
    build: B,
    modes: Vec<Mode>,
    warm_up: u64,
    frames: u64,
    /// The frames that have run, and that will in all.
    done: u64,
    total: u64,
}

impl<'a, 'b, B: FnMut() -> Result<App>> Rounds<'a, 'b, B> {
    /// `has_untimed_round` says whether [`profile`](Self::profile) or [`check`](Self::check) will
    /// run.
    pub(super) fn new(
        bench: &'a mut Bench<'b>,
        build: B,
        modes: Vec<Mode>,
        has_untimed_round: bool,
    ) -> Result<Self> {
        let (mut warm_up, mut frames) = (WARM_UP, u64::from(bench.frames.unwrap_or(FRAMES)));
        within("the frames in a round", frames as f64, 1.0, u32::MAX.into())?;
        if let Some(recorded) = bench.recording.as_ref().map(Recording::frames) {
            within("the number of recorded frames", recorded as f64, 1.0, u32::MAX.into())?;
            warm_up = WARM_UP.min(recorded / 5);
            frames = bench.frames.map_or(u64::MAX, u64::from).min(recorded - warm_up);
        }
        let turns = ROUNDS * modes.len() as u64 + u64::from(has_untimed_round);
        let total = turns.saturating_mul(warm_up + frames);
        Ok(Self { bench, build, modes, warm_up, frames, done: 0, total })
    }

    /// Makes the frame report in a round of its own, because timing each chunk would slow the timed
    /// rounds. It runs in serial mode, where no other thread can slow a chunk.
    pub(super) fn profile(&mut self) -> Result<Report> {
        let mut app = self.start(Mode::default(), true)?;
        app.insert(Timeline::default());
        let mut profiler = self.bench.without.iter().fold(Profiler::new(), Profiler::without);
        for _ in 0..self.frames {
            self.frame(&mut app)?;
            profiler.add(&*app.get::<Timeline>()?);
        }
        Ok(profiler.report()?)
    }

    /// Compares the app with the recording.
    pub(super) fn check(&mut self) -> Result<()> {
        let mut app = self.start(Mode::default(), true)?;
        (0..self.frames).try_for_each(|_| self.frame(&mut app).map(drop))
    }

    pub(super) fn time(mut self) -> Result<Vec<Measurements>> {
        let modes = self.modes.iter().map(|&mode| Measurements { mode, ..Measurements::default() });
        let (mut measured, mut first_hash) = (Vec::from_iter(modes), None);
        for _ in 0..ROUNDS {
            for measurements in &mut measured {
                self.add_round(measurements)?;
                let found = measurements.hash;
                let expected = *first_hash.get_or_insert(found);
                if found != expected {
                    let (name, mode) = (self.bench.name.clone(), measurements.mode.name());
                    return Err(Error::HashesDiffer { name, mode, found, expected });
                }
            }
        }
        Ok(measured)
    }

    fn add_round(&mut self, to: &mut Measurements) -> Result<()> {
        // Hashing every frame would count as CPU time, and would change what the caches hold.
        let mut app = self.start(to.mode, false)?;
        let (first, cpu) = (to.times.len(), ProcessTime::now());
        for _ in 0..self.frames {
            to.times.push(self.frame(&mut app)?);
        }
        to.cpu += cpu.elapsed();
        to.medians.push(median(&mut to.times[first..]));
        (to.nodes, to.hash, to.step_hash) = (app.scene().len(), app.state_hash(), app.step_hash());
        #[cfg(feature = "gpu")]
        {
            to.backend = app.backend().map(|backend| backend.to_string());
        }
        Ok(())
    }

    /// Builds an app, and warms it up.
    fn start(&mut self, mode: Mode, checks_hashes: bool) -> Result<App> {
        let mut app = (self.build)()?;
        match mode.workers {
            0 => app.set_serial(),
            most if mode.is_auto => app.set_auto_workers(Some(most))?,
            count => app.set_workers(count)?,
        }
        #[cfg(feature = "gpu")]
        if app.backend().is_none() {
            let size = app.get::<crate::Viewport>()?.pixels;
            app.render_offscreen(crate::Backend::Noop, size)?;
        }
        if let Some(recording) = &self.bench.recording {
            let recording = recording.reopen()?;
            app.replay(if checks_hashes { recording } else { recording.unchecked() })?;
        }
        (0..self.warm_up).try_for_each(|_| self.frame(&mut app).map(drop))?;
        Ok(app)
    }

    /// Runs a frame, and returns its time.
    fn frame(&mut self, app: &mut App) -> Result<Duration> {
        // A background task must end in the same frame of every round. A replay sees to that
        // itself.
        let is_replaying = app.engine().input_source.is_replaying();
        let spawned = app.get::<Tasks>()?.spawned;
        if !is_replaying && !app.remote().mailbox().await_tasks(spawned, PATIENCE) {
            return Err(Error::EndlessTask { waited: PATIENCE });
        }
        let start = Instant::now();
        let status = app.step(self.bench.delta)?;
        let elapsed = start.elapsed();
        if status != Status::Running {
            return Err(Error::TuningCutShort);
        }
        self.done += 1;
        (self.bench.progress)(self.done, self.total);
        // A replay also reads its file and waits for tasks, which the engine's figure leaves out.
        Ok(if is_replaying { app.get::<Stats>()?.frame_time } else { elapsed })
    }
}

//! Running a user's app serially and in parallel, side by side.

mod blame;
mod probes;

use std::collections::{BTreeSet, HashMap};
use std::fmt;
use std::time::Duration;

use frameweave_jobs::Key;

use super::check::probes::Probes;
use crate::app::{App, parts};
use crate::error::{Error, Result};
use crate::schedule::Loop;
use crate::update::{PATIENCE, Status, Tasks};
use blame::{FrameSamples, blame};

type Script<'a> = Box<dyn FnMut(u64, &mut App) -> Result<()> + 'a>;

/// A test that an app comes to the same [`state_hash`](App::state_hash) in serial mode as on
/// workers whose schedule is shaken. If not, it names the first frame and job that differ.
///
/// ```
/// # use frameweave::prelude::*;
/// fn build() -> Result<App> {
///     let mut app = App::new();
///     app.add_job(Phase::Update, "grow", |commands: Commands| commands.spawn(|node| node))?;
///     Ok(app)
/// }
///
/// DeterminismCheck::new().frames(10).run(build)?;
/// # Ok::<(), Error>(())
/// ```
#[must_use]
pub struct DeterminismCheck<'a> {
    frames: u64,
    workers: usize,
    jitter: Duration,
    delta: Duration,
    script: Script<'a>,
}

impl<'a> DeterminismCheck<'a> {
    /// 300 frames of 1/60 s, against 4 workers with 200 µs of jitter.
    pub fn new() -> Self {
        Self {
            frames: 300,
            workers: 4,
            jitter: Duration::from_micros(200),
            delta: Duration::from_nanos(16_666_667),
            script: Box::new(|_, _| Ok(())),
        }
    }

    /// The most frames to run. The check also stops when the app ends.
    pub fn frames(self, frames: u64) -> Self {
        Self { frames, ..self }
    }

    /// The parallel app's workers.
    pub fn workers(self, workers: usize) -> Self {
        Self { workers, ..self }
    }

    /// The parallel app's [jitter](App::set_jitter).
    pub fn jitter(self, jitter: Duration) -> Self {
        Self { jitter, ..self }
    }

    /// The time between frames.
    pub fn delta(self, delta: Duration) -> Self {
        Self { delta, ..self }
    }

    /// Calls `script` for each app before each frame, with the frame's number, to send input and
    /// edits. The first frame is 1.
    pub fn before_frame(self, script: impl FnMut(u64, &mut App) -> Result<()> + 'a) -> Self {
        Self { script: Box::new(script), ..self }
    }

    /// The most frames to run.
    pub fn get_frames(&self) -> u64 {
        self.frames
    }

    /// The parallel app's workers.
    pub fn get_workers(&self) -> usize {
        self.workers
    }

    /// The parallel app's jitter.
    pub fn get_jitter(&self) -> Duration {
        self.jitter
    }

    /// The time between frames.
    pub fn get_delta(&self) -> Duration {
        self.delta
    }

    /// Builds two apps, which must share nothing, and steps them together. `build` may start a
    /// [replay](App::replay). Otherwise each frame first waits for all background tasks.
    ///
    /// It logs a warning that names the app's [unhashed types](App::unhashed_types).
    ///
    /// # Errors
    ///
    /// [`Error::NotDeterministic`], or whatever failed in `build` or in a frame.
    pub fn run(self, build: impl FnMut() -> Result<App>) -> Result<()> {
        let mut unhashed = BTreeSet::new();
        let outcome = self.compare(build, &mut unhashed);
        if !unhashed.is_empty() {
            let names = Vec::from_iter(unhashed).join("`, `");
            log::warn!(
                "the determinism check cannot see `{names}`; add them with `App::hash_resource` or `App::hash_behaviour`"
            );
        }
        outcome
    }

    /// Adds to `unhashed` the types that any frame had and no hash covers.
    fn compare(
        mut self,
        mut build: impl FnMut() -> Result<App>,
        unhashed: &mut BTreeSet<String>,
    ) -> Result<()> {
        let (mut serial, mut parallel) = (Subject::new(build()?)?, Subject::new(build()?)?);
        serial.app.set_serial();
        parallel.app.set_workers(self.workers)?;
        parallel.app.set_jitter(Some(self.jitter));
        let no_job = |frame, cause| Err(Error::NotDeterministic { frame, job: None, cause });
        if serial.parts()? != parallel.parts()? {
            return no_job(0, "the two apps differ as they are built".into());
        }
        for frame in 1..=self.frames {
            let (status, ours) = serial.step(frame, &mut self)?;
            let (other_status, theirs) = parallel.step(frame, &mut self)?;
            unhashed.extend(serial.app.unhashed_types());
            if status != other_status {
                return no_job(frame, format!("one is {status:?} and the other {other_status:?}"));
            }
            if ours.after != theirs.after {
                return Err(blame(frame, ours, &theirs));
            }
            if status == Status::Ended {
                break;
            }
        }
        Ok(())
    }
}

impl Default for DeterminismCheck<'_> {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for DeterminismCheck<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("DeterminismCheck").field("frames", &self.frames).finish_non_exhaustive()
    }
}

/// One of the two apps.
struct Subject {
    app: App,
    probes: Probes,
}

impl Subject {
    fn new(mut app: App) -> Result<Self> {
        let probes = Probes::default();
        let placed = probes.clone();
        app.engine().make_graph = Some(Box::new(move |from, extent| placed.graph(from, extent)));
        app.get_mut::<Loop>()?.is_edited = true;
        Ok(Self { app, probes })
    }

    fn step(
        &mut self,
        frame: u64,
        check: &mut DeterminismCheck<'_>,
    ) -> Result<(Status, FrameSamples)> {
        (check.script)(frame, &mut self.app)?;
        let spawned = self.app.get::<Tasks>()?.spawned;
        let is_replaying = self.app.engine().input_source.is_replaying();
        if !is_replaying && !self.app.remote().mailbox().await_tasks(spawned, PATIENCE) {
            return Err(Error::EndlessTask { waited: PATIENCE });
        }
        let before = self.parts()?;
        let status = match self.app.step(check.delta) {
            // A difference from the recording is ignored: the recorded run may be the one that was
            // wrong.
            Err(Error::ReplayDiffers { .. }) => Status::Running,
            outcome => outcome?,
        };
        Ok((status, FrameSamples { before, samples: self.probes.take(), after: self.parts()? }))
    }

    fn parts(&mut self) -> Result<HashMap<Key, u64>> {
        let engine = self.app.engine();
        let (from, workers) = (&engine.resources, engine.threads.workers());
        Ok(parts(from)?.iter().map(|part| (part.name, part.hash(from, workers))).collect())
    }
}

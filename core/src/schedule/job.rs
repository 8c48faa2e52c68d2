//! The jobs and groups that users put in the loop.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use frameweave_jobs::{BoxError, Key, Run};

use super::bind::{Binding, GraphJob, bind, condition};
use super::param::Read;
use super::resources::{AnyValue, Resources};
use super::signature::{ConditionFn, JobFn, Params, check, needs_of};
use crate::error::{Error, Result};
use crate::id::SceneId;

/// A [`Job`](crate::Job), a [`Group`](crate::Group), or whatever was taken out of a loop.
#[derive(Debug)]
pub struct Entry {
    pub(crate) entry: frameweave_jobs::Entry<Resources>,
    pub(crate) checks: Checks,
}

impl Entry {
    /// What the parameters of its jobs and conditions share with the engine.
    pub(crate) fn shared_state(&self) -> impl Iterator<Item = AnyValue> {
        let bindings = self.entry.walk("").filter_map(|(_, entry)| entry.tag::<Binding>());
        bindings.flat_map(|binding| binding.shared.iter().cloned())
    }
}

/// What the loop checks before it accepts a job or group.
#[derive(Debug, Default)]
pub(crate) struct Checks {
    /// The resources that must exist.
    pub(crate) resources: Vec<Key>,
    /// The first conflict among a closure's parameters. It is reported on insertion, because
    /// `Job::new` cannot fail.
    pub(crate) fault: Option<Error>,
}

impl Checks {
    fn of<P: Params>(name: &str) -> Self {
        let resources = needs_of::<P>().resources.iter().map(|id| id.key).collect();
        Self { resources, fault: check::<P>(name).err() }
    }

    fn and(mut self, other: Self) -> Self {
        self.resources.extend(other.resources);
        Self { fault: self.fault.or(other.fault), ..self }
    }
}

/// The resource that names the top scene, so that the jobs of covered scenes can pause. It is kept
/// apart from the scene, so that reading it conflicts with the scene switch alone.
#[derive(Default)]
pub(crate) struct ActiveScene(pub(crate) SceneId);

/// Decides whether a user's job runs in this frame. The job's closure shares it with the `Job`,
/// whose builder methods set it; after that it is only read.
#[derive(Debug, Default)]
pub(crate) struct Gate {
    always: AtomicBool,
    stateless: AtomicBool,
    scene: OnceLock<SceneId>,
}

impl Gate {
    /// Whether the job runs only while playing is on.
    pub(crate) fn needs_playing(&self) -> bool {
        !self.always.load(Relaxed)
    }

    pub(super) fn is_stateless(&self) -> bool {
        self.stateless.load(Relaxed)
    }

    /// The scene that the job belongs to.
    pub(crate) fn scene(&self) -> Option<SceneId> {
        self.scene.get().copied()
    }

    fn guard<F: FnMut(&Resources, &Run<'_>) -> Result<(), BoxError>>(
        self: Arc<Self>,
        mut work: F,
    ) -> impl FnMut(&Resources, &Run<'_>) -> Result<(), BoxError> {
        move |from, run| {
            let is_covered = match self.scene.get() {
                Some(&scene) => Read::<ActiveScene>::from(from)?.0 != scene,
                None => false,
            };
            let is_due = from.mode.playing || self.always.load(Relaxed);
            if is_due && !is_covered { work(from, run) } else { Ok(()) }
        }
    }
}

/// A named closure for the [`Loop`](crate::Loop). Its parameters are its access.
///
/// ```
/// # use frameweave::prelude::*;
/// # use std::time::Duration;
/// # let mut app = App::new();
/// let gizmos = Job::new("gizmos", |lines: Read<DebugLines>| {
///     lines.add(Vec3::ZERO, Vec3::X * 100.0, Color::RED);
/// });
/// app.get_mut::<Loop>()?.add(Phase::PostLateUpdate, gizmos.run_always())?;
/// # Ok::<(), Error>(())
/// ```
#[derive(Debug)]
pub struct Job {
    job: GraphJob,
    gate: Arc<Gate>,
    checks: Checks,
}

impl Job {
    /// A job that may run on any thread.
    #[track_caller]
    pub fn new<P: Params>(name: &str, work: impl JobFn<P> + Send) -> Self {
        let (gate, state) = (Arc::<Gate>::default(), P::State::default());
        let binding = Binding::new::<P, _>(&work, &state, Some(gate.clone()));
        let job = GraphJob::new(name, gate.clone().guard(bind(work, state)));
        Self::from::<P>(name, job.tagged(binding), gate)
    }

    /// A job for the main thread, where it must also be made. It need not be `Send`.
    #[track_caller]
    pub fn on_main_thread<P: Params>(name: &str, work: impl JobFn<P>) -> Self {
        let (gate, state) = (Arc::<Gate>::default(), P::State::default());
        let binding = Binding::new::<P, _>(&work, &state, Some(gate.clone()));
        let job = GraphJob::on_main_thread(name, gate.clone().guard(bind(work, state)));
        Self::from::<P>(name, job.tagged(binding), gate)
    }

    /// Runs even while [playing](crate::Director::set_playing) is off.
    #[must_use]
    pub fn run_always(self) -> Self {
        self.gate.always.store(true, Relaxed);
        self
    }

    /// Says that nothing which its closure has captured carries over from one fixed step to the
    /// next: it is constant, or working memory. Snapshots refuse a job of `FixedUpdate` that has
    /// captured anything, unless it says this.
    #[must_use]
    pub fn stateless(self) -> Self {
        self.gate.stateless.store(true, Relaxed);
        self
    }

    /// Waits for the job or group at `path`, which must stand earlier in the loop.
    #[must_use]
    pub fn after(self, path: &str) -> Self {
        Self { job: self.job.after(path), ..self }
    }

    /// Holds back the job or group at `path`, which must stand later in the loop.
    #[must_use]
    pub fn before(self, path: &str) -> Self {
        Self { job: self.job.before(path), ..self }
    }

    pub(crate) fn owned_by(self, scene: SceneId) -> Self {
        self.gate.scene.get_or_init(|| scene);
        Self { job: self.job.reads(Key::of::<ActiveScene>()), ..self }
    }

    fn from<P: Params>(name: &str, job: GraphJob, gate: Arc<Gate>) -> Self {
        Self { job: job.touches(&needs_of::<P>().access), gate, checks: Checks::of::<P>(name) }
    }
}

/// Jobs and groups under one name. A group is no barrier, unless it repeats.
///
/// ```
/// # use frameweave::prelude::*;
/// # use std::time::Duration;
/// # let mut app = App::new();
/// let hourly = Group::new("hourly")
///     .run_if(|time: Read<Time>| time.frame() % 216_000 == 0)
///     .with(Job::new("save", |scene: Read<Scene>| println!("{} nodes", scene.len())));
/// app.get_mut::<Loop>()?.add(Phase::Update, hourly)?;
/// # Ok::<(), Error>(())
/// ```
#[derive(Debug)]
pub struct Group {
    name: String,
    group: frameweave_jobs::Group<Resources>,
    checks: Checks,
}

impl Group {
    /// An empty group.
    pub fn new(name: &str) -> Self {
        let group = frameweave_jobs::Group::new(name);
        Self { name: name.to_owned(), group, checks: Checks::default() }
    }

    /// Adds a job or group at the end.
    #[must_use]
    pub fn with(self, entry: impl Into<Entry>) -> Self {
        let Entry { entry, checks } = entry.into();
        Self { group: self.group.with(entry), checks: self.checks.and(checks), ..self }
    }

    /// Runs the group only if `test` holds. Replaces any earlier condition.
    #[must_use]
    #[track_caller]
    pub fn run_if<P: Params>(self, test: impl ConditionFn<P>) -> Self {
        let checks = self.checks.and(Checks::of::<P>(&self.name));
        Self { group: self.group.run_if(condition(test)), checks, ..self }
    }

    /// Runs the group for as long as `test` holds. The frame fails after 10,000 rounds.
    #[must_use]
    #[track_caller]
    pub fn repeat_while<P: Params>(self, test: impl ConditionFn<P>) -> Self {
        let checks = self.checks.and(Checks::of::<P>(&self.name));
        Self { group: self.group.repeat_while(condition(test)), checks, ..self }
    }
}

impl From<Job> for Entry {
    fn from(Job { job, checks, .. }: Job) -> Self {
        Self { entry: job.into(), checks }
    }
}

impl From<Group> for Entry {
    fn from(Group { group, checks, .. }: Group) -> Self {
        Self { entry: group.into(), checks }
    }
}

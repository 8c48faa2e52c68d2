//! `App`, which puts the other folders together. Start with `frame.rs`, the frame written out.
//!
//! It uses every folder but `window/`, `tools/` and `plugins/`.
//!
//! A call on `App` reaches the engine (`engine.rs`) through a cell that refuses a frame inside a
//! frame (`engine_cell.rs`). The engine compiles the loop if it has changed (`compiler.rs`), takes
//! the frame's input live or from a recording (`replay/`), and runs the graph. The result can then
//! be hashed (`hash/`). The graph runs on `threads.rs`, whose number `auto_workers/` may choose.
//!
//! Between frames, the engine can run steps alone (`steps.rs`) and go back to earlier ones
//! (`snapshot/`). That is how it plays over a network (`net/`).

mod auto_workers;
mod built_in;
mod compiler;
mod edits;
mod engine;
mod engine_cell;
mod frame;
mod hash;
#[cfg(feature = "overlay")]
pub(crate) mod layer;
mod loops;
#[cfg(feature = "net")]
pub(crate) mod net;
mod observe;
mod pacing;
mod plugin;
mod readers;
mod remedies;
mod removal;
mod replay;
mod snapshot;
mod steps;
#[cfg(feature = "gpu")]
mod target;
mod threads;
mod window_settings;

use std::any::TypeId;
use std::cell::RefMut;
use std::fmt;
use std::ops::{Deref, DerefMut};
use std::rc::{Rc, Weak};
use std::time::Duration;

use frameweave_jobs::Timing;

use crate::draw::Visits;
use crate::error::{Error, Result};
use crate::events::{ListenerFn, ListenerId, Priority};
use crate::id::NodeId;
use crate::input::InputEvent;
use crate::scene::{Scene, Viewport};
use crate::schedule::{Job, JobFn, Loop, Params, Phase, Resources, list_resources};
use crate::time::{Timer, TimerId};
use crate::update::{Director, Remote, Status};

pub(crate) use compiler::{FrameExtent, compile};
use engine::Engine;
use engine_cell::{EngineCell, ResourceMut};
use threads::PoolChoice;
pub(crate) use threads::{Threads, core_count};

pub(crate) use hash::{HashPart, parts};
pub use plugin::Plugin;
pub use replay::Recording;
pub use snapshot::{Save, Snapshot};
pub use window_settings::{Cursor, WindowSettings};

const BETWEEN_FRAMES: &str = "an `App` is used between its frames, not by its own jobs";

/// The resources that a host may change without spoiling a recording. The director's switches are
/// recorded with each frame, and the others affect only how frames are shown.
const HARMLESS_TO_REPLAYS: &[TypeId] = &[
    TypeId::of::<Director>(),
    TypeId::of::<crate::WindowSettings>(),
    #[cfg(feature = "gpu")]
    TypeId::of::<crate::draw::Gpu>(),
];

fn install(resources: &mut Resources) {
    resources.insert(WindowSettings::default());
    resources.insert(hash::UserParts::default());
    resources.insert(snapshot::CosmeticTypes::default());
}

/// A scene, resources and the loop that runs over them. Its main thread is the one that made it.
///
/// Methods that return no `Result` panic if one of the app's own jobs calls them.
///
/// ```
/// # use frameweave::prelude::*;
/// # use std::time::Duration;
/// struct Frames(u32);
///
/// let mut app = App::new();
/// app.insert(Frames(0));
/// app.add_job(Phase::Update, "count", |mut frames: Write<Frames>| frames.0 += 1)?;
/// app.step(Duration::from_millis(16))?;
/// assert_eq!(app.get::<Frames>()?.0, 1);
/// # Ok::<(), Error>(())
/// ```
pub struct App {
    pub(crate) cell: Rc<EngineCell>,
    #[cfg(feature = "overlay")]
    layer: Rc<layer::LayerSlot>,
}

impl App {
    /// An empty app with a 1280×720 view, which draws to nothing yet.
    ///
    /// It has a worker for each core, or as many as `FRAMEWEAVE_WORKERS` says, which may be
    /// [`auto`](Self::set_auto_workers), or none if `FRAMEWEAVE_SERIAL` is 1. `FRAMEWEAVE_REPORT`
    /// and `FRAMEWEAVE_TRACE` [profile](crate::profile) it.
    pub fn new() -> Self {
        Self {
            cell: Rc::new(EngineCell::new(Engine::new())),
            #[cfg(feature = "overlay")]
            layer: Rc::default(),
        }
    }

    /// Runs one frame, `delta` after the last.
    ///
    /// # Errors
    ///
    /// A job that panics or fails ends the frame with an error that names it. Jobs that depend on
    /// it are skipped, and the app can step again.
    pub fn step(&mut self, delta: Duration) -> Result<Status> {
        self.frame(Some(delta))
    }

    fn frame(&mut self, delta: Option<Duration>) -> Result<Status> {
        #[cfg(feature = "overlay")]
        self.update_layer()?;
        self.cell.enter()?.checked(|engine| engine.frame(delta))
    }

    /// Runs exactly `count` fixed steps, with no clock, cap, updates, scene switches or drawing.
    /// Each first takes in edits, posted closures and input, and delivers their events. Resources
    /// can be borrowed between calls.
    ///
    /// A recording holds each step as it does a frame. It is refused while replaying.
    pub fn run_fixed_steps(&mut self, count: u64) -> Result<Status> {
        let mut engine = self.cell.enter()?;
        if engine.input_source.is_replaying() {
            return Err(Error::RecordingInUse);
        }
        for _ in 0..count {
            if engine.checked(Engine::fixed_step)? == Status::Ended {
                return Ok(Status::Ended);
            }
        }
        Ok(Status::Running)
    }

    /// A handle for other threads.
    pub fn remote(&self) -> Remote {
        self.cell.borrow::<Remote>().expect(BETWEEN_FRAMES).clone()
    }

    /// A handle through which hosts and callbacks on this thread can step the app.
    pub fn handle(&self) -> AppHandle {
        AppHandle {
            cell: Rc::downgrade(&self.cell),
            #[cfg(feature = "overlay")]
            layer: Rc::downgrade(&self.layer),
        }
    }

    /// The scene.
    pub fn scene(&self) -> impl Deref<Target = Scene> {
        self.cell.borrow().expect(BETWEEN_FRAMES)
    }

    /// The scene, to change.
    pub fn scene_mut(&mut self) -> impl DerefMut<Target = Scene> {
        let mut engine = self.engine();
        engine.input_source.bypass("a change to the scene between frames");
        compiler::start_feeds(&mut engine.resources);
        ResourceMut::new(engine)
    }

    /// Adds a resource, in place of any of that type.
    pub fn insert<T: Send + Sync + 'static>(&mut self, resource: T) {
        self.engine().watched(|Engine { resources, input_source, .. }| {
            input_source.bypass("a resource inserted between frames");
            resources.insert(resource);
            list_resources(resources);
        });
    }

    /// A resource.
    pub fn get<T: 'static>(&self) -> Result<impl Deref<Target = T>> {
        self.cell.borrow()
    }

    /// A resource, to change.
    pub fn get_mut<T: 'static>(&mut self) -> Result<impl DerefMut<Target = T>> {
        let mut engine = self.cell.enter()?;
        engine.resources.get_mut::<T>()?;
        if !HARMLESS_TO_REPLAYS.contains(&TypeId::of::<T>()) {
            engine.input_source.bypass("a change to a resource between frames");
        }
        Ok(ResourceMut::new(engine))
    }

    /// Adds a job after the phase's earlier ones. Its resources must exist already.
    #[track_caller]
    pub fn add_job<P: Params>(
        &mut self,
        phase: Phase,
        name: &str,
        work: impl JobFn<P> + Send,
    ) -> Result<()> {
        self.get_mut::<Loop>()?.add(phase, Job::new(name, work))
    }

    /// Adds a job that runs on the main thread, and so need not be `Send`.
    #[track_caller]
    pub fn add_main_thread_job<P: Params>(
        &mut self,
        phase: Phase,
        name: &str,
        work: impl JobFn<P>,
    ) -> Result<()> {
        self.get_mut::<Loop>()?.add(phase, Job::on_main_thread(name, work))
    }

    /// As [`Scene::add_timer`], but the timer outlasts scenes unless it is on a node.
    #[track_caller]
    pub fn add_timer<P: Params>(
        &mut self,
        timer: Timer,
        work: impl JobFn<P> + Send,
    ) -> Result<TimerId> {
        self.scene_mut().add_timer_of(None, timer, work)
    }

    /// As [`Scene::listen`], but the listener outlasts scenes unless it is on a node.
    #[track_caller]
    pub fn listen<E: 'static, P: Params>(
        &mut self,
        priority: impl Into<Priority>,
        work: impl ListenerFn<E, P>,
    ) -> Result<ListenerId> {
        self.scene_mut().listen_as(None, priority.into(), work)
    }

    /// The next frame's job graph in Graphviz's DOT language, each edge labelled with its cause.
    pub fn graph_dot(&mut self) -> Result<String> {
        self.cell
            .enter()?
            .watched(|engine| Ok(engine.next_graph(FrameExtent::WholeFrame)?.to_dot()))
    }

    /// Queues input for the next frame, as the window does. A replay ignores it.
    pub fn send_input(&mut self, event: InputEvent) {
        #[cfg(feature = "overlay")]
        if self.layer_claims(event) {
            return;
        }
        let Engine { resources, input_source, .. } = &mut *self.engine();
        input_source.send_input(event, resources.built_in());
    }

    /// Sets the size and pixel density of what is drawn to, as the window does. A size past the
    /// device's limit is cut down to that.
    pub fn set_viewport(&mut self, viewport: Viewport) -> Result<()> {
        let resources = &mut self.cell.enter()?.resources;
        #[cfg(feature = "gpu")]
        let viewport =
            Viewport::new(crate::draw::resize(resources, viewport.pixels)?, viewport.scale())?;
        *resources.built_in() = viewport;
        Ok(())
    }

    /// Shares the following frames among `count` threads.
    pub fn set_workers(&mut self, count: usize) -> Result<()> {
        self.cell.enter()?.start_pool(PoolChoice { count, is_auto: false })
    }

    /// Starts `most` threads, or one for each core, and has the app find out from its frame times
    /// how many of them should take part. It gives up those that gain nothing, as when the scene
    /// grows light or other programs need the cores, and takes them again when they would.
    ///
    /// [`workers`](Self::workers) and `Workers::count` stay at the number of threads, so no result
    /// changes. [`set_workers`](Self::set_workers) and [`set_serial`](Self::set_serial) end this.
    pub fn set_auto_workers(&mut self, most: Option<usize>) -> Result<()> {
        let count = most.unwrap_or_else(core_count);
        self.cell.enter()?.start_pool(PoolChoice { count, is_auto: true })
    }

    /// How many workers take part now, if the count is [automatic](Self::set_auto_workers). It is 0
    /// while frames are too small to share. It follows measured time, so only show it.
    pub fn auto_workers(&self) -> Option<usize> {
        self.cell.shared().expect(BETWEEN_FRAMES).auto_worker_count()
    }

    /// Gives the workers and background tasks `bytes` of stack, from 1 MiB to 1 GiB, starting with
    /// the next frame and the next task. The default is 8 MiB, or `RUST_MIN_STACK` if that is more.
    ///
    /// Jobs also run on this thread, in serial mode and in small frames. Its stack is the host's
    /// to choose.
    pub fn set_stack_size(&mut self, bytes: usize) -> Result<()> {
        self.cell.enter()?.set_stack_size(bytes)
    }

    /// The bytes of stack that workers and background tasks have.
    pub fn stack_size(&self) -> usize {
        self.cell.shared().expect(BETWEEN_FRAMES).stack_size.bytes()
    }

    /// Runs the following frames in serial order on this thread, with no pool.
    pub fn set_serial(&mut self) {
        self.engine().threads = Threads::Serial;
    }

    /// The number of workers, or 0 in serial mode. Fails if `FRAMEWEAVE_WORKERS` is bad.
    pub fn workers(&self) -> Result<usize> {
        self.cell.worker_count()
    }

    /// Shakes the schedule, to test that results do not depend on it: every frame uses the
    /// workers, and random jobs and chunks first sleep for up to `longest`.
    pub fn set_jitter(&mut self, longest: Option<Duration>) {
        self.engine().jitter = longest;
    }

    /// What [`set_jitter`](Self::set_jitter) has set.
    pub fn jitter(&self) -> Option<Duration> {
        self.cell.shared().expect(BETWEEN_FRAMES).jitter
    }

    /// Calls `each` with every job's timing in the last frame, in serial order.
    pub fn timings(&self, each: impl FnMut(Timing<'_>)) {
        self.cell.timings(each).expect(BETWEEN_FRAMES);
    }

    /// The top scene's nodes as the last frame drew them, camera by camera and from back to front,
    /// less those despawned since.
    pub fn draw_order(&self) -> Vec<NodeId> {
        let (scene, visits) = (self.scene(), self.cell.borrow::<Visits>().expect(BETWEEN_FRAMES));
        let ids = visits.of(scene.id()).into_iter().flat_map(|it| it.drawn_nodes(&scene.slots));
        ids.filter(|&id| scene.contains(id)).collect()
    }

    pub(crate) fn engine(&mut self) -> RefMut<'_, Engine> {
        self.cell.enter().expect(BETWEEN_FRAMES)
    }
}

impl Default for App {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for App {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("App").finish_non_exhaustive()
    }
}

/// A way to step an [`App`] from elsewhere on its main thread. It does not keep the app alive.
#[derive(Clone, Debug)]
pub struct AppHandle {
    cell: Weak<EngineCell>,
    #[cfg(feature = "overlay")]
    layer: Weak<layer::LayerSlot>,
}

impl AppHandle {
    /// As [`App::tick`]. Inside a frame it returns [`Error::Reentrant`].
    pub fn tick(&self) -> Result<Status> {
        self.app()?.frame(None)
    }

    /// As [`App::step`]. Inside a frame it returns [`Error::Reentrant`], and that frame goes on.
    pub fn step(&self, delta: Duration) -> Result<Status> {
        self.app()?.frame(Some(delta))
    }

    fn app(&self) -> Result<App> {
        Ok(App {
            cell: self.cell.upgrade().ok_or(Error::AppDropped)?,
            #[cfg(feature = "overlay")]
            layer: self.layer.upgrade().ok_or(Error::AppDropped)?,
        })
    }
}

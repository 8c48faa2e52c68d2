//! The engine: an app's resources, graph and threads, and what happens around each run of the
//! graph.

use std::time::{Duration, Instant};

use frameweave_jobs::{Graph, Key, Plan, Pool, StackSize, Timing, Workers, profile};

use super::auto_workers::FrameKind;
use super::compiler::{Compiler, FrameExtent, compile_loop};

use super::loops::closing_loop;
use super::observe::Observer;
use super::replay::{InputSource, Next};
use super::snapshot::Snapshots;
use super::steps::AnyPlayers;
use super::threads::{PoolChoice, Threads};
use super::{observe, readers};
use crate::draw::Stats;
use crate::error::{Error, Result};
use crate::scene::{PendingCommands, Scene, Stack};
use crate::schedule::{FrameMode, Loop, PanicWatch, Resources, list_resources};
use crate::time::{Pacer, Time};
use crate::update::{Closing, Director, Remote, Status, Tasks};
use crate::{draw, events, input, scene, schedule, time, update};

type MakeGraph = dyn Fn(&Resources, FrameExtent) -> Result<Graph<Resources>>;

pub(crate) struct Engine {
    /// It drops first, so that it reports even if a resource panics as it drops.
    pub(super) observer: Observer,
    pub(crate) resources: Resources,
    /// The resources that every app starts with.
    pub(super) built_in_resources: Vec<Key>,
    pub(crate) pacer: Pacer,
    pub(crate) threads: Threads,
    pub(crate) jitter: Option<Duration>,
    pub(crate) input_source: InputSource,
    /// Makes the graph in place of the compiler, for a tool that adds jobs of its own.
    pub(crate) make_graph: Option<Box<MakeGraph>>,
    /// A panic that was contained between frames or around the graph. It fails the next frame to end.
    pub(super) contained_panic: Option<Error>,
    pub(super) stack_size: StackSize,
    pub(super) snapshots: Snapshots,
    pub(super) players: Option<AnyPlayers>,
    #[cfg(feature = "net")]
    pub(super) connection: Option<Box<dyn super::net::Connection>>,
    pub(super) compiler: Compiler,
    graph: Graph<Resources>,
    /// What `graph` was compiled for, or `None` if the loop has changed since.
    extent: Option<FrameExtent>,
    /// The graph for the other extent, so that a host can mix frames and fixed steps with no compile.
    other_graph: Option<Graph<Resources>>,
    pub(super) remote: Remote,
    was_paused: bool,
    has_ended: bool,
}

impl Engine {
    pub(crate) fn new() -> Self {
        profile::name_thread("main");
        let mut resources = Resources::default();
        schedule::install(&mut resources, Loop::default());
        time::install(&mut resources);
        input::install(&mut resources);
        events::install(&mut resources);
        scene::install(&mut resources);
        update::install(&mut resources);
        draw::install(&mut resources);
        super::install(&mut resources);
        let remote = resources.built_in::<Remote>().clone();
        list_resources(&mut resources);
        resources.built_in::<Scene>().app_state.step_tasks.add_thread();
        let observer = Observer::from_environment();
        Self {
            built_in_resources: resources.keys().collect(),
            resources,
            pacer: Pacer::new(),
            threads: if observer.wants_serial() { Threads::Serial } else { Threads::Unchosen },
            observer,
            jitter: None,
            input_source: InputSource::Live,
            make_graph: None,
            contained_panic: None,
            stack_size: StackSize::default(),
            snapshots: Snapshots::default(),
            players: None,
            #[cfg(feature = "net")]
            connection: None,
            compiler: Compiler::default(),
            graph: Graph::new(&Plan::new()),
            extent: None,
            other_graph: None,
            remote,
            was_paused: false,
            has_ended: false,
        }
    }

    /// Runs `work`, which may drop users' values, and keeps any panic that is contained meanwhile.
    pub(crate) fn watched<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let mut watch = PanicWatch::begin();
        let value = work(self);
        self.contained_panic = self.contained_panic.take().or(watch.end());
        value
    }

    /// Runs a frame or a fixed step, and fails it if a panic was contained in it or before it.
    pub(crate) fn checked(
        &mut self,
        run: impl FnOnce(&mut Self) -> Result<Status>,
    ) -> Result<Status> {
        let status = self.watched(run);
        let panic = self.contained_panic.take().or(self.resources.job_panics.take());
        status.and_then(|status| panic.map_or(Ok(status), Err))
    }

    /// Runs one frame. With no `delta`, it first waits for the frame limit and reads the clock.
    pub(crate) fn frame(&mut self, delta: Option<Duration>) -> Result<Status> {
        self.observer.start()?;
        if self.obey_director()? == Status::Ended {
            return Ok(Status::Ended);
        }
        let Some(mode) = self.resources.built_in::<Director>().next_mode() else {
            #[cfg(feature = "gpu")]
            crate::draw::show_held_frame(&self.resources)?;
            if delta.is_none() {
                self.pacer.idle();
            }
            self.pacer.reset();
            return Ok(Status::Stopped);
        };
        // The time spent paused is forgotten only on a resume. A single step leaves the director
        // paused, so it gets the time since the last frame.
        let is_paused = self.resources.built_in::<Director>().is_paused();
        if std::mem::replace(&mut self.was_paused, is_paused) && !is_paused {
            self.pacer.reset();
        }
        let delta = delta.unwrap_or_else(|| {
            let _wait = profile::wait("pacing");
            self.pacer.next_delta()
        });
        #[cfg(feature = "net")]
        if !self.drive_connection(if mode.simulates() { delta } else { Duration::ZERO })? {
            return self.obey_director();
        }
        let (mode, delta) = loop {
            match self.input_source.begin_frame(&mut self.resources, &self.remote, (mode, delta))? {
                Next::Frame(mode, delta) => break (mode, delta),
                Next::Call(call) => self.call(call)?,
                Next::Step => return self.hosts_step().map(|_| Status::Running),
            }
        };
        #[cfg(feature = "gpu")]
        self.fit_target_to_replay()?;
        self.resources.built_in::<Time>().set_next_delta(delta);

        let start = Instant::now();
        let result = self.run(mode, FrameExtent::WholeFrame);
        self.resources.built_in::<Stats>().frame_time = start.elapsed();
        observe::mark_frame(&self.graph, &mut self.resources);
        let checked = self.input_source.end_frame(&self.resources, self.threads.workers());
        result?;
        let has_stepped = self.resources.built_in::<Time>().steps_this_frame() > 0;
        checked.and(if has_stepped { self.after_step() } else { Ok(()) }).map(|()| Status::Running)
    }

    /// Resizes an offscreen target to the recorded viewport. A window keeps its own size.
    #[cfg(feature = "gpu")]
    fn fit_target_to_replay(&mut self) -> Result<()> {
        if self.input_source.is_replaying() {
            let wanted = self.resources.built_in::<crate::Viewport>().pixels;
            let gpu = self.resources.built_in::<crate::draw::Gpu>();
            let renderer = gpu.renderer.as_ref().filter(|_| !gpu.is_in_window);
            if renderer.is_some_and(|renderer| renderer.size() != wanted) {
                crate::draw::resize(&self.resources, wanted)?;
            }
        }
        Ok(())
    }

    #[cfg(feature = "gpu")]
    pub(crate) fn redraw_if_ended(&mut self) -> Result<()> {
        if self.has_ended {
            Graph::new(&super::loops::redraw_loop()).run(Workers::SERIAL, &self.resources)?;
        }
        Ok(())
    }

    /// The graph that the next frame would run.
    pub(crate) fn next_graph(&mut self, extent: FrameExtent) -> Result<&Graph<Resources>> {
        if self.compiler.prepare(&mut self.resources)? {
            (self.extent, self.other_graph) = (None, None);
        }
        if self.extent != Some(extent) {
            let make = self.make_graph.as_deref().unwrap_or(&compile_loop);
            let graph =
                self.other_graph.take().map_or_else(|| make(&self.resources, extent), Ok)?;
            let last = std::mem::replace(&mut self.graph, graph);
            self.other_graph = self.extent.replace(extent).and(Some(last));
        }
        Ok(&self.graph)
    }

    /// Starts the workers, and enters the first scene. Later ones are entered by the scene switch.
    pub(super) fn start(&mut self) -> Result<()> {
        if matches!(self.threads, Threads::Unchosen) {
            self.start_pool(PoolChoice::from_environment()?)?;
        }
        if self.has_ended { Ok(()) } else { self.resources.built_in::<Scene>().enter() }
    }

    pub(super) fn run(&mut self, mode: FrameMode, extent: FrameExtent) -> Result<()> {
        self.start()?;
        self.next_graph(extent)?;
        if !self.input_source.hashes_slots()
            && self.resources.built_in::<Scene>().compact_if_sparse()
        {
            self.resources.built_in::<PendingCommands>().shrink();
        }
        let runs_updates = extent == FrameExtent::WholeFrame && mode.simulates();
        self.resources.built_in::<Scene>().begin_frame(runs_updates);
        self.resources.mode = mode;

        self.threads.begin_run();
        let workers = self.threads.workers();
        self.graph.set_jitter(self.jitter);
        let first_scene = self.resources.built_in::<Scene>().id();
        let result = self.observer.run(&mut self.graph, workers, &mut self.resources);
        readers::end_frame(&mut self.resources, extent, first_scene, result.is_err());
        self.resources.built_in::<Scene>().messages.end_frame(result.is_err());
        result?;
        let kind = match extent {
            FrameExtent::FixedStep => FrameKind::StepAlone,
            _ if runs_updates => {
                FrameKind::Playing(self.resources.built_in::<Time>().steps_this_frame())
            }
            _ => FrameKind::Paused,
        };
        self.threads.end_run(kind, || self.graph.busy_time());
        Ok(())
    }

    /// Ends or restarts the app, if that was asked for.
    pub(super) fn obey_director(&mut self) -> Result<Status> {
        let depth = self.resources.built_in::<Stack>().depth();
        let director = self.resources.built_in::<Director>();
        self.remote.instruct(director);
        self.input_source.instruct(director);
        if let Some(closing) = director.closing.take().filter(|_| !self.has_ended) {
            *director = Director::new();
            match closing {
                // The last scene exits but is not dropped, so that the host can still look at it.
                Closing::End => (director.kept, self.has_ended) = (depth, true),
                Closing::Restart(pending) => {
                    (director.kept, director.pending_scenes) = (0, vec![pending]);
                    self.resources.built_in::<Time>().restart();
                    self.pacer.reset();
                }
            }
            if self.has_ended {
                self.remote.close();
                self.observer.finish();
            } else {
                self.remote.mailbox().clear(|mail| self.input_source.keeps(mail));
            }
            Graph::new(&closing_loop()).run(Workers::SERIAL, &self.resources)?;
        }
        Ok(if self.has_ended { Status::Ended } else { Status::Running })
    }

    pub(crate) fn start_pool(&mut self, choice: PoolChoice) -> Result<()> {
        self.threads = Threads::start(choice, self.stack_size)?;
        Ok(())
    }

    /// A thread's stack cannot be resized, so threads that have started are replaced.
    pub(crate) fn set_stack_size(&mut self, bytes: usize) -> Result<()> {
        let size = StackSize::new(bytes)?;
        if let Threads::Pool(pool) | Threads::Auto(pool, _) = &mut self.threads {
            *pool = Pool::start(pool.workers().count(), size)?;
        }
        self.stack_size = size;
        self.resources.built_in::<Tasks>().set_stack_size(size);
        self.resources.built_in::<Scene>().app_state.step_tasks.set_stack_size(size);
        Ok(())
    }

    pub(crate) fn worker_count(&self) -> Result<usize> {
        match &self.threads {
            Threads::Unchosen => Ok(PoolChoice::from_environment()?.count),
            Threads::Serial => Ok(0),
            Threads::Pool(pool) | Threads::Auto(pool, _) => Ok(pool.workers().count()),
        }
    }

    pub(crate) fn auto_worker_count(&self) -> Option<usize> {
        match &self.threads {
            Threads::Unchosen => {
                PoolChoice::from_environment().ok().filter(|it| it.is_auto).map(|it| it.count)
            }
            Threads::Serial | Threads::Pool(_) => None,
            Threads::Auto(_, controller) => {
                Some(self.graph.busy_time().map_or(0, |_| controller.workers()))
            }
        }
    }

    pub(crate) fn timings(&self) -> impl Iterator<Item = Timing<'_>> {
        self.graph.timings()
    }
}

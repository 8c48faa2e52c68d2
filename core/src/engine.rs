//! The loop, its data and its threads, and one frame of them.

use std::num::NonZero;
use std::time::Duration;

use frameweave_jobs::{Graph, MAX_WORKERS, Place, Plan, Pool, Timing, Workers, profile};
use frameweave_render::{Packet, Textures};

use crate::behaviour::Scheduler;
use crate::camera::Viewport;
use crate::default_loop::default_loop;
use crate::director::{Director, Status};
use crate::error::{Error, Result};
use crate::input::Input;
use crate::job::Job;
use crate::outbox::Outbox;
use crate::resources::Resources;
use crate::scene::Scene;
use crate::stats::Stats;
use crate::time::Time;
use crate::visit::Visit;

pub(crate) enum Threads {
    /// The default, started by the first frame unless another is chosen before.
    Unchosen,
    Serial,
    Pool(Pool),
}

pub(crate) struct Engine {
    pub(crate) resources: Resources,
    pub(crate) pacer: crate::pacing::Pacer,
    pub(crate) threads: Threads,
    pub(crate) jitter: Option<Duration>,
    plan: Plan<Resources>,
    graph: Graph<Resources>,
    graph_is_outdated: bool,
    scheduler: Scheduler,
}

impl Engine {
    pub(crate) fn new() -> Self {
        profile::name_thread("main");
        let mut resources = Resources::default();
        resources.insert(Time::default());
        resources.insert(Input::default());
        resources.insert(Director::default());
        resources.insert(Viewport::default());
        resources.insert(Scene::default());
        resources.insert(Outbox::default());
        resources.insert(Visit::default());
        resources.insert(Textures::default());
        resources.insert(Packet::default());
        resources.insert(Stats::default());
        #[cfg(feature = "gpu")]
        resources.insert(crate::submit::Gpu::default());
        Self {
            resources,
            pacer: crate::pacing::Pacer::new(),
            threads: Threads::Unchosen,
            jitter: None,
            plan: default_loop(),
            graph: Graph::new(&Plan::new()),
            graph_is_outdated: true,
            scheduler: Scheduler::default(),
        }
    }

    pub(crate) fn add_job(&mut self, place: Place<'_>, job: Job) -> Result<()> {
        self.plan.insert(place, job)?;
        self.graph_is_outdated = true;
        Ok(())
    }

    pub(crate) fn frame(&mut self, delta: Option<Duration>) -> Result<Status> {
        if self.resources.built_in::<Director>().is_ending() {
            return Ok(Status::Ended);
        }
        if matches!(self.threads, Threads::Unchosen) {
            self.threads = Threads::Pool(Pool::new(default_worker_count()?)?);
        }
        let delta = delta.unwrap_or_else(|| self.pacer.next_delta());
        self.resources.built_in::<Time>().set_next_delta(delta);
        let scene = self.resources.built_in::<Scene>();
        self.graph_is_outdated |= self.scheduler.sync(&mut scene.behaviours, &mut self.plan)?;
        scene.begin_frame();
        if std::mem::take(&mut self.graph_is_outdated) {
            self.graph = Graph::new(&self.plan);
        }

        let workers = match &self.threads {
            Threads::Pool(pool) => pool.workers(),
            Threads::Unchosen | Threads::Serial => Workers::SERIAL,
        };
        self.graph.set_jitter(self.jitter);
        let result = self.graph.run(workers, &self.resources);
        profile::mark_frame();
        result?;
        Ok(Status::Running)
    }

    pub(crate) fn worker_count(&self) -> Result<usize> {
        match &self.threads {
            Threads::Unchosen => default_worker_count(),
            Threads::Serial => Ok(0),
            Threads::Pool(pool) => Ok(pool.workers().count()),
        }
    }

    pub(crate) fn timings(&self) -> impl Iterator<Item = Timing<'_>> {
        self.graph.timings()
    }
}

fn default_worker_count() -> Result<usize> {
    let Some(value) = std::env::var_os("FRAMEWEAVE_WORKERS") else {
        return Ok(std::thread::available_parallelism().map_or(1, NonZero::get).min(MAX_WORKERS));
    };
    let value = value.to_string_lossy().into_owned();
    let count = value.trim().parse().ok().filter(|count| (1..=MAX_WORKERS).contains(count));
    count.ok_or(Error::WorkersVariable { value })
}

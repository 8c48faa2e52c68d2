//! The threads that an app's frames run on, and the default choice of them.

use std::num::NonZero;
use std::time::Duration;

use frameweave_jobs::{MAX_WORKERS, Pool, StackSize, Workers};

use super::auto_workers::{Controller, FrameKind};
use crate::error::{Error, Result};

pub(crate) enum Threads {
    /// No choice has been made. The first frame starts the default pool.
    Unchosen,
    Serial,
    Pool(Pool),
    /// A pool of which the controller chooses how many take part.
    Auto(Pool, Box<Controller>),
}

/// A pool that has not started yet.
#[derive(Clone, Copy)]
pub(crate) struct PoolChoice {
    pub(crate) count: usize,
    pub(crate) is_auto: bool,
}

impl PoolChoice {
    /// What `FRAMEWEAVE_WORKERS` says, or else a worker for each core.
    pub(crate) fn from_environment() -> Result<Self> {
        let value = std::env::var_os("FRAMEWEAVE_WORKERS");
        let value = value.map(|value| value.to_string_lossy().into_owned());
        match value {
            Some(value) if value.trim() != "auto" => {
                let count = value.trim().parse().ok().filter(|it| (1..=MAX_WORKERS).contains(it));
                Ok(Self { count: count.ok_or(Error::WorkersVariable { value })?, is_auto: false })
            }
            _ => Ok(Self { count: core_count(), is_auto: value.is_some() }),
        }
    }
}

impl Threads {
    pub(crate) fn start(
        PoolChoice { count, is_auto }: PoolChoice,
        stack: StackSize,
    ) -> Result<Self> {
        let pool = Pool::start(count, stack)?;
        Ok(if is_auto {
            Self::Auto(pool, Box::new(Controller::new(count)))
        } else {
            Self::Pool(pool)
        })
    }

    pub(crate) fn workers(&self) -> Workers<'_> {
        match self {
            Self::Pool(pool) | Self::Auto(pool, _) => pool.workers(),
            Self::Unchosen | Self::Serial => Workers::SERIAL,
        }
    }

    /// Call this just before a run, so that the threads which a change wakes find work.
    pub(super) fn begin_run(&self) {
        if let Self::Auto(pool, controller) = self {
            pool.set_limit(controller.workers());
        }
    }

    /// Takes the time of a run, which is asked for only if the count is automatic.
    pub(super) fn end_run(&mut self, kind: FrameKind, time: impl FnOnce() -> Option<Duration>) {
        if let Self::Auto(_, controller) = self
            && let Some(time) = time()
        {
            controller.add(kind, time);
        }
    }
}

pub(crate) fn core_count() -> usize {
    std::thread::available_parallelism().map_or(1, NonZero::get).min(MAX_WORKERS)
}

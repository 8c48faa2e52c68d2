//! Hashing what each job touched, straight after it.
//!
//! A probe is a job that follows another and has the same access. So it holds back exactly the jobs
//! that the other did, and orders no two jobs that were free to overlap. A race is therefore seen
//! in the run that has it.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use frameweave_jobs::{Access, Graph, Key, Place, Run, Turn};

use crate::app::{FrameExtent, HashPart, compile, parts};
use crate::error::Result;
use crate::scene::{PendingCommands, Scene};
use crate::schedule::{GraphJob, Loop, Read, Resources, keys};

/// How a job declared something that a probe looks at.
#[derive(Clone)]
pub(crate) enum Use {
    Wrote(Arc<HashPart>),
    Read(Arc<HashPart>),
    /// It could defer changes.
    Deferred,
    /// It applied the deferred changes.
    Applied,
}

pub(crate) struct Sample {
    turn: Turn,
    pub(crate) job: Arc<str>,
    pub(crate) usage: Use,
    pub(crate) hash: u64,
}

#[derive(Clone, Default)]
pub(crate) struct Probes(Arc<Mutex<Vec<Sample>>>);

impl Probes {
    /// The loop's graph, with a probe after each job that touches hashed state.
    pub(crate) fn graph(&self, from: &Resources, extent: FrameExtent) -> Result<Graph<Resources>> {
        let (main_loop, scene) = (Read::<Loop>::from(from)?, Read::<Scene>::from(from)?);
        let (parts, callbacks) = (parts(from)?, &scene.app_state.allowed);
        let mut plan = main_loop.plan.clone();
        for (path, entry) in main_loop.plan.walk() {
            let Some(mut access) = entry.access().cloned() else { continue };
            if access.keys().any(|key| key == keys::CALLBACKS) {
                access.include(callbacks);
            }
            let uses = uses(&access, &parts);
            if !entry.is_group() && entry.is_enabled() && !uses.is_empty() {
                plan.insert(Place::After(&path), self.probe(&path, entry.name(), access, uses))?;
            }
        }
        compile(&plan, callbacks, extent)
    }

    /// The last frame's samples, in serial order.
    pub(crate) fn take(&self) -> Vec<Sample> {
        let mut samples = std::mem::take(&mut *self.samples());
        samples.sort_by_key(|sample| sample.turn);
        samples
    }

    fn probe(&self, path: &str, name: &str, mut access: Access, uses: Vec<Use>) -> GraphJob {
        for part in uses.iter().filter_map(Use::part) {
            access.include(&part.access);
        }
        let (probes, job) = (self.clone(), Arc::<str>::from(path));
        let sample = move |from: &Resources, run: &Run<'_>| {
            for usage in uses.iter().cloned() {
                let hash = usage.part().map_or(0, |part| part.hash(from, run.workers()));
                probes.samples().push(Sample { turn: run.turn(), job: job.clone(), usage, hash });
            }
        };
        GraphJob::new(format!("{name} (determinism probe)"), sample).touches(&access).after(path)
    }

    fn samples(&self) -> MutexGuard<'_, Vec<Sample>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Use {
    pub(crate) fn part(&self) -> Option<&HashPart> {
        match self {
            Self::Wrote(part) | Self::Read(part) => Some(part),
            Self::Deferred | Self::Applied => None,
        }
    }
}

fn uses(access: &Access, parts: &[Arc<HashPart>]) -> Vec<Use> {
    let of_part = |part: &Arc<HashPart>| match access.conflict(&part.access) {
        Some(_) => Some(Use::Wrote(part.clone())),
        None => (part.is_users && access.covers(&part.access)).then(|| Use::Read(part.clone())),
    };
    let pending = Key::of::<PendingCommands>();
    let applies = access.covers(Access::new().write(pending));
    let deferral = if applies { Use::Applied } else { Use::Deferred };
    let deferral = access.keys().any(|key| key == pending).then_some(deferral);
    deferral.into_iter().chain(parts.iter().filter_map(of_part)).collect()
}

//! From two runs of one frame to the job at which they part.

use std::collections::{BTreeSet, HashMap};

use frameweave_jobs::Key;

use crate::error::Error;
use crate::tools::check::probes::{Sample, Use};

/// The hashes of one app's parts before, during and after a frame.
pub(super) struct FrameSamples {
    pub(super) before: HashMap<Key, u64>,
    pub(super) samples: Vec<Sample>,
    pub(super) after: HashMap<Key, u64>,
}

pub(super) fn blame(frame: u64, serial: FrameSamples, parallel: &FrameSamples) -> Error {
    let FrameSamples { before: mut latest, samples, after } = serial;
    let (mut deferring, mut applied) = (Vec::new(), ("", Vec::new()));
    for (ours, theirs) in samples.iter().zip(&parallel.samples) {
        let job = &*ours.job;
        if ours.job != theirs.job {
            let cause = format!("`{job}` ran in one where `{}` ran in the other", theirs.job);
            return Error::NotDeterministic { frame, job: None, cause };
        }
        let differs = ours.hash != theirs.hash;
        let cause = match &ours.usage {
            Use::Deferred => {
                deferring.push(format!("`{job}`"));
                continue;
            }
            Use::Applied => {
                applied = (job, std::mem::take(&mut deferring));
                continue;
            }
            Use::Wrote(part) => {
                latest.insert(part.name, ours.hash);
                let origin = match &applied {
                    (by, jobs) if *by == job && !jobs.is_empty() => {
                        format!(", by a callback or by changes deferred in {}", jobs.join(", "))
                    }
                    _ => String::new(),
                };
                differs.then(|| format!("`{job}` left `{}` different{origin}", part.name))
            }
            // Readers overlap, so one may see another's change in progress. The job is blamed only
            // if the difference lasts to the end of the frame.
            Use::Read(part) => {
                let changed_it = latest.insert(part.name, ours.hash) != Some(ours.hash);
                let lasts = after.get(&part.name) != parallel.after.get(&part.name);
                (differs && changed_it && lasts)
                    .then(|| format!("`{job}` changed `{}`, which it asks only to read", part.name))
            }
        };
        if let Some(cause) = cause {
            return Error::NotDeterministic { frame, job: Some(job.into()), cause };
        }
    }
    let differing = after.iter().filter(|&(name, hash)| parallel.after.get(name) != Some(hash));
    let names =
        Vec::from_iter(differing.map(|(name, _)| name.to_string()).collect::<BTreeSet<_>>());
    let cause =
        format!("`{}` came to differ, but not in a job that declares it", names.join("`, `"));
    Error::NotDeterministic { frame, job: None, cause }
}

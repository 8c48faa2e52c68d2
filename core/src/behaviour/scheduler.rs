//! Keeps a job in the loop for each bucket, in order of priority.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use frameweave_jobs::{Place, Plan};

use super::Behaviours;
use crate::error::Result;
use crate::resources::Resources;

/// The groups of the fixed, normal and late buckets.
const GROUPS: [&str; 3] = ["FixedUpdate/buckets", "Update/buckets", "PreLateUpdate/buckets"];

struct Scheduled {
    path: String,
    priority: i32,
    is_unwritten: Arc<AtomicBool>,
}

#[derive(Default)]
pub(crate) struct Scheduler {
    groups: [Vec<Scheduled>; 3],
}

impl Scheduler {
    /// Adds the buckets of new types and drops those with no code. True if the plan changed.
    pub(crate) fn sync(&mut self, of: &mut Behaviours, plan: &mut Plan<Resources>) -> Result<bool> {
        let mut changed = of.has_unscheduled();
        for buckets in of.unscheduled.drain(..) {
            for ((bucket, group), scheduled) in
                buckets().into_iter().zip(GROUPS).zip(&mut self.groups)
            {
                // Types from different modules may share a name.
                let mut name = bucket.type_name.replace('/', " ");
                while plan.get(&format!("{group}/{name}")).is_some() {
                    name.push('\'');
                }
                let index = scheduled.partition_point(|other| other.priority <= bucket.priority);
                let place = scheduled
                    .get(index)
                    .map_or(Place::End(group), |later| Place::Before(&later.path));
                plan.insert(place, (bucket.into_job)(&name))?;
                let (priority, is_unwritten) = (bucket.priority, bucket.is_unwritten);
                let path = format!("{group}/{name}");
                scheduled.insert(index, Scheduled { path, priority, is_unwritten });
            }
        }
        for scheduled in &mut self.groups {
            for bucket in scheduled.extract_if(.., |bucket| bucket.is_unwritten.load(Relaxed)) {
                plan.remove(&bucket.path)?;
                changed = true;
            }
        }
        Ok(changed)
    }
}

//! Keeps a job in the loop for each bucket, in order of priority.

use std::any::TypeId;
use std::collections::HashSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use frameweave_jobs::Place;

use crate::error::Result;
use crate::scene::BehaviourStorage;
use crate::schedule::{GraphJob, Loop};

/// The groups that hold the buckets for `fixed_update`, `update` and `late_update`.
const GROUPS: [&str; 3] = ["FixedUpdate/buckets", "Update/buckets", "PreLateUpdate/buckets"];

struct Scheduled {
    path: String,
    priority: i32,
    job: GraphJob,
    is_empty_default: Arc<AtomicBool>,
}

#[derive(Default)]
pub(crate) struct Scheduler {
    known: HashSet<TypeId>,
    groups: [Vec<Scheduled>; 3],
}

impl Scheduler {
    /// Adds the buckets of new types to the loop, removes those whose method is the empty default,
    /// and restores any that an edit of the loop removed.
    pub(crate) fn sync(
        &mut self,
        storage: &mut BehaviourStorage,
        main_loop: &mut Loop,
    ) -> Result<()> {
        let new = storage.unscheduled.drain(..).filter(|(id, ..)| self.known.insert(*id));
        for (_, buckets, origin) in new {
            main_loop.is_edited = true;
            for ((bucket, group), all) in buckets().into_iter().zip(GROUPS).zip(&mut self.groups) {
                // Types from different modules may share a name.
                let mut name = bucket.type_name.replace('/', " ");
                while all.iter().any(|other| other.path == format!("{group}/{name}")) {
                    name.push('\'');
                }
                let (priority, is_empty_default) = (bucket.priority, bucket.is_empty_default);
                let path = format!("{group}/{name}");
                let job = (bucket.into_job)(&name).located(origin);
                let index = all.partition_point(|other| other.priority <= priority);
                all.insert(index, Scheduled { path, priority, job, is_empty_default });
            }
        }
        for (group, all) in GROUPS.into_iter().zip(&mut self.groups) {
            for bucket in all.extract_if(.., |bucket| bucket.is_empty_default.load(Relaxed)) {
                // Removal fails if the user has ordered a job against the bucket. It then stays,
                // and does nothing.
                main_loop.is_edited |= main_loop.plan.remove(&bucket.path).is_ok();
            }
            if main_loop.is_edited && main_loop.plan.get(group).is_some_and(|it| it.is_group()) {
                let mut place = Place::End(group);
                for bucket in all.iter().rev() {
                    if !main_loop.contains(&bucket.path) {
                        main_loop.plan.insert(place, bucket.job.clone())?;
                    }
                    place = Place::Before(&bucket.path);
                }
            }
        }
        Ok(())
    }
}

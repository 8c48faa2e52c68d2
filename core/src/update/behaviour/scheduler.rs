//! Keeps a job in the loop for each bucket, in order of priority.

use std::any::TypeId;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use frameweave_jobs::Place;

use crate::error::Result;
use crate::id::SceneId;
use crate::scene::Scene;
use crate::schedule::{GraphJob, Loop};

/// The groups that hold the buckets for `fixed_update`, `update` and `late_update`.
pub(super) const GROUPS: [&str; 3] =
    ["FixedUpdate/buckets", "Update/buckets", "PreLateUpdate/buckets"];

struct Scheduled {
    type_id: TypeId,
    path: String,
    priority: i32,
    job: GraphJob,
    is_empty_default: Arc<AtomicBool>,
}

#[derive(Default)]
pub(crate) struct Scheduler {
    known: HashSet<TypeId>,
    /// The names that buckets have been given.
    names: HashSet<String>,
    groups: [Vec<Scheduled>; 3],
    /// The scene whose order the buckets are in.
    ordered_for: SceneId,
}

impl Scheduler {
    /// Adds the buckets of new types to the loop, removes those whose method is the empty default,
    /// and restores any that an edit of the loop removed.
    pub(crate) fn sync(&mut self, scene: &mut Scene, main_loop: &mut Loop) -> Result<()> {
        let mut is_out_of_order =
            std::mem::replace(&mut self.ordered_for, scene.id()) != scene.id();
        for (type_id, buckets, origin) in scene.behaviours.unscheduled.drain(..) {
            // A type that another scene has used stands where that scene wanted it.
            if !self.known.insert(type_id) {
                is_out_of_order = true;
                continue;
            }
            main_loop.is_edited = true;
            let buckets = buckets();
            // Types from different modules may share a name.
            let mut name = buckets[0].type_name.replace('/', " ");
            while !self.names.insert(name.clone()) {
                name.push('\'');
            }
            for ((bucket, group), all) in buckets.into_iter().zip(GROUPS).zip(&mut self.groups) {
                let (priority, is_empty_default) = (bucket.priority, bucket.is_empty_default);
                let path = format!("{group}/{name}");
                let job = (bucket.into_job)(&name, origin);
                let index = all.partition_point(|other| other.priority <= priority);
                all.insert(index, Scheduled { type_id, path, priority, job, is_empty_default });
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
        if is_out_of_order {
            self.order_for(scene, main_loop);
        }
        Ok(())
    }

    /// Puts buckets of equal priority in the order in which `scene` first used their types.
    fn order_for(&mut self, scene: &Scene, main_loop: &mut Loop) {
        let first_use: HashMap<TypeId, usize> =
            scene.behaviours.types().map(|it| it.id).zip(0..).collect();
        for (group, all) in GROUPS.into_iter().zip(&mut self.groups) {
            all.sort_by_key(|bucket| (bucket.priority, first_use.get(&bucket.type_id)));
            let used = all.iter().filter(|bucket| first_use.contains_key(&bucket.type_id));
            let names = Vec::from_iter(used.map(|bucket| &bucket.path[group.len() + 1..]));
            // This is refused if the user has removed the group, or has put a job among the buckets
            // that demands their old order.
            main_loop.is_edited |= main_loop.plan.reorder(group, &names).unwrap_or(false);
        }
    }
}

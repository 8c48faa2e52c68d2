//! Between frames: adds the jobs and resources that scenes have asked for, and compiles the loop if
//! it has changed.

use std::collections::{BTreeMap, HashMap};
use std::mem;

use frameweave_jobs::{Access, Entry, Graph, Group, Place, Plan};

use super::loops::runs_with_fixed_steps;
use super::readers::{readers_in, waiting_step_jobs};
use crate::error::{Error, Result};
use crate::events::EventHistory;
use crate::id::SceneId;
use crate::scene::{AppState, Scene, Stack};
use crate::schedule::{Loop, Phase, Read, Resources, Version, Write, keys, list_resources};
use crate::time::Time;
use crate::update::{Scheduler, fuse_buckets};

/// How much of the loop a graph runs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum FrameExtent {
    WholeFrame,
    FixedStep,
}

/// A scene's jobs in one phase. They have a group of their own, so that names cannot clash.
struct SceneGroup {
    phase: Phase,
    /// A copy of the group, which is put back if an edit of the loop removes it.
    entry: Entry<Resources>,
}

#[derive(Default)]
pub(crate) struct Compiler {
    scheduler: Scheduler,
    /// By scene, and then by path.
    scene_groups: BTreeMap<SceneId, BTreeMap<String, SceneGroup>>,
    /// The scene that was on top at the last call of `prepare`.
    top_scene: SceneId,
}

impl Compiler {
    /// Brings the loop up to date. Returns whether it differs from the one last compiled.
    pub(crate) fn prepare(&mut self, resources: &mut Resources) -> Result<bool> {
        self.end_scenes(resources)?;
        start_feeds(resources);
        let arriving = mem::take(&mut resources.built_in::<Scene>().requests.resources);
        if !arriving.is_empty() {
            arriving.into_iter().for_each(|value| resources.insert_owned(value));
            list_resources(resources);
        }

        let (scene, main_loop) =
            (&mut *Write::<Scene>::from(resources)?, &mut *Write::<Loop>::from(resources)?);
        let mut compiled = Write::<Version>::from(resources)?;
        main_loop.compare_with(&compiled);
        let AppState { allowed, wanted, .. } = &mut scene.app_state;
        for access in wanted.take().into_iter().chain(scene.requests.access.take()) {
            if !allowed.covers(&access) {
                allowed.include(&access);
                main_loop.is_edited = true;
            }
        }
        self.scheduler.sync(scene, main_loop)?;
        self.restore_scene_groups(main_loop);
        self.add_scene_jobs(scene, main_loop)?;

        let steps = main_loop.plan.get(Phase::FixedUpdate.name());
        Write::<Time>::from(resources)?.loop_lacks_steps = !steps.is_some_and(Entry::is_enabled);
        let mut history = Write::<EventHistory>::from(resources)?;
        scene.app_state.events.new_readers.drain(..).for_each(|it| history.track_callback(it));

        let (is_outdated, stack) = (main_loop.is_edited, Read::<Stack>::from(resources)?);
        let has_switched = mem::replace(&mut self.top_scene, scene.id()) != scene.id();
        if is_outdated || (has_switched && waiting_step_jobs(&stack).next().is_some()) {
            history.track_loop(readers_in(&main_loop.plan, &stack));
        }
        if is_outdated {
            *compiled = main_loop.new_version();
        }
        Ok(is_outdated)
    }

    pub(super) fn end_scenes(&mut self, resources: &mut Resources) -> Result<()> {
        let mut ended = mem::take(&mut resources.built_in::<Stack>().ended);
        if ended.is_empty() {
            return Ok(());
        }
        ended.sort_unstable();
        resources.remove_owned_by(&ended);
        list_resources(resources);
        let groups = ended.iter().filter_map(|scene| self.scene_groups.remove(scene));
        let paths: Vec<_> = groups.flat_map(BTreeMap::into_keys).collect();
        if !paths.is_empty() {
            let main_loop = resources.built_in::<Loop>();
            main_loop.plan.remove_all(paths.iter().map(String::as_str))?;
            main_loop.is_edited = true;
        }
        Ok(())
    }

    fn restore_scene_groups(&self, main_loop: &mut Loop) {
        if main_loop.is_edited {
            for (path, SceneGroup { phase, entry }) in self.scene_groups.values().flatten() {
                if !main_loop.contains(path) {
                    // The user may have removed the whole phase, and the scene's jobs with it.
                    let _ = main_loop.plan.insert(main_loop.place_for(*phase), entry.clone());
                }
            }
        }
    }

    /// Adds the jobs that the top scene has asked for. A job that the loop refuses does not keep
    /// the others out, and the first refusal is returned.
    fn add_scene_jobs(&mut self, scene: &mut Scene, main_loop: &mut Loop) -> Result<()> {
        let (mut result, mut changed) = (Ok(()), HashMap::new());
        for (phase, job) in mem::take(&mut scene.requests.jobs) {
            let name = format!("scene {}", scene.id().0);
            let path = format!("{}/{name}", phase.name());
            let job_name = job.entry.name().to_owned();
            let added = add_to_group(main_loop, phase, &name, &path, job);
            result = result
                .and(added.map_err(|cause| Error::SceneJob { job: job_name, cause: cause.into() }));
            changed.insert(path, phase);
        }
        for (path, phase) in changed {
            if let Some(entry) = main_loop.plan.get(&path).cloned() {
                let groups = self.scene_groups.entry(scene.id()).or_default();
                groups.insert(path, SceneGroup { phase, entry });
            }
        }
        result
    }
}

/// Starts the feeds of the jobs that have been added to the loop.
pub(super) fn start_feeds(resources: &mut Resources) {
    let state = mem::take(&mut resources.built_in::<Loop>().new_state);
    if !state.is_empty() {
        resources.built_in::<Scene>().start_feeds(state, true);
    }
}

/// Adds `job` to the group of this `name` and `path`, which is made if need be.
fn add_to_group(
    main_loop: &mut Loop,
    phase: Phase,
    name: &str,
    path: &str,
    job: crate::Entry,
) -> Result<()> {
    let entry = main_loop.admit(job)?;
    main_loop.is_edited = true;
    if !main_loop.contains(path) {
        main_loop.plan.insert(main_loop.place_for(phase), Group::new(name))?;
    }
    Ok(main_loop.plan.insert(Place::End(path), entry)?)
}

/// Makes the graph of the app's loop.
pub(super) fn compile_loop(from: &Resources, extent: FrameExtent) -> Result<Graph<Resources>> {
    let (main_loop, scene) = (Read::<Loop>::from(from)?, Read::<Scene>::from(from)?);
    compile(&main_loop.plan, &scene.app_state.allowed, extent)
}

/// Makes the graph of `plan`. The jobs that run timers and listeners get the access `callbacks`.
pub(crate) fn compile(
    plan: &Plan<Resources>,
    callbacks: &Access,
    extent: FrameExtent,
) -> Result<Graph<Resources>> {
    let mut widened = plan.clone();
    for (path, entry) in plan.walk() {
        if entry.access().is_some_and(|access| access.keys().any(|key| key == keys::CALLBACKS)) {
            widened.widen(&path, callbacks)?;
        }
        if extent == FrameExtent::FixedStep && !runs_with_fixed_steps(&path) {
            widened.set_enabled(&path, false)?;
        }
    }
    fuse_buckets(plan, &mut widened)?;
    Ok(Graph::new(&widened))
}

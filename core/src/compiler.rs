//! Between frames: granting what scenes have asked for, and compiling the loop when it changed.

use std::mem;

use frameweave_jobs::{Access, Entry, Graph, Plan};

use crate::behaviour::Scheduler;
use crate::default_loop::runs_in_batch;
use crate::error::Result;
use crate::id::SceneId;
use crate::main_loop::Loop;
use crate::param::Write;
use crate::phase::Phase;
use crate::resources::Resources;
use crate::scene::{Scene, keys};
use crate::stack::Stack;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Extent {
    #[default]
    WholeFrame,
    FixedStep,
}

struct SceneJob {
    owner: SceneId,
    phase: Phase,
    entry: Entry<Resources>,
    path: String,
}

#[derive(Default)]
pub(crate) struct Compiler {
    scheduler: Scheduler,
    scene_jobs: Vec<SceneJob>,
    extent: Extent,
}

impl Compiler {
    /// Returns a new graph if the last one no longer fits.
    pub(crate) fn prepare(
        &mut self,
        resources: &mut Resources,
        extent: Extent,
    ) -> Result<Option<Graph<Resources>>> {
        self.end_scenes(resources)?;
        let arriving = mem::take(&mut resources.built_in::<Scene>().requests.resources);
        if !arriving.is_empty() {
            arriving.into_iter().for_each(|value| resources.insert_owned(value));
            list_resources(resources);
        }

        let (scene, main_loop) =
            (&mut *Write::<Scene>::from(resources)?, &mut *Write::<Loop>::from(resources)?);
        if let Some(access) = scene.requests.access.take()
            && !scene.carried.allowed.covers(&access)
        {
            scene.carried.allowed.include(&access);
            main_loop.is_edited = true;
        }
        self.scheduler.sync(&mut scene.behaviours, main_loop)?;
        self.add_scene_jobs(scene, main_loop)?;

        let is_outdated = mem::take(&mut main_loop.is_edited)
            | (mem::replace(&mut self.extent, extent) != extent);
        is_outdated.then(|| compile(&main_loop.plan, &scene.carried.allowed, extent)).transpose()
    }

    fn end_scenes(&mut self, resources: &mut Resources) -> Result<()> {
        while let Some(scene) = resources.built_in::<Stack>().ended.pop() {
            resources.remove_owned_by(scene);
            list_resources(resources);
            let ended = self.scene_jobs.extract_if(.., |job| job.owner == scene);
            let paths: Vec<_> = ended.map(|job| job.path).collect();
            if !paths.is_empty() {
                resources.built_in::<Loop>().remove_all(paths)?;
            }
        }
        Ok(())
    }

    /// Each scene's jobs stand in a group of that scene's own, so that names cannot clash.
    fn add_scene_jobs(&mut self, scene: &mut Scene, main_loop: &mut Loop) -> Result<()> {
        while !scene.requests.jobs.is_empty() {
            let (phase, job) = scene.requests.jobs.remove(0);
            let entry = main_loop.admit(job)?;
            let name = format!("scene {}", scene.id().0);
            let path = format!("{phase:?}/{name}");
            if !main_loop.contains(&path) {
                main_loop
                    .plan
                    .insert(phase.place(&main_loop.plan), frameweave_jobs::Group::new(name))?;
            }
            main_loop.plan.insert(frameweave_jobs::Place::End(&path), entry)?;
            self.scene_jobs.retain(|other| other.path != path);
            let group = main_loop.plan.get(&path).cloned();
            self.scene_jobs.extend(group.map(|entry| SceneJob {
                owner: scene.id(),
                phase,
                entry,
                path,
            }));
        }
        if main_loop.is_edited {
            for SceneJob { phase, entry, path, .. } in &self.scene_jobs {
                if !main_loop.contains(path) {
                    // The user may have removed the whole phase, and the scene's jobs with it.
                    let _ = main_loop.plan.insert(phase.place(&main_loop.plan), entry.clone());
                }
            }
        }
        Ok(())
    }
}

/// Tells the loop which resources exist, so that it can refuse a job that lacks one.
pub(crate) fn list_resources(resources: &mut Resources) {
    let keys = resources.keys().collect();
    resources.built_in::<Loop>().available = Some(keys);
}

pub(crate) fn compile(
    plan: &Plan<Resources>,
    callbacks: &Access,
    extent: Extent,
) -> Result<Graph<Resources>> {
    let mut widened = plan.clone();
    for (path, entry) in plan.walk() {
        if entry.access().is_some_and(|access| access.keys().any(|key| key == keys::CALLBACKS)) {
            widened.widen(&path, callbacks)?;
        }
        if extent == Extent::FixedStep && !runs_in_batch(&path) {
            widened.set_enabled(&path, false)?;
        }
    }
    Ok(Graph::new(&widened))
}

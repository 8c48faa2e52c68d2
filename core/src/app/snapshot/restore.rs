//! Going back to a snapshot.

use std::mem;

use frameweave_jobs::{Access, Workers};

use super::callbacks::Restorer;
use super::capture::{with_users_code, workers_for};
use super::stack::NewStack;
use super::state::{SavedApp, SavedResource, State};
use super::step_jobs::StepJobs;
use super::{CosmeticTypes, Snapshots};
use crate::app::compiler::{FrameExtent, start_feeds};
use crate::app::engine::Engine;
use crate::error::{Error, Result};
use crate::events::EventHistory;
use crate::scene::{Scene, Stack};
use crate::schedule::{Loop, OwnedResource, Read, Resources, Write, list_resources};
use crate::time::Time;
use crate::update::{Closing, Director};

/// Where a state comes from.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Source {
    Snapshot,
    /// It may be older than the program, so the app keeps any resource of its own that it lacks.
    File,
}

impl Engine {
    /// An `Error::Restore` leaves the app as it was.
    pub(super) fn restore(&mut self, state: &State, source: Source) -> Result<()> {
        self.start()?;
        let (stack, top) = (Read::from(&self.resources)?, Read::from(&self.resources)?);
        let new_stack = NewStack::of(state, &stack, &top, &self.snapshots.registry);
        let new_stack =
            new_stack.map_err(|cause| Error::Restore { step: state.time.step, cause })?;
        drop((stack, top));

        start_feeds(&mut self.resources);
        let hooks = new_stack.install(&self.resources);
        self.compiler.end_scenes(&mut self.resources)?;
        self.resources.built_in::<Stack>().last_id = state.app.last_scene;
        self.resources.built_in::<Time>().restore(state.time);
        let director = self.resources.built_in::<Director>();
        (director.kept, director.pending_scenes) = (state.app.kept_scenes, Vec::new());
        director.closing.take_if(|closing| matches!(closing, Closing::Restart(_)));

        let jobs = StepJobs::of(&self.resources)?;
        with_users_code("copying a value from a snapshot", || {
            self.snapshots.restore_scenes(state, &self.resources, self.threads.workers())?;
            self.snapshots.restore_resources(&state.app.resources, source, &mut self.resources)?;
            self.snapshots.restore_events(&state.app, &jobs, &self.resources)
        })?;
        hooks.and(self.restore_disabled_jobs(&jobs.disabled, &state.app.disabled))
    }

    fn restore_disabled_jobs(&mut self, now: &[String], saved: &[String]) -> Result<()> {
        if now == saved {
            return Ok(());
        }
        // The jobs of new scenes and types have yet to come into the loop.
        if !saved.iter().all(|path| self.resources.built_in::<Loop>().contains(path)) {
            self.next_graph(FrameExtent::WholeFrame)?;
        }
        let main_loop = self.resources.built_in::<Loop>();
        // A job that this program lacks is nothing to switch.
        now.iter().for_each(|path| _ = main_loop.set_enabled(path, true));
        saved.iter().for_each(|path| _ = main_loop.set_enabled(path, false));
        Ok(())
    }
}

impl Snapshots {
    fn restore_scenes(&self, state: &State, from: &Resources, workers: Workers<'_>) -> Result<()> {
        let (mut stack, mut top) = (Write::<Stack>::from(from)?, Write::<Scene>::from(from)?);
        let (registry, cosmetic) = (&self.registry, &*Read::<CosmeticTypes>::from(from)?);
        let scenes = stack.covered.iter_mut().chain([&mut *top]);
        for (scene, (saved, nodes)) in scenes.zip(&state.scenes) {
            scene.restore_nodes(nodes, workers_for(scene, workers));
            scene.messages.forget_for_steps();
            for (name, messages) in &saved.messages {
                (registry.messages.named(name).ops.restore)(scene, messages);
            }
        }
        // No job updates a covered scene, which may still be drawn.
        for scene in &mut stack.covered {
            scene
                .update_drawn_transforms(workers_for(scene, workers), scene.interpolation.fraction);
        }

        let workers = workers_for(&top, workers);
        top.update_transforms(workers);

        let Scene { app_state, callbacks, .. } = &mut *top;
        let tasks = &mut app_state.step_tasks;
        let mut restorer = Restorer { registry, cosmetic, tasks, access: Access::new() };
        let of_scenes =
            stack.covered.iter_mut().map(|scene| &mut scene.callbacks).chain([callbacks]);
        for (callbacks, (saved, _)) in of_scenes.zip(&state.scenes) {
            restorer.restore(callbacks, &saved.callbacks);
        }
        restorer.restore(&mut app_state.callbacks, &state.app.callbacks);
        if !app_state.allowed.covers(&restorer.access) {
            app_state.wanted.get_or_insert_default().include(&restorer.access);
        }
        Ok(())
    }

    fn restore_resources(
        &mut self,
        saved: &[SavedResource],
        source: Source,
        resources: &mut Resources,
    ) -> Result<()> {
        let (table, last) = (&self.registry.resources, mem::take(&mut self.last_resources));
        let is_surplus = |resource: &OwnedResource| {
            let is_it = |name: &str, it: &SavedResource| {
                !it.is_requested && it.name == name && it.owner == resource.owner
            };
            let may_go = source == Source::Snapshot || resource.owner.is_some();
            let resource_type = table.of_type(resource.type_id()).filter(|_| may_go);
            resource_type.is_some_and(|found| !saved.iter().any(|it| is_it(&found.name, it)))
        };
        let mut are_others = resources.all().any(is_surplus);
        resources.drop_in_order(is_surplus);

        for saved in saved.iter().filter(|saved| !saved.is_requested) {
            let resource_type = table.named(&saved.name);
            let Some(resource) = resources.owned_mut(resource_type.id, saved.owner) else {
                resources.insert_owned((resource_type.ops.make)(&saved.value, saved.owner));
                are_others = true;
                continue;
            };
            let is_same = |(it, then): &(SavedResource, _)| {
                it.value.is(&saved.value) && resource.version() == Some(*then)
            };
            if !last.iter().any(is_same)
                && let Some(value) = resource.value_mut()
            {
                (resource_type.ops.overwrite)(&saved.value, value);
            }
            self.last_resources.extend(resource.version().map(|version| (saved.clone(), version)));
        }
        if are_others {
            list_resources(resources);
        }

        let (mut stack, mut top) =
            (Write::<Stack>::from(resources)?, Write::<Scene>::from(resources)?);
        for scene in stack.covered.iter_mut().chain([&mut *top]) {
            let (owner, requested) = (Some(scene.id()), &mut scene.requests.resources);
            requested.retain(|resource| table.of_type(resource.type_id()).is_none());
            let saved = saved.iter().filter(|it| it.is_requested && it.owner == owner);
            requested.extend(saved.map(|it| (table.named(&it.name).ops.make)(&it.value, owner)));
        }
        Ok(())
    }

    /// It comes last, as the rest of a restore tells the feeds of what it changes.
    fn restore_events(&self, saved: &SavedApp, jobs: &StepJobs, from: &Resources) -> Result<()> {
        let (mut history, mut top) =
            (Write::<EventHistory>::from(from)?, Write::<Scene>::from(from)?);
        for event_type in &self.registry.events.all {
            let saved = saved.events.iter().find(|(name, ..)| *name == event_type.name);
            let saved = saved.map(|(_, values, places)| (values, places));
            (event_type.ops.restore)(&mut history, saved, &jobs.readers);
        }
        let queue = &mut top.app_state.events;
        (queue.sent, queue.held) = Default::default();
        for (name, value, only_for) in &saved.sent {
            (self.registry.events.named(name).ops.send)(&mut top, value, *only_for);
        }
        for (name, feed) in &jobs.feeds {
            let saved = saved.feeds.iter().find(|(other, _)| other == name);
            feed.restore(saved.map_or(&[], |(_, changes)| changes));
        }
        Ok(())
    }
}

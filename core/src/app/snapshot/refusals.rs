//! Finding the state that a snapshot would leave out.

use std::any::TypeId;

use frameweave_jobs::Key;

use super::CosmeticTypes;
use super::callbacks::is_simulated;
use super::registry::{Registry, Table};
use super::step_jobs::StepJobs;
use crate::error::{Error, Result};
use crate::id::NodeId;
use crate::scene::{Callbacks, Scene, Stack, StepAction};
use crate::schedule::{Callback, Read, Resources};
use crate::update::{Closing, Director, Tasks};

struct Refusals<'a> {
    registry: &'a Registry,
    cosmetic: &'a CosmeticTypes,
    causes: Vec<String>,
}

/// Fails with all that is not registered, and else with anything that is under way.
pub(super) fn check(
    from: &Resources,
    built_in: &[Key],
    registry: &Registry,
    jobs: &StepJobs,
) -> Result<()> {
    let (stack, top) = (Read::<Stack>::from(from)?, Read::<Scene>::from(from)?);
    let (cosmetic, scenes) = (&*Read::from(from)?, || stack.covered.iter().chain([&*top]));
    let mut refusals = Refusals { registry, cosmetic, causes: Vec::new() };
    let resources = from.all().filter(|it| it.owner.is_none_or(|it| !stack.ended.contains(&it)));
    for resource in resources.chain(scenes().flat_map(|scene| &scene.requests.resources)) {
        let state_type = resource.state_type;
        if state_type.has_state && !built_in.contains(&state_type.key) {
            refusals.require(&registry.resources, resource.type_id(), state_type.key);
        }
    }
    for (id, name) in jobs.readers.iter().map(|(_, reader)| reader.event()) {
        refusals.require(&registry.events, id, name);
    }
    for sent in top.app_state.events.undelivered() {
        refusals.require(&registry.events, sent.event.type_id(), sent.name);
    }
    refusals.causes.extend(jobs.with_state.iter().map(|path| {
        format!(
            "`{path}` has captured something; keep that in a resource, or call `Job::stateless`"
        )
    }));
    scenes().for_each(|scene| refusals.check_scene(scene));
    refusals.check_callbacks(&top.app_state.callbacks);

    let mut causes = refusals.causes;
    causes.sort_unstable();
    causes.dedup();
    if !causes.is_empty() {
        return Err(Error::NotCaptured { causes });
    }
    under_way(from, cosmetic)?.map_or(Ok(()), |cause| Err(Error::SnapshotNotNow { cause }))
}

fn under_way(from: &Resources, cosmetic: &CosmeticTypes) -> Result<Option<String>> {
    let (director, tasks) = (Read::<Director>::from(from)?, Read::<Tasks>::from(from)?);
    let restarts = matches!(director.closing, Some(Closing::Restart(_)));
    Ok(if restarts || !director.pending_scenes.is_empty() {
        Some("a new scene waits to be built".into())
    } else if Read::<Scene>::from(from)?.slots.has_despawned() {
        Some("a despawned node waits for the end of a frame".into())
    } else {
        tasks.unfinished().find(|&(result, _)| !cosmetic.has(result)).map(|(_, location)| {
            format!(
                "the task spawned at {location} runs, which is a closure; use a `StepTask`, or give \
                 the type of its result to `App::mark_cosmetic`"
            )
        })
    })
}

impl Refusals<'_> {
    fn require<Ops>(&mut self, table: &Table<Ops>, id: TypeId, name: impl std::fmt::Display) {
        if table.of_type(id).is_none() && !self.cosmetic.has(id) {
            let kind = table.kind;
            self.causes.push(format!(
                "the {kind} `{name}` needs `App::register_{kind}` or `App::mark_cosmetic`"
            ));
        }
    }

    fn check_scene(&mut self, scene: &Scene) {
        for behaviour in scene.simulated_types() {
            if self.registry.behaviours.of_type(behaviour.id).is_none() {
                let name = (behaviour.state_type)().key;
                self.causes.push(format!(
                    "the behaviour `{name}` needs `App::register_behaviour` or `const COSMETIC`"
                ));
            }
        }
        for message in scene.messages.types() {
            self.require(&self.registry.messages, message.id, message.name());
        }
        if let Some(name) = scene.name().filter(|&name| self.registry.builder_of(name).is_none()) {
            self.causes.push(format!("the scene {name:?} needs `App::register_scene`"));
        }
        self.check_callbacks(&scene.callbacks);
    }

    fn check_callbacks(&mut self, Callbacks { timers, step_timers, listeners }: &Callbacks) {
        let matters = |node: Option<NodeId>| !node.is_some_and(NodeId::is_cosmetic);
        for (_, Callback { location, .. }) in timers.saved().filter(|it| matters(it.0.node)) {
            self.causes.push(format!(
                "the timer added at {location} counts game time; have it count steps, or put it on a \
                 cosmetic node"
            ));
        }
        for (_, action) in step_timers.saved().filter(|it| matters(it.0.node)) {
            match action {
                StepAction::Call(callback) => {
                    self.require_function(&self.registry.timers, callback)
                }
                StepAction::Deliver(task)
                    if self.registry.tasks.of_type(task.task().type_id()).is_none() =>
                {
                    self.causes
                        .push(format!("the task `{}` needs `App::register_task`", task.name()));
                }
                StepAction::Deliver(_) => {}
            }
        }
        let listeners = listeners.all.values().filter(|it| is_simulated(it, self.cosmetic));
        for callback in Vec::from_iter(listeners.filter_map(|it| it.callback.as_ref())) {
            self.require_function(&self.registry.listeners, callback);
        }
    }

    fn require_function<Ops>(&mut self, table: &Table<Ops>, callback: &Callback) {
        if callback.function.and_then(|id| table.of_type(id)).is_none() {
            let (kind, location) = (table.kind, callback.location);
            self.causes.push(format!(
                "the {kind} added at {location} must be a function given to `App::register_{kind}`, \
                 or be on a cosmetic node"
            ));
        }
    }
}

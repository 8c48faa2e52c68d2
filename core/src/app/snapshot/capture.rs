//! Taking a snapshot.

use std::sync::Arc;

use frameweave_jobs::{Workers, contain_panic};

use super::state::{SavedApp, SavedResource, SavedScene, State};
use super::step_jobs::StepJobs;
use super::{CosmeticTypes, Snapshot, Snapshots, callbacks, refusals};
use crate::app::engine::Engine;
use crate::error::{Error, Result};
use crate::events::EventHistory;
use crate::id::NodeKind;
use crate::scene::{BehaviourType, Scene, Stack};
use crate::schedule::{OwnedResource, Read, Resources, Write};
use crate::time::Time;
use crate::update::Director;

/// Fewer simulated nodes than this are copied in less time than it takes to wake the workers.
const FEW_NODES: usize = 16_384;

pub(super) fn workers_for<'a>(scene: &Scene, workers: Workers<'a>) -> Workers<'a> {
    if scene.slots.used(NodeKind::Simulated) < FEW_NODES { Workers::SERIAL } else { workers }
}

/// Runs work that calls users' `Clone`, `Serialize` or `Deserialize`.
pub(super) fn with_users_code<T>(code: &str, work: impl FnOnce() -> Result<T>) -> Result<T> {
    contain_panic(work).map_err(|message| Error::UserCode { code: code.into(), message })?
}

impl Engine {
    pub(in crate::app) fn snapshot(&mut self) -> Result<Snapshot> {
        self.start()?;
        let (from, jobs) = (&self.resources, StepJobs::of(&self.resources)?);
        refusals::check(from, &self.built_in_resources, &self.snapshots.registry, &jobs)?;
        let capture = || self.snapshots.capture(from, jobs, self.threads.workers());
        let state = Arc::new(with_users_code("copying a value for a snapshot", capture)?);
        Ok(Snapshot { state, app: Read::<Scene>::from(from)?.app() })
    }
}

impl Snapshots {
    fn capture(&mut self, from: &Resources, jobs: StepJobs, workers: Workers<'_>) -> Result<State> {
        let (mut stack, mut top) = (Write::<Stack>::from(from)?, Write::<Scene>::from(from)?);
        let resources = self.capture_resources(from, &stack, &top);
        let (registry, cosmetic) = (&self.registry, &*Read::<CosmeticTypes>::from(from)?);
        let scenes = stack.covered.iter_mut().chain([&mut *top]).map(|scene| {
            let messages = registry.messages.all.iter();
            let saved = SavedScene {
                id: scene.id(),
                name: scene.name.clone(),
                is_transparent: scene.is_transparent,
                callbacks: callbacks::save(&scene.callbacks, registry, cosmetic),
                messages: messages
                    .filter_map(|it| Some((it.name.clone(), (it.ops.save)(scene)?)))
                    .collect(),
                serial: Some(scene.serial),
            };
            let ops_of = |it: &BehaviourType| {
                &registry.behaviours.of_type(it.id).expect("it was checked").ops
            };
            (saved, scene.save_nodes(ops_of, workers_for(scene, workers)))
        });
        let scenes = scenes.collect();

        let history = Read::<EventHistory>::from(from)?;
        let events = registry.events.all.iter().map(|it| {
            let (values, places) = (it.ops.save)(&history, &jobs.readers);
            (it.name.clone(), values, places)
        });
        let sent = top.app_state.events.undelivered().filter_map(|sent| {
            let event_type = registry.events.of_type(sent.event.type_id())?;
            let is_simulated = !sent.only_for.is_some_and(|node| node.is_cosmetic());
            is_simulated.then(|| {
                (event_type.name.clone(), (event_type.ops.copy)(sent.event), sent.only_for)
            })
        });
        let app = SavedApp {
            last_scene: stack.last_id,
            kept_scenes: Read::<Director>::from(from)?.kept,
            callbacks: callbacks::save(&top.app_state.callbacks, registry, cosmetic),
            resources,
            events: events.collect(),
            sent: sent.collect(),
            feeds: jobs.feeds.into_iter().map(|(name, feed)| (name, feed.save())).collect(),
            disabled: jobs.disabled,
        };
        Ok(State { scenes, app, time: Read::<Time>::from(from)?.save() })
    }

    fn capture_resources(
        &mut self,
        from: &Resources,
        stack: &Stack,
        top: &Scene,
    ) -> Vec<SavedResource> {
        let last = std::mem::take(&mut self.last_resources);
        let inserted = from.all().filter(|it| it.owner.is_none_or(|it| !stack.ended.contains(&it)));
        let requested = stack.covered.iter().chain([top]).flat_map(|it| &it.requests.resources);
        let save = |resource: &OwnedResource| {
            let (resource_type, version) =
                (self.registry.resources.of_type(resource.type_id())?, resource.version());
            let unchanged = last.iter().find(|(_, then)| Some(*then) == version);
            let saved =
                unchanged.map(|(saved, _)| saved.clone()).unwrap_or_else(|| SavedResource {
                    name: resource_type.name.clone(),
                    owner: resource.owner,
                    is_requested: version.is_none(),
                    value: resource.read(resource_type.ops.copy),
                });
            self.last_resources.extend(version.map(|version| (saved.clone(), version)));
            Some(saved)
        };
        let mut all = Vec::from_iter(inserted.chain(requested).filter_map(save));
        all.sort_by(|a, b| (&a.name, a.owner).cmp(&(&b.name, b.owner)));
        all
    }
}

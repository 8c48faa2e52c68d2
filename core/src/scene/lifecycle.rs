//! A scene's life: entering and exiting, and the jobs and resources that end with it.

use std::mem;
use std::sync::{Mutex, PoisonError};

use frameweave_jobs::{Access, contain_panic};

use super::Scene;
use super::callbacks::Callbacks;
use super::step_tasks::StepTasks;
use crate::error::{Error, Result};
use crate::events::{EventQueue, Pointers};
use crate::schedule::{Contained, Entry, Job, OwnedResource, Phase};

/// State that belongs to the app. The top scene holds it, so that a `&mut Scene` can reach it, and
/// passes it on at each scene switch.
#[derive(Default)]
pub(crate) struct AppState {
    pub(crate) callbacks: Callbacks,
    pub(crate) events: EventQueue,
    pub(crate) pointers: Pointers,
    pub(crate) step_tasks: StepTasks,
    /// The access that the compiled graph grants to timers and listeners.
    pub(crate) allowed: Access,
    /// Further access that was asked for between frames. It is not among the top scene's
    /// [`Requests`], since a restart or a restore may end that scene before the next compile.
    pub(crate) wanted: Option<Access>,
}

/// What a scene has asked for that needs a new graph. It gets it at the start of the next frame.
#[derive(Default)]
pub(crate) struct Requests {
    pub(crate) access: Option<Access>,
    pub(crate) resources: Vec<OwnedResource>,
    pub(crate) jobs: Vec<(Phase, Entry)>,
}

/// The hooks for entering or for exiting. The mutex is never locked; it only makes the scene
/// `Sync`.
type Hooks = Mutex<Vec<Contained<Hook>>>;
type Hook = Box<dyn FnMut(&mut Scene) + Send>;

#[derive(Default)]
pub(super) struct Lifecycle {
    on_enter: Hooks,
    on_exit: Hooks,
    is_entered: bool,
}

impl Scene {
    /// Adds a job from the next frame, which pauses and ends with this scene.
    /// Its path is `PHASE/scene N/NAME`, where N counts the app's scenes from 0. If the loop refuses
    /// it, that frame fails to say why.
    pub fn add_job(&mut self, phase: Phase, job: Job) {
        let job = Entry::from(job.owned_by(self.id()));
        self.start_feeds(job.shared_state(), false);
        self.requests.jobs.push((phase, job));
    }

    /// Adds a resource from the next frame until this scene ends. It hides any other of its type.
    pub fn insert<T: Send + Sync + 'static>(&mut self, resource: T) {
        self.requests.resources.push(OwnedResource::new(resource, Some(self.id())));
    }

    /// Names the builder that [`App::register_scene`](crate::App::register_scene) has for this
    /// scene, so that a restore or a load can build it again.
    pub fn set_name(&mut self, name: &str) {
        self.name = Some(name.into());
    }

    /// What [`set_name`](Self::set_name) has set.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// Calls `work` whenever this scene becomes the top one.
    pub fn on_enter(&mut self, work: impl FnMut(&mut Scene) + Send + 'static) {
        unlocked(&mut self.lifecycle.on_enter).push(Contained::new(Box::new(work)));
    }

    /// Calls `work` whenever this scene stops being the top one: covered, popped or ended.
    pub fn on_exit(&mut self, work: impl FnMut(&mut Scene) + Send + 'static) {
        unlocked(&mut self.lifecycle.on_exit).push(Contained::new(Box::new(work)));
    }

    /// Whether the compiled graph lacks something that the scene now needs.
    pub(crate) fn has_outgrown_graph(&self) -> bool {
        let Requests { access, resources, jobs } = &self.requests;
        self.behaviours.has_unscheduled()
            || access.is_some()
            || !resources.is_empty()
            || !jobs.is_empty()
    }

    /// Makes this the top scene, by taking over the app's state. The events and tasks from when
    /// it was being built are kept.
    pub(crate) fn take_over(&mut self, mut app_state: AppState) {
        app_state.events.append(&mut self.app_state.events);
        app_state.step_tasks.append(&mut self.app_state.step_tasks);
        app_state.pointers.checked_at = None;
        (self.app_state, self.in_frame) = (app_state, true);
    }

    /// Whether the running graph and the resources are all that its waiting listeners need.
    pub(crate) fn can_start_listeners(&self) -> bool {
        let Requests { access, resources, .. } = &self.requests;
        resources.is_empty() && access.as_ref().is_none_or(|it| self.app_state.allowed.covers(it))
    }

    pub(crate) fn enter(&mut self) -> Result<()> {
        let was_entered = mem::replace(&mut self.lifecycle.is_entered, true);
        if was_entered { Ok(()) } else { self.run_hooks(|lifecycle| &mut lifecycle.on_enter) }
    }

    pub(crate) fn exit(&mut self) -> Result<()> {
        let was_entered = mem::take(&mut self.lifecycle.is_entered);
        if was_entered { self.run_hooks(|lifecycle| &mut lifecycle.on_exit) } else { Ok(()) }
    }

    /// Runs every hook, whether or not earlier ones panic. The error is the first panic.
    fn run_hooks(&mut self, which: fn(&mut Lifecycle) -> &mut Hooks) -> Result<()> {
        let mut hooks = mem::take(unlocked(which(&mut self.lifecycle)));
        let outcomes = hooks.iter_mut().map(|hook| contain_panic(|| hook(self)));
        let outcome = outcomes.fold(Ok(()), Result::and);
        hooks.append(unlocked(which(&mut self.lifecycle)));
        *unlocked(which(&mut self.lifecycle)) = hooks;
        outcome.map_err(|message| Error::SceneCode { message })
    }
}

fn unlocked<T>(mutex: &mut Mutex<T>) -> &mut T {
    mutex.get_mut().unwrap_or_else(PoisonError::into_inner)
}

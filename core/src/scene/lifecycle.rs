//! The code and data that belong to a scene: timers, listeners, jobs and resources.

use std::mem;
use std::sync::{Mutex, PoisonError};

use frameweave_jobs::Access;

use super::Scene;
use crate::events::{EventQueue, ListenerId, Listeners, Pointers};
use crate::id::SceneId;
use crate::schedule::job::Entry;
use crate::schedule::phase::Phase;
use crate::schedule::resources::OwnedResource;
use crate::time::timers::{TimerId, Timers};

#[derive(Default)]
pub(crate) struct Callbacks {
    pub(crate) timers: Timers,
    pub(crate) listeners: Listeners,
}

/// What belongs to the app, and so passes from each top scene to the next.
#[derive(Default)]
pub(crate) struct AppState {
    pub(crate) callbacks: Callbacks,
    pub(crate) events: EventQueue,
    pub(crate) pointers: Pointers,
    /// All that callbacks may touch in the compiled graph.
    pub(crate) allowed: Access,
}

/// What a scene has asked for, and gets at the start of the next frame.
#[derive(Default)]
pub(crate) struct Requests {
    pub(crate) access: Option<Access>,
    pub(crate) resources: Vec<OwnedResource>,
    pub(crate) jobs: Vec<(Phase, Entry)>,
}

/// Behind a lock only so that the scene is `Sync`.
type Transition = Mutex<Vec<Box<dyn FnMut(&mut Scene) + Send>>>;

#[derive(Default)]
pub(super) struct Lifecycle {
    on_enter: Transition,
    on_exit: Transition,
    is_entered: bool,
}

impl Scene {
    /// Ends a timer of this scene or of the app. False if there was none to end.
    pub fn cancel_timer(&mut self, timer: TimerId) -> bool {
        let TimerId(timer) = timer;
        self.callbacks_of(timer.owner)
            .is_some_and(|callbacks| callbacks.timers.cancel(timer.serial))
    }

    /// Silences a listener of this scene or of the app at once. False if there was none.
    pub fn remove_listener(&mut self, listener: ListenerId) -> bool {
        let ListenerId(listener) = listener;
        self.callbacks_of(listener.owner)
            .is_some_and(|callbacks| callbacks.listeners.remove(listener.serial))
    }

    /// Sends an event. It is delivered when changes are next applied.
    pub fn send<E: Send + Sync + 'static>(&mut self, event: E) {
        self.app_state.events.push(event);
    }

    /// Adds a resource from the next frame until this scene ends. It hides any other of its type.
    pub fn insert<T: Send + Sync + 'static>(&mut self, resource: T) {
        self.requests.resources.push(OwnedResource::new(resource, Some(self.id())));
    }

    /// Calls `work` whenever this scene becomes the top one.
    pub fn on_enter(&mut self, work: impl FnMut(&mut Scene) + Send + 'static) {
        unlocked(&mut self.lifecycle.on_enter).push(Box::new(work));
    }

    /// Calls `work` whenever this scene stops being the top one: covered, popped or ended.
    pub fn on_exit(&mut self, work: impl FnMut(&mut Scene) + Send + 'static) {
        unlocked(&mut self.lifecycle.on_exit).push(Box::new(work));
    }

    /// `None` for another scene's.
    pub(crate) fn callbacks_of(&mut self, owner: Option<SceneId>) -> Option<&mut Callbacks> {
        owner.is_none_or(|owner| owner == self.id()).then(|| self.callbacks_for(owner))
    }

    pub(crate) fn callbacks_for(&mut self, owner: Option<SceneId>) -> &mut Callbacks {
        if owner.is_some() { &mut self.callbacks } else { &mut self.app_state.callbacks }
    }

    /// Whether the compiled graph lacks something that the scene now needs.
    pub(crate) fn has_outgrown_graph(&self) -> bool {
        let Requests { access, resources, jobs } = &self.requests;
        self.behaviours.has_unscheduled()
            || access.is_some()
            || !resources.is_empty()
            || !jobs.is_empty()
    }

    /// Becomes the top scene. Events that it sent while it was being built are kept.
    pub(crate) fn take_over(&mut self, mut app_state: AppState) {
        if app_state.events.is_empty() {
            let dispatch = app_state.events.dispatch;
            app_state.events = mem::take(&mut self.app_state.events);
            app_state.events.dispatch = dispatch;
        }
        (self.app_state, self.in_frame) = (app_state, true);
    }

    pub(crate) fn enter(&mut self) {
        if !mem::replace(&mut self.lifecycle.is_entered, true) {
            self.run_transition(|lifecycle| &mut lifecycle.on_enter);
        }
    }

    pub(crate) fn exit(&mut self) {
        if mem::take(&mut self.lifecycle.is_entered) {
            self.run_transition(|lifecycle| &mut lifecycle.on_exit);
        }
    }

    fn run_transition(&mut self, which: fn(&mut Lifecycle) -> &mut Transition) {
        let mut closures = mem::take(unlocked(which(&mut self.lifecycle)));
        closures.iter_mut().for_each(|work| work(self));
        closures.append(unlocked(which(&mut self.lifecycle)));
        *unlocked(which(&mut self.lifecycle)) = closures;
    }
}

fn unlocked<T>(mutex: &mut Mutex<T>) -> &mut T {
    mutex.get_mut().unwrap_or_else(PoisonError::into_inner)
}

//! Giving a scene timers, listeners and jobs, which it stores without their types.

use std::any::TypeId;

use frameweave_jobs::Outcome;

use crate::error::Result;
use crate::events::ListenerFn;
use crate::events::{Event, ListenerId, Priority};
use crate::id::{CallbackId, NodeId, SceneId};
use crate::scene::Scene;
use crate::schedule::bind::bind;
use crate::schedule::callback::Callback;
use crate::schedule::main_loop::Job;
use crate::schedule::phase::Phase;
use crate::schedule::signature::{JobFn, Params, check, needs_of};
use crate::time::timers::{Timer, TimerId};

impl Scene {
    /// Starts a timer with the next frame. It pauses and ends with this scene.
    #[track_caller]
    pub fn add_timer<P: Params>(
        &mut self,
        timer: Timer,
        work: impl JobFn<P> + Send,
    ) -> Result<TimerId> {
        self.add_timer_of(Some(self.id()), timer, work)
    }

    /// Adds a listener for events of type `E`, which pauses and ends with this scene.
    ///
    /// It starts after the outermost dispatch that is running. If it touches something that no
    /// earlier timer or listener does, it starts with the next frame.
    #[track_caller]
    pub fn listen<E: 'static, P: Params>(
        &mut self,
        priority: impl Into<Priority>,
        work: impl ListenerFn<E, P>,
    ) -> Result<ListenerId> {
        self.listen_as(Some(self.id()), priority.into(), work)
    }

    /// Adds a job from the next frame, which pauses and ends with this scene.
    /// Its path is `PHASE/scene N/NAME`, where N counts the app's scenes from 0. If the loop refuses
    /// it, that frame fails to say why.
    pub fn add_job(&mut self, phase: Phase, job: Job) {
        self.requests.jobs.push((phase, job.owned_by(self.id()).into()));
    }

    #[track_caller]
    pub(crate) fn add_timer_of<P: Params>(
        &mut self,
        owner: Option<SceneId>,
        timer: Timer,
        work: impl JobFn<P> + Send,
    ) -> Result<TimerId> {
        let (owner, _) = self.admit::<P>("a timer", owner, timer.node)?;
        let paused = timer.node.filter(|&node| !self.is_active(node));
        let timers = &mut self.callbacks_for(owner).timers;
        let serial = timers.add(timer, timer_callback(work));
        paused.into_iter().for_each(|node| timers.set_paused(node.slot, true));
        Ok(TimerId(CallbackId { owner, serial }))
    }

    #[track_caller]
    pub(crate) fn listen_as<E: 'static, P: Params>(
        &mut self,
        owner: Option<SceneId>,
        priority: Priority,
        work: impl ListenerFn<E, P>,
    ) -> Result<ListenerId> {
        let (owner, is_allowed) = self.admit::<P>("a listener", owner, priority.node())?;
        let added_in = is_allowed.then_some(self.app_state.events.dispatch);
        let (event, callback) = (TypeId::of::<Event<E>>(), listener_callback(work));
        let serial = self.callbacks_for(owner).listeners.add(event, priority, added_in, callback);
        Ok(ListenerId(CallbackId { owner, serial }))
    }

    /// Checks a callback. Returns its owner, and whether the running graph allows for it.
    fn admit<P: Params>(
        &mut self,
        what: &str,
        owner: Option<SceneId>,
        node: Option<NodeId>,
    ) -> Result<(Option<SceneId>, bool)> {
        check::<P>(what)?;
        node.map(|node| self.slots.living(node)).transpose()?;
        let access = needs_of::<P>().access;
        let is_allowed = self.app_state.allowed.covers(&access);
        if !is_allowed {
            self.requests.access.get_or_insert_default().include(&access);
        }
        let owner = node.map(|_| self.id()).or(owner);
        Ok((owner, is_allowed && self.requests.resources.is_empty()))
    }
}

#[track_caller]
fn timer_callback<P: Params>(work: impl JobFn<P> + Send) -> Callback {
    let mut work = bind(work);
    Callback::new(Box::new(move |_, from, run| work(from, run)))
}

#[track_caller]
fn listener_callback<E: 'static, P: Params>(mut work: impl ListenerFn<E, P>) -> Callback {
    let state = P::State::default();
    Callback::new(Box::new(move |event, from, run| {
        let event = event.downcast_ref().ok_or("a listener got an event of another type")?;
        P::fetch(&state, from, run, |items| work.call(event, items).into_result())?
    }))
}

//! Adding and removing a scene's timers and listeners.

use std::any::{Any, TypeId};
use std::panic::Location;

use frameweave_jobs::Outcome;

use super::{Scene, StepAction};
use crate::error::Result;
use crate::events::{
    Cadence, Event, ListenerFn, ListenerId, Listeners, Priority, Reader, ReaderOwner,
};
use crate::id::{CallbackId, NodeId, NodeIndex, SceneId};
use crate::schedule::{Callback, JobFn, Params, bind, check, needs_of};
use crate::time::{Timer, TimerId, Timers};

/// The timers and listeners of one scene, or of the app.
#[derive(Default)]
pub(crate) struct Callbacks {
    pub(crate) timers: Timers,
    pub(crate) step_timers: Timers<StepAction>,
    pub(crate) listeners: Listeners,
}

impl Callbacks {
    /// Starts what has waited for this frame's graph.
    pub(super) fn start_newcomers(&mut self) {
        self.timers.start_newcomers();
        self.step_timers.start_newcomers();
        self.listeners.start_newcomers();
    }

    pub(super) fn shrink(&mut self) {
        self.timers.shrink();
        self.step_timers.shrink();
        self.listeners.all.shrink_to_fit();
    }

    #[inline]
    pub(super) fn cancel_timers_on(&mut self, node: NodeIndex) {
        self.timers.cancel_all_on(node);
        self.step_timers.cancel_all_on(node);
    }

    pub(super) fn set_timers_paused(&mut self, node: NodeIndex, paused: bool) {
        self.timers.set_paused(node, paused);
        self.step_timers.set_paused(node, paused);
    }
}

impl Scene {
    /// Starts a timer with the next frame, or if it counts steps, with the next step. It pauses and
    /// ends with this scene. A timer that mixes time and steps is refused.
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

    /// Ends a timer or task of this scene or of the app. False if there was none to end.
    pub fn cancel_timer(&mut self, timer: TimerId) -> bool {
        let TimerId(CallbackId { owner, serial, app }) = timer;
        let cancel = |it: &mut Callbacks| it.timers.cancel(serial) || it.step_timers.cancel(serial);
        app.is(self.app()) && self.callbacks_of(owner).is_some_and(cancel)
    }

    /// Silences a listener of this scene or of the app at once. False if there was none.
    pub fn remove_listener(&mut self, listener: ListenerId) -> bool {
        let ListenerId(CallbackId { owner, serial, app }) = listener;
        app.is(self.app()) && self.callbacks_of(owner).is_some_and(|it| it.listeners.remove(serial))
    }

    /// Sends an event. It is delivered when changes are next applied.
    pub fn send<E: Send + Sync + 'static>(&mut self, event: E) {
        self.app_state.events.push(event);
    }

    /// The serials of the last timer, step timer and listener, of this scene and of the app.
    pub(crate) fn last_callback_serials(&self) -> [[u64; 3]; 2] {
        [&self.callbacks, &self.app_state.callbacks].map(|it| {
            [it.timers.last_serial(), it.step_timers.last_serial(), it.listeners.last_serial]
        })
    }

    /// Ends the timers and listeners that were added since those serials were the last.
    pub(crate) fn end_callbacks_after(&mut self, serials: [[u64; 3]; 2]) {
        let both = [&mut self.callbacks, &mut self.app_state.callbacks];
        for (it, [timer, step_timer, listener]) in both.into_iter().zip(serials) {
            (timer + 1..=it.timers.last_serial()).for_each(|serial| _ = it.timers.cancel(serial));
            (step_timer + 1..=it.step_timers.last_serial())
                .for_each(|serial| _ = it.step_timers.cancel(serial));
            (listener + 1..=it.listeners.last_serial)
                .for_each(|serial| _ = it.listeners.remove(serial));
        }
    }

    /// The callbacks of `owner`, which is the app if `None`. Returns `None` if it is another scene.
    pub(crate) fn callbacks_of(&mut self, owner: Option<SceneId>) -> Option<&mut Callbacks> {
        owner.is_none_or(|owner| owner == self.id()).then(|| self.own_or_apps_callbacks(owner))
    }

    /// As `callbacks_of`, for an `owner` that is known to be the app or this scene.
    pub(crate) fn own_or_apps_callbacks(&mut self, owner: Option<SceneId>) -> &mut Callbacks {
        if owner.is_some() { &mut self.callbacks } else { &mut self.app_state.callbacks }
    }

    #[track_caller]
    pub(crate) fn add_timer_of<P: Params>(
        &mut self,
        owner: Option<SceneId>,
        timer: Timer,
        work: impl JobFn<P> + Send,
    ) -> Result<TimerId> {
        let (counts_steps, node) = (timer.counts_steps()?, timer.node());
        let (owner, _) = self.admit::<P>("a timer", owner, node)?;

        let is_paused = node.is_some_and(|node| !self.is_active(node));
        let cadence = if counts_steps { Cadence::OnStepTimer } else { Cadence::OnTimer };
        let callback = timer_callback(work, self.new_state::<P>("timer", cadence, owner));
        let callbacks = self.own_or_apps_callbacks(owner);
        let serial = if counts_steps {
            callbacks.step_timers.add(timer, StepAction::Call(callback))
        } else {
            callbacks.timers.add(timer, callback)
        };
        if let Some(node) = node.filter(|_| is_paused) {
            callbacks.set_timers_paused(node.index, true);
        }
        Ok(TimerId(CallbackId { owner, serial, app: self.app() }))
    }

    #[track_caller]
    pub(crate) fn listen_as<E: 'static, P: Params>(
        &mut self,
        owner: Option<SceneId>,
        priority: Priority,
        work: impl ListenerFn<E, P>,
    ) -> Result<ListenerId> {
        let (owner, is_allowed) = self.admit::<P>("a listener", owner, priority.node())?;
        // It starts after the dispatch that is running now, or with `None` in the next frame.
        let added_in = is_allowed.then_some(self.app_state.events.dispatch);
        let state = self.new_state::<P>("listener", Cadence::of_listener::<E>(), owner);
        let (event, callback) = (TypeId::of::<Event<E>>(), listener_callback(work, state));
        let serial =
            self.own_or_apps_callbacks(owner).listeners.add(event, priority, added_in, callback);
        Ok(ListenerId(CallbackId { owner, serial, app: self.app() }))
    }

    /// Checks a new callback's parameters and node, and asks for any access that the compiled graph
    /// does not grant to callbacks yet. Returns the callback's owner, and whether it can run
    /// without a new graph.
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
        let owner = node.map(|_| self.id()).or(owner);
        if !is_allowed {
            let wanted = if owner.is_some() {
                &mut self.requests.access
            } else {
                &mut self.app_state.wanted
            };
            wanted.get_or_insert_default().include(&access);
        }
        // A resource that the scene has just inserted arrives with the next frame, and may be one that
        // the callback takes.
        Ok((owner, is_allowed && self.requests.resources.is_empty()))
    }

    /// Makes the state of a callback's parameters, and lists those of them that read events.
    #[track_caller]
    fn new_state<P: Params>(
        &mut self,
        kind: &str,
        cadence: Cadence,
        scene: Option<SceneId>,
    ) -> P::State {
        let (state, added_at) = (P::State::default(), Location::caller());
        let owner = || {
            let name = format!("the {kind} added at {added_at}");
            ReaderOwner { name, cadence, scene, needs_playing: false, is_enabled: true }
        };
        let shared = P::shared(&state);
        self.app_state.events.new_readers.extend(Reader::among(&shared, owner));
        self.start_feeds(shared, scene.is_none());
        state
    }
}

#[track_caller]
pub(crate) fn timer_callback<P: Params>(work: impl JobFn<P> + Send, state: P::State) -> Callback {
    let (function, mut work) = (work.type_id(), bind(work, state));
    Callback::new(Box::new(move |_, from, run| work(from, run))).of_function(function)
}

#[track_caller]
pub(crate) fn listener_callback<E: 'static, P: Params>(
    mut work: impl ListenerFn<E, P>,
    state: P::State,
) -> Callback {
    let function = work.type_id();
    Callback::new(Box::new(move |event, from, run| {
        let event = event.downcast_ref().ok_or("a listener got an event of another type")?;
        P::fetch(&state, from, run, |items| work.call(event, items).into_result())?
    }))
    .of_function(function)
}

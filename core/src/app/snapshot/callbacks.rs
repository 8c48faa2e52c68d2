//! Timers, tasks and listeners in snapshots. A function has no state, so its name is enough.

use std::collections::BTreeMap;
use std::sync::Arc;

use frameweave_jobs::Access;

use super::CosmeticTypes;
use super::registry::{CallbackOps, Registered, Registry, Table};
use super::state::{SavedAction, SavedCallbacks};
use crate::events::Listener;
use crate::id::NodeId;
use crate::scene::{Callbacks, StepAction, StepTasks};
use crate::schedule::Callback;

const IS_CHECKED: &str = "what is not registered has been refused";

pub(super) fn is_simulated(listener: &Listener, cosmetic: &CosmeticTypes) -> bool {
    !cosmetic.has(listener.event) && !listener.priority.node().is_some_and(NodeId::is_cosmetic)
}

pub(super) fn save(
    callbacks: &Callbacks,
    registry: &Registry,
    cosmetic: &CosmeticTypes,
) -> SavedCallbacks {
    let name_in = |table: &Table<_>, callback: &Callback| {
        callback.function.and_then(|id| table.of_type(id)).expect(IS_CHECKED).name.clone()
    };
    let timers =
        callbacks.step_timers.saved().filter(|it| !it.0.node.is_some_and(NodeId::is_cosmetic));
    let mut timers = Vec::from_iter(timers.map(|(countdown, action)| match action {
        StepAction::Call(callback) => {
            (countdown, SavedAction::Call(name_in(&registry.timers, callback)))
        }
        StepAction::Deliver(task) => {
            let Registered { name, ops, .. } =
                registry.tasks.of_type(task.task().type_id()).expect(IS_CHECKED);
            let value = task.saved().get_or_init(|| (ops.copy)(task.task()));
            (countdown, SavedAction::Task(name.clone(), value.clone()))
        }
    }));
    timers.sort_unstable_by_key(|(countdown, _)| countdown.serial);

    let listeners = callbacks.listeners.all.iter().filter(|(_, it)| is_simulated(it, cosmetic));
    let mut listeners = Vec::from_iter(listeners.filter_map(|(&serial, it)| {
        Some((serial, it.priority, name_in(&registry.listeners, it.callback.as_ref()?)))
    }));
    listeners.sort_unstable_by_key(|&(serial, ..)| serial);
    let (last_timer, last_listener) =
        (callbacks.step_timers.last_serial(), callbacks.listeners.last_serial);
    SavedCallbacks { last_timer, timers, last_listener, listeners }
}

/// What a restore needs besides the callbacks themselves.
pub(super) struct Restorer<'a> {
    pub(super) registry: &'a Registry,
    pub(super) cosmetic: &'a CosmeticTypes,
    pub(super) tasks: &'a mut StepTasks,
    /// All that the callbacks which it has made touch.
    pub(super) access: Access,
}

impl Restorer<'_> {
    /// A callback that is still there is kept, and so is a task that has been running meanwhile.
    pub(super) fn restore(&mut self, callbacks: &mut Callbacks, saved: &SavedCallbacks) {
        let registry = self.registry;
        let mut actions = callbacks.step_timers.take_simulated(saved.last_timer);
        for (countdown, action) in &saved.timers {
            let action = match (action, actions.remove(&countdown.serial)) {
                (SavedAction::Call(name), Some(StepAction::Call(old))) => {
                    StepAction::Call(self.callback(registry.timers.named(name), Some(old)))
                }
                (SavedAction::Call(name), _) => {
                    StepAction::Call(self.callback(registry.timers.named(name), None))
                }
                (SavedAction::Task(_, value), Some(StepAction::Deliver(old)))
                    if old.saved().get().is_some_and(|old| old.is(value)) =>
                {
                    StepAction::Deliver(old)
                }
                (SavedAction::Task(name, value), _) => {
                    let task = (registry.tasks.named(name).ops.start)(value);
                    task.saved().get_or_init(|| value.clone());
                    self.tasks.start(Arc::downgrade(&task));
                    StepAction::Deliver(task)
                }
            };
            callbacks.step_timers.restore(*countdown, action);
        }

        let listeners = &mut callbacks.listeners;
        let simulated = listeners.all.iter().filter(|(_, it)| is_simulated(it, self.cosmetic));
        let serials = Vec::from_iter(simulated.map(|(&serial, _)| serial));
        let take = |serial| Some((serial, listeners.take(serial)?.callback?));
        let mut old = BTreeMap::from_iter(serials.into_iter().filter_map(take));
        listeners.last_serial = listeners.all.keys().copied().fold(saved.last_listener, u64::max);
        for (serial, priority, name) in &saved.listeners {
            let function = registry.listeners.named(name);
            let callback = self.callback(function, old.remove(serial));
            listeners.restore(*serial, function.ops.event, *priority, callback);
        }
    }

    fn callback(&mut self, function: &Registered<CallbackOps>, old: Option<Callback>) -> Callback {
        old.filter(|old| old.function == Some(function.id)).unwrap_or_else(|| {
            self.access.include(&function.ops.access);
            (function.ops.make)()
        })
    }
}

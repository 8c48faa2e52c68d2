//! Applies deferred commands and delivers events to listeners, until none of either is left.
//!
//! No resource may be borrowed here while a callback runs, since it fetches its own parameters.

mod input;
mod order;
mod picking;
mod timers;

use std::any::{Any, TypeId};
use std::mem;

use frameweave_jobs::{Key, Run, contain_panic};

use crate::error::{Error, Result};
use crate::events::{
    self, AnyEvent, EventHistory, ListenerCall, ListenerId, MixedQueue, TypedEventQueue,
};
use crate::id::{CallbackId, NodeId};
use crate::limits::MAX_NESTED_EVENTS;
use crate::scene::{ClipTests, PendingCommands, Scene};
use crate::schedule::{Callback, GraphJob, Needs, Resources, Write, discard, keys};
pub(crate) use input::{send_input_events, sync_input};
use order::{KeptOrders, Order};
pub(crate) use timers::{apply_step_changes, fire_timers};

/// A dispatching job's scratch buffers, kept from frame to frame so that it need not allocate.
#[derive(Default)]
struct Buffers {
    outermost: MixedQueue<dyn TypedEventQueue>,
    nested: MixedQueue<dyn TypedEventQueue>,
    orders: KeptOrders,
    /// The listeners that the running event has reached so far.
    reached: Order,
    /// The listeners under the running press.
    pressed: Order,
    clip_tests: ClipTests,
}

/// The state of one run of a job that calls listeners, timers or posted closures.
pub(crate) struct Dispatch<'a> {
    pub(crate) from: &'a Resources,
    pub(crate) run: &'a Run<'a>,
    buffers: &'a mut Buffers,
    /// The first error of a callback. The other callbacks still run, and the job fails at its end.
    failure: Option<Error>,
    /// The message of the first command that panicked. The job panics with it at its end.
    command_panic: Option<String>,
}

/// Makes a job that may run callbacks. When the loop is compiled, everything that the callbacks
/// touch is added to the job's access.
#[track_caller]
pub(crate) fn dispatcher(
    name: &str,
    work: impl Fn(&mut Dispatch<'_>) -> Result<()> + Send + 'static,
) -> GraphJob {
    let mut buffers = Buffers::default();
    GraphJob::new(name, move |from: &Resources, run| {
        let buffers = &mut buffers;
        buffers.orders.run += 1;
        let mut dispatch = Dispatch { from, run, buffers, failure: None, command_panic: None };
        let outcome = from.job_panics.watch(run, || work(&mut dispatch));
        if let Some(message) = dispatch.command_panic {
            discard(dispatch.failure);
            std::panic::resume_unwind(Box::new(message));
        }
        outcome.and(dispatch.failure.map_or(Ok(()), Err))
    })
    .touches(&Needs::of_any_job().access)
    .writes(Key::of::<Scene>())
    .writes(Key::of::<PendingCommands>())
    .writes(Key::of::<EventHistory>())
    .writes(keys::CALLBACKS)
}

/// The job that applies the pending commands and delivers the events that have been sent.
#[track_caller]
pub(crate) fn apply_changes(name: &str) -> GraphJob {
    dispatcher(name, |dispatch| dispatch.flush())
}

/// A job that sends `event` each time it runs.
#[track_caller]
pub(crate) fn announce<E: Copy + Send + Sync + 'static>(name: &str, event: E) -> GraphJob {
    dispatcher(name, move |dispatch| dispatch.send(event))
}

impl<'a> Dispatch<'a> {
    pub(crate) fn scene(&self) -> Result<Write<'a, Scene>> {
        Write::from(self.from)
    }

    pub(crate) fn send<E: Send + Sync + 'static>(&mut self, event: E) -> Result<()> {
        self.flush()?;
        self.outermost(|it| {
            events::deliver(event, it.from, &mut |event, node| it.call_listeners(event, node))
        })?;
        // A listener may have despawned a node with a claim. If this was the frame's last event,
        // the node would otherwise be freed before it got its cancel.
        self.cancel_orphaned_claims()
    }

    /// Applies the pending commands, and delivers the events that have been sent.
    pub(crate) fn flush(&mut self) -> Result<()> {
        self.apply_commands()?;
        if !self.scene()?.app_state.events.is_empty() {
            let mut events = self.take_sent(|buffers| &mut buffers.outermost)?;
            while let Some(queue) = events.next_queue() {
                let delivered = self.outermost(|dispatch| dispatch.deliver_next(queue));
                self.contain(|| delivered);
            }
            self.buffers.outermost = events;
        }
        self.cancel_orphaned_claims()
    }

    /// Delivers one event, and then those that its listeners send, and so on.
    fn outermost(&mut self, first: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        self.scene()?.app_state.events.dispatch += 1;
        first(self)?;
        let mut count = 0;
        while !self.scene()?.app_state.events.is_empty() {
            let mut events = self.take_sent(|buffers| &mut buffers.nested)?;
            count += events.len();
            while let Some(queue) = events.next_queue() {
                // Undelivered events count towards the limit too. Otherwise listeners that each
                // send many would fill the memory before it was reached.
                if count + self.scene()?.app_state.events.sent.len() > MAX_NESTED_EVENTS {
                    self.scene()?.app_state.events.sent = MixedQueue::default();
                    return Err(Error::EndlessEvents { limit: MAX_NESTED_EVENTS });
                }
                self.deliver_next(queue)?;
            }
            self.buffers.nested = events;
        }
        Ok(())
    }

    fn deliver_next(&mut self, queue: &mut dyn TypedEventQueue) -> Result<()> {
        queue.deliver_next(self.from, &mut |event, node| self.call_listeners(event, node))
    }

    fn call_listeners(&mut self, event: &mut dyn AnyEvent, only_on: Option<NodeId>) -> Result<()> {
        if let Some(node) = only_on {
            return self.call_listeners_on(node, event);
        }
        let event_type = <dyn Any>::type_id(event);
        let mut order =
            mem::take(self.buffers.orders.of(&mut *Write::from(self.from)?, event_type));
        let result = self.call_in_order(event, &mut order, |_| {});
        self.buffers.orders.put_back(event_type, order);
        result
    }

    /// Calls a node's listeners as they were added, until one stops the event or the node.
    fn call_listeners_on(&mut self, node: NodeId, event: &mut dyn AnyEvent) -> Result<()> {
        let (event_type, mut last) = (<dyn Any>::type_id(event), 0);
        while !event.call().is_stopped.get() {
            let next = self.scene()?.next_listener_on(node, event_type, last);
            let Some(listener) = next else { break };
            last = listener.0.serial;
            self.call_listener(listener, event)?;
        }
        Ok(())
    }

    /// Calls listeners until one stops the event. Those found silent are taken out of `order`, so
    /// that further events need not pass them.
    fn call_in_order(
        &mut self,
        event: &mut dyn AnyEvent,
        order: &mut Order,
        mut on_claim: impl FnMut(ListenerId),
    ) -> Result<()> {
        self.buffers.reached.clear();
        while let Some((rank, handle)) = order.pop() {
            let listener = ListenerId(handle);
            if !self.scene()?.is_listening(listener) {
                continue;
            }
            self.buffers.reached.push((rank, handle));
            self.call_listener(listener, event)?;
            if event.call().is_claimed.get() {
                on_claim(listener);
            }
            if event.call().is_stopped.get() {
                break;
            }
        }
        order.extend(self.buffers.reached.drain(..).rev());
        Ok(())
    }

    /// Calls one listener, unless it has been removed or has yet to start.
    fn call_listener(&mut self, listener: ListenerId, event: &mut dyn AnyEvent) -> Result<()> {
        let CallbackId { owner, serial, .. } = listener.0;
        let mut scene = self.scene()?;
        let dispatch = scene.app_state.events.dispatch;
        let stored = scene.callbacks_of(owner).and_then(|it| it.listeners.all.get_mut(&serial));
        let stored = stored.filter(|stored| stored.added_in < dispatch);
        let (node, callback) =
            stored.map_or((None, None), |it| (it.priority.node(), it.callback.take()));
        drop(scene);

        *event.call() = ListenerCall { listener: listener.0, node, ..ListenerCall::default() };
        if let Some(mut callback) = callback {
            self.call(&mut callback, event);
            if let Some(callbacks) = self.scene()?.callbacks_of(owner) {
                callbacks.listeners.all.entry(serial).and_modify(|it| it.callback = Some(callback));
            }
            self.apply_commands()?;
        }
        Ok(())
    }

    pub(crate) fn call(&mut self, callback: &mut Callback, event: &dyn Any) {
        let outcome = contain_panic(|| callback.call(event, self.from, self.run));
        if let Err(cause) =
            outcome.unwrap_or_else(|message| Err(format!("panicked: {message}").into()))
        {
            self.fail(Error::Callback { added_at: callback.location, cause });
        }
    }

    /// Runs users' code and records its error or panic, so that the job can still finish its work.
    pub(crate) fn contain(&mut self, work: impl FnOnce() -> Result<()>) {
        let outcome =
            contain_panic(work).unwrap_or_else(|message| Err(Error::SceneCode { message }));
        outcome.unwrap_or_else(|error| self.fail(error));
    }

    fn fail(&mut self, error: Error) {
        if self.failure.is_none() { self.failure = Some(error) } else { discard(error) }
    }

    /// Called before each piece of mail and each input event. See [`Scene::lend_despawned`].
    pub(crate) fn lend_despawned(&mut self) -> Result<()> {
        let mut scene = self.scene()?;
        if !scene.may_have_orphaned_claims() {
            scene.lend_despawned();
        }
        Ok(())
    }

    fn apply_commands(&mut self) -> Result<()> {
        let applied = Write::<PendingCommands>::from(self.from)?.apply(&mut *self.scene()?);
        self.command_panic = self.command_panic.take().or(applied.err());
        Ok(())
    }

    /// Swaps the sent events for an empty queue.
    fn take_sent(
        &mut self,
        spare: fn(&mut Buffers) -> &mut MixedQueue<dyn TypedEventQueue>,
    ) -> Result<MixedQueue<dyn TypedEventQueue>> {
        let spare = mem::take(spare(self.buffers));
        Ok(mem::replace(&mut self.scene()?.app_state.events.sent, spare))
    }
}

impl Scene {
    /// The listener for `event` that was added to a live and unpaused node next `after` a serial.
    fn next_listener_on(&self, node: NodeId, event: TypeId, after: u64) -> Option<ListenerId> {
        let index = self.is_active(node).then_some(node.index)?;
        let serial = self.callbacks.listeners.next_on(index, event, after)?;
        Some(ListenerId(CallbackId { owner: Some(self.id()), serial, app: self.app() }))
    }

    /// Whether the listener exists, and its node, if it has one, is live and not paused.
    fn is_listening(&mut self, ListenerId(listener): ListenerId) -> bool {
        let stored = self.callbacks_of(listener.owner).map(|it| &it.listeners.all);
        let priority = stored.and_then(|all| Some(all.get(&listener.serial)?.priority));
        priority.is_some_and(|it| it.node().is_none_or(|node| self.is_active(node)))
    }
}

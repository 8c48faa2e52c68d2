//! Applies deferred commands and delivers events to listeners, until none of either is left.
//!
//! No resource may be borrowed here while a callback runs, since it fetches its own parameters.

mod input;
mod picking;
mod timers;

use std::any::{Any, TypeId};
use std::cmp::Reverse;
use std::mem;

use frameweave_jobs::{Key, Run, contain_panic};

use crate::error::{Error, Result};
use crate::events::{
    self, AnyEvent, EventHistory, ListenerCall, ListenerId, MixedQueue, Priority, TypedEventQueue,
};
use crate::id::{CallbackId, NodeId};
use crate::limits::MAX_NESTED_EVENTS;
use crate::scene::{PendingCommands, Scene};
use crate::schedule::{Callback, GraphJob, Needs, Resources, Write, discard, keys};
pub(crate) use input::{send_input_events, sync_input};
use picking::{DrawOrder, draw_order};
pub(crate) use timers::fire_timers;

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    Early(i32),
    Node(Reverse<DrawOrder>),
    Late(i32),
}

/// A dispatching job's scratch buffers, kept from frame to frame so that it need not allocate.
#[derive(Default)]
struct Buffers {
    outermost: MixedQueue<dyn TypedEventQueue>,
    nested: MixedQueue<dyn TypedEventQueue>,
    order: Vec<(Rank, CallbackId)>,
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
        self.outermost(|dispatch| dispatch.deliver(event, |_, _| true, |_| {}))?;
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
        queue.deliver_next(self.from, &mut |event| self.call_listeners(event, |_, _| true, |_| {}))
    }

    fn deliver<E: Send + Sync + 'static>(
        &mut self,
        value: E,
        admits: impl Fn(&Scene, NodeId) -> bool,
        mut on_claim: impl FnMut(ListenerId),
    ) -> Result<()> {
        events::deliver(value, self.from, &mut |event| {
            self.call_listeners(event, &admits, &mut on_claim)
        })
    }

    /// Calls the listeners in order, leaving out those whose node `admits` refuses.
    fn call_listeners(
        &mut self,
        event: &mut dyn AnyEvent,
        admits: impl Fn(&Scene, NodeId) -> bool,
        mut on_claim: impl FnMut(ListenerId),
    ) -> Result<()> {
        let mut order = mem::take(&mut self.buffers.order);
        order_listeners(&mut *self.scene()?, <dyn Any>::type_id(event), admits, &mut order);
        for (_, handle) in order.drain(..) {
            self.call_listener(ListenerId(handle), event, false)?;
            if event.call().is_claimed.get() {
                on_claim(ListenerId(handle));
            }
            if event.call().is_stopped.get() {
                break;
            }
        }
        self.buffers.order = order;
        Ok(())
    }

    /// Calls one listener, unless it has been removed. A listener whose node is paused or despawned
    /// is called only with `even_if_inactive`.
    fn call_listener(
        &mut self,
        listener: ListenerId,
        event: &mut dyn AnyEvent,
        even_if_inactive: bool,
    ) -> Result<()> {
        let CallbackId { owner, serial, .. } = listener.0;
        let mut scene = self.scene()?;
        let node = scene.listener_priority(listener).and_then(Priority::node);
        let is_due = even_if_inactive || node.is_none_or(|node| scene.is_active(node));
        let callbacks = scene.callbacks_of(owner).filter(|_| is_due);
        let callback = callbacks
            .and_then(|callbacks| callbacks.listeners.all.get_mut(&serial)?.callback.take());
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
    fn listener_priority(&mut self, listener: ListenerId) -> Option<Priority> {
        Some(self.callbacks_of(listener.0.owner)?.listeners.all.get(&listener.0.serial)?.priority)
    }
}

fn order_listeners(
    scene: &mut Scene,
    event: TypeId,
    admits: impl Fn(&Scene, NodeId) -> bool,
    order: &mut Vec<(Rank, CallbackId)>,
) {
    if scene.callbacks.listeners.of(event).any(|(_, listener)| listener.priority.node().is_some()) {
        scene.hierarchy.rank_blocks();
    }
    let scene = &*scene;
    for (owner, callbacks) in
        [(None, &scene.app_state.callbacks), (Some(scene.id()), &scene.callbacks)]
    {
        for (serial, listener) in callbacks.listeners.of(event) {
            let rank = match listener.priority {
                _ if listener.added_in >= scene.app_state.events.dispatch => continue,
                Priority::Fixed(priority @ ..0) => Rank::Early(priority),
                Priority::Fixed(priority) => Rank::Late(priority),
                Priority::Node(node) if scene.is_active(node) && admits(scene, node) => {
                    Rank::Node(Reverse(draw_order(scene, node)))
                }
                Priority::Node(_) => continue,
            };
            order.push((rank, CallbackId { owner, serial, app: scene.app() }));
        }
    }
    order.sort_unstable();
}

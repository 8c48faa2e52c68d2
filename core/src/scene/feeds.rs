//! Telling jobs of despawned nodes, and of added and removed behaviours.
//!
//! Each parameter has a queue of its own, which only its job empties. So nothing is lost however
//! rarely that job runs, and a scene with no such job pays nothing.

use std::any::TypeId;
use std::marker::PhantomData;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError, Weak};

use atomic_refcell::{AtomicRef, AtomicRefCell};
use serde::{Deserialize, Serialize};

use super::{BehaviourStorage, PAGE, Scene, ones};
use crate::error::{Error, Result};
use crate::id::NodeId;
use crate::schedule::{AnyValue, Needs, Param, ResourceId, Source};

/// What has happened to a node's behaviour. See [`Feed`](crate::Feed).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Change {
    /// The node got the behaviour.
    Added(NodeId),
    /// The node lost the behaviour, or was despawned with it.
    Removed(NodeId),
}

impl Change {
    /// The node that it happened to.
    pub fn node(self) -> NodeId {
        let (Self::Added(node) | Self::Removed(node)) = self;
        node
    }
}

/// A type of behaviour, or `None` for the nodes themselves.
type Topic = Option<TypeId>;

/// The changes that wait for one parameter.
pub(crate) struct FeedQueue {
    topic: Topic,
    changes: Mutex<Vec<Change>>,
    /// It is `Relaxed`, as it is set while the whole scene is borrowed.
    is_subscribed: AtomicBool,
}

impl FeedQueue {
    /// The changes of simulated nodes that wait.
    pub(crate) fn save(&self) -> Vec<Change> {
        let changes = self.changes.lock().unwrap_or_else(PoisonError::into_inner);
        changes.iter().copied().filter(|change| !change.node().is_cosmetic()).collect()
    }

    pub(crate) fn restore(&self, saved: &[Change]) {
        let mut changes = self.changes.lock().unwrap_or_else(PoisonError::into_inner);
        changes.retain(|change| change.node().is_cosmetic());
        changes.extend(saved);
    }
}

#[derive(Clone)]
pub(crate) struct Subscriber {
    topic: Topic,
    queue: Weak<FeedQueue>,
    /// Whether it hears of every scene, and not only of this one.
    is_apps: bool,
}

impl Subscriber {
    fn tell(&self, changes: impl IntoIterator<Item = Change>) {
        if let Some(queue) = self.queue.upgrade() {
            queue.changes.lock().unwrap_or_else(PoisonError::into_inner).extend(changes);
        }
    }
}

/// Who hears of one scene's changes.
#[derive(Default)]
pub(crate) struct Feeds(Vec<Subscriber>);

impl Feeds {
    #[inline]
    pub(super) fn report(&self, topic: Topic, change: Change) {
        self.0.iter().filter(|it| it.topic == topic).for_each(|it| it.tell([change]));
    }

    #[inline]
    pub(super) fn report_despawn(&self, node: NodeId, slot: u32, behaviours: &BehaviourStorage) {
        let has = |id| behaviours.store(id).is_some_and(|store| store.nodes.contains(slot));
        let concerned = self.0.iter().filter(|subscriber| subscriber.topic.is_none_or(has));
        concerned.for_each(|subscriber| subscriber.tell([Change::Removed(node)]));
    }

    pub(super) fn has_any_for(&self, behaviour: TypeId) -> bool {
        self.0.iter().any(|subscriber| subscriber.topic == Some(behaviour))
    }

    pub(crate) fn of_the_app(&self) -> Vec<Subscriber> {
        self.0.iter().filter(|subscriber| subscriber.is_apps).cloned().collect()
    }

    pub(super) fn shrink(&self) {
        for queue in self.0.iter().filter_map(|subscriber| subscriber.queue.upgrade()) {
            queue.changes.lock().unwrap_or_else(PoisonError::into_inner).shrink_to_fit();
        }
    }

    pub(super) fn forget_dropped(&mut self) {
        self.0.retain(|subscriber| subscriber.queue.strong_count() > 0);
    }
}

impl Scene {
    /// Starts those feeds among the `shared` state of some parameters that have not started yet.
    pub(crate) fn start_feeds(
        &mut self,
        shared: impl IntoIterator<Item = AnyValue>,
        is_apps: bool,
    ) {
        for queue in shared.into_iter().filter_map(|state| state.downcast::<FeedQueue>().ok()) {
            if !queue.is_subscribed.swap(true, Relaxed) {
                let (topic, queue) = (queue.topic, Arc::downgrade(&queue));
                self.subscribe(Subscriber { topic, queue, is_apps });
            }
        }
    }

    /// Lets the app's feeds hear of this scene, if they do not yet.
    pub(crate) fn adopt_feeds(&mut self, of_the_app: &[Subscriber]) {
        for subscriber in of_the_app {
            if !self.feeds.0.iter().any(|known| known.queue.ptr_eq(&subscriber.queue)) {
                self.subscribe(subscriber.clone());
            }
        }
    }

    /// Tells the app's feeds that all nodes go, as this scene ends.
    pub(crate) fn report_end(&self) {
        for subscriber in self.feeds.0.iter().filter(|subscriber| subscriber.is_apps) {
            subscriber.tell(self.nodes_of(subscriber.topic).map(Change::Removed));
        }
    }

    fn subscribe(&mut self, subscriber: Subscriber) {
        if subscriber.topic.is_some() {
            subscriber.tell(self.nodes_of(subscriber.topic).map(Change::Added));
        }
        self.feeds.0.push(subscriber);
    }

    fn nodes_of(&self, topic: Topic) -> impl Iterator<Item = NodeId> {
        let store = topic.map(|id| self.behaviours.store(id));
        self.slots.live.iter().enumerate().flat_map(move |(page, live)| {
            let wanted = store.map_or(!0, |store| store.map_or(0, |store| store.nodes.on(page)));
            ones(live & wanted).map(move |offset| self.slots.id((page * PAGE + offset) as u32))
        })
    }
}

/// What a feed's parameter keeps from call to call. `T` is the type of behaviour, or `NodeId` for
/// the nodes themselves.
pub struct FeedState<T> {
    queue: Arc<FeedQueue>,
    shown: AtomicRefCell<Vec<Change>>,
    topic: PhantomData<fn() -> T>,
}

impl<T: 'static> Default for FeedState<T> {
    fn default() -> Self {
        let topic = Some(TypeId::of::<T>()).filter(|&id| id != TypeId::of::<NodeId>());
        let (changes, is_subscribed, shown) = Default::default();
        Self {
            queue: Arc::new(FeedQueue { topic, changes, is_subscribed }),
            shown,
            topic: PhantomData,
        }
    }
}

impl<T> FeedState<T> {
    pub(crate) fn shared(&self) -> AnyValue {
        self.queue.clone()
    }

    /// Takes the changes that wait. A fixed step gets those of cosmetic nodes only if the topic
    /// `is_cosmetic` itself.
    pub(crate) fn read(
        &self,
        scene: &Scene,
        is_cosmetic: bool,
    ) -> Result<AtomicRef<'_, Vec<Change>>> {
        if !self.queue.is_subscribed.load(Relaxed) {
            return Err(Error::FeedOutsideLoop);
        }
        let mut waiting = self.queue.changes.lock().unwrap_or_else(PoisonError::into_inner);
        let mut shown = self.shown.borrow_mut();
        let is_hidden = |node: NodeId| scene.slots.in_step && node.is_cosmetic() && !is_cosmetic;
        shown.clear();
        // It keeps no more room than the queue, which shrinks with the scene.
        shown.shrink_to(2 * waiting.capacity());
        shown.extend(waiting.drain(..).filter(|change| !is_hidden(change.node())));
        drop(shown);
        Ok(self.shown.borrow())
    }
}

/// The nodes that have been despawned since the job last ran, in serial order.
///
/// None is lost, however rarely the job runs. A job of the app also gets the nodes of each scene
/// that ends. In a fixed step, cosmetic nodes are left out.
///
/// ```
/// # use frameweave::prelude::*;
/// # let mut app = App::new();
/// struct Selection(Vec<NodeId>);
///
/// let node = app.scene_mut().spawn().id();
/// app.insert(Selection(vec![node]));
/// app.add_job(Phase::Update, "prune", |gone: Despawned, mut selection: Write<Selection>| {
///     gone.iter().for_each(|gone| selection.0.retain(|&node| node != gone));
/// })?;
/// app.scene_mut().despawn(node)?;
/// app.tick()?;
/// assert!(app.get::<Selection>()?.0.is_empty());
/// # Ok::<(), Error>(())
/// ```
#[derive(Debug)]
pub struct Despawned<'a>(AtomicRef<'a, Vec<Change>>);

impl Despawned<'_> {
    /// The nodes, earliest first.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = NodeId> {
        self.0.iter().map(|change| change.node())
    }
}

impl Param for Despawned<'_> {
    type State = FeedState<NodeId>;
    type Item<'a> = Despawned<'a>;

    fn whole() -> Option<ResourceId> {
        Some(ResourceId::of::<Scene>())
    }

    fn share(state: &Self::State, shared: &mut Vec<AnyValue>) {
        shared.push(state.shared());
    }

    fn declare(needs: &mut Needs) {
        needs.read::<Scene>();
    }

    fn fetch<'a>(state: &'a Self::State, source: Source<'a>) -> Result<Despawned<'a>> {
        state.read(source.whole(), false).map(Despawned)
    }
}

//! One store for each type of behaviour, paged like the node columns.
//!
//! A store has a 64-bit mask for each page, so finding the nodes that have several types is an AND.
//! Behaviours stay in slot order however nodes come and go.

use std::any::TypeId;
use std::collections::BTreeMap;
use std::marker::PhantomData;
use std::panic::Location;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use atomic_refcell::{AtomicRefCell, AtomicRefMut};
use frameweave_jobs::{Job, Key};

use super::erased::{AnyVec, IdOf, Moved};
use super::feeds::Change;
use super::pages::{NodeSet, Renumbering, UnsavedPages};
use super::{PAGE, Scene, page_and_bit};
use crate::id::NodeKind;
use crate::schedule::{Resources, StateType};

const PAGES_AHEAD: usize = 32;

/// A marker type. Its name labels the graph's edges that a store causes.
struct BehavioursOf<B>(PhantomData<B>);

/// The access key of the behaviours of type `B`. Which nodes have one changes only with the whole
/// scene, so asking that needs no key.
pub(crate) fn store_key<B: 'static>() -> Key {
    Key::of::<BehavioursOf<B>>()
}

/// What a scene knows of a type of behaviour.
pub(crate) struct BehaviourType {
    pub(crate) id: TypeId,
    pub(crate) is_cosmetic: bool,
    pub(crate) state_type: fn() -> StateType,
    pub(crate) buckets: MakeBuckets,
}

/// The job that calls one method on all behaviours of one type, before the loop has given it a
/// place and a name.
pub(crate) struct Bucket {
    pub(crate) type_name: String,
    pub(crate) priority: i32,
    /// Set once the method turns out to be the trait's empty default, so that the job can be left
    /// out. It is read between frames.
    pub(crate) is_empty_default: Arc<AtomicBool>,
    pub(crate) into_job: Box<MakeJob>,
}

/// Makes a bucket's job, given its name.
type MakeJob = dyn FnOnce(&str, Origin) -> Job<Resources>;
type MakeBuckets = fn() -> [Bucket; 3];
/// Where a type was first given to a node, which is the place that Tracy shows for its buckets.
pub(crate) type Origin = &'static Location<'static>;

/// All behaviours of one type.
pub(crate) struct Store {
    pub(crate) behaviour_type: &'static BehaviourType,
    pub(crate) nodes: NodeSet,
    pub(crate) len: usize,
    /// For each page, one behaviour for each of `nodes`, in order.
    pub(crate) states: AtomicRefCell<Vec<AnyVec>>,
    /// For each page, the nodes that got the behaviour during the running frame.
    pub(super) newcomers: Vec<u64>,
    with_newcomers: Vec<usize>,
    /// Whether a simulated node has ever had the behaviour.
    pub(super) is_simulated: bool,
    pub(super) unsaved: UnsavedPages,
    /// Whether all of it has been lent out to be changed since the last snapshot. `Relaxed`, as it
    /// is read between frames.
    pub(super) was_lent: AtomicBool,
}

impl Store {
    pub(crate) fn borrow_mut(&self) -> AtomicRefMut<'_, Vec<AnyVec>> {
        self.was_lent.store(true, Relaxed);
        self.states.borrow_mut()
    }

    /// The page of a node's behaviour, and its place there.
    #[inline]
    pub(crate) fn locate(&self, slot: u32) -> Option<(usize, usize)> {
        self.nodes.contains(slot).then(|| (page_and_bit(slot).0, self.nodes.rank(slot)))
    }

    fn insert(&mut self, slot: u32, behaviour: Moved<'_>) {
        // Views rely on this, and check the type once for the whole store.
        assert!(behaviour.value_type().id == self.behaviour_type.id);
        let ((page, bit), states) = (page_and_bit(slot), self.states.get_mut());
        if page >= states.len() {
            // After a full page, the next ones are likely to fill too. Allocating them together puts
            // them side by side, so that a pass reads each type as one stream.
            let is_dense = page > 0 && self.nodes.on(page - 1) == !0;
            let (end, room) =
                if is_dense { (page + PAGES_AHEAD, PAGE as u32) } else { (page + 1, 0) };
            states.resize_with(page, || AnyVec::new(behaviour.value_type()));
            states.resize_with(end, || AnyVec::with_capacity(behaviour.value_type(), room));
            self.newcomers.resize(end, 0);
        }
        if self.newcomers[page] == 0 {
            self.with_newcomers.push(page);
        }
        self.newcomers[page] |= bit;
        states[page].insert(self.nodes.rank(slot), behaviour);
        self.nodes.insert(slot);
        self.len += 1;
        self.unsaved.mark(page);
    }

    fn remove(&mut self, slot: u32) -> bool {
        let Some((page, index)) = self.locate(slot) else { return false };
        self.nodes.remove(slot);
        self.len -= 1;
        self.unsaved.mark(page);
        self.states.get_mut()[page].remove(index..index + 1);
        true
    }
}

/// All of a scene's behaviours.
#[derive(Default)]
pub(crate) struct BehaviourStorage {
    /// In the order in which the types were first used.
    pub(crate) stores: Vec<Store>,
    /// Each type's place in `stores`.
    places: BTreeMap<TypeId, usize>,
    /// The types whose jobs may be missing from the loop, or in the wrong place.
    pub(crate) unscheduled: Vec<(TypeId, MakeBuckets, Origin)>,
    /// Rises whenever a live node gains, loses or starts a behaviour.
    pub(super) version: u64,
}

impl BehaviourStorage {
    pub(crate) fn store(&self, id: TypeId) -> Option<&Store> {
        self.place_of(id).map(|place| &self.stores[place])
    }

    pub(crate) fn place_of(&self, id: TypeId) -> Option<usize> {
        self.places.get(&id).copied()
    }

    pub(crate) fn get_mut<B: 'static>(&mut self, slot: u32) -> Option<&mut B> {
        let store = &mut self.stores[*self.places.get(&TypeId::of::<B>())?];
        let (page, index) = store.locate(slot)?;
        store.unsaved.mark(page);
        Some(&mut store.states.get_mut()[page].as_mut_slice(&IdOf::new())[index])
    }

    /// Drops the behaviours of a despawned node.
    pub(super) fn remove_all(&mut self, slot: u32) {
        self.stores.iter_mut().for_each(|store| _ = store.remove(slot));
    }

    pub(super) fn renumber(&mut self, pages: &Renumbering) {
        for Store { nodes, states, newcomers, with_newcomers, .. } in &mut self.stores {
            let Some(value_type) = states.get_mut().first().map(AnyVec::value_type) else {
                continue;
            };
            nodes.renumber(pages);
            pages.move_pages(states.get_mut(), || AnyVec::new(value_type));
            pages.move_pages(newcomers, || 0);
            *with_newcomers = (0..newcomers.len()).filter(|&page| newcomers[page] != 0).collect();
        }
    }

    pub(super) fn start_newcomers(&mut self) {
        for Store { newcomers, with_newcomers, .. } in &mut self.stores {
            self.version += with_newcomers.len() as u64;
            with_newcomers.drain(..).for_each(|page| newcomers[page] = 0);
        }
    }

    /// The types of behaviour, in the order in which this scene first used them.
    pub(crate) fn types(&self) -> impl Iterator<Item = &'static BehaviourType> {
        self.stores.iter().map(|store| store.behaviour_type)
    }

    pub(crate) fn has_unscheduled(&self) -> bool {
        !self.unscheduled.is_empty()
    }

    /// The store for a type that a node of `kind` is about to get.
    pub(super) fn store_for(
        &mut self,
        behaviour_type: &'static BehaviourType,
        kind: NodeKind,
        origin: Origin,
    ) -> &mut Store {
        let is_simulated = kind == NodeKind::Simulated;
        let store = match self.places.get(&behaviour_type.id).copied() {
            Some(place) if self.stores[place].is_simulated || !is_simulated => {
                return &mut self.stores[place];
            }
            // Cosmetic nodes must not decide the order of buckets. So the first simulated node
            // moves the type to the end, as if it were new.
            Some(place) => {
                self.places.values_mut().for_each(|it| *it -= usize::from(*it > place));
                Store { is_simulated, ..self.stores.remove(place) }
            }
            None => Store {
                behaviour_type,
                nodes: NodeSet::EMPTY,
                len: 0,
                states: AtomicRefCell::default(),
                newcomers: Vec::new(),
                with_newcomers: Vec::new(),
                is_simulated,
                unsaved: UnsavedPages::default(),
                was_lent: AtomicBool::new(false),
            },
        };
        self.places.insert(behaviour_type.id, self.stores.len());
        self.unscheduled.push((behaviour_type.id, behaviour_type.buckets, origin));
        self.stores.push_mut(store)
    }
}

impl Scene {
    /// Gives a live node a behaviour, in place of any that it has of that type.
    pub(crate) fn add_behaviour(
        &mut self,
        slot: u32,
        behaviour_type: &'static BehaviourType,
        behaviour: Moved<'_>,
        origin: Origin,
    ) {
        let node = self.slots.id(slot);
        self.behaviours.version += 1;
        let store = self.behaviours.store_for(behaviour_type, node.index.kind(), origin);
        if store.remove(slot) {
            self.feeds.report(Some(behaviour_type.id), Change::Removed(node));
        }
        store.insert(slot, behaviour);
        self.feeds.report(Some(behaviour_type.id), Change::Added(node));
    }

    pub(crate) fn remove_behaviour(&mut self, slot: u32, id: TypeId) {
        let BehaviourStorage { stores, places, version, .. } = &mut self.behaviours;
        if places.get(&id).is_some_and(|&place| stores[place].remove(slot)) {
            *version += 1;
            self.feeds.report(Some(id), Change::Removed(self.slots.id(slot)));
        }
    }
}

//! The parameters through which a job reaches all behaviours of one type.

use std::any::TypeId;
use std::panic::{RefUnwindSafe, UnwindSafe};

use atomic_refcell::{AtomicRef, AtomicRefMut};
use frameweave_jobs::Key;

use super::Behaviour;
use crate::error::Result;
use crate::id::NodeId;
use crate::scene::{AnyVec, IdOf, Scene, Slots, Store, scene_param, store_key};
use crate::schedule::{Needs, Param, ResourceId, Source};

/// A store of `B` and a borrow of its states, if the scene has one.
type Borrowed<'a, B, States> = Option<(&'a Store, States, IdOf<B>)>;

/// A job's shared borrow of all behaviours of one type. [`Query`](crate::Query) does this and more.
pub struct Behaviours<'a, B>(&'a Slots, Borrowed<'a, B, AtomicRef<'a, Vec<AnyVec>>>);

/// A job's exclusive borrow of all behaviours of one type. [`Query`](crate::Query) does this and
/// more.
pub struct BehavioursMut<'a, B>(&'a Slots, Borrowed<'a, B, AtomicRefMut<'a, Vec<AnyVec>>>);

// Released programs may rely on these. The store hides that it holds only values of `B`.
impl<B: RefUnwindSafe> UnwindSafe for Behaviours<'_, B> {}
impl<B: RefUnwindSafe> RefUnwindSafe for Behaviours<'_, B> {}
impl<B: RefUnwindSafe> RefUnwindSafe for BehavioursMut<'_, B> {}

impl<B> Behaviours<'_, B> {
    /// A node's behaviour, unless it has none or is gone.
    pub fn get(&self, node: NodeId) -> Option<&B> {
        let (store, pages, id) = self.1.as_ref()?;
        let (page, index) = store.locate(self.0.find(node)?)?;
        Some(&pages[page].as_slice(id)[index])
    }

    /// Every live node that has one, in the order of its bucket.
    pub fn iter(&self) -> impl Iterator<Item = (NodeId, &B)> {
        self.1.iter().flat_map(|(store, pages, id)| {
            pages.iter().enumerate().flat_map(|(page, states)| {
                self.0.listed_among(store.nodes.slots_on(page), states.as_slice(id).iter())
            })
        })
    }
}

impl<B> BehavioursMut<'_, B> {
    /// A node's behaviour, unless it has none or is gone.
    pub fn get(&self, node: NodeId) -> Option<&B> {
        let (store, pages, id) = self.1.as_ref()?;
        let (page, index) = store.locate(self.0.find(node)?)?;
        Some(&pages[page].as_slice(id)[index])
    }

    /// As [`get`](Self::get), to change.
    pub fn get_mut(&mut self, node: NodeId) -> Option<&mut B> {
        let (store, pages, id) = self.1.as_mut()?;
        let (page, index) = store.locate(self.0.find(node)?)?;
        Some(&mut pages[page].as_mut_slice(id)[index])
    }

    /// Every live node that has one, in the order of its bucket.
    pub fn iter_mut(&mut self) -> impl Iterator<Item = (NodeId, &mut B)> {
        let slots = self.0;
        self.1.iter_mut().flat_map(move |&mut (store, ref mut pages, ref id)| {
            pages.iter_mut().enumerate().flat_map(move |(page, states)| {
                slots.listed_among(store.nodes.slots_on(page), states.as_mut_slice(id).iter_mut())
            })
        })
    }
}

scene_param!(
    Behaviours<B: Behaviour>,
    |needs| needs.access.read(store_key::<B>()),
    |scene| scene.behaviours.store(TypeId::of::<B>()).map(|it| (it, it.states.borrow(), IdOf::new()))
);
scene_param!(
    BehavioursMut<B: Behaviour>,
    |needs| needs.access.write(store_key::<B>()),
    |scene| scene.behaviours.store(TypeId::of::<B>()).map(|it| (it, it.borrow_mut(), IdOf::new()))
);

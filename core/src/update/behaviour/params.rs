//! The parameters through which a job reaches all behaviours of one type.

use atomic_refcell::{AtomicRef, AtomicRefMut};
use frameweave_jobs::Key;

use super::Behaviour;
use crate::error::Result;
use crate::id::NodeId;
use crate::scene::{Pages, Scene, Slots, scene_param};
use crate::schedule::{Needs, Param, ResourceId, Source};

/// A job's shared borrow of all behaviours of one type.
pub struct Behaviours<'a, B>(&'a Slots, Option<AtomicRef<'a, Pages<B>>>);

/// A job's exclusive borrow of all behaviours of one type.
pub struct BehavioursMut<'a, B>(&'a Slots, Option<AtomicRefMut<'a, Pages<B>>>);

impl<B> Behaviours<'_, B> {
    /// A node's behaviour, unless it has none or is gone.
    pub fn get(&self, node: NodeId) -> Option<&B> {
        self.1.as_ref()?.get(self.0.readable(node).ok()?)
    }

    /// Every live node that has one, in the order of its bucket.
    pub fn iter(&self) -> impl Iterator<Item = (NodeId, &B)> {
        let pages = self.1.iter().flat_map(|column| column.pages.iter().enumerate());
        pages.flat_map(|(number, page)| self.0.live_among(page.slots(number), page.states.iter()))
    }
}

impl<B> BehavioursMut<'_, B> {
    /// A node's behaviour, unless it has none or is gone.
    pub fn get(&self, node: NodeId) -> Option<&B> {
        self.1.as_ref()?.get(self.0.readable(node).ok()?)
    }

    /// As [`get`](Self::get), to change.
    pub fn get_mut(&mut self, node: NodeId) -> Option<&mut B> {
        self.1.as_mut()?.get_mut(self.0.readable(node).ok()?)
    }

    /// Every live node that has one, in the order of its bucket.
    pub fn iter_mut(&mut self) -> impl Iterator<Item = (NodeId, &mut B)> {
        let slots = self.0;
        let pages = self.1.iter_mut().flat_map(|column| column.pages.iter_mut().enumerate());
        pages.flat_map(move |(number, page)| {
            slots.live_among(page.slots(number), page.states.iter_mut())
        })
    }
}

scene_param!(
    Behaviours<B: Behaviour>,
    |needs| needs.access.read(Key::of::<Pages<B>>()),
    |scene| scene.behaviours.borrow()
);
scene_param!(
    BehavioursMut<B: Behaviour>,
    |needs| needs.access.write(Key::of::<Pages<B>>()),
    |scene| scene.behaviours.borrow_mut()
);

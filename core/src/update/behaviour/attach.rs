//! Putting behaviours on nodes, and finding them there.

use std::panic::Location;

use super::Behaviour;
use super::bucket::buckets_of;
use crate::id::NodeId;
use crate::scene::{NodeEdit, Scene};

impl NodeEdit<'_> {
    /// Gives it a behaviour, in place of any that it has of that type.
    #[track_caller]
    pub fn behaviour<B: Behaviour>(self, behaviour: B) -> Self {
        let caller = Location::caller();
        self.change(|scene, slot| scene.behaviours.insert(slot, behaviour, buckets_of::<B>, caller))
    }

    /// Takes away its behaviour of type `B`, if it has one.
    pub fn remove_behaviour<B: Behaviour>(self) -> Self {
        self.change(|scene, slot| scene.behaviours.remove::<B>(slot))
    }
}

impl Scene {
    /// A node's behaviour of type `B`, unless it has none or is gone.
    pub fn behaviour_mut<B: Behaviour>(&mut self, node: NodeId) -> Option<&mut B> {
        self.behaviours.get_mut::<B>()?.get_mut(self.slots.readable(node).ok()?)
    }
}

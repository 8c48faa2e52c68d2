//! Putting behaviours on nodes, and finding them there.

use std::any::TypeId;
use std::mem::MaybeUninit;
use std::ops::Deref;
use std::panic::Location;

use atomic_refcell::AtomicRef;
use frameweave_jobs::Key;

use super::Behaviour;
use super::bucket::buckets_of;
use crate::error::{Error, Result};
use crate::id::NodeId;
use crate::scene::{BehaviourType, IdOf, Moved, NodeBuilder, NodeEdit, Scene, Setting};
use crate::schedule::StateType;

pub(crate) const fn type_of<B: Behaviour>() -> BehaviourType {
    BehaviourType {
        id: TypeId::of::<B>(),
        is_cosmetic: B::COSMETIC,
        state_type: StateType::of::<B>,
        buckets: buckets_of::<B>,
    }
}

impl NodeEdit<'_> {
    /// Gives it a behaviour, in place of any that it has of that type.
    #[track_caller]
    pub fn behaviour<B: Behaviour>(self, behaviour: B) -> Self {
        self.attach(const { &type_of::<B>() }, Moved::new(behaviour, &mut MaybeUninit::uninit()))
    }

    /// Takes away its behaviour of type `B`, if it has one.
    pub fn remove_behaviour<B: Behaviour>(self) -> Self {
        self.change(|scene, slot| scene.remove_behaviour(slot, TypeId::of::<B>()))
    }

    #[track_caller]
    fn attach(self, behaviour_type: &'static BehaviourType, behaviour: Moved<'_>) -> Self {
        let caller = Location::caller();
        self.change(|scene, slot| scene.add_behaviour(slot, behaviour_type, behaviour, caller))
    }
}

impl<const IS_NEW: bool> NodeBuilder<'_, IS_NEW> {
    /// See [`NodeEdit::behaviour`].
    #[track_caller]
    pub fn behaviour<B: Behaviour>(self, behaviour: B) -> Self {
        let setting = Setting::Behaviour(const { &type_of::<B>() }, Location::caller());
        self.set(setting, Some(Moved::new(behaviour, &mut MaybeUninit::uninit())))
    }

    /// See [`NodeEdit::remove_behaviour`].
    pub fn remove_behaviour<B: Behaviour>(self) -> Self {
        self.set(Setting::RemoveBehaviour(TypeId::of::<B>()), None)
    }
}

impl Scene {
    /// A node's behaviour of type `B`, unless it has none or is gone. It is for the host.
    ///
    /// # Errors
    ///
    /// During a frame, since a job that reads the scene may overlap that type's bucket.
    pub fn behaviour<B: Behaviour>(&self, node: NodeId) -> Result<Option<impl Deref<Target = B>>> {
        if self.in_frame {
            return Err(Error::BehavioursInUse { behaviour: Key::of::<B>().to_string() });
        }
        let found = self.behaviours.store(TypeId::of::<B>()).zip(self.slots.find(node));
        Ok(found.and_then(|(store, slot)| {
            let (page, index) = store.locate(slot)?;
            Some(AtomicRef::map(store.states.borrow(), |it| {
                &it[page].as_slice(&IdOf::new())[index]
            }))
        }))
    }

    /// A node's behaviour of type `B`, to change, unless it has none or is gone.
    pub fn behaviour_mut<B: Behaviour>(&mut self, node: NodeId) -> Option<&mut B> {
        self.behaviours.get_mut(self.slots.find(node)?)
    }
}

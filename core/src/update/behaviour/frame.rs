//! What a behaviour sees beyond its own node.

use std::any::TypeId;
use std::cell::Cell;

use atomic_refcell::AtomicRef;
use frameweave_jobs::Key;
use glam::Affine3A;

use super::Behaviour;
use crate::id::NodeId;
use crate::input::Input;
use crate::scene::{Commands, View};
use crate::schedule::AnyValue;
use crate::time::Time;

/// A resource, and its type, which spares a search a dynamic call for each that it passes.
pub(super) type Borrowed<'a> = (TypeId, AtomicRef<'a, AnyValue>);

/// Which of a behaviour's methods a bucket runs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Method {
    FixedUpdate,
    Update,
    LateUpdate,
}

/// The frame as a [`Behaviour`](crate::Behaviour) sees it: all read-only, or deferred.
#[derive(Debug)]
pub struct Frame<'a> {
    pub(super) time: &'a Time,
    pub(super) input: &'a Input,
    pub(super) view: View<'a>,
    pub(super) declared: &'a [Borrowed<'a>],
    pub(super) commands: &'a Commands<'a>,
    pub(super) bucket: (TypeId, Method),
    pub(super) is_empty_default: Cell<bool>,
}

impl<'a> Frame<'a> {
    /// The clock.
    #[inline]
    pub fn time(&self) -> &Time {
        self.time
    }

    /// Keyboard and mouse.
    #[inline]
    pub fn input(&self) -> &Input {
        self.input
    }

    /// A resource.
    ///
    /// # Panics
    ///
    /// If [`Behaviour::uses`] does not declare it.
    #[inline]
    #[track_caller]
    pub fn get<T: 'static>(&self) -> &T {
        let found = self.declared.iter().find(|(id, _)| *id == TypeId::of::<T>());
        match found.and_then(|(_, resource)| resource.downcast_ref()) {
            Some(resource) => resource,
            None => undeclared("resource", Key::of::<T>()),
        }
    }

    /// Any node's behaviour of type `B`, unless it has none or has been despawned.
    ///
    /// # Panics
    ///
    /// If [`Behaviour::uses`] does not declare it with [`any`](crate::Uses::any).
    #[inline]
    #[track_caller]
    pub fn behaviour<B: Behaviour>(&self, node: NodeId) -> Option<&'a B> {
        match self.view.behaviour(node) {
            Some(behaviour) => behaviour,
            None => undeclared("any", Key::of::<B>()),
        }
    }

    /// Any node's place in the world as of the last transform update, unless it is gone.
    #[inline]
    pub fn world(&self, node: NodeId) -> Option<Affine3A> {
        self.view.scene.world(node).ok()
    }

    /// For spawning, despawning, changing other nodes and posting to them.
    #[inline]
    pub fn commands(&self) -> &Commands<'a> {
        self.commands
    }

    /// Notes that the bucket's method is the trait's empty default, so that the bucket is removed
    /// from the graph. The type and the method are checked, because a method that the user wrote
    /// may call the default of another method or type.
    #[inline]
    pub(super) fn note_empty_default<B: ?Sized + 'static>(&self, method_kind: Method) {
        if (TypeId::of::<B>(), method_kind) == self.bucket {
            self.is_empty_default.set(true);
        }
    }
}

/// Panics, and names the method of `Uses` that would have allowed the use of the type `name`.
#[cold]
#[track_caller]
pub(super) fn undeclared(method: &str, name: Key) -> ! {
    panic!(
        "`{name}` is used, but not declared; add `uses.{method}::<{name}>()` to `Behaviour::uses`"
    )
}

//! One value of each type, which jobs borrow.

use std::any::{Any, TypeId};
use std::collections::HashMap;

use atomic_refcell::AtomicRefCell;
use frameweave_jobs::Key;

use crate::error::{Error, Result};

pub(crate) type AnyCell = AtomicRefCell<Box<dyn Any + Send + Sync>>;

/// The graph keeps conflicting borrows apart. The cells check that again, so that safety does not
/// rest on the graph.
#[derive(Default)]
pub struct Resources(HashMap<TypeId, AnyCell>);

impl Resources {
    pub(crate) fn insert<T: Send + Sync + 'static>(&mut self, value: T) {
        self.0.insert(TypeId::of::<T>(), AtomicRefCell::new(Box::new(value)));
    }

    pub(crate) fn cell(&self, resource: ResourceId) -> Result<&AnyCell> {
        self.0.get(&resource.type_id).ok_or_else(|| resource.missing())
    }

    pub(crate) fn get_mut<T: 'static>(&mut self) -> Result<&mut T> {
        let value = self.0.get_mut(&TypeId::of::<T>()).and_then(|c| c.get_mut().downcast_mut());
        value.ok_or_else(|| ResourceId::of::<T>().missing())
    }

    /// One of the resources that every app starts with.
    pub(crate) fn built_in<T: 'static>(&mut self) -> &mut T {
        self.get_mut().expect("resources are never removed")
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct ResourceId {
    type_id: TypeId,
    pub(crate) key: Key,
}

impl ResourceId {
    pub(crate) fn of<T: 'static>() -> Self {
        Self { type_id: TypeId::of::<T>(), key: Key::of::<T>() }
    }

    pub(crate) fn missing(self) -> Error {
        Error::MissingResource { resource: self.key }
    }
}

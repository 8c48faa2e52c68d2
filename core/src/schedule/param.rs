//! A job's parameters, which are also its access.

use std::any::{Any, TypeId};
use std::ops::{Deref, DerefMut};

use atomic_refcell::{AtomicRef, AtomicRefMut};
use frameweave_jobs::{Access, Key, Run, Workers};

use crate::error::Result;
use crate::scene::{Scene, keys};
use crate::schedule::resources::{ResourceId, Resources};

mod sealed {
    use super::{Access, ResourceId, Resources, Result, Run, Scene};

    /// What some parameters touch, and the resources that must exist for them.
    #[derive(Debug, Default)]
    pub struct Needs {
        pub(crate) access: Access,
        pub(crate) resources: Vec<ResourceId>,
    }

    /// Where parameters come from.
    #[derive(Clone, Copy)]
    pub struct Source<'a> {
        pub(crate) resources: &'a Resources,
        pub(crate) run: &'a Run<'a>,
        pub(crate) scene: Option<&'a Scene>,
    }

    /// A type that a job can ask for.
    pub trait Param {
        /// Whether it borrows a part of the scene, which its caller then keeps borrowed.
        const SHARES_SCENE: bool = false;
        /// Kept from call to call.
        type State: Default + Send + 'static;
        type Item<'a>;

        fn declare(needs: &mut Needs);

        fn fetch<'a>(state: &'a Self::State, source: Source<'a>) -> Result<Self::Item<'a>>;
    }
}
pub(crate) use sealed::{Needs, Param, Source};

impl<'a> Source<'a> {
    pub(crate) fn shared_scene(self) -> &'a Scene {
        self.scene.expect("the parameter says that it shares the scene")
    }
}

impl Needs {
    pub(crate) fn of<P: Param>() -> Self {
        let mut needs = Self::default();
        P::declare(&mut needs);
        needs
    }

    pub(crate) fn of_any_job() -> Self {
        let mut needs = Self::default();
        needs.access.read(keys::EVERYTHING);
        needs
    }

    pub(crate) fn and(mut self, other: Self) -> Self {
        self.access.include(&other.access);
        self.resources.extend(other.resources);
        self
    }

    pub(crate) fn read<T: 'static>(&mut self) {
        let resource = ResourceId::of::<T>();
        self.access.read(resource.key);
        self.resources.push(resource);
    }
}

/// A job's shared borrow of a resource, or of the [`Scene`]. Readers overlap each other.
#[derive(Debug)]
pub struct Read<'a, T>(AtomicRef<'a, T>);

/// A job's exclusive borrow of a resource, or of the [`Scene`].
#[derive(Debug)]
pub struct Write<'a, T>(AtomicRefMut<'a, T>);

impl<'a, T: 'static> Read<'a, T> {
    pub(crate) fn from(resources: &'a Resources) -> Result<Self> {
        let id = ResourceId::of::<T>();
        let cell = resources.cell(id)?.borrow();
        let value = AtomicRef::filter_map(cell, |value| <dyn Any>::downcast_ref(&**value));
        value.map(Self).ok_or_else(|| id.missing())
    }
}

impl<T: Send + Sync + 'static> Param for Read<'_, T> {
    type State = ();
    type Item<'a> = Read<'a, T>;

    fn declare(needs: &mut Needs) {
        needs.read::<T>();
        // Buckets write single columns of a scene that they share.
        if TypeId::of::<T>() == TypeId::of::<Scene>() {
            keys::COLUMNS.into_iter().fold(&mut needs.access, Access::read).read(keys::BATCHES);
        }
    }

    fn fetch<'a>((): &(), source: Source<'a>) -> Result<Read<'a, T>> {
        Read::from(source.resources)
    }
}

impl<T: Send + Sync + 'static> Param for Write<'_, T> {
    type State = ();
    type Item<'a> = Write<'a, T>;

    fn declare(needs: &mut Needs) {
        needs.read::<T>();
        needs.access.write(ResourceId::of::<T>().key);
    }

    fn fetch<'a>((): &(), source: Source<'a>) -> Result<Write<'a, T>> {
        Write::from(source.resources)
    }
}

impl<'a, T: 'static> Write<'a, T> {
    pub(crate) fn from(resources: &'a Resources) -> Result<Self> {
        resources.borrow_mut().map(Self)
    }
}

/// Read, beside its key, by a job that can do without a resource.
pub(crate) fn optional(resource: Key) -> Key {
    resource.numbered(0)
}

macro_rules! optional_param {
    ($Borrow:ident) => {
        impl<T: Send + Sync + 'static> Param for Option<$Borrow<'_, T>> {
            type State = ();
            type Item<'a> = Option<$Borrow<'a, T>>;

            fn declare(needs: &mut Needs) {
                needs.access.include(&Needs::of::<$Borrow<T>>().access);
                needs.access.read(optional(Key::of::<T>()));
            }

            fn fetch<'a>((): &(), source: Source<'a>) -> Result<Self::Item<'a>> {
                let exists = source.resources.contains::<T>();
                exists.then(|| $Borrow::from(source.resources)).transpose()
            }
        }
    };
}

optional_param!(Read);
optional_param!(Write);

impl Param for Workers<'_> {
    type State = ();
    type Item<'a> = Workers<'a>;

    fn declare(_: &mut Needs) {}

    fn fetch<'a>((): &(), source: Source<'a>) -> Result<Workers<'a>> {
        Ok(source.run.workers())
    }
}

impl<T> Deref for Read<'_, T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T> Deref for Write<'_, T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T> DerefMut for Write<'_, T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.0
    }
}

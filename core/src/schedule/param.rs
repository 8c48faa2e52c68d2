//! A job's parameters, which are also its access.

use std::any::Any;
use std::ops::{Deref, DerefMut};

use atomic_refcell::{AtomicRef, AtomicRefMut};
use frameweave_jobs::{Access, Key, Run, Workers};

use super::keys;
use super::mode::FrameMode;
use super::resources::{AnyValue, ResourceId, Resources};
use crate::error::Result;

mod sealed {
    use super::{Access, Any, AnyValue, Key, ResourceId, Resources, Result, Run};

    /// What some parameters touch, and the resources that must exist for them.
    #[derive(Debug, Default)]
    pub struct Needs {
        pub(crate) access: Access,
        pub(crate) resources: Vec<ResourceId>,
        /// Set if one part of a resource is written: the key for all its parts, and the key of that
        /// part. An error about the first names the second, which users know.
        pub(crate) written_part: Option<(Key, Key)>,
        /// Set by a kind of parameter that one closure may take only once.
        pub(crate) unique: Option<Key>,
        /// Set if the parameter itself borrows this twice, once to change it.
        pub(crate) aliased: Option<Key>,
    }

    /// What a parameter is fetched from.
    #[derive(Clone, Copy)]
    pub struct Source<'a> {
        pub(crate) resources: &'a Resources,
        pub(crate) run: &'a Run<'a>,
        /// The borrowed resource that [`Param::whole`] asked for, if any.
        pub(crate) whole: Option<&'a dyn Any>,
    }

    /// A type that a job can ask for.
    pub trait Param {
        /// State that the job keeps for this parameter between calls.
        type State: Default + Send + 'static;
        type Item<'a>;

        /// The resource of which this parameter borrows only a part. The caller borrows that
        /// resource for the length of the call, and passes it in [`Source`].
        fn whole() -> Option<ResourceId> {
            None
        }

        /// Adds the parts of its state that the engine looks after between calls to `shared`.
        fn share(_state: &Self::State, _shared: &mut Vec<AnyValue>) {}

        /// Adds the parameter's access, and the resources that it requires, to `needs`.
        fn declare(needs: &mut Needs);

        /// Adds its type and its needs to `all`. A tuple adds its members, so that they are checked
        /// against each other.
        fn list(all: &mut Vec<(Key, Needs)>)
        where
            Self: Sized + 'static,
        {
            all.push((Key::of::<Self>(), Needs::of::<Self>()));
        }

        fn fetch<'a>(state: &'a Self::State, source: Source<'a>) -> Result<Self::Item<'a>>;
    }
}
pub(crate) use sealed::{Needs, Param, Source};

impl<'a> Source<'a> {
    pub(crate) fn whole<T: 'static>(self) -> &'a T {
        self.whole.and_then(<dyn Any>::downcast_ref).expect("the parameter names this resource")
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

    /// Declares a shared borrow of the resource `T`. It does not cover the parts that other jobs
    /// may write meanwhile.
    pub(crate) fn read<T: 'static>(&mut self) {
        let resource = ResourceId::of::<T>();
        self.access.read(resource.key);
        self.resources.push(resource);
    }

    /// Declares a write to one part of the resource `T`. Jobs that use its other parts may overlap.
    ///
    /// Each such writer appends to the key for all the parts. Appends do not conflict with each
    /// other, but do conflict with a [`Read`] of the whole resource, which reads that key.
    pub(crate) fn write_part<T: 'static>(&mut self, part: Key) {
        self.read::<T>();
        self.access.write(part).append(keys::parts_of::<T>());
        self.written_part = Some((keys::parts_of::<T>(), part));
    }
}

/// A job's shared borrow of a resource, or of the [`Scene`](crate::Scene). Readers overlap each
/// other.
#[derive(Debug)]
pub struct Read<'a, T>(AtomicRef<'a, T>);

/// A job's exclusive borrow of a resource, or of the [`Scene`](crate::Scene).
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
        needs.access.read(keys::parts_of::<T>());
    }

    fn fetch<'a>((): &(), source: Source<'a>) -> Result<Read<'a, T>> {
        Read::from(source.resources)
    }
}

impl<T: Send + Sync + 'static> Param for Write<'_, T> {
    type State = ();
    type Item<'a> = Write<'a, T>;

    fn declare(needs: &mut Needs) {
        Read::<T>::declare(needs);
        needs.access.write(Key::of::<T>());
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

macro_rules! optional_param {
    ($Borrow:ident) => {
        impl<T: Send + Sync + 'static> Param for Option<$Borrow<'_, T>> {
            type State = ();
            type Item<'a> = Option<$Borrow<'a, T>>;

            fn declare(needs: &mut Needs) {
                needs.access.include(&Needs::of::<$Borrow<T>>().access);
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

impl Param for FrameMode {
    type State = ();
    type Item<'a> = FrameMode;

    /// The mode changes only between frames, so reading it conflicts with nothing.
    fn declare(_: &mut Needs) {}

    fn fetch((): &(), source: Source<'_>) -> Result<FrameMode> {
        Ok(source.resources.mode)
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

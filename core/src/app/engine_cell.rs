//! The one way into an engine, which refuses to be entered twice.

use std::cell::{Ref, RefCell, RefMut};
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

use frameweave_jobs::Timing;

use super::engine::Engine;
use super::hash::{HashKind, hash_of};
use crate::error::{Error, Result};
use crate::schedule::{AnyValue, PanicWatch, ResourceId};

/// Resources are written only through `enter`, which fails during a frame and while a
/// [`ResourceRef`] lives.
pub(crate) struct EngineCell(RefCell<Engine>);

impl EngineCell {
    pub(crate) fn new(engine: Engine) -> Self {
        Self(RefCell::new(engine))
    }

    /// Borrows the engine exclusively. A panic releases the borrow as it unwinds.
    pub(crate) fn enter(&self) -> Result<RefMut<'_, Engine>> {
        self.0.try_borrow_mut().map_err(|_| Error::Reentrant)
    }

    /// Borrows a resource between frames. Any number of such borrows may be alive.
    pub(crate) fn borrow<T: 'static>(&self) -> Result<ResourceRef<'_, T>> {
        let engine = self.shared()?;
        let value = engine.resources.cell(ResourceId::of::<T>())?.borrow().clone();
        Ok(ResourceRef { value, _engine: engine, resource: PhantomData })
    }

    pub(crate) fn worker_count(&self) -> Result<usize> {
        self.shared()?.worker_count()
    }

    pub(crate) fn hash(&self, kind: HashKind) -> Result<u64> {
        let engine = self.shared()?;
        hash_of(kind, &engine.resources, engine.threads.workers())
    }

    pub(crate) fn timings(&self, each: impl FnMut(Timing<'_>)) -> Result<()> {
        self.shared()?.timings().for_each(each);
        Ok(())
    }

    pub(super) fn shared(&self) -> Result<Ref<'_, Engine>> {
        self.0.try_borrow().map_err(|_| Error::Reentrant)
    }
}

/// A shared borrow of a resource. It holds a clone of the value's `Arc`, because one guard cannot
/// hold both the engine's cell and the resource's cell inside it.
pub(crate) struct ResourceRef<'a, T> {
    value: AnyValue,
    _engine: Ref<'a, Engine>,
    resource: PhantomData<&'a T>,
}

impl<T: 'static> Deref for ResourceRef<'_, T> {
    type Target = T;

    fn deref(&self) -> &T {
        self.value.downcast_ref().expect("a resource is kept under its own type")
    }
}

/// An exclusive borrow of a resource. If a value that the engine drops meanwhile panics, the app's
/// next frame fails.
pub(crate) struct ResourceMut<'a, T> {
    value: RefMut<'a, T>,
    watch: PanicWatch,
    contained_panic: RefMut<'a, Option<Error>>,
}

impl<'a, T: 'static> ResourceMut<'a, T> {
    /// The resource must exist.
    pub(crate) fn new(engine: RefMut<'a, Engine>) -> Self {
        let (value, contained_panic) = RefMut::map_split(engine, |engine| {
            (engine.resources.built_in(), &mut engine.contained_panic)
        });
        Self { value, watch: PanicWatch::begin(), contained_panic }
    }
}

impl<T> Deref for ResourceMut<'_, T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

impl<T> DerefMut for ResourceMut<'_, T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.value
    }
}

impl<T> Drop for ResourceMut<'_, T> {
    fn drop(&mut self) {
        *self.contained_panic = self.contained_panic.take().or(self.watch.end());
    }
}

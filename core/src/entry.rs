//! The one way into an engine, which refuses to be entered twice.

#![expect(unsafe_code, reason = "one guard has to stand for two nested cells")]

use std::cell::{Ref, RefCell, RefMut};

use frameweave_jobs::Timing;

use crate::engine::Engine;
use crate::error::{Error, Result};
use crate::hash::state_hash;
use crate::resources::ResourceId;

/// Invariant: a shared borrow of the engine never leaves this module, and nothing here borrows a
/// resource mutably under one.
pub(crate) struct Entry(RefCell<Engine>);

impl Entry {
    pub(crate) fn new(engine: Engine) -> Self {
        Self(RefCell::new(engine))
    }

    /// A panic drops the guard like any other exit.
    pub(crate) fn enter(&self) -> Result<RefMut<'_, Engine>> {
        self.0.try_borrow_mut().map_err(|_| Error::Reentrant)
    }

    /// Borrows a resource between frames. Any number of such borrows may be alive.
    pub(crate) fn peek<T: 'static>(&self) -> Result<Ref<'_, T>> {
        let id = ResourceId::of::<T>();
        let value = Ref::filter_map(self.shared()?, |engine| {
            let cell = engine.resources.cell(id).ok()?;
            // SAFETY: resources are borrowed mutably only under `enter`, which fails for as long
            // as the returned guard lives.
            unsafe { &*cell.as_ptr() }.downcast_ref()
        });
        value.map_err(|_| id.missing())
    }

    pub(crate) fn worker_count(&self) -> Result<usize> {
        self.shared()?.worker_count()
    }

    pub(crate) fn state_hash(&self) -> Result<u64> {
        state_hash(&self.shared()?.resources)
    }

    pub(crate) fn timings(&self, each: impl FnMut(Timing<'_>)) -> Result<()> {
        self.shared()?.timings().for_each(each);
        Ok(())
    }

    fn shared(&self) -> Result<Ref<'_, Engine>> {
        self.0.try_borrow().map_err(|_| Error::Reentrant)
    }
}

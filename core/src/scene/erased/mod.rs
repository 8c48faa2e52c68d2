//! Users' values with their types erased.
//!
//! The engine stores and moves behaviours, messages and closures as bytes. So its code is compiled
//! once, and not again for each of a game's types. Every way back to a typed value checks the type.

#![expect(unsafe_code, reason = "values are kept as bytes")]

mod queue;
mod vec;

use std::alloc::Layout;
use std::any::{TypeId, type_name};
use std::marker::PhantomData;
use std::mem::{ManuallyDrop, MaybeUninit, needs_drop};

use crate::schedule::contain;

pub(crate) use queue::AnyQueue;
pub(crate) use vec::AnyVec;

/// What it takes to store and drop values of one type. That type is `Send`.
#[derive(Debug)]
pub(crate) struct ValueType {
    pub(crate) id: TypeId,
    layout: Layout,
    name: fn() -> &'static str,
    /// It takes a pointer that need not be aligned.
    drop: Option<unsafe fn(*mut u8)>,
    is_sync: bool,
}

impl ValueType {
    /// For a type that threads may share.
    pub(crate) const fn of<T: Send + Sync + 'static>() -> Self {
        Self { is_sync: true, ..Self::of_unshared::<T>() }
    }

    pub(crate) const fn of_unshared<T: Send + 'static>() -> Self {
        unsafe fn drop_at<T>(value: *mut u8) {
            // SAFETY: the caller gives up the `T` that is there.
            drop(unsafe { value.cast::<T>().read_unaligned() });
        }
        let drop = if needs_drop::<T>() { Some(drop_at::<T> as unsafe fn(_)) } else { None };
        let (id, layout) = (TypeId::of::<T>(), Layout::new::<T>());
        Self { id, layout, name: type_name::<T>, drop, is_sync: false }
    }

    pub(crate) fn name(&self) -> &'static str {
        (self.name)()
    }

    #[inline]
    fn expect(&self, id: TypeId) {
        assert!(self.id == id, "an erased value is used as another type");
    }

    /// Drops a value. If that panics, the frame fails at its end.
    ///
    /// # Safety
    ///
    /// A value of this type is at `value`, and is not used again.
    unsafe fn discard(&self, value: *mut u8) {
        if let Some(drop) = self.drop {
            // SAFETY: as the caller has promised.
            contain(format_args!("dropping `{}`", self.name()), || unsafe { drop(value) });
        }
    }
}

/// The id of `T`, for code that has no bound `T: 'static` with which to ask for it.
pub(crate) struct IdOf<T>(TypeId, PhantomData<fn(T) -> T>);

impl<T: 'static> IdOf<T> {
    #[inline]
    pub(crate) fn new() -> Self {
        Self(TypeId::of::<T>(), PhantomData)
    }
}

/// An owned value on its way from one place to another. It is dropped if nothing takes it.
pub(crate) struct Moved<'a> {
    /// It need not be aligned.
    value: *mut u8,
    value_type: &'static ValueType,
    place: PhantomData<&'a mut [u8]>,
}

impl<'a> Moved<'a> {
    /// Keeps `value` in `place` until it moves on.
    #[inline]
    pub(crate) fn new<T: Send + Sync + 'static>(value: T, place: &'a mut MaybeUninit<T>) -> Self {
        let value = std::ptr::from_mut(place.write(value)).cast();
        Self { value, value_type: const { &ValueType::of::<T>() }, place: PhantomData }
    }

    /// As [`new`](Self::new), for a value that only an [`AnyQueue`] can hold.
    #[inline]
    pub(crate) fn unshared<T: Send + 'static>(value: T, place: &'a mut MaybeUninit<T>) -> Self {
        let value = std::ptr::from_mut(place.write(value)).cast();
        Self { value, value_type: const { &ValueType::of_unshared::<T>() }, place: PhantomData }
    }

    pub(crate) fn value_type(&self) -> &'static ValueType {
        self.value_type
    }

    #[inline]
    pub(crate) fn take<T: 'static>(self) -> T {
        self.value_type.expect(TypeId::of::<T>());
        // SAFETY: the value is a `T`, and `self` gives it up by not being dropped.
        unsafe { ManuallyDrop::new(self).value.cast::<T>().read_unaligned() }
    }

    /// # Safety
    ///
    /// There is room for the value at `to`, which then owns it.
    #[inline]
    unsafe fn write_to(self, to: *mut u8) {
        let this = ManuallyDrop::new(self);
        // SAFETY: `self` has the only borrow of its place, so the two cannot overlap.
        unsafe { to.copy_from_nonoverlapping(this.value, this.value_type.layout.size()) };
    }
}

impl Drop for Moved<'_> {
    fn drop(&mut self) {
        // SAFETY: `self` owns the value.
        unsafe { self.value_type.discard(self.value) };
    }
}

//! Access keys that stand for something other than one resource.

use std::marker::PhantomData;

use frameweave_jobs::Key;

/// Every job reads this, so a job that writes it runs alone.
pub(crate) const EVERYTHING: Key = Key::named("everything");
/// The jobs that run timers and listeners write this.
pub(crate) const CALLBACKS: Key = Key::named("callbacks");

/// A marker type. Its name labels the graph's edges that `parts_of` causes.
struct PartsOf<T>(PhantomData<T>);

/// The key for all parts of the resource `T` that a job can write through a shared borrow, such as
/// the scene's columns.
pub(super) fn parts_of<T: 'static>() -> Key {
    Key::of::<PartsOf<T>>()
}

//! Keys of the graph that stand for no resource.

use std::marker::PhantomData;

use frameweave_jobs::Key;

/// Every job reads this, so a job that writes it runs alone.
pub(crate) const EVERYTHING: Key = Key::named("everything");
/// The jobs that run timers and listeners write this.
pub(crate) const CALLBACKS: Key = Key::named("callbacks");

/// Exists for its name, which a graph shows on its edges.
struct PartsOf<T>(PhantomData<T>);

/// Stands for all those parts of the resource `T` that can be written while it is shared.
pub(super) fn parts_of<T: 'static>() -> Key {
    Key::of::<PartsOf<T>>()
}

/// A job that can do without a resource reads this key beside the resource's own.
pub(super) fn optional(resource: Key) -> Key {
    resource.numbered(0)
}

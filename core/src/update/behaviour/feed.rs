//! The parameter through which a job hears of added and removed behaviours.

use std::fmt;
use std::marker::PhantomData;

use atomic_refcell::AtomicRef;

use super::Behaviour;
use crate::error::Result;
use crate::scene::{Change, FeedState, Scene};
use crate::schedule::{AnyValue, Needs, Param, ResourceId, Source};

/// The nodes that got or lost a behaviour of type `B` since the job last ran, in serial order.
///
/// It starts with all nodes that have one already, and loses nothing however rarely the job runs.
/// So a table that follows it stays equal to the scene. Replacing a behaviour removes one and adds
/// one. A job of the app hears of every scene, also as it ends. In a fixed step, cosmetic nodes are
/// left out unless `B` is cosmetic.
///
/// ```
/// # use frameweave::prelude::*;
/// struct Lamp;
/// impl Behaviour for Lamp {}
///
/// let mut app = App::new();
/// app.insert(0_i32);
/// app.scene_mut().spawn().behaviour(Lamp);
/// app.add_job(Phase::Update, "count", |lamps: Feed<Lamp>, mut lit: Write<i32>| {
///     for change in lamps.iter() {
///         match change {
///             Change::Added(_) => *lit += 1,
///             Change::Removed(_) => *lit -= 1,
///         }
///     }
/// })?;
/// app.tick()?;
/// assert_eq!(*app.get::<i32>()?, 1);
/// # Ok::<(), Error>(())
/// ```
pub struct Feed<'a, B>(AtomicRef<'a, Vec<Change>>, PhantomData<fn() -> B>);

impl<B> Feed<'_, B> {
    /// The changes, earliest first.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Change> {
        self.0.iter().copied()
    }
}

impl<B: Behaviour> Param for Feed<'_, B> {
    type State = FeedState<B>;
    type Item<'a> = Feed<'a, B>;

    fn whole() -> Option<ResourceId> {
        Some(ResourceId::of::<Scene>())
    }

    fn share(state: &Self::State, shared: &mut Vec<AnyValue>) {
        shared.push(state.shared());
    }

    fn declare(needs: &mut Needs) {
        needs.read::<Scene>();
    }

    fn fetch<'a>(state: &'a Self::State, source: Source<'a>) -> Result<Feed<'a, B>> {
        Ok(Feed(state.read(source.whole(), B::COSMETIC)?, PhantomData))
    }
}

impl<B> fmt::Debug for Feed<'_, B> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}

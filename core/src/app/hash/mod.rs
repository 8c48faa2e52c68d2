//! One number for the state that must not depend on the worker count.

mod methods;
mod scene;

use std::fmt;
use std::hash::Hasher;
use std::sync::Arc;

use frameweave_jobs::{Access, Key};
use xxhash_rust::xxh3::Xxh3;

use crate::draw::Visits;
use crate::error::Result;
use crate::scene::Scene;
use crate::schedule::{Param, Read, Resources, needs_of};
use crate::update::{Behaviour, Behaviours};

/// The [`Hasher`] that users add their own state to. For a float, hash its `to_bits()`.
pub struct StateHasher(Xxh3);

impl Hasher for StateHasher {
    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        self.0.update(bytes);
    }

    fn finish(&self) -> u64 {
        self.0.digest()
    }
}

impl fmt::Debug for StateHasher {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("StateHasher").finish_non_exhaustive()
    }
}

type Feed = dyn Fn(&Resources, &mut StateHasher) -> Result<()> + Send + Sync;

/// A piece of state that can be hashed alone, while the rest is in use.
pub(crate) struct HashPart {
    pub(crate) name: Key,
    /// What hashing it reads.
    pub(crate) access: Access,
    /// Only a user's type can be changed through a shared borrow.
    pub(crate) is_users: bool,
    feed: Box<Feed>,
}

impl HashPart {
    /// `feed` may read what the parameter `P` may.
    fn new<P: Param + 'static>(
        name: Key,
        feed: impl Fn(&Resources, &mut StateHasher) -> Result<()> + Send + Sync + 'static,
    ) -> Self {
        Self { name, access: needs_of::<(P,)>().access, is_users: false, feed: Box::new(feed) }
    }

    pub(crate) fn of_resource<T: Send + Sync + 'static>(
        feed: impl Fn(&T, &mut StateHasher) + Send + Sync + 'static,
    ) -> Self {
        Self::new::<Read<T>>(Key::of::<T>(), move |from, hasher| {
            Read::<T>::from(from).map(|resource| feed(&resource, hasher))
        })
    }

    pub(crate) fn of_behaviour<B: Behaviour>(
        feed: impl Fn(&B, &mut StateHasher) + Send + Sync + 'static,
    ) -> Self {
        Self::new::<Behaviours<B>>(Key::of::<B>(), move |from, hasher| {
            let scene = Read::<Scene>::from(from)?;
            let column = scene.behaviours.borrow::<B>();
            for (number, page) in column.iter().flat_map(|it| it.pages.iter().enumerate()) {
                for (node, state) in scene.slots.live_among(page.slots(number), page.states.iter())
                {
                    hasher.write(&node.number().to_le_bytes());
                    feed(state, hasher);
                }
            }
            Ok(())
        })
    }

    /// Lists it as a user's, in place of any for the same data.
    pub(crate) fn add_to(self, resources: &mut Resources) {
        let mut added = resources.get_mut().map(std::mem::take::<UserParts>).unwrap_or_default();
        added.0.retain(|other| other.access != self.access);
        added.0.push(Arc::new(HashPart { is_users: true, ..self }));
        resources.insert(added);
    }

    /// 0 for a resource that is not there, as a scene's own may not be.
    pub(crate) fn hash(&self, from: &Resources) -> u64 {
        let mut hasher = StateHasher(Xxh3::new());
        (self.feed)(from, &mut hasher).map_or(0, |()| hasher.finish())
    }
}

/// The resource that lists what users have added. The first addition inserts it.
#[derive(Default)]
struct UserParts(Vec<Arc<HashPart>>);

/// Hashes the top scene, its draw order and what users have added.
pub(crate) fn state_hash(from: &Resources) -> Result<u64> {
    let mut hasher = StateHasher(Xxh3::new());
    let (scene, visits) = (Read::<Scene>::from(from)?, Read::<Visits>::from(from)?);
    scene::feed_world(&scene, &mut hasher);
    let order = visits.of(scene.id()).into_iter().flat_map(|visit| visit.order());
    order.for_each(|slot| hasher.write(&slot.to_le_bytes()));
    if let Ok(added) = Read::<UserParts>::from(from) {
        added.0.iter().for_each(|part| hasher.write(&part.hash(from).to_le_bytes()));
    }
    Ok(hasher.finish())
}

/// What the state hash is made of or follows from, in pieces that different jobs write.
pub(crate) fn parts(from: &Resources) -> Vec<Arc<HashPart>> {
    let added = Read::<UserParts>::from(from).map_or(Vec::new(), |added| added.0.clone());
    scene::parts().map(Arc::new).into_iter().chain(added).collect()
}

//! The resources and behaviours that users have added to the hashes.

use std::collections::BTreeSet;
use std::hash::Hasher;
use std::sync::Arc;

use frameweave_jobs::{Key, Workers};

use super::{HashKind, HashPart, of_each_scene};
use crate::error::Result;
use crate::scene::{Page, Scene, Stack, StateHasher, sum_pages};
use crate::schedule::{Params, Read, Resources, needs_of};
use crate::update::{Behaviour, Behaviours};

/// The resource that lists what users have added, in the order added.
#[derive(Default)]
pub(crate) struct UserParts(pub(super) Vec<UserPart>);

type Version1 = dyn Fn(&Resources) -> Result<u64> + Send + Sync;

pub(super) struct UserPart {
    pub(super) part: Arc<HashPart>,
    /// The same state as recordings of version 1 hashed it: on one thread, and of the top scene.
    pub(super) version_1: Box<Version1>,
}

impl UserParts {
    pub(super) fn add_resource<T: Send + Sync + 'static>(
        &mut self,
        feed: impl Fn(&T, &mut StateHasher) + Send + Sync + 'static,
    ) {
        let feed = Arc::new(feed);
        let old_feed = feed.clone();
        self.add::<T, (Read<T>,)>(
            move |from, _| {
                // A value that a scene's own hides comes back when that scene ends.
                let mut hasher = StateHasher::new();
                from.for_each_of(|value| {
                    hasher.write_u8(1);
                    feed(value, &mut hasher);
                });
                Ok(hasher.finish())
            },
            move |from| {
                let mut hasher = StateHasher::new();
                old_feed(&*Read::from(from)?, &mut hasher);
                Ok(hasher.finish())
            },
        );
    }

    pub(super) fn add_behaviour<B: Behaviour>(
        &mut self,
        feed: impl Fn(&B, &mut StateHasher) + Send + Sync + 'static,
    ) {
        let feed_page =
            Arc::new(move |scene: &Scene, number, page: &Page<B>, hasher: &mut StateHasher| {
                for (node, state) in scene.slots.live_among(page.slots(number), page.states.iter())
                {
                    hasher.write(&node.number().to_le_bytes());
                    feed(state, hasher);
                }
            });
        let old_feed_page = feed_page.clone();
        let of_scene = move |scene: &Scene, workers: Workers<'_>| {
            let Some(column) = scene.behaviours.borrow::<B>() else { return 0 };
            let pages = &column.pages;
            sum_pages(workers, pages.len(), |number| {
                if pages[number].nodes & scene.slots.live[number] == 0 {
                    return 0;
                }
                let mut hasher = StateHasher::new();
                feed_page(scene, number, &pages[number], &mut hasher);
                hasher.finish()
            })
        };
        self.add::<B, (Behaviours<B>,)>(
            move |from, workers| of_each_scene(from, |scene| of_scene(scene, workers)),
            move |from| {
                let (scene, mut hasher) = (Read::<Scene>::from(from)?, StateHasher::new());
                let column = scene.behaviours.borrow::<B>();
                for (number, page) in column.iter().flat_map(|it| it.pages.iter().enumerate()) {
                    old_feed_page(&scene, number, page, &mut hasher);
                }
                Ok(hasher.finish())
            },
        );
    }

    /// Each part is a chunk, so that large resources are hashed side by side.
    pub(super) fn hash(&self, from: &Resources, workers: Workers<'_>) -> u64 {
        let of_one = |index, added: &[UserPart]| {
            StateHasher::digest((index, added[0].part.hash(from, workers)))
        };
        workers.reduce(&self.0[..], 1, of_one, u64::wrapping_add).unwrap_or(0)
    }

    /// Lists the type `T`, in place of any earlier entry for the same data. Hashing it may read
    /// what the parameters `P` may.
    fn add<T: 'static, P: Params>(
        &mut self,
        digest: impl Fn(&Resources, Workers<'_>) -> Result<u64> + Send + Sync + 'static,
        version_1: impl Fn(&Resources) -> Result<u64> + Send + Sync + 'static,
    ) {
        let (access, kinds) = (needs_of::<P>().access, &[HashKind::Frame, HashKind::Step]);
        self.0.retain(|other| other.part.access != access);
        let part = HashPart {
            name: Key::of::<T>(),
            access,
            is_users: true,
            kinds,
            digest: Box::new(digest),
        };
        self.0.push(UserPart { part: Arc::new(part), version_1: Box::new(version_1) });
    }
}

/// The names of the users' resources and behaviours that hold data which no hash covers.
pub(crate) fn unhashed_types(from: &Resources) -> Result<BTreeSet<String>> {
    let (added, stack) = (Read::<UserParts>::from(from)?, Read::<Stack>::from(from)?);
    let top = Read::<Scene>::from(from)?;
    let behaviours = stack.covered.iter().chain([&*top]).flat_map(|scene| scene.behaviours.types());
    let is_added = |key| added.0.iter().any(|added| added.part.name == key);
    let unhashed =
        from.types().chain(behaviours).filter(|it| it.has_users_state && !is_added(it.key));
    Ok(unhashed.map(|it| it.key.to_string()).collect())
}

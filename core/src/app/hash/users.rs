//! The resources and behaviours that users have added to the hashes.

use std::any::TypeId;
use std::collections::BTreeSet;
use std::hash::Hasher;
use std::sync::Arc;

use frameweave_jobs::{Access, Key, Workers};

use super::{HashKind, HashPart, of_each_scene};
use crate::app::snapshot::CosmeticTypes;
use crate::error::Result;
use crate::events::EventHistory;
use crate::scene::{
    AnyVec, HashScope, IdOf, Saveable, Scene, Stack, StateHasher, Store, page_and_bit, sum_nodes,
};
use crate::schedule::{Read, Resources, needs_of};
use crate::update::{Behaviour, Behaviours};

/// The resource that lists what users have added, in the order added.
#[derive(Default)]
pub(crate) struct UserParts(pub(super) Vec<UserPart>);

type Version1 = dyn Fn(&Resources) -> Result<u64> + Send + Sync;

pub(super) struct UserPart {
    pub(super) part: Arc<HashPart>,
    /// The same state as recordings of version 1 hashed it: on one thread, and of the top scene.
    /// Registered types have none, as that version knew nothing of them.
    pub(super) version_1: Option<Box<Version1>>,
}

impl UserParts {
    pub(crate) fn add_resource<T: Send + Sync + 'static>(
        &mut self,
        feed: impl Fn(&T, &mut StateHasher) + Send + Sync + 'static,
    ) {
        let feed = Arc::new(feed);
        let old_feed = feed.clone();
        self.add(
            Key::of::<T>(),
            needs_of::<(Read<T>,)>().access,
            move |from, _, _| {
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

    pub(crate) fn add_behaviour<B: Behaviour>(
        &mut self,
        feed: impl Fn(&B, &mut StateHasher) + Send + Sync + 'static,
    ) {
        let feed = move |states: &AnyVec, index: usize, hasher: &mut StateHasher| {
            feed(&states.as_slice(&IdOf::new())[index], hasher);
        };
        let hashed = HashedBehaviour { id: TypeId::of::<B>(), feed: Arc::new(feed) };
        self.add_hashed(Key::of::<B>(), needs_of::<(Behaviours<B>,)>().access, hashed);
    }

    /// Adds a part as `add` does, but leaves the hash of version 1 as it is.
    pub(crate) fn register(&mut self, add: impl FnOnce(&mut Self)) {
        let mut added = Self::default();
        add(&mut added);
        for UserPart { part, .. } in added.0 {
            match self.0.iter_mut().find(|old| old.part.is_of_same_data(&part)) {
                Some(old) => old.part = part,
                None => self.0.push(UserPart { part, version_1: None }),
            }
        }
    }

    /// Adds the values of the events that the last fixed step delivered to the step hash.
    pub(crate) fn add_event<E: Saveable>(&mut self) {
        self.add_to_step_hash(Key::of::<E>(), needs_of::<(Read<EventHistory>,)>().access, |from| {
            let (history, mut hasher) = (Read::<EventHistory>::from(from)?, StateHasher::new());
            history.of_last_step::<E>().for_each(|event| hasher.write_serialized(event));
            Ok(hasher.finish())
        });
    }

    /// Likewise for the messages that it posted.
    pub(crate) fn add_message<M: Saveable>(&mut self) {
        self.add_to_step_hash(Key::of::<M>(), needs_of::<(Read<Scene>,)>().access, |from| {
            of_each_scene(from, |scene| {
                let mut hasher = StateHasher::new();
                scene.messages.hash_last_step::<M>(&mut hasher);
                hasher.finish()
            })
        });
    }

    fn add_to_step_hash(&mut self, name: Key, access: Access, hash: fn(&Resources) -> Result<u64>) {
        let (kinds, digest) =
            (&[HashKind::Step], Box::new(move |from: &_, _, _: Workers<'_>| hash(from)));
        let part = Arc::new(HashPart { name, access, is_users: true, kinds, digest });
        self.0.push(UserPart { part, version_1: None });
    }

    /// Each part is a chunk, so that large resources are hashed side by side.
    pub(super) fn hash(&self, kind: HashKind, from: &Resources, workers: Workers<'_>) -> u64 {
        let of_one = |index, added: &[UserPart]| {
            let part = Some(&added[0].part).filter(|part| part.kinds.contains(&kind));
            part.map_or(0, |part| StateHasher::digest((index, part.share_of(kind, from, workers))))
        };
        workers.reduce(&self.0[..], 1, of_one, u64::wrapping_add).unwrap_or(0)
    }

    fn add_hashed(&mut self, name: Key, access: Access, hashed: HashedBehaviour) {
        let old = hashed.clone();
        self.add(
            name,
            access,
            move |from, scope, workers| of_each_scene(from, |it| hashed.hash(it, scope, workers)),
            move |from| Ok(old.hash_as_version_1(&*Read::from(from)?)),
        );
    }

    /// Lists a type, in place of any earlier entry for the same data. Hashing it reads `access`.
    fn add(
        &mut self,
        name: Key,
        access: Access,
        digest: impl Fn(&Resources, HashScope, Workers<'_>) -> Result<u64> + Send + Sync + 'static,
        version_1: impl Fn(&Resources) -> Result<u64> + Send + Sync + 'static,
    ) {
        let kinds = &[HashKind::Frame, HashKind::Step];
        let part = HashPart { name, access, is_users: true, kinds, digest: Box::new(digest) };
        self.0.retain(|other| !other.part.is_of_same_data(&part));
        self.0.push(UserPart { part: Arc::new(part), version_1: Some(Box::new(version_1)) });
    }
}

/// Adds the behaviour at an index to a hash.
type Feed = dyn Fn(&AnyVec, usize, &mut StateHasher) + Send + Sync;

#[derive(Clone)]
struct HashedBehaviour {
    id: TypeId,
    feed: Arc<Feed>,
}

impl HashedBehaviour {
    fn hash(&self, scene: &Scene, scope: HashScope, workers: Workers<'_>) -> u64 {
        let store = scene.behaviours.store(self.id);
        let Some(store) = store.filter(|it| scope.covers(it.behaviour_type.is_cosmetic)) else {
            return 0;
        };
        let states = &*store.states.borrow();
        sum_nodes(&scene.slots, scope, workers, |page, _| {
            if store.nodes.on(page) & scene.slots.live[page] == 0 {
                return 0;
            }
            let mut hasher = StateHasher::new();
            self.feed_page(scene, store, page, &states[page], &mut hasher);
            hasher.finish()
        })
    }

    fn hash_as_version_1(&self, scene: &Scene) -> u64 {
        let mut hasher = StateHasher::new();
        if let Some(store) = scene.behaviours.store(self.id) {
            for (page, states) in store.states.borrow().iter().enumerate() {
                self.feed_page(scene, store, page, states, &mut hasher);
            }
        }
        hasher.finish()
    }

    fn feed_page(
        &self,
        scene: &Scene,
        store: &Store,
        page: usize,
        states: &AnyVec,
        hasher: &mut StateHasher,
    ) {
        for (index, slot) in store.nodes.slots_on(page).enumerate() {
            if scene.slots.live[page] & page_and_bit(slot).1 != 0 {
                hasher.write(&scene.slots.id(slot).number().to_le_bytes());
                (self.feed)(states, index, hasher);
            }
        }
    }
}

/// The names of the users' resources and behaviours that hold data which no hash covers.
pub(crate) fn unhashed_types(from: &Resources) -> Result<BTreeSet<String>> {
    let (added, stack) = (Read::<UserParts>::from(from)?, Read::<Stack>::from(from)?);
    let top = Read::<Scene>::from(from)?;
    let behaviours = stack.covered.iter().chain([&*top]).flat_map(|scene| scene.behaviours.types());
    let behaviours = behaviours.map(|behaviour_type| (behaviour_type.state_type)());
    let is_added = |key| added.0.iter().any(|added| added.part.name == key);
    let cosmetic = Read::<CosmeticTypes>::from(from)?;
    let resources = from.all().filter(|it| !cosmetic.has(it.type_id())).map(|it| it.state_type);
    let unhashed = resources.chain(behaviours).filter(|it| it.has_users_state && !is_added(it.key));
    Ok(unhashed.map(|it| it.key.to_string()).collect())
}

//! The frame's hash and the step hash.
//!
//! Both are made of parts, each of which can be hashed alone, so that the determinism check can
//! say which one differs. `built_in.rs` lists the engine's parts, and `users.rs` holds the rest.

mod built_in;
mod methods;
mod users;
mod version_1;

use std::hash::Hasher;
use std::sync::Arc;

use frameweave_jobs::{Access, Key, Workers, contain_panic};

use crate::error::{Error, Result};
use crate::scene::{HashScope, Scene, Stack, StateHasher};
use crate::schedule::{Read, Resources};

use built_in::BUILT_IN;
pub(super) use users::UserParts;
pub(crate) use users::unhashed_types;
pub(super) use version_1::version_1_hash;

/// One of the two hashes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum HashKind {
    /// What changes the picture or a later frame.
    Frame,
    /// What later fixed steps depend on.
    Step,
}

type Digest = dyn Fn(&Resources, HashScope, Workers<'_>) -> Result<u64> + Send + Sync;

/// A piece of state that can be hashed alone, while the rest is in use.
pub(crate) struct HashPart {
    pub(crate) name: Key,
    /// What hashing it reads.
    pub(crate) access: Access,
    /// Whether it is a user's type. Only those can be changed through a shared borrow.
    pub(crate) is_users: bool,
    /// The hashes that cover it.
    kinds: &'static [HashKind],
    digest: Box<Digest>,
}

impl HashPart {
    /// Its share of the frame's hash.
    pub(crate) fn hash(&self, from: &Resources, workers: Workers<'_>) -> u64 {
        self.share_of(HashKind::Frame, from, workers)
    }

    fn is_of_same_data(&self, other: &Self) -> bool {
        (self.name, &self.access) == (other.name, &other.access)
    }

    fn share_of(&self, kind: HashKind, from: &Resources, workers: Workers<'_>) -> u64 {
        let scope =
            if kind == HashKind::Step { HashScope::Simulation } else { HashScope::Everything };
        (self.digest)(from, scope, workers).expect("the app's own resources are never removed")
    }
}

pub(super) fn hash_of(kind: HashKind, from: &Resources, workers: Workers<'_>) -> Result<u64> {
    let mut hasher = StateHasher::new();
    for part in BUILT_IN.iter().filter(|part| part.kinds.contains(&kind)) {
        // A part counts as 0 while its feature is unused, so that adding one changes no old hash.
        let share = part.share_of(kind, from, workers);
        if share != 0 {
            hasher.write_u64(share);
        }
    }
    hasher.write_u64(Read::<UserParts>::from(from)?.hash(kind, from, workers));
    Ok(hasher.finish())
}

/// The parts of the frame's hash. Causes come before their effects, so that the first part to
/// differ is the one to name.
pub(crate) fn parts(from: &Resources) -> Result<Vec<Arc<HashPart>>> {
    parts_of(HashKind::Frame, from)
}

fn parts_of(kind: HashKind, from: &Resources) -> Result<Vec<Arc<HashPart>>> {
    let added = Read::<UserParts>::from(from)?;
    let all = BUILT_IN.iter().chain(added.0.iter().map(|added| &added.part));
    Ok(all.filter(|part| part.kinds.contains(&kind)).cloned().collect())
}

/// The hash of each part of the step hash.
pub(super) fn step_shares(from: &Resources, workers: Workers<'_>) -> Result<Vec<u64>> {
    let parts = parts_of(HashKind::Step, from)?;
    let shares = || parts.iter().map(|it| it.share_of(HashKind::Step, from, workers)).collect();
    contain_panic(shares).map_err(|message| Error::HashCode { message })
}

/// Names the parts in which two results of `step_shares` differ.
pub(super) fn name_differences(from: &Resources, ours: &[u64], other: &[u64]) -> Result<String> {
    if ours.len() != other.len() {
        return Ok("the types that are registered".into());
    }
    let parts = parts_of(HashKind::Step, from)?.into_iter().zip(ours.iter().zip(other));
    let names =
        parts.filter(|(_, (ours, other))| ours != other).map(|(it, _)| format!("`{}`", it.name));
    Ok(Vec::from_iter(names).join(", "))
}

/// Hashes `digest` of each scene of the stack, since a covered one may show, or come back.
///
/// A part need not declare the stack, because every job that writes it also writes the top scene.
fn of_each_scene(from: &Resources, digest: impl Fn(&Scene) -> u64) -> Result<u64> {
    let (stack, top) = (Read::<Stack>::from(from)?, Read::<Scene>::from(from)?);
    let mut hasher = StateHasher::new();
    stack.covered.iter().chain([&*top]).for_each(|scene| hasher.write_u64(digest(scene)));
    Ok(hasher.finish())
}

//! The engine's own parts of the two hashes.

use std::hash::{Hash, Hasher};
use std::sync::{Arc, LazyLock};

use bytemuck::cast_slice;
use frameweave_jobs::{Entry, Key, Workers};
use frameweave_render::{Effects, Fonts, Materials, Meshes, Textures};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::HashKind::{Frame, Step};
use super::{HashKind, HashPart, of_each_scene};
use crate::app::snapshot::CosmeticTypes;
use crate::draw::{DebugLines, Packets, Visits};
use crate::error::Result;
use crate::input::Input;
use crate::scene::{
    BATCHES, CAMERAS, Columns, HashScope, PAGE, Scene, Stack, StateHasher, Viewport,
    WorldTransforms, sum_pages,
};
use crate::schedule::{Loop, Needs, Read, Resources, needs_of};
use crate::time::Time;
use crate::update::Director;

const BOTH: &[HashKind] = &[Frame, Step];

#[rustfmt::skip]
pub(super) static BUILT_IN: LazyLock<Vec<Arc<HashPart>>> = LazyLock::new(|| Columns::sets().map(columns).chain([
    scenes(BATCHES, &[Frame], |scene, _, workers| scene.hash_instance_sets(workers)).also_reading([BATCHES]),
    scenes(Key::named("nodes"), BOTH, Scene::hash_nodes),
    scenes(Key::named("clips"), &[Frame], |scene, _, _| scene.hash_clips()),
    scenes(CAMERAS, &[Frame], |scene, _, _| scene.hash_cameras()).also_reading([CAMERAS]),
    scenes(Key::named("interpolation"), &[Frame], |scene, _, workers| scene.hash_interpolation(workers)),
    scenes(Key::named("timers, listeners and events"), &[Frame], |scene, _, _| callbacks(scene)),
    if_used(Key::named("messages"), |scene, scope, cosmetic| scene.messages.hash_waiting(scope, |it| cosmetic.has(it))),
    if_used(Key::named("step timers"), |scene, scope, _| scene.hash_step_timers(|it| !scope.covers(it.is_cosmetic()))),
    scenes(Key::named("behaviours"), BOTH, Scene::hash_behaviour_types),
    scenes(Key::named("world transforms"), &[Frame], |scene, _, workers| scene.hash_outdated_worlds(workers))
        .also_reading(Columns::TRANSFORM.keys()),
    resource(&[Step], |time: &Time, hasher| time.step_state().hash(hasher)),
    resource(&[Frame], |time: &Time, hasher| time.frame_state().hash(hasher)),
    resource(&[Frame], |input: &Input, hasher| {
        input.state().hash(hasher);
        input.further_state().inspect(|state| state.hash(hasher));
    }),
    resource(&[Frame], |director: &Director, hasher| director.state().hash(hasher)),
    resource(&[Frame], |main_loop: &Loop, hasher| disabled_jobs(main_loop.plan.get(""), hasher)),
    resource(&[Frame], |viewport: &Viewport, hasher| {
        (viewport.pixels.to_array(), viewport.scale().to_bits()).hash(hasher);
    }),
    resource(&[Frame], Textures::hash_contents),
    resource_if_used(Materials::hash_contents),
    resource_if_used(Effects::hash_contents),
    resource(&[Frame], Meshes::hash_contents),
    resource(&[Frame], Fonts::hash_contents),
    resource(&[Frame], |lines: &DebugLines, hasher| hasher.write_u64(lines.hash_waiting())),
    drawn(),
]).map(Arc::new).collect());

impl HashPart {
    fn also_reading(mut self, keys: impl IntoIterator<Item = Key>) -> Self {
        keys.into_iter().for_each(|key| _ = self.access.read(key));
        self
    }
}

fn part(
    name: Key,
    kinds: &'static [HashKind],
    needs: Needs,
    digest: impl Fn(&Resources, HashScope, Workers<'_>) -> Result<u64> + Send + Sync + 'static,
) -> HashPart {
    HashPart { name, access: needs.access, is_users: false, kinds, digest: Box::new(digest) }
}

fn resource<T: Send + Sync + 'static>(
    kinds: &'static [HashKind],
    feed: fn(&T, &mut StateHasher),
) -> HashPart {
    part(Key::of::<T>(), kinds, needs_of::<(Read<T>,)>(), move |from, _, _| {
        let mut hasher = StateHasher::new();
        feed(&*Read::from(from)?, &mut hasher);
        Ok(hasher.finish())
    })
}

/// A part of the frame's hash, which is 0 if `feed` writes nothing.
fn resource_if_used<T: Send + Sync + 'static>(feed: fn(&T, &mut StateHasher)) -> HashPart {
    let HashPart { name, access, is_users, kinds, digest } = resource(&[Frame], feed);
    let empty = StateHasher::new().finish();
    let digest = Box::new(move |from: &_, scope, workers: Workers<'_>| {
        digest(from, scope, workers).map(|hash| if hash == empty { 0 } else { hash })
    });
    HashPart { name, access, is_users, kinds, digest }
}

/// A part of every scene. `digest` must not read a column without `also_reading` it.
fn scenes(
    name: Key,
    kinds: &'static [HashKind],
    digest: impl Fn(&Scene, HashScope, Workers<'_>) -> u64 + Send + Sync + 'static,
) -> HashPart {
    let needs = needs_of::<(WorldTransforms,)>();
    part(name, kinds, needs, move |from, scope, workers| {
        of_each_scene(from, |it| digest(it, scope, workers))
    })
}

/// A part of every scene and of both hashes, which is 0 if `digest` is 0 for all scenes.
fn if_used(name: Key, digest: fn(&Scene, HashScope, &CosmeticTypes) -> u64) -> HashPart {
    part(name, BOTH, needs_of::<(WorldTransforms,)>(), move |from, scope, _| {
        let (stack, top) = (Read::<Stack>::from(from)?, Read::<Scene>::from(from)?);
        let (cosmetic, scenes) = (Read::from(from)?, stack.covered.iter().chain([&*top]));
        let used = scenes.map(|scene| (digest(scene, scope, &cosmetic), scene.id()));
        Ok(StateHasher::digest_unordered(used.filter(|&(hash, _)| hash != 0)))
    })
}

/// Of the node columns, only the transforms are a part of the simulation.
fn columns((set, name): (Columns, Key)) -> HashPart {
    let kinds = if set == Columns::TRANSFORM { BOTH } else { &[Frame] };
    scenes(name, kinds, move |scene, scope, workers| scene.hash_columns(set, scope, workers))
        .also_reading([name])
}

/// Closures cannot be hashed, so this covers when each will be called. Likewise it counts the
/// events that wait, and does not look into them.
fn callbacks(scene: &Scene) -> u64 {
    let app = &scene.app_state;
    let callbacks = [&scene.callbacks, &app.callbacks].map(|all| {
        let timers = StateHasher::digest_unordered(all.timers.states());
        (timers, StateHasher::digest_unordered(all.listeners.states()))
    });
    let claims = app.pointers.claims.iter().map(|claim| (claim.listener, claim.last.id));
    let requests = (scene.requests.jobs.len(), scene.requests.resources.len());
    let waiting = (
        app.events.sent.len() + app.events.held.len(),
        StateHasher::digest_unordered(claims),
        requests,
    );
    StateHasher::digest((callbacks, waiting))
}

/// The other jobs are left out, because they differ with the crate's features and with tools.
fn disabled_jobs(entry: Option<&Entry<Resources>>, hasher: &mut StateHasher) {
    for child in entry.into_iter().flat_map(Entry::children) {
        if !child.is_enabled() {
            (entry.map(Entry::name), child.name()).hash(hasher);
        }
        disabled_jobs(Some(child), hasher);
    }
}

/// The top scene's last draw order and debug lines.
fn drawn() -> HashPart {
    let needs = needs_of::<(Read<Visits>, Read<Packets>)>();
    part(Key::named("draw order"), &[Frame], needs, |from, _, workers| {
        let (visits, mut hasher) = (Read::<Visits>::from(from)?, StateHasher::new());
        for order in visits.top().orders() {
            hasher.write_u64(sum_pages(workers, order.len().div_ceil(PAGE), |page| {
                let slots = &order[page * PAGE..order.len().min((page + 1) * PAGE)];
                xxh3_64_with_seed(cast_slice(slots), page as u64)
            }));
        }
        let packets = Read::<Packets>::from(from)?;
        hasher.write(packets.all.last().map_or(&[], |packet| cast_slice(&packet.lines)));
        Ok(hasher.finish())
    })
}

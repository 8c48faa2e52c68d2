//! What one camera saw in the last frame.

use std::mem::{replace, take};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use frameweave_render::DrawList;
use glam::Mat4;

use super::edge_cache::{EdgeCache, Motion};
use crate::scene::{Camera, Frustum, TreeOrder};

pub(super) const PAGES_PER_CHUNK: usize = 32;

/// What one camera sees of one page. Each word has a bit for each node.
#[derive(Clone, Copy, Default)]
pub(super) struct PageVisibility {
    /// Drawable, not hidden, and on one of the camera's layers.
    pub(super) eligible: u64,
    /// Eligible, finite and in view.
    pub(super) seen: u64,
    /// Has changed since its chunk's last sweep, so the chunk's `EdgeCache` knows nothing of it.
    pub(super) uncached: u64,
    pub(super) meshes: u64,
    /// Has an instance set that is in view.
    pub(super) instance_sets: u64,
}

/// The changes that may call for a new draw order.
#[derive(Clone, Copy, Default)]
pub(super) struct OrderChanges {
    pub(super) reordered: bool,
    pub(super) mesh_moved: bool,
}

impl OrderChanges {
    pub(super) fn and(self, other: Self) -> Self {
        let reordered = self.reordered | other.reordered;
        Self { reordered, mesh_moved: self.mesh_moved | other.mesh_moved }
    }
}

/// For each block of the tree order, a bit for each place that may hold a node to list. A large
/// scene of which little is seen is then listed without reading all of it.
///
/// `Relaxed`: the cull and the listing are separate passes, ordered by the end of the first.
#[derive(Default)]
pub(super) struct Candidates(pub(super) Vec<AtomicU64>);

impl Candidates {
    #[inline]
    pub(super) fn add(&self, order: &TreeOrder, slot: u32) {
        // A job may have despawned the node since the transform update that made it visible.
        if let Some(block) = order.block_of(slot) {
            self.0[block as usize].store(!0, Relaxed);
        }
    }
}

pub(super) struct View {
    pub(super) rank: (i32, u64),
    pub(super) camera: Camera,
    pub(super) frustum: Frustum,
    pub(super) motion: Motion,
    /// The camera's layers are new, so every node's eligibility must be worked out again.
    pub(super) has_new_mask: bool,
    pub(super) visibilities: Vec<PageVisibility>,
    pub(super) edge_caches: Vec<EdgeCache>,
    pub(super) candidates: Candidates,
    pub(super) changes: OrderChanges,
    /// The list holds transparent meshes, so it must be sorted again when one moves.
    pub(super) sorts_by_depth: bool,
    pub(super) list: DrawList,
    order_version: Option<u64>,
}

impl View {
    pub(super) fn new(rank: (i32, u64)) -> Self {
        Self {
            rank,
            camera: Camera::default(),
            frustum: Frustum::EVERYTHING,
            motion: Motion::Other,
            has_new_mask: true,
            visibilities: Vec::new(),
            edge_caches: Vec::new(),
            candidates: Candidates::default(),
            changes: OrderChanges::default(),
            sorts_by_depth: false,
            list: DrawList::default(),
            order_version: None,
        }
    }

    pub(super) fn follow_camera(&mut self, camera: &Camera, view_projection: Mat4, pages: usize) {
        let frustum =
            if camera.culling { Frustum::new(view_projection) } else { Frustum::EVERYTHING };
        let (last, last_frustum) =
            (replace(&mut self.camera, *camera), replace(&mut self.frustum, frustum));
        self.has_new_mask |= last.mask != camera.mask;
        self.changes.reordered |= last.batching != camera.batching;
        self.changes.mesh_moved |=
            (last.position, last.rotation) != (camera.position, camera.rotation);
        // A frame that failed before its cull has left its motion unapplied, so the total is
        // unknown.
        let is_unsure = self.has_new_mask || self.motion != Motion::None;
        self.motion = match frustum.shift_since(&last_frustum).filter(|_| !is_unsure) {
            Some(0.0) => Motion::None,
            shift => shift.map_or(Motion::Other, Motion::Shift),
        };
        self.visibilities.resize(pages, PageVisibility::default());
        self.edge_caches.resize_with(pages.div_ceil(PAGES_PER_CHUNK), EdgeCache::default);
    }

    pub(super) fn follow_tree_order(&mut self, order: &TreeOrder) {
        let last = self.order_version.replace(order.version);
        if last != Some(order.version) {
            let Candidates(candidates) = &mut self.candidates;
            candidates.resize_with(order.block_count(), || AtomicU64::new(!0));
            let changed = order.blocks_changed_since(last.unwrap_or(order.version));
            changed.for_each(|block| *candidates[block].get_mut() = !0);
            self.changes.reordered = true;
        }
    }

    pub(super) fn take_need_for_list(&mut self) -> bool {
        let OrderChanges { reordered, mesh_moved } = take(&mut self.changes);
        reordered || (mesh_moved && self.sorts_by_depth)
    }
}

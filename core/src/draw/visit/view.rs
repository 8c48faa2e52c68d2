//! What one camera saw in the last frame.

use std::mem::replace;
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use frameweave_render::{DrawList, Material};
use glam::Mat4;

use super::edge_cache::{EdgeCache, Motion};
use crate::scene::{Camera, Frustum, PAGE, Scene, TreeOrder, ones, page_and_bit};

pub(super) const PAGES_PER_CHUNK: usize = 32;

/// A bit for each page of a chunk.
pub(super) type PageSet = u64;

/// The most nodes that are ever listed one by one. More are quicker in a parallel fill.
const MOST_RELISTED: usize = 256;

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

/// What one camera knows of one chunk of pages.
#[derive(Default)]
pub(super) struct ChunkVisibility {
    pub(super) edge_cache: EdgeCache,
    /// The pages that may have still nodes which are eligible and uncached.
    pub(super) uncached: PageSet,
    /// The pages on which the last pass found nodes whose place in the list may have changed.
    pub(super) relisted_pages: PageSet,
    /// For each of those pages, the nodes.
    pub(super) relisted: [u64; PAGES_PER_CHUNK],
}

/// The materials that some nodes have had.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Materials {
    #[default]
    None,
    One(Material),
    Several,
}

impl Materials {
    #[inline]
    pub(super) fn and(self, other: Self) -> Self {
        match (self, other) {
            (Self::None, any) | (any, Self::None) => any,
            _ if self == other => self,
            _ => Self::Several,
        }
    }
}

/// The changes that a camera's list has yet to follow.
#[derive(Default)]
pub(super) struct ListChanges {
    /// Whether they are too many to name, or concern the whole list.
    pub(super) needs_fill: bool,
    pub(super) has_moved_meshes: bool,
    /// The nodes that have come, gone or moved in the list, with their members.
    pub(super) nodes: Vec<u32>,
    /// The slots that the members of some of those no longer have.
    pub(super) vacated: Vec<Range<usize>>,
}

impl ListChanges {
    fn new() -> Self {
        let (nodes, vacated) =
            (Vec::with_capacity(MOST_RELISTED), Vec::with_capacity(MOST_RELISTED));
        Self { needs_fill: true, has_moved_meshes: false, nodes, vacated }
    }

    pub(super) fn relist(&mut self, node: u32) {
        self.needs_fill |= self.nodes.len() == MOST_RELISTED;
        if !self.needs_fill {
            self.nodes.push(node);
        }
    }

    pub(super) fn vacate(&mut self, node: u32, members: Range<usize>) {
        self.relist(node);
        if !self.needs_fill {
            self.vacated.push(members);
        }
    }

    pub(super) fn clear(&mut self) {
        (self.needs_fill, self.has_moved_meshes) = (false, false);
        self.nodes.clear();
        self.vacated.clear();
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
    pub(super) chunks: Vec<ChunkVisibility>,
    pub(super) candidates: Candidates,
    /// Those of all that has ever been eligible. With one atlas, batching need not look them up.
    pub(super) materials: Materials,
    pub(super) changes: ListChanges,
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
            chunks: Vec::new(),
            candidates: Candidates::default(),
            materials: Materials::None,
            changes: ListChanges::new(),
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
        self.changes.needs_fill |= last.batching != camera.batching;
        self.changes.has_moved_meshes |=
            (last.position, last.rotation) != (camera.position, camera.rotation);
        // A frame that failed before its cull has left its motion unapplied, so the total is
        // unknown.
        let is_unsure = self.has_new_mask || self.motion != Motion::None;
        self.motion = match frustum.shift_since(&last_frustum).filter(|_| !is_unsure) {
            Some(0.0) => Motion::None,
            shift => shift.map_or(Motion::Other, Motion::Shift),
        };
        self.visibilities.resize(pages, PageVisibility::default());
        self.chunks.resize_with(pages.div_ceil(PAGES_PER_CHUNK), ChunkVisibility::default);
    }

    pub(super) fn follow_tree_order(&mut self, scene: &Scene) {
        let order = scene.hierarchy.order();
        let last = self.order_version.replace(order.version);
        if last == Some(order.version) {
            return;
        }
        let Candidates(candidates) = &mut self.candidates;
        candidates.resize_with(order.block_count(), || AtomicU64::new(!0));
        let changed = order.blocks_changed_since(last.unwrap_or(order.version));
        changed.for_each(|block| *candidates[block].get_mut() = !0);

        let edits = last.and_then(|last| order.edits_since(last));
        self.changes.needs_fill |= edits.is_none() || has_unreported_z(scene);
        for node in edits.into_iter().flatten() {
            if self.changes.needs_fill {
                break;
            } else if self.lists(node) {
                self.changes.relist(node);
            }
        }
    }

    /// Takes over the nodes that the pass over the pages has found, which are `count` in all.
    pub(super) fn collect_relisted(&mut self, count: usize) {
        self.changes.needs_fill |= count > MOST_RELISTED;
        if count == 0 || self.changes.needs_fill {
            return;
        }
        for (first, chunk) in (0..).step_by(PAGES_PER_CHUNK).zip(&self.chunks) {
            for page in ones(chunk.relisted_pages) {
                let nodes = ones(chunk.relisted[page]).map(|it| (first + page) * PAGE + it);
                nodes.for_each(|node| self.changes.relist(node as u32));
            }
        }
    }

    /// Whether a node's own shape or its members are in view.
    fn lists(&self, node: u32) -> bool {
        let (page, bit) = page_and_bit(node);
        self.visibilities.get(page).is_some_and(|it| (it.seen | it.instance_sets) & bit != 0)
    }
}

/// Whether a job may have changed a global z since the transform update. The visit hears of that
/// only in the next frame, so until then its lists need not be sorted by today's values.
pub(super) fn has_unreported_z(scene: &Scene) -> bool {
    scene.columns.global_z.borrow().may_be_dirty
}

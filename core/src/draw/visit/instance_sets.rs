//! Instance sets, which are batches and labels, in the visit.
//!
//! Their members get slots after the nodes' slots, and from there on are sorted, batched and drawn
//! as nodes are. A set is culled as a whole.

use std::mem::{swap, take};
use std::ops::Range;

use frameweave_jobs::Workers;
use frameweave_render::{Material, Packet};
use glam::Vec4;

use super::PageState;
use super::members::{MemberChanges, MemberRun};
use super::view::{Materials, View};
use crate::error::{Error, Result};
use crate::scene::{InstanceSet, Members, PAGE, Scene, page_and_bit};

const CHUNK: usize = 2048;

/// The slots of one instance set.
#[derive(Clone)]
struct Span {
    node: u32,
    slots: Range<usize>,
    /// The slots reserved for the set. Spare ones let it change size without moving the sets after
    /// it.
    room: usize,
    revision: u64,
    cube: Option<Vec4>,
    is_stale: bool,
    is_seen: bool,
}

#[derive(Default)]
pub(super) struct InstanceSetSlots {
    /// Sorted by node, and therefore also by slots.
    spans: Vec<Span>,
    last_spans: Vec<Span>,
    first_slot: usize,
}

impl InstanceSetSlots {
    /// Gives each instance set its slots. Returns the number of slots in the scene, nodes included.
    pub(super) fn arrange(
        &mut self,
        scene: &Scene,
        state: &mut [PageState],
        views: &mut [View],
        gpu_is_blank: bool,
    ) -> Result<usize> {
        let (instance_sets, shapes) = (scene.instance_sets.borrow(), scene.columns.shapes.borrow());
        let count = instance_sets.values().map(InstanceSet::len).sum();
        if count > Scene::MAX_INSTANCES {
            return Err(Error::TooManyInstances { count });
        }
        swap(&mut self.spans, &mut self.last_spans);
        self.spans.clear();
        self.first_slot = state.len() * PAGE;
        for span in &self.last_spans {
            let (page, bit) = page_and_bit(span.node);
            state[page].batches &= !bit;
        }

        let (mut next, mut earlier) = (self.first_slot, self.last_spans.iter().peekable());
        for (&node, set) in instance_sets.range(..self.first_slot as u32) {
            while earlier.next_if(|span| span.node < node).is_some() {}
            let last = earlier.next_if(|span| span.node == node);
            let (len, (page, bit)) = (set.len(), page_and_bit(node));
            let state = &mut state[page];
            state.batches |= if matches!(set.members, Members::Batch(_)) { bit } else { 0 };

            let room =
                last.map(|span| span.room).filter(|&room| (len..=4 * len + 16).contains(&room));
            let room = room.unwrap_or((len + len / 8).next_multiple_of(16));
            let (slots, revision) = (next..next + len, set.revision);
            next += room;
            let is_changed = gpu_is_blank || (state.moved | state.restyled) & bit != 0;
            let kept =
                last.filter(|it| !is_changed && (&it.slots, it.revision) == (&slots, revision));
            self.spans.push(kept.cloned().unwrap_or_else(|| {
                let world = scene.drawn_worlds()[node as usize].unpack();
                let cube = set.cube(shapes.values[node as usize], world);
                Span { node, slots, room, revision, cube, is_stale: true, is_seen: false }
            }));
        }

        // A set that has gone or moved is out of view until it is culled again.
        let mut later = self.spans.iter().peekable();
        for Span { node, slots, .. } in &self.last_spans {
            while later.next_if(|span| span.node < *node).is_some() {}
            if later.peek().is_some_and(|span| (span.node, &span.slots) == (*node, slots)) {
                continue;
            }
            let (page, bit) = page_and_bit(*node);
            for view in views.iter_mut().filter(|it| it.visibilities[page].instance_sets & bit != 0)
            {
                view.visibilities[page].instance_sets ^= bit;
                view.changes.vacate(*node, slots.clone());
            }
        }
        Ok(next)
    }

    pub(super) fn cull(&mut self, scene: &Scene, view: &mut View) {
        for span in &mut self.spans {
            let is_seen = scene.inherited[span.node as usize].shows_in(view.camera.mask)
                && span.cube.is_some_and(|cube| view.frustum.touches(cube));
            span.is_seen |= is_seen;
            let (page, bit) = page_and_bit(span.node);
            if is_seen != (view.visibilities[page].instance_sets & bit != 0) {
                view.visibilities[page].instance_sets ^= bit;
                view.candidates.add(scene.hierarchy.order(), span.node);
                view.changes.relist(span.node);
                view.materials = Materials::Several;
            }
        }
    }

    /// Stages the members of the sets that are seen and out of date. The work is cut by slots, so
    /// one huge batch and many short labels spread equally well.
    pub(super) fn stage(
        &mut self,
        scene: &Scene,
        materials: &mut [Material],
        views: &mut [View],
        packet: &Packet,
        workers: Workers<'_>,
    ) {
        let is_due = |span: &Span| span.is_stale && span.is_seen;
        let mut changes = None;
        if self.spans.iter().any(is_due) {
            let instance_sets = &*scene.instance_sets.borrow();
            let stage = |first: usize, materials: &mut [Material]| {
                let chunk = self.first_slot + first..self.first_slot + first + materials.len();
                let from = self.spans.partition_point(|span| span.slots.end <= chunk.start);
                let spans = self.spans[from..].iter().take_while(|it| it.slots.start < chunk.end);
                spans.filter(|span| is_due(span)).fold(MemberChanges::default(), |changes, span| {
                    let slots = span.slots.start.max(chunk.start)..span.slots.end.min(chunk.end);
                    let materials = &mut materials[slots.start - chunk.start..][..slots.len()];
                    let first = slots.start - span.slots.start;
                    let run = MemberRun::new(scene, span.node, first, slots.start, packet);
                    changes.and(run.stage(&instance_sets[&span.node], materials))
                })
            };
            changes = workers.reduce(materials, CHUNK, stage, MemberChanges::and);
        }
        let changes = changes.unwrap_or_default();
        for view in views {
            view.changes.has_moved_meshes |= changes.has_meshes;
            for span in self.spans.iter().filter(|span| changes.has_new_materials && is_due(span)) {
                let (page, bit) = page_and_bit(span.node);
                if view.visibilities[page].instance_sets & bit != 0 {
                    view.changes.relist(span.node);
                }
            }
        }
        for span in &mut self.spans {
            span.is_stale &= !take(&mut span.is_seen);
        }
    }

    /// The slots of a node's members.
    pub(super) fn slots_of(&self, node: u32) -> Range<usize> {
        let index = self.spans.binary_search_by_key(&node, |span| span.node);
        index.map_or(0..0, |index| self.spans[index].slots.clone())
    }

    /// The node that draws `slot`: the owner of a member's set, or else the slot's own node.
    pub(super) fn owner(&self, slot: u32) -> u32 {
        if (slot as usize) < self.first_slot {
            return slot;
        }
        let index = self.spans.partition_point(|span| span.slots.end <= slot as usize);
        let span = self.spans.get(index).filter(|span| span.slots.contains(&(slot as usize)));
        span.map_or(slot, |span| span.node)
    }
}

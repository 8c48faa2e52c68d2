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
use super::members::MemberRun;
use super::view::{OrderChanges, View};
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

        let layout = |span: &Span| (span.node, span.slots.clone());
        if !self.spans.iter().map(layout).eq(self.last_spans.iter().map(layout)) {
            for view in views {
                view.changes.reordered = true;
                for (page, bit) in self.last_spans.iter().map(|span| page_and_bit(span.node)) {
                    view.visibilities[page].instance_sets &= !bit;
                }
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
                view.changes.reordered = true;
            }
        }
    }

    /// Stages the members of the sets that are seen and out of date. The work is cut by slots, so
    /// one huge batch and many short labels spread equally well.
    pub(super) fn stage(
        &mut self,
        scene: &Scene,
        materials: &mut [Material],
        packet: &Packet,
        workers: Workers<'_>,
    ) -> OrderChanges {
        let is_due = |span: &Span| span.is_stale && span.is_seen;
        let mut changes = None;
        if self.spans.iter().any(is_due) {
            let instance_sets = &*scene.instance_sets.borrow();
            let stage = |first: usize, materials: &mut [Material]| {
                let chunk = self.first_slot + first..self.first_slot + first + materials.len();
                let from = self.spans.partition_point(|span| span.slots.end <= chunk.start);
                let spans = self.spans[from..].iter().take_while(|it| it.slots.start < chunk.end);
                spans.filter(|span| is_due(span)).fold(OrderChanges::default(), |changes, span| {
                    let slots = span.slots.start.max(chunk.start)..span.slots.end.min(chunk.end);
                    let materials = &mut materials[slots.start - chunk.start..][..slots.len()];
                    let first = slots.start - span.slots.start;
                    let run = MemberRun::new(scene, span.node, first, slots.start, packet);
                    changes.and(run.stage(&instance_sets[&span.node], materials))
                })
            };
            changes = workers.reduce(materials, CHUNK, stage, OrderChanges::and);
        }
        for span in &mut self.spans {
            span.is_stale &= !take(&mut span.is_seen);
        }
        changes.unwrap_or_default()
    }

    /// The slots of a node's members.
    pub(super) fn slots_of(&self, node: u32) -> Range<usize> {
        let index = self.spans.binary_search_by_key(&node, |span| span.node);
        index.map_or(0..0, |index| self.spans[index].slots.clone())
    }

    /// The node that draws `slot`: the owner of a member's set, or else the slot's own node.
    pub(super) fn owner(&self, slot: u32) -> u32 {
        let index = self.spans.partition_point(|span| span.slots.end <= slot as usize);
        let span = self.spans.get(index).filter(|span| span.slots.contains(&(slot as usize)));
        span.map_or(slot, |span| span.node)
    }
}

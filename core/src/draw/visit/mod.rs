//! From the scene to a frame packet: cull, stage what changed, and list what is seen in order.
//!
//! All of it is incremental. A node that did not change is not read again unless the edge of a
//! view comes near it, and a draw order changes only where something that it depends on has.

mod blocks;
mod edge_cache;
mod instance_sets;
mod list;
mod members;
mod nodes;
mod place;
mod stage;
mod view;

use std::borrow::Cow;

use frameweave_jobs::Workers;
use frameweave_render::{DrawList, Material, Packet};

use crate::error::Result;
use crate::id::{NodeId, NodeIndex};
use crate::scene::{Mask, Outline, PAGE, Scene, Slots, Viewport, to_area};
use blocks::Blocks;
use instance_sets::InstanceSetSlots;
use view::{PAGES_PER_CHUNK, PageSet, View};

/// What the visit knows of one page. Each word has a bit for each node.
#[derive(Clone, Copy, Default)]
struct PageState {
    moved: u64,
    restyled: u64,
    /// Has a new global z or material, so the draw order may have changed.
    reordered: u64,
    /// Has a shape of its own to draw.
    drawable: u64,
    meshes: u64,
    /// Has a shader of its own, which reads its numbers.
    shaded: u64,
    /// Is a batch, so its shape is drawn only as its instances.
    batches: u64,

    /// Is a sprite whose outline equals `outline`, so it can be placed without reading its shape.
    same_outline: u64,
    outline: Outline,
    /// Has a transform that is not finite, and has been warned about.
    non_finite: u64,
    /// Is out of date on the GPU, and will be staged when a camera sees it.
    stale_quads: u64,
    stale_looks: u64,
}

/// What the visit remembers of a scene.
#[derive(Default)]
pub(crate) struct Visit {
    pages: Vec<PageState>,
    /// For each chunk, the pages that have changed.
    changed: Vec<PageSet>,
    /// The index of each page's first slot, and the scene's count of renumberings that goes with it.
    first_indices: Vec<NodeIndex>,
    renumberings: u64,
    /// The material of each slot: first the nodes', then those of the instance sets' members.
    materials: Vec<Material>,
    instance_sets: InstanceSetSlots,
    /// One for each enabled camera, in the order of drawing.
    views: Vec<View>,
    blocks: Blocks,
    clip_scratch: Vec<(u32, usize)>,
}

impl Visit {
    /// The slots last drawn, camera by camera.
    pub(crate) fn orders(&self) -> impl Iterator<Item = Cow<'_, [u32]>> {
        self.views.iter().map(|view| view.list.order())
    }

    /// The nodes last drawn, camera by camera. Neighbouring members of an instance set count as
    /// one.
    pub(crate) fn drawn_nodes(&self, slots: &Slots) -> Vec<NodeId> {
        let of_view = |view: &View| {
            let mut nodes: Vec<_> =
                view.list.order().iter().map(|&slot| self.instance_sets.owner(slot)).collect();
            nodes.dedup();
            nodes
        };
        let nodes = self.views.iter().flat_map(of_view);
        nodes.filter_map(|node| self.slot_now(node, slots)).map(|slot| slots.id(slot)).collect()
    }

    /// Each camera's list, with the materials of the slots that it names.
    pub(super) fn lists(&mut self) -> impl Iterator<Item = (&mut DrawList, &[Material])> {
        self.views.iter_mut().map(|view| (&mut view.list, &self.materials[..]))
    }

    pub(crate) fn run(
        &mut self,
        scene: &Scene,
        viewport: &Viewport,
        packet: &mut Packet,
        workers: Workers<'_>,
    ) -> Result<()> {
        if self.renumberings != scene.slots.renumberings {
            self.follow_renumbering(&scene.slots);
            // The GPU's buffers go too, and the new ones fit the scene as it is now.
            *packet = packet.sibling();
        }
        self.take_changes(scene);
        let gpu_is_blank = packet.begin();
        if gpu_is_blank {
            self.changed.fill(!0);
            for state in &mut self.pages {
                (state.stale_quads, state.stale_looks) = (!0, !0);
            }
        }
        self.follow_cameras(scene, viewport, packet);
        self.blocks.follow(scene.hierarchy.order());
        self.views.iter_mut().for_each(|view| view.follow_tree_order(scene));
        let slots =
            self.instance_sets.arrange(scene, &mut self.pages, &mut self.views, gpu_is_blank)?;
        self.materials.resize(slots, Material::default());
        packet.slots = slots as u32;

        let (of_nodes, of_members) = self.materials.split_at_mut(self.pages.len() * PAGE);
        let count = self.views.len();
        for (number, view) in self.views.iter_mut().enumerate() {
            let turn = nodes::CameraTurn { is_first: number == 0, is_last: number + 1 == count };
            let pages = nodes::Pages {
                states: &mut self.pages,
                changed: &self.changed,
                materials: of_nodes,
            };
            nodes::visit(scene, view, turn, pages, packet, workers);
            self.instance_sets.cull(scene, view);
        }
        if count > 0 {
            self.changed.fill(0);
        }
        self.instance_sets.stage(scene, of_members, &mut self.views, packet, workers);
        for view in &mut self.views {
            list::update(scene, view, &self.blocks, &self.instance_sets, &self.materials, workers);
        }
        Ok(())
    }

    /// The slot that a node of the last visit has now, unless its page is gone.
    fn slot_now(&self, slot: u32, slots: &Slots) -> Option<u32> {
        slots.slot_of(NodeIndex(self.first_indices[slot as usize / PAGE].0 + slot % PAGE as u32))
    }

    /// Starts again, with all that could be drawn marked as changed.
    #[cold]
    fn follow_renumbering(&mut self, slots: &Slots) {
        let old =
            std::mem::replace(self, Self { renumberings: slots.renumberings, ..Self::default() });
        for (first, state) in (0..).step_by(PAGE).zip(&old.pages) {
            let Some(page) = old.slot_now(first, slots).map(|it| it as usize / PAGE) else {
                continue;
            };
            let changed = state.drawable | state.batches | state.moved | state.restyled;
            self.pages.resize(page, PageState::default());
            self.pages.push(PageState {
                restyled: changed,
                non_finite: state.non_finite,
                ..Default::default()
            });
        }
        self.changed.resize(self.pages.len().div_ceil(PAGES_PER_CHUNK), !0);
    }

    fn take_changes(&mut self, scene: &Scene) {
        let mut undrawn = scene.undrawn.borrow_mut();
        let count = undrawn.page_count();
        self.pages.resize(count, PageState::default());
        self.changed.resize(count.div_ceil(PAGES_PER_CHUNK), 0);
        self.first_indices.extend(&scene.slots.first_indices[self.first_indices.len()..count]);
        for (page, changes) in undrawn.drain() {
            self.changed[page / PAGES_PER_CHUNK] |= 1 << (page % PAGES_PER_CHUNK);
            let state = &mut self.pages[page];
            state.moved |= changes.moved;
            state.restyled |= changes.restyled;
            state.reordered |= changes.reordered;
        }
    }

    fn follow_cameras(&mut self, scene: &Scene, viewport: &Viewport, packet: &mut Packet) {
        let cameras = || scene.cameras.enabled();
        let place_of = |views: &[View], rank| views.binary_search_by_key(&rank, |it| it.rank).ok();
        if cameras().count() != self.views.len()
            || cameras().any(|(rank, _)| place_of(&self.views, rank).is_none())
        {
            self.views = cameras().map(|(rank, _)| View::new(rank)).collect();
            self.views.sort_unstable_by_key(|view| view.rank);
        }
        packet.light = *scene.light();
        packet.views.resize_with(self.views.len(), Default::default);
        for (rank, camera) in cameras() {
            let number = place_of(&self.views, rank).expect("each camera has its view");
            let drawn = &mut packet.views[number];
            drawn.view_projection = camera.view_projection(viewport);
            drawn.area = to_area(camera.pixels(viewport));
            drawn.background = camera.background;
            drawn.order = camera.order;
            drawn.batching = camera.batching;
            (drawn.target, drawn.msaa, drawn.snaps) = (camera.target, camera.msaa, camera.snaps());
            drawn.shows_lines = camera.mask.shares(Mask::WORLD);
            scene.clip_areas(camera, viewport, &mut drawn.clips, &mut self.clip_scratch);
            self.views[number].follow_camera(camera, drawn.view_projection, self.pages.len());
        }
    }
}

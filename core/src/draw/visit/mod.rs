//! From the scene to a frame packet: cull, stage what changed, and list what is seen in order.
//!
//! All of it is incremental. A node that did not change is not read again unless the edge of a
//! view comes near it, and a draw order is rebuilt only when something that it depends on changed.

mod edge_cache;
mod instance_sets;
mod list;
mod members;
mod nodes;
mod view;

use frameweave_jobs::Workers;
use frameweave_render::{DrawList, Material, Packet};

use crate::error::Result;
use crate::scene::{Mask, Outline, PAGE, Scene, Viewport, to_area};
use instance_sets::InstanceSetSlots;

use view::View;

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
    /// Is a batch, so its shape is drawn only as its instances.
    batches: u64,
    /// Is drawable, and has another material than the page's first drawable node.
    other_material: u64,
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
    /// The material of each slot: first the nodes', then those of the instance sets' members.
    materials: Vec<Material>,
    instance_sets: InstanceSetSlots,
    /// One for each enabled camera, in the order of drawing.
    views: Vec<View>,
    /// The blocks of the tree order, and its version when they were listed.
    blocks: (Vec<u32>, Option<u64>),
    clip_scratch: Vec<(u32, usize)>,
}

impl Visit {
    /// The slots last drawn, camera by camera.
    pub(crate) fn orders(&self) -> impl Iterator<Item = &[u32]> {
        self.views.iter().map(|view| view.list.order())
    }

    /// The nodes last drawn, camera by camera. Neighbouring members of an instance set count as
    /// one.
    pub(crate) fn drawn_nodes(&self) -> Vec<u32> {
        let of_view = |view: &View| {
            let mut nodes: Vec<_> =
                view.list.order().iter().map(|&slot| self.instance_sets.owner(slot)).collect();
            nodes.dedup();
            nodes
        };
        self.views.iter().flat_map(of_view).collect()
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
        self.take_changes(scene);
        let gpu_is_blank = packet.begin();
        if gpu_is_blank {
            for state in &mut self.pages {
                (state.stale_quads, state.stale_looks) = (!0, !0);
            }
        }
        self.follow_cameras(scene, viewport, packet);
        self.follow_tree_order(scene);
        let slots =
            self.instance_sets.arrange(scene, &mut self.pages, &mut self.views, gpu_is_blank)?;
        self.materials.resize(slots, Material::default());
        packet.slots = slots as u32;

        let (of_nodes, of_members) = self.materials.split_at_mut(self.pages.len() * PAGE);
        let count = self.views.len();
        for (number, view) in self.views.iter_mut().enumerate() {
            let turn = nodes::CameraTurn { is_first: number == 0, is_last: number + 1 == count };
            nodes::visit(scene, view, turn, &mut self.pages, of_nodes, packet, workers);
            self.instance_sets.cull(scene, view);
        }
        let changes = self.instance_sets.stage(scene, of_members, packet, workers);
        for view in &mut self.views {
            view.changes = view.changes.and(changes);
            if view.take_need_for_list() {
                list::fill(
                    scene,
                    view,
                    &self.blocks.0,
                    &self.instance_sets,
                    &self.materials,
                    workers,
                );
                if let Some(material) = only_material(view, &self.pages, &self.materials) {
                    view.list.assume(material);
                }
            }
        }
        Ok(())
    }

    fn take_changes(&mut self, scene: &Scene) {
        let mut undrawn = scene.undrawn.borrow_mut();
        self.pages.resize(undrawn.page_count(), PageState::default());
        for (page, changes) in undrawn.drain() {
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
            drawn.shows_lines = camera.mask.shares(Mask::WORLD);
            scene.clip_areas(camera, viewport, &mut drawn.clips, &mut self.clip_scratch);
            self.views[number].follow_camera(camera, drawn.view_projection, self.pages.len());
        }
    }

    fn follow_tree_order(&mut self, scene: &Scene) {
        let (order, (blocks, version)) = (scene.hierarchy.order(), &mut self.blocks);
        if version.replace(order.version) != Some(order.version) {
            blocks.clear();
            blocks.extend(order.blocks());
        }
        self.views.iter_mut().for_each(|view| view.follow_tree_order(order));
    }
}

/// The one material of all that a view sees, as with a single atlas. It is judged from whole pages,
/// so `None` does not prove that there are several.
fn only_material(view: &View, states: &[PageState], materials: &[Material]) -> Option<Material> {
    let pages = view.visibilities.iter().zip(states).zip(materials.as_chunks::<PAGE>().0);
    let mut of_pages = pages
        .filter(|((visibility, _), _)| visibility.seen | visibility.instance_sets != 0)
        .map(|((visibility, state), materials)| {
            let is_uniform = visibility.instance_sets | visibility.seen & state.other_material == 0;
            is_uniform.then(|| materials[visibility.seen.trailing_zeros() as usize])
        });
    let first = of_pages.next()??;
    of_pages.all(|material| material == Some(first)).then_some(first)
}

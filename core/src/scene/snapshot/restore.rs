//! Making the simulated nodes what a snapshot has. Cosmetic nodes stay, unless their parent goes.

use std::collections::HashSet;
use std::sync::Arc;

use frameweave_jobs::Workers;
use glam::Vec4;

use super::nodes::{Changes, EVERYTHING, Extras, LINKS, SavedNodes, merged};
use crate::id::{NodeIndex, NodeKind};
use crate::scene::drawable::Batch;
use crate::scene::hierarchy::SavedPlace;
use crate::scene::{Members, NONE, NodeEdit, PAGE, Scene, ones};

/// A node that is to be put in its saved place. Its parent is named by slot.
#[derive(Clone, Copy)]
struct Arriving {
    place: SavedPlace,
    slot: u32,
    hint: u32,
}

impl Scene {
    /// Whether the scene's cosmetic pages leave room for the saved ones.
    pub(crate) fn has_room_for(&self, saved: &SavedNodes) -> bool {
        (self.slots.page_count(NodeKind::Cosmetic) + saved.page_count()) * PAGE <= Self::MAX_NODES
    }

    pub(crate) fn restore_nodes(&mut self, saved: &SavedNodes, workers: Workers<'_>) {
        self.release();
        let last_arrival = &mut self.hierarchy.arrivals().last;
        *last_arrival = (*last_arrival).max(Some(saved.last_arrival));
        self.make_room_for(saved);
        let changes = self.differences_from(saved);
        // If a user's `clone` panics, the next snapshot or restore starts afresh.
        let last = self.last_saved.take();

        let relinked = changes.iter().filter(|(_, parts)| parts & LINKS != 0).map(|it| it.0);
        self.restore_tree(&Vec::from_iter(relinked), saved);
        for (number, parts) in changes {
            let Some(page) = self.slots.simulated_page(number) else { continue };
            let saved = saved.page(number);
            self.columns.restore((page, saved.links.live), parts, &saved.columns);
            self.interpolation.restore_page(page, saved.links.interpolated);
            self.slots.paused[page] = saved.links.paused;
        }
        self.restore_extras(&saved.extras);
        self.callbacks.listeners.reorderings += 1;
        self.restore_stores(last.as_ref(), saved, workers);
        self.start_from(saved.clone());
    }

    /// Gives slots to each page on which `saved` has nodes.
    fn make_room_for(&mut self, saved: &SavedNodes) {
        while self.slots.page_count(NodeKind::Simulated) < saved.page_count() {
            self.slots.add_page(NodeKind::Simulated);
            self.add_rows();
        }
        if self.slots.all_pages().len() > self.slots.live.len() {
            let lacks_slots = |&number: &usize| {
                self.slots.simulated_page(number).is_none() && saved.page(number).links.live != 0
            };
            let absent = (0..saved.page_count()).filter(lacks_slots);
            let mut wanted: HashSet<_> = absent.map(|it| NodeIndex((it * PAGE) as u32)).collect();
            if !wanted.is_empty() {
                wanted.extend(&self.slots.first_indices);
                self.renumber(&wanted);
            }
        }
        self.hierarchy.cover(self.worlds.len());
    }

    fn differences_from(&mut self, saved: &SavedNodes) -> Changes {
        let (mut changes, pages) =
            (self.changes_since_saved(), self.slots.page_count(NodeKind::Simulated));
        if let Some(last) = &self.last_saved {
            for group in 0..pages.div_ceil(PAGE) {
                let both = last.groups.get(group).zip(saved.groups.get(group));
                if both.is_some_and(|(last, saved)| Arc::ptr_eq(last, saved)) {
                    continue;
                }
                for number in group * PAGE..pages.min((group + 1) * PAGE) {
                    let (last, saved) = (last.page(number), saved.page(number));
                    let links = if Arc::ptr_eq(&last.links, &saved.links) { 0 } else { LINKS };
                    let parts = links | last.columns.differences(&saved.columns);
                    changes.extend((parts != 0).then_some((number, parts)));
                }
            }
        }
        // A node that comes back needs all of its columns, whatever has happened to its rows.
        let widened =
            |(number, parts)| (number, if parts & LINKS == 0 { parts } else { EVERYTHING });
        merged(changes).into_iter().map(widened).collect()
    }

    /// Makes these pages have the saved nodes, each in its place.
    fn restore_tree(&mut self, numbers: &[usize], saved: &SavedNodes) {
        let present = numbers.iter().filter_map(|&it| Some((it, self.slots.simulated_page(it)?)));
        let present = Vec::from_iter(present);
        let (mut gone, mut moved) = (Vec::new(), Vec::new());
        for &(number, page) in &present {
            let (links, generations) =
                (&saved.page(number).links, self.slots.simulated_generations(number));
            for offset in ones(self.slots.live[page]) {
                let slot = (page * PAGE + offset) as u32;
                if links.live >> offset & 1 == 0 || links.generations[offset] != generations[offset]
                {
                    gone.push(slot);
                } else if self.hierarchy.children().place_of(slot)
                    != self.by_slot(links.places[offset])
                {
                    moved.push(slot);
                }
            }
        }
        // At the top level, a node that is to move neither goes with its parent nor makes a cycle.
        moved.iter().for_each(|&slot| _ = self.hierarchy.set_parent(slot, NONE));
        for (turn, &slot) in gone.iter().enumerate() {
            gone.get(turn + 2).inspect(|&&later| self.prefetch_node(self.slots.index_of(later)));
            if self.slots.is_live(slot) {
                self.despawn_subtree(slot);
            }
        }
        self.release();

        for &number in numbers {
            self.slots.restore_generations(number, &saved.page(number).links.generations);
        }
        self.slots.restore_free_list(saved.used, &saved.free);
        for &(number, page) in &present {
            let missing = saved.page(number).links.live & !self.slots.live[page];
            moved.extend(ones(missing).map(|offset| (page * PAGE + offset) as u32));
        }
        moved.sort_unstable();
        moved.dedup();
        let arriving = moved.into_iter().map(|slot| {
            let index = self.slots.index_of(slot).number();
            let (links, offset) = (&saved.page(index / PAGE).links, index % PAGE);
            Arriving { place: self.by_slot(links.places[offset]), slot, hint: links.hints[offset] }
        });
        self.link_all(arriving.collect());
    }

    /// Links parents before their children, and siblings in their order.
    fn link_all(&mut self, mut arriving: Vec<Arriving>) {
        arriving.sort_unstable_by_key(|node| (node.place, node.slot));
        let families = Vec::from_iter(arriving.chunk_by(|a, b| a.place.parent == b.place.parent));
        let has_parent = |family: &&[Arriving]| {
            family[0].place.parent == NONE || self.slots.is_live(family[0].place.parent)
        };
        let mut ready = Vec::from_iter(families.iter().copied().filter(has_parent));
        while let Some(family) = ready.pop() {
            let mut last = NONE;
            for &Arriving { place, slot, hint } in family {
                let is_new = !self.slots.is_live(slot);
                let hint = self.nearest_earlier_sibling(slot, place, [hint, last]);
                self.hierarchy.restore(slot, is_new, place, hint);
                last = slot;
                if is_new {
                    self.slots.revive(slot);
                    self.reset_rows(slot);
                    let children = families.binary_search_by_key(&slot, |it| it[0].place.parent);
                    ready.extend(children.map(|family| families[family]));
                }
            }
        }
    }

    /// The latest of some slots that is in the same list as `place`, and before it.
    fn nearest_earlier_sibling(
        &self,
        slot: u32,
        place: SavedPlace,
        slots: [u32; 2],
    ) -> Option<u32> {
        let is_other =
            |&it: &u32| it != slot && (it as usize) < self.worlds.len() && self.slots.is_live(it);
        let others = slots.into_iter().filter(is_other);
        let others = others.map(|other| (self.hierarchy.children().place_of(other), other));
        let first = SavedPlace { arrival: 0, ..place };
        others.filter(|(other, _)| (first..=place).contains(other)).max().map(|(_, other)| other)
    }

    fn by_slot(&self, place: SavedPlace) -> SavedPlace {
        let parent =
            if place.parent == NONE { None } else { self.slots.slot_of(NodeIndex(place.parent)) };
        SavedPlace { parent: parent.unwrap_or(NONE), ..place }
    }

    fn restore_extras(&mut self, Extras { labels, batches, clips, numbers, panels }: &Extras) {
        let simulated = |slot: &u32| {
            Some(self.slots.id(*slot)).filter(|node| !node.is_cosmetic()).map(|node| (*slot, node))
        };
        let with_members =
            Vec::from_iter(self.instance_sets.get_mut().keys().filter_map(simulated));
        let with_clips = Vec::from_iter(self.clips.rects.keys().filter_map(simulated));
        let with_numbers =
            self.numbers.set_slots(&self.slots).filter_map(|it| simulated(&(it as u32)));
        Vec::from_iter(with_numbers)
            .into_iter()
            .for_each(|(slot, _)| self.set_numbers(slot, Vec4::ZERO));
        numbers.iter().for_each(|&(index, it)| _ = self.edit_saved(index).numbers(it.into()));
        for (slot, node) in with_members {
            if !labels.contains_key(&node.index.0) && !batches.contains_key(&node.index.0) {
                self.set_members(slot, None);
            }
        }
        with_clips.into_iter().for_each(|(_, id)| _ = NodeEdit { scene: self, id }.clip(None));

        labels.iter().for_each(|(&index, label)| _ = self.edit_saved(index).label(label.clone()));
        clips.iter().for_each(|(&index, &rect)| _ = self.edit_saved(index).clip(rect));
        for (&index, instances) in batches {
            let node = self.edit_saved(index).change(|scene, slot| {
                let members = scene.instance_sets.get_mut().get(&slot).map(|set| &set.members);
                if !matches!(members, Some(Members::Batch(Batch { is_panel: false, .. }))) {
                    scene.set_members(slot, Some(Members::Batch(Batch::default())));
                }
            });
            let node = node.id();
            self.fill_batch(node, instances.len(), |it| instances[it])
                .expect("it is a batch that fits");
        }
        panels.iter().for_each(|&index| _ = self.edit_saved(index).change(Scene::mark_as_panel));
    }

    fn edit_saved(&mut self, index: u32) -> NodeEdit<'_> {
        let slot = self.slots.slot_of(NodeIndex(index)).expect("a saved node has been restored");
        NodeEdit { id: self.slots.id(slot), scene: self }
    }
}

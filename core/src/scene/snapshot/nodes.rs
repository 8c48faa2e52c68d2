//! Copying the simulated nodes.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use frameweave_jobs::Workers;
use frameweave_render::Label;
use serde::{Deserialize, Serialize};

use super::stores::{SavedStore, StoreOps};
use crate::id::{NodeKind, UNUSED};
use crate::scene::columns::{COLUMNS, ColumnSet, SavedColumns};
use crate::scene::hierarchy::SavedPlace;
use crate::scene::{BehaviourType, Instance, Members, NONE, PAGE, Rect, Scene, Slots, ones};

const PAGES_PER_CHUNK: usize = 8;

/// Stands in a `ColumnSet` for a page's `Links`.
pub(super) const LINKS: ColumnSet = 1 << COLUMNS.len();
pub(super) const EVERYTHING: ColumnSet = LINKS | (LINKS - 1);

pub(super) static BLANK_PAGE: LazyLock<SavedPage> = LazyLock::new(|| SavedPage {
    links: Arc::new(Links::BLANK),
    columns: SavedColumns::of(std::iter::empty()),
});

/// A scene's simulated nodes, with their behaviours.
#[derive(Clone, Default)]
pub(crate) struct SavedNodes {
    /// How many indices have been handed out.
    pub(super) used: usize,
    pub(super) free: Arc<[u32]>,
    pub(super) last_arrival: u64,
    /// The pages in groups of 64, so that a still part of the scene costs one pointer for 4,096.
    pub(super) groups: Vec<Arc<[SavedPage; PAGE]>>,
    /// In the order in which their types were first used.
    pub(crate) stores: Vec<SavedStore>,
    pub(super) extras: Arc<Extras>,
}

#[derive(Clone)]
pub(super) struct SavedPage {
    pub(super) links: Arc<Links>,
    pub(super) columns: SavedColumns,
}

/// Which nodes a page has, and where they stand.
pub(super) struct Links {
    pub(super) live: u64,
    pub(super) paused: u64,
    pub(super) interpolated: u64,
    pub(super) generations: [u32; PAGE],
    /// Each names its parent by index.
    pub(super) places: [SavedPlace; PAGE],
    /// For each node, a slot from which to search for its place among its siblings.
    pub(super) hints: [u32; PAGE],
}

/// What few nodes have, by index.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Extras {
    pub(super) labels: BTreeMap<u32, Label>,
    pub(super) batches: BTreeMap<u32, Vec<Instance>>,
    pub(super) clips: BTreeMap<u32, Rect>,
    #[serde(default)]
    pub(super) numbers: Vec<(u32, [f32; 4])>,
    /// The batches that are the slices of a sprite.
    #[serde(default)]
    pub(super) panels: Vec<u32>,
}

impl Links {
    pub(super) const BLANK: Self = Self {
        live: 0,
        paused: 0,
        interpolated: 0,
        generations: [UNUSED; PAGE],
        places: [SavedPlace { parent: NONE, local_z: 0, arrival: 0 }; PAGE],
        hints: [NONE; PAGE],
    };
}

impl SavedNodes {
    pub(super) fn page(&self, number: usize) -> &SavedPage {
        self.groups.get(number / PAGE).map_or(&BLANK_PAGE, |group| &group[number % PAGE])
    }

    pub(super) fn set_page(&mut self, number: usize, page: SavedPage) {
        while self.groups.len() <= number / PAGE {
            self.groups.push(Arc::new(std::array::from_fn(|_| BLANK_PAGE.clone())));
        }
        Arc::make_mut(&mut self.groups[number / PAGE])[number % PAGE] = page;
    }

    pub(super) fn page_count(&self) -> usize {
        self.used.div_ceil(PAGE)
    }

    pub(super) fn has(&self, index: u32) -> bool {
        self.page(index as usize / PAGE).links.live >> (index as usize % PAGE) & 1 == 1
    }
}

/// Which parts have changed on which pages of simulated indices. It is sorted, and has each page once.
pub(super) type Changes = Vec<(usize, ColumnSet)>;

pub(super) fn merged(mut changes: Changes) -> Changes {
    changes.sort_by_key(|&(number, _)| number);
    let pages = changes.chunk_by(|a, b| a.0 == b.0);
    pages.map(|all| (all[0].0, all.iter().fold(0, |parts, it| parts | it.1))).collect()
}

impl Slots {
    /// The number of a page among the simulated ones, unless it is cosmetic.
    pub(super) fn simulated_number(&self, page: usize) -> Option<usize> {
        let first = self.first_indices[page];
        (first.kind() == NodeKind::Simulated).then(|| first.number() / PAGE)
    }
}

impl Scene {
    /// No node may be despawned and not yet freed. `ops_of` has each of `simulated_types`.
    pub(crate) fn save_nodes<'a>(
        &mut self,
        ops_of: impl Fn(&BehaviourType) -> &'a Arc<StoreOps>,
        workers: Workers<'_>,
    ) -> SavedNodes {
        let last_arrival = self.hierarchy.arrivals().last.unwrap_or(0);
        let changes = self.changes_since_saved();
        // If a user's `clone` panics, the next snapshot starts afresh.
        let last = self.last_saved.take();
        let stores = self.save_stores(last.as_ref(), ops_of, workers);
        let (used, free) =
            (self.slots.used(NodeKind::Simulated), self.slots.free_list(NodeKind::Simulated));
        let (groups, last_free) = last.map(|last| (last.groups, last.free)).unwrap_or_default();
        let free = if *last_free == *free { last_free } else { free.into() };
        let extras = Arc::new(self.save_extras());
        let mut saved = SavedNodes { used, free, last_arrival, groups, stores, extras };

        let mut pages =
            Vec::from_iter(changes.iter().map(|&(number, _)| saved.page(number).clone()));
        let (slots, children) = (&self.slots, self.hierarchy.children());
        let (interpolation, save_columns) = (&self.interpolation, self.columns.saver());
        let save_links = |number: usize| {
            let mut links =
                Links { generations: *slots.simulated_generations(number), ..Links::BLANK };
            let Some(page) = slots.simulated_page(number) else { return links };
            links.live = slots.live[page];
            links.paused = slots.paused[page] & links.live;
            links.interpolated = interpolation.wanted_on(page) & links.live;
            for offset in ones(links.live) {
                let slot = (page * PAGE + offset) as u32;
                let (place, hint) = (children.place_of(slot), children.hint_for(slot));
                let parent =
                    if place.parent == NONE { NONE } else { slots.index_of(place.parent).0 };
                (links.places[offset], links.hints[offset]) =
                    (SavedPlace { parent, ..place }, hint);
            }
            links
        };
        workers.for_each((&changes[..], &mut pages[..]), PAGES_PER_CHUNK, |_, (changes, pages)| {
            for (&(number, parts), saved) in changes.iter().zip(pages) {
                if parts & LINKS != 0 {
                    saved.links = Arc::new(save_links(number));
                }
                match slots.simulated_page(number).filter(|_| saved.links.live != 0) {
                    Some(page) => save_columns(page, parts, &mut saved.columns),
                    None => saved.columns = BLANK_PAGE.columns.clone(),
                }
            }
        });
        drop(save_columns);
        changes.iter().zip(pages).for_each(|(&(number, _), page)| saved.set_page(number, page));
        self.start_from(saved.clone());
        saved
    }

    /// Notes that the scene is now exactly as `saved` has it.
    pub(super) fn start_from(&mut self, saved: SavedNodes) {
        let pages = self.slots.live.len();
        let of_links = [&mut self.slots.unsaved, &mut self.hierarchy.arrivals().unsaved];
        self.columns.unsaved().into_iter().chain(of_links).for_each(|it| it.restart(pages));
        for store in &mut self.behaviours.stores {
            store.unsaved.restart(pages);
            *store.was_lent.get_mut() = false;
        }
        self.last_saved = Some(saved);
    }

    pub(super) fn changes_since_saved(&mut self) -> Changes {
        if self.last_saved.is_none() {
            return (0..self.slots.page_count(NodeKind::Simulated))
                .map(|it| (it, EVERYTHING))
                .collect();
        }
        let slots = &self.slots;
        let of_columns =
            self.columns.unsaved().into_iter().zip(0..).map(|(it, row)| (&*it, 1 << row));
        let of_links = [&slots.unsaved, &self.hierarchy.arrivals().unsaved].map(|it| (it, LINKS));
        let changes = of_columns.chain(of_links).flat_map(|(unsaved, part)| {
            let pages = unsaved.among(slots.live.len());
            pages.filter_map(move |page| Some((slots.simulated_number(page)?, part)))
        });
        merged(changes.collect())
    }

    fn save_extras(&self) -> Extras {
        let index_of = |&slot: &u32| {
            Some(self.slots.index_of(slot))
                .filter(|it| it.kind() == NodeKind::Simulated)
                .map(|it| it.0)
        };
        let mut extras = Extras::default();
        for (slot, set) in self.instance_sets.borrow().iter() {
            match (index_of(slot), &set.members) {
                (Some(index), Members::Text(it)) => {
                    _ = extras.labels.insert(index, it.label.clone())
                }
                (Some(index), Members::Batch(it)) => {
                    extras.panels.extend(it.is_panel.then_some(index));
                    extras.batches.insert(index, it.instances.clone());
                }
                (None, _) => {}
            }
        }
        let with_numbers = self.numbers.set_slots(&self.slots);
        extras.numbers.extend(
            with_numbers.filter_map(|slot| {
                Some((index_of(&(slot as u32))?, self.numbers.get(slot).into()))
            }),
        );
        extras
            .clips
            .extend(self.clips.rects.iter().filter_map(|(slot, &it)| Some((index_of(slot)?, it))));
        extras
    }
}

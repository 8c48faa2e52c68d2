//! The simulated nodes as a save file has them. Nothing that is read from one is trusted.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use serde::{Deserialize, Serialize, Serializer};

use super::nodes::{BLANK_PAGE, Extras, Links, SavedPage};
use super::stores::{SavedGroup, SavedStore, StoreOps};
use super::{SavedNodes, Values};
use crate::id::{NodeId, UNUSED};
use crate::limits::MAX_COUNT;
use crate::scene::columns::{SavedColumns, SavedRow};
use crate::scene::hierarchy::SavedPlace;
use crate::scene::{NONE, PAGE, Scene, ones};

#[derive(Serialize, Deserialize)]
pub(crate) struct FileNodes<E = Extras> {
    /// One for each index that has been handed out.
    generations: Vec<u32>,
    free: Vec<u32>,
    /// The live ones, by rising index.
    nodes: Vec<FileNode>,
    stores: Vec<FileStore>,
    extras: E,
}

#[derive(Serialize, Deserialize)]
struct FileNode {
    index: u32,
    parent: Option<u32>,
    local_z: i32,
    arrival: u64,
    is_paused: bool,
    is_interpolated: bool,
    row: SavedRow,
}

#[derive(Serialize, Deserialize)]
struct FileStore {
    name: String,
    /// The number of a group of 64 pages, the nodes on each page, and their behaviours.
    groups: Vec<(usize, Vec<u64>, Values)>,
}

impl Serialize for SavedNodes {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let pages = || (0..self.page_count()).map(|number| (number, self.page(number)));
        let nodes = pages().flat_map(|(number, SavedPage { links, columns })| {
            ones(links.live).map(move |offset| FileNode {
                index: (number * PAGE + offset) as u32,
                parent: Some(links.places[offset].parent).filter(|&parent| parent != NONE),
                local_z: links.places[offset].local_z,
                arrival: links.places[offset].arrival,
                is_paused: links.paused >> offset & 1 == 1,
                is_interpolated: links.interpolated >> offset & 1 == 1,
                row: columns.row(offset),
            })
        });
        let stores = self.stores.iter().map(|SavedStore { ops, groups }| {
            let groups =
                groups.iter().map(|(&number, it)| (number, it.nodes.into(), it.values.clone()));
            FileStore { name: ops.name.clone(), groups: groups.collect() }
        });
        let file = FileNodes {
            generations: pages().flat_map(|(_, it)| it.links.generations).take(self.used).collect(),
            free: self.free.to_vec(),
            nodes: nodes.collect(),
            stores: stores.collect(),
            extras: &*self.extras,
        };
        file.serialize(serializer)
    }
}

/// Looks up a type of behaviour by name, and decodes values as that type if it is given any.
pub(crate) type Resolve<'a> =
    &'a dyn Fn(&str, Option<&mut Values>) -> Result<Arc<StoreOps>, String>;

impl FileNodes {
    pub(crate) fn check(self, resolve: Resolve<'_>) -> Result<SavedNodes, String> {
        self.check_indices()?;
        self.check_parents()?;
        let Self { generations, free, nodes, stores, extras } = self;
        let last_arrival = nodes.iter().map(|node| node.arrival).max().unwrap_or(0);
        let mut saved = SavedNodes {
            used: generations.len(),
            free: free.into(),
            last_arrival,
            ..Default::default()
        };
        let mut later = &nodes[..];
        for (number, generations) in generations.chunks(PAGE).enumerate() {
            let on_page;
            (on_page, later) =
                later.split_at(later.partition_point(|it| it.index as usize / PAGE == number));
            saved.set_page(number, page_of(generations, on_page));
        }

        let mut types = HashSet::new();
        for store in stores {
            let store = store.check(&saved, resolve)?;
            require(types.insert(Arc::as_ptr(&store.ops)), "a type of behaviour comes twice")?;
            saved.stores.push(store);
        }
        let Extras { labels, batches, clips, numbers, panels } = &extras;
        let mut with_extras = labels
            .keys()
            .chain(batches.keys())
            .chain(clips.keys())
            .chain(panels)
            .chain(numbers.iter().map(|it| &it.0));
        require(with_extras.all(|&index| saved.has(index)), "a part of a look has no node")?;
        require(
            batches.values().all(|it| it.len() <= Scene::MAX_INSTANCES),
            "a batch is too long",
        )?;
        require(last_arrival < MAX_COUNT, "a node's arrival is out of range")?;
        Ok(SavedNodes { extras: Arc::new(extras), ..saved })
    }

    fn check_indices(&self) -> Result<(), String> {
        require(self.generations.len() <= Scene::MAX_NODES, "a scene has too many nodes")?;
        require(self.nodes.is_sorted_by_key(|node| node.index), "its nodes are out of order")?;
        let mut is_taken = Vec::from_iter(self.generations.iter().map(|&it| it == UNUSED));
        let mut indices = self.nodes.iter().map(|node| &node.index).chain(&self.free);
        let take = |&index: &u32| {
            is_taken.get_mut(index as usize).is_some_and(|it| !std::mem::replace(it, true))
        };
        require(indices.all(take), "a node's index is out of range, or comes twice")
    }

    fn check_parents(&self) -> Result<(), String> {
        // For each node, the first climb towards the top that came past it.
        let mut climbs = vec![usize::MAX; self.nodes.len()];
        for start in 0..self.nodes.len() {
            let mut node = start;
            while climbs[node] == usize::MAX {
                climbs[node] = start;
                let Some(parent) = self.nodes[node].parent else { break };
                let found = self.nodes.binary_search_by_key(&parent, |node| node.index);
                node = found.or(Err("a node's parent is missing"))?;
                require(climbs[node] != start, "a node is its own ancestor")?;
            }
        }
        Ok(())
    }
}

impl FileStore {
    fn check(self, saved: &SavedNodes, resolve: Resolve<'_>) -> Result<SavedStore, String> {
        let (ops, mut groups) = (resolve(&self.name, None)?, BTreeMap::new());
        for (number, nodes, mut values) in self.groups {
            resolve(&self.name, Some(&mut values))?;
            let fits = |nodes: &[u64; PAGE]| {
                let count: usize = nodes.iter().map(|nodes| nodes.count_ones() as usize).sum();
                let pages = saved.groups.get(number).into_iter().flat_map(|pages| pages.iter());
                let on_live =
                    nodes.iter().zip(pages).filter(|(it, page)| *it & !page.links.live == 0);
                count == values.len() && on_live.count() == PAGE
            };
            let nodes = nodes.try_into().ok().filter(fits);
            let nodes = nodes
                .ok_or_else(|| format!("the behaviours {:?} do not fit their nodes", self.name))?;
            groups.insert(number, Arc::new(SavedGroup { nodes, values }));
        }
        Ok(SavedStore { ops, groups })
    }
}

impl SavedNodes {
    /// Whether it has this very node, going by its index and generation.
    pub(crate) fn contains(&self, node: NodeId) -> bool {
        let generations = &self.page(node.index.0 as usize / PAGE).links.generations;
        self.has(node.index.0) && generations[node.index.0 as usize % PAGE] == node.generation
    }
}

fn page_of(generations: &[u32], nodes: &[FileNode]) -> SavedPage {
    let mut links = Links::BLANK;
    links.generations[..generations.len()].copy_from_slice(generations);
    for &FileNode { index, parent, local_z, arrival, is_paused, is_interpolated, .. } in nodes {
        let offset = index as usize % PAGE;
        links.live |= 1 << offset;
        links.paused |= u64::from(is_paused) << offset;
        links.interpolated |= u64::from(is_interpolated) << offset;
        links.places[offset] = SavedPlace { parent: parent.unwrap_or(NONE), local_z, arrival };
    }
    let rows = nodes.iter().map(|node| (node.index as usize % PAGE, &node.row));
    let columns =
        if nodes.is_empty() { BLANK_PAGE.columns.clone() } else { SavedColumns::of(rows) };
    SavedPage { links: Arc::new(links), columns }
}

pub(crate) fn require(holds: bool, otherwise: &str) -> Result<(), String> {
    if holds { Ok(()) } else { Err(otherwise.into()) }
}

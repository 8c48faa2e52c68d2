//! Generational ids over reusable slots.

use super::pages::{PAGE, page_and_bit};
use crate::error::{Error, Result};
use crate::id::{AppTag, NodeId, SceneId};

/// Hands out the slots of a scene's nodes. A slot is live, then despawned but still readable until
/// the frame ends, then free.
#[derive(Debug, Default)]
pub(crate) struct Slots {
    pub(super) scene: SceneId,
    pub(super) app: AppTag,
    generations: Vec<u32>,
    /// One bit for each slot, in a word for each page. `paused` has the same layout.
    pub(crate) live: Vec<u64>,
    pub(crate) paused: Vec<u64>,
    pub(super) live_count: usize,
    pub(super) despawned: Vec<u32>,
    free: Vec<u32>,
    /// How many slots at the end of `free` are only lent. See `Scene::lend_despawned`.
    pub(super) lent: usize,
}

impl Slots {
    pub(super) fn generations_of(&self, page: usize) -> &[u32] {
        &self.generations[page * PAGE..self.generations.len().min((page + 1) * PAGE)]
    }

    /// The slots that the next spawns take, last first.
    pub(super) fn free_list(&self) -> &[u32] {
        &self.free
    }

    pub(super) fn allocate(&mut self, limit: usize) -> Option<u32> {
        let slot = self.free.pop().or_else(|| {
            let slot = Some(self.generations.len()).filter(|&slot| slot < limit)?;
            self.generations.push(0);
            self.live.resize(slot / PAGE + 1, 0);
            self.paused.resize(slot / PAGE + 1, 0);
            Some(slot as u32)
        })?;
        let (page, bit) = page_and_bit(slot);
        self.live[page] |= bit;
        self.paused[page] &= !bit;
        self.live_count += 1;
        Some(slot)
    }

    pub(super) fn despawn(&mut self, slot: u32) {
        let (page, bit) = page_and_bit(slot);
        self.live[page] &= !bit;
        self.live_count -= 1;
        self.despawned.push(slot);
    }

    pub(super) fn free(&mut self, slot: u32) {
        let generation = &mut self.generations[slot as usize];
        *generation += 1;
        // A slot that has run out of generations is retired, so that ids never repeat.
        if *generation != u32::MAX {
            self.free.push(slot);
        }
    }

    /// Frees a despawned slot in a way that can be undone. False if it was retired instead.
    pub(super) fn lend(&mut self, slot: u32) -> bool {
        self.free(slot);
        let is_lent = self.free.last() == Some(&slot);
        self.lent += usize::from(is_lent);
        is_lent
    }

    /// Makes the lent slots that no spawn has taken despawned and readable again. They are the
    /// next to be freed, in the same order as before.
    pub(crate) fn take_back_lent(&mut self) {
        let first = self.free.len() - std::mem::take(&mut self.lent);
        for slot in self.free.drain(first..).rev() {
            self.generations[slot as usize] -= 1;
            self.despawned.push(slot);
        }
    }

    #[inline]
    pub(crate) fn id(&self, slot: u32) -> NodeId {
        let generation = self.generations[slot as usize];
        NodeId { slot, generation, scene: self.scene, app: self.app }
    }

    /// The slot of a live node, or of one despawned in this frame.
    #[inline]
    pub(crate) fn readable(&self, node: NodeId) -> Result<u32> {
        let is_current = node.scene == self.scene
            && node.app.is(self.app)
            && self.generations.get(node.slot as usize) == Some(&node.generation);
        if is_current { Ok(node.slot) } else { Err(Error::StaleNode { node }) }
    }

    /// Pairs each value with its slot's id, and leaves out those of nodes that are not live.
    pub(crate) fn live_among<T>(
        &self,
        slots: impl Iterator<Item = u32>,
        values: impl Iterator<Item = T>,
    ) -> impl Iterator<Item = (NodeId, T)> {
        slots.zip(values).filter_map(|(slot, value)| {
            let (page, bit) = page_and_bit(slot);
            (self.live[page] & bit != 0).then(|| (self.id(slot), value))
        })
    }

    /// The slot of a node that has not been despawned.
    pub(crate) fn living(&self, node: NodeId) -> Result<u32> {
        let (page, bit) = page_and_bit(self.readable(node)?);
        if self.live[page] & bit != 0 { Ok(node.slot) } else { Err(Error::StaleNode { node }) }
    }
}

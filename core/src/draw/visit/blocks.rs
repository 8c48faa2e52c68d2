//! The blocks of the tree order as an array, which can be cut into chunks and searched.

use crate::scene::{Scene, TreeOrder};

#[derive(Default)]
pub(super) struct Blocks {
    pub(super) in_order: Vec<u32>,
    /// Each block's place in `in_order`.
    ranks: Vec<u32>,
    version: Option<u64>,
}

impl Blocks {
    pub(super) fn follow(&mut self, order: &TreeOrder) {
        if self.version.replace(order.blocks_version) != Some(order.blocks_version) {
            self.in_order.clear();
            self.ranks.resize(order.block_count(), 0);
            for (block, rank) in order.blocks().zip(0..) {
                self.in_order.push(block);
                self.ranks[block as usize] = rank;
            }
        }
    }

    /// A key that sorts live nodes into tree order.
    pub(super) fn rank(&self, scene: &Scene, node: u32) -> (u32, usize) {
        let (block, place) = scene.hierarchy.order().place_of(node);
        (self.ranks[block as usize], place)
    }
}

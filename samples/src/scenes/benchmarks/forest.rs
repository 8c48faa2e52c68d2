//! `forest` and `tree`: trees in which every node spins.

use frameweave::prelude::*;

use crate::scenes::setup::{HALF_VIEW, Setup, point};

/// The number of nodes in a tree of five levels, with four children for each node.
pub(crate) const TREE: usize = 341;
/// How far a child is from its parent.
pub(crate) const BRANCH: f32 = 12.0;

/// Rotates a node at this many radians a second.
pub(crate) struct Spin(f32);

impl Spin {
    pub(crate) fn new(random: &mut Random) -> Self {
        Self(random.range(-2.0..2.0))
    }
}

impl Behaviour for Spin {
    const TOUCHES: Columns = Columns::TRANSFORM;

    #[inline]
    fn update(&mut self, node: &mut NodeMut, frame: &Frame) {
        node.rotate_z(self.0 * frame.time().delta());
    }
}

pub(crate) fn forest(app: &mut App, setup: &mut Setup) -> Result<()> {
    let sprite = setup.dot(app, 0x52b788)?;
    plant(&mut app.scene_mut(), setup, sprite, TREE, |_, _| ())
}

pub(crate) fn tree(app: &mut App, setup: &mut Setup) -> Result<()> {
    let sprite = setup.dot(app, 0x52b788)?;
    plant(&mut app.scene_mut(), setup, sprite, setup.nodes.max(1), |_, _| ())
}

/// Spawns the trees level by level, and calls `on_leaf` with each leaf and its parent. The last
/// tree gets whatever is left of the node count.
pub(crate) fn plant(
    scene: &mut Scene,
    setup: &Setup,
    sprite: Sprite,
    tree_size: usize,
    mut on_leaf: impl FnMut(NodeId, NodeId),
) -> Result<()> {
    let mut tree: Vec<NodeId> = Vec::with_capacity(tree_size);
    for first in (0..setup.nodes).step_by(tree_size) {
        let size = tree_size.min(setup.nodes - first);
        tree.clear();
        for index in 0..size {
            let random = &mut setup.random(first + index);
            let parent = index.checked_sub(1).map(|child| tree[child / 4]);
            let side = [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y][index % 4];
            let node = match parent {
                Some(parent) => scene.spawn_under(parent)?.at(side * BRANCH),
                None if tree_size == setup.nodes => scene.spawn(),
                None => scene.spawn().at(point(random, HALF_VIEW)),
            };
            let id = node.sprite(sprite).behaviour(Spin::new(random)).id();
            tree.push(id);
            if let Some(parent) = parent.filter(|_| 4 * index + 1 >= size) {
                on_leaf(id, parent);
            }
        }
    }
    Ok(())
}

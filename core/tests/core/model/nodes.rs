//! Random edits of nodes. They pick nodes from the tree itself, so they suit any scene.

use frameweave::prelude::*;

use super::dice::Dice;

/// Marks a top-level node that these edits leave alone.
pub(super) struct Reserved;

impl Behaviour for Reserved {}

/// Walks a random way down the tree.
pub(super) fn any_node(scene: &mut Scene, dice: &mut Dice) -> Option<NodeId> {
    let mut node = None;
    loop {
        let simulated = scene.children(node).unwrap().filter(|child| !child.is_cosmetic());
        let children: Vec<_> = simulated.take(64).collect();
        if children.is_empty() || node.is_some() && dice.one_in(2) {
            return node.filter(|&node| scene.behaviour_mut::<Reserved>(node).is_none());
        }
        node = Some(dice.pick(&children));
    }
}

pub(super) fn spawn<'a>(scene: &'a mut Scene, dice: &mut Dice) -> NodeEdit<'a> {
    let node = match any_node(scene, dice).filter(|_| dice.one_in(2)) {
        Some(parent) => scene.spawn_under(parent).unwrap(),
        None => scene.spawn(),
    };
    node.at(dice.point()).sprite(Sprite::solid(Color::WHITE, 24.0)).interpolated(dice.one_in(4))
}

/// Despawns, moves or restyles a node.
pub(super) fn change(scene: &mut Scene, dice: &mut Dice) {
    let Some(id) = any_node(scene, dice) else { return };
    let parent = any_node(scene, dice).filter(|_| !dice.one_in(4));
    match dice.below(8) {
        0 | 1 => scene.despawn(id).unwrap(),
        // A parent that would make a cycle is refused.
        2 => _ = scene.set_parent(id, parent),
        3 => _ = scene.set_parent_in_place(id, parent),
        _ => restyle(scene, id, dice),
    }
}

fn restyle(scene: &mut Scene, id: NodeId, dice: &mut Dice) {
    let node = scene.edit(id).unwrap();
    _ = match dice.below(12) {
        0 => node.teleport(dice.point()),
        1 => node.interpolated(dice.one_in(2)),
        2 => node.paused(dice.one_in(2)),
        3 => node.visible(dice.one_in(2)),
        4 => node.local_z(dice.pick(&[-1, 0, 1])),
        5 => node.global_z(dice.point().x),
        6 => node.clip(Rect::new(dice.point(), dice.point())),
        7 => node.label(Label::new(dice.name())),
        8 => {
            node.batch();
            let instance = |index| Instance::at(Vec3::X * index as f32);
            return scene.fill_batch(id, dice.below(9), instance).unwrap();
        }
        _ => node.at(dice.point()),
    };
}

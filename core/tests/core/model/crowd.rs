//! One subtree that is large enough to reach the paths that small scenes never take.

use frameweave::prelude::*;

use super::dice::Dice;
use super::nodes::Reserved;

/// Each size fills several of the passes' chunks of 2,048 nodes, and has the sorter merge in
/// parallel. One edit of the larger is over the 65,536 nodes of upkeep at which the hierarchy
/// may drop its index, while the smaller gets there by repeated edits.
const SIZES: [usize; 2] = [14_000, 70_000];
const GROUPS: usize = 20;

/// Marks the crowd's root.
struct Crowd;

impl Behaviour for Crowd {}

/// Now and then spawns the scene's crowd, or changes all of it at once.
pub(super) fn disturb(scene: &mut Scene, dice: &mut Dice) {
    if !dice.one_in(8) {
        return;
    }
    let roots: Vec<_> = scene.children(None).unwrap().collect();
    let root = roots.into_iter().find(|&root| scene.behaviour_mut::<Crowd>(root).is_some());
    let Some(root) = root else { return spawn(scene, dice) };
    match dice.below(8) {
        0 => scene.despawn(root).unwrap(),
        1 | 2 => {
            for z in 1..10 {
                scene.edit(root).unwrap().local_z(z);
            }
        }
        3 => _ = scene.edit(root).unwrap().visible(!dice.one_in(3)),
        _ => _ = scene.edit(root).unwrap().at(dice.pick(&[Vec2::ZERO, Vec2::ONE, Vec2::X * 1e4])),
    }
}

fn spawn(scene: &mut Scene, dice: &mut Dice) {
    let root = scene.spawn().behaviour(Crowd).behaviour(Reserved).id();
    let (size, sprite) = (SIZES[usize::from(dice.one_in(8))], Sprite::solid(Color::WHITE, 1.0));
    for _ in 0..GROUPS {
        let group = scene.spawn_under(root).unwrap().id();
        for _ in 0..size / GROUPS {
            let at = dice.point();
            scene.spawn_under(group).unwrap().at(at).global_z(at.y).sprite(sprite);
        }
    }
}

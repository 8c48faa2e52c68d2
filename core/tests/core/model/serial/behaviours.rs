//! Behaviours that write different columns, so that their buckets overlap.

use frameweave::prelude::*;

use super::scene_calls::defer;
use super::work::{Ping, Tally};
use crate::model::dice::Dice;

pub(super) struct Walker {
    pub(super) velocity: Vec2,
    pub(super) dice: Dice,
}

impl Behaviour for Walker {
    const TOUCHES: Columns = Columns::TRANSFORM;

    fn fixed_update(&mut self, node: &mut NodeMut, frame: &Frame) {
        node.set_position(node.position() + self.velocity * frame.time().delta());
        if self.dice.one_in(60) {
            defer(frame.commands(), self.dice.fork());
        }
    }

    fn update(&mut self, node: &mut NodeMut, frame: &Frame) {
        match self.dice.below(400) {
            0 => frame.commands().despawn(node.id()),
            1 => node.teleport(self.dice.point()),
            2 => frame.commands().send(Ping(node.id().number())),
            3..8 => defer(frame.commands(), self.dice.fork()),
            _ if frame.input().held(Key::Space) => node.rotate_z(0.1),
            _ => {}
        }
    }
}

/// Shows a resource, and a node's place in the world, in its looks.
pub(super) struct Painter(pub(super) Option<NodeId>);

impl Behaviour for Painter {
    const PRIORITY: i32 = -1;
    const TOUCHES: Columns = Columns::APPEARANCE.union(Columns::GLOBAL_Z);

    fn reads(reads: &mut Reads) {
        reads.add::<Tally<0>>();
    }

    fn update(&mut self, node: &mut NodeMut, frame: &Frame) {
        let colors = [Color::RED, Color::GREEN, Color::BLUE];
        node.set_tint(colors[frame.get::<Tally<0>>().0 as usize % colors.len()]);
    }

    fn late_update(&mut self, node: &mut NodeMut, frame: &Frame) {
        let watched = self.0.and_then(|watched| frame.world(watched));
        node.set_global_z(watched.map_or(0.0, |world| world.translation.y));
    }
}

/// A panic stops a serial bucket there, while other workers finish their chunks. So this one
/// changes nothing, not even its dice, and it cannot matter which others of its type have run.
pub(super) struct Mine(pub(super) Dice);

impl Behaviour for Mine {
    const TOUCHES: Columns = Columns::NONE;

    fn update(&mut self, _: &mut NodeMut, frame: &Frame) {
        let mut dice = self.0.clone().fork_by(frame.time().frame());
        if dice.one_in(4) {
            dice.maybe_panic();
        }
    }
}

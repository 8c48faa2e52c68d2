//! The stack of scenes, with a visit and a packet for each.

use std::mem;

use frameweave_jobs::Workers;
use frameweave_render::Packet;

use crate::draw::debug_lines::DebugLines;
use crate::draw::visit::Visit;
use crate::error::Result;
use crate::id::SceneId;
use crate::scene::Scene;
use crate::scene::camera::Viewport;
use crate::schedule::param::{Read, Write};

/// The top scene's id, apart from the scene so that asking for it conflicts with the switch alone.
#[derive(Default)]
pub(crate) struct ActiveScene(pub(crate) SceneId);

/// The scenes under the `Scene` resource, and what the visit remembers of all of them.
pub(crate) struct Stack {
    pub(crate) covered: Vec<Scene>,
    /// One for each covered scene, then one for the top.
    pub(crate) visits: Vec<Visit>,
    pub(crate) last_id: SceneId,
    /// Scenes whose jobs and resources go at the start of the next frame.
    pub(crate) ended: Vec<SceneId>,
    /// How many scenes have stood since the last visit, and so keep their packets.
    pub(crate) settled: usize,
}

/// A packet for each scene of the stack as of the last visit, bottom first. The switch leaves them
/// alone, so that it need not wait for a pipelined submit.
pub(crate) struct Packets {
    pub(crate) all: Vec<Packet>,
    /// The highest scene that is not transparent.
    pub(crate) first_drawn: usize,
}

impl Default for Stack {
    fn default() -> Self {
        let (covered, last_id, ended) = Default::default();
        Self { covered, visits: vec![Visit::default()], last_id, ended, settled: 1 }
    }
}

impl Default for Packets {
    fn default() -> Self {
        Self { all: vec![Packet::default()], first_drawn: 0 }
    }
}

impl Stack {
    pub(crate) fn last_visit(&self) -> &Visit {
        &self.visits[self.covered.len()]
    }

    pub(crate) fn top_visit(&mut self) -> &mut Visit {
        &mut self.visits[self.covered.len()]
    }
}

impl Packets {
    pub(crate) fn follow(&mut self, stack: &mut Stack, top: &Scene) {
        let depth = stack.visits.len();
        let settled = mem::replace(&mut stack.settled, depth);
        if (settled, self.all.len()) != (depth, depth) {
            let blank = self.all[0].sibling();
            self.all.truncate(settled);
            self.all.resize_with(depth, || blank.sibling());
        }
        let base = stack.covered.iter().rposition(|scene| !scene.is_transparent).unwrap_or(0);
        self.first_drawn = if top.is_transparent { base } else { depth - 1 };
    }

    pub(crate) fn drawn(&mut self) -> &mut [Packet] {
        &mut self.all[self.first_drawn..]
    }
}

pub(crate) fn visit(
    top: Read<Scene>,
    viewport: Read<Viewport>,
    mut lines: Write<DebugLines>,
    mut stack: Write<Stack>,
    mut packets: Write<Packets>,
    workers: Workers,
) -> Result<()> {
    packets.follow(&mut stack, &top);
    let Stack { covered, visits, .. } = &mut *stack;
    let scenes = covered.iter().chain([&*top]).zip(visits).skip(packets.first_drawn);
    for ((scene, visit), packet) in scenes.zip(packets.drawn()) {
        visit.run(scene, &viewport, packet, workers)?;
        packet.lines.clear();
        if scene.id() == top.id() {
            lines.move_to(&mut packet.lines);
        }
    }
    Ok(())
}

pub(crate) fn sort_and_merge(
    mut stack: Write<Stack>,
    mut packets: Write<Packets>,
    workers: Workers,
) {
    // A loop may go without the visit, and the packets are then of the scenes before a switch.
    if [stack.settled, packets.all.len()] != [stack.visits.len(); 2] {
        return;
    }
    for (visit, packet) in stack.visits[packets.first_drawn..].iter_mut().zip(packets.drawn()) {
        visit.sort_and_merge(packet, workers);
    }
}

//! A visit and a packet for each scene of the stack, and the job that fills them.

use frameweave_jobs::Workers;
use frameweave_render::Packet;

use super::debug_lines::DebugLines;
use super::visit::Visit;
use crate::error::Result;
use crate::id::SceneId;
use crate::scene::{Scene, Stack, Viewport};
use crate::schedule::{Read, Write};

/// The resource that holds what the visit remembers of each scene, bottom first.
///
/// Like [`Packets`], it catches up with the stack only at the visit. So a scene switch touches
/// neither, and need not wait for a pipelined submit.
pub(crate) struct Visits(pub(super) Vec<(SceneId, Visit)>);

/// The resource that holds a packet for each of the [`Visits`].
pub(crate) struct Packets {
    pub(crate) all: Vec<Packet>,
    /// The highest scene that is not transparent. Those below it are hidden.
    pub(crate) first_drawn: usize,
}

impl Default for Visits {
    fn default() -> Self {
        Self(vec![Default::default()])
    }
}

impl Default for Packets {
    fn default() -> Self {
        Self { all: vec![Packet::default()], first_drawn: 0 }
    }
}

impl Visits {
    /// The visit of the scene that was on top when the last frame was drawn.
    pub(crate) fn top(&self) -> &Visit {
        &self.0[self.0.len() - 1].1
    }

    /// Forgets all scenes but these, since a restore lets other scenes have the ids of ended ones.
    pub(crate) fn keep_only(&mut self, kept: &[SceneId]) {
        for visit in self.0.iter_mut().skip_while(|(id, _)| kept.contains(id)) {
            *visit = (SceneId(u32::MAX), Visit::default());
        }
    }

    /// `None` for a scene that has arrived since the last visit.
    pub(crate) fn of(&self, scene: SceneId) -> Option<&Visit> {
        // Ids rise towards the top of the stack.
        self.0.binary_search_by_key(&scene, |(id, _)| *id).ok().map(|index| &self.0[index].1)
    }
}

impl Packets {
    pub(crate) fn drawn(&mut self) -> &mut [Packet] {
        &mut self.all[self.first_drawn..]
    }
}

/// The job that visits each scene that shows.
pub(crate) fn visit_scenes(
    top: Read<Scene>,
    stack: Read<Stack>,
    viewport: Read<Viewport>,
    mut lines: Write<DebugLines>,
    mut visits: Write<Visits>,
    mut packets: Write<Packets>,
    workers: Workers,
) -> Result<()> {
    let scene_at = |level: usize| stack.covered.get(level).unwrap_or(&top);
    follow_stack(&mut visits, &mut packets, stack.depth(), |level| scene_at(level).id());
    let opaque = (0..stack.depth()).rfind(|&level| !scene_at(level).is_transparent);
    packets.first_drawn = opaque.unwrap_or(0);

    for level in packets.first_drawn..stack.depth() {
        let (scene, packet) = (scene_at(level), &mut packets.all[level]);
        visits.0[level].1.run(scene, &viewport, packet, workers)?;
        packet.lines.clear();
        if scene.id() == top.id() {
            lines.move_to(&mut packet.lines);
        }
    }
    Ok(())
}

/// Drops the visits and packets of scenes that have ended, and gives each new scene its own.
fn follow_stack(
    Visits(visits): &mut Visits,
    packets: &mut Packets,
    depth: usize,
    id_at: impl Fn(usize) -> SceneId,
) {
    let last_kept = (0..depth.min(visits.len())).rfind(|&level| visits[level].0 == id_at(level));
    let kept = last_kept.map_or(0, |level| level + 1);
    if (kept, visits.len()) != (depth, depth) {
        visits.truncate(kept);
        visits.extend((kept..depth).map(|level| (id_at(level), Visit::default())));
        let blank = packets.all[0].sibling();
        packets.all.truncate(kept);
        packets.all.resize_with(depth, || blank.sibling());
    }
}

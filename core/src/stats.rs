//! Figures about the last frame.

use frameweave_render::Packet;

use crate::param::{Read, Write};

/// The resource that says what the last frame drew.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// Nodes that passed culling.
    pub visible: usize,
    /// Instanced draws, counted with or without a GPU.
    pub draw_calls: usize,
}

pub(crate) fn record(packet: Read<Packet>, mut stats: Write<Stats>) {
    *stats = Stats { visible: packet.visible(), draw_calls: packet.draw_calls() };
}

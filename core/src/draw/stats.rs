//! Figures about the last frame.

use std::time::Duration;

use frameweave_render::{Effects, Textures};

use super::scenes::Packets;
use crate::schedule::{Read, Write};
use crate::time::Time;

/// The share of the newest frame in the averages.
const SMOOTHING: f64 = 0.1;

/// The resource that says what the last frame drew, and how fast frames are.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Stats {
    /// Sprites, meshes, glyphs and instances drawn, once for each camera that draws them.
    pub visible: usize,
    /// Instanced draws, counted with or without a GPU.
    pub draw_calls: usize,
    /// The enabled effects, each of which is one more draw.
    pub effect_draws: usize,
    /// Bytes of instance data, draw order and textures sent to the GPU. 0 with no GPU.
    pub upload_bytes: usize,
    /// Frames a second, from the unscaled deltas of some ten frames. 0 until one is above 0.
    pub fps: f64,
    /// How long the last whole frame took, without the limiter's wait.
    pub frame_time: Duration,
}

pub(crate) fn record_stats(
    packets: Read<Packets>,
    (textures, effects): (Read<Textures>, Read<Effects>),
    time: Read<Time>,
    mut stats: Write<Stats>,
) {
    let drawn = &packets.all[packets.first_drawn..];
    stats.visible = drawn.iter().map(|packet| packet.visible()).sum();
    stats.draw_calls = drawn.iter().map(|packet| packet.draw_calls()).sum();
    stats.effect_draws = effects.enabled().count();
    let staged: usize = drawn.iter().map(|packet| packet.uploaded_bytes()).sum();
    stats.upload_bytes = staged + textures.uploaded_bytes();
    let delta = time.unscaled_delta().as_secs_f64();
    if delta > 0.0 {
        let mean = if stats.fps > 0.0 { stats.fps.recip() } else { delta };
        stats.fps = (mean + (delta - mean) * SMOOTHING).recip();
    }
}

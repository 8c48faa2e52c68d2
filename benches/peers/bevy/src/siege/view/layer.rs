//! The z of what is drawn over the sample's sparks.
//!
//! Bevy sorts by the world's z, and a child's includes its parent's, which changes with y. So each
//! of these layers has room for every z of what stands on the ground.

const ROOM: f32 = 20_000.0;

/// Over the parent's z.
pub(super) const BARS: f32 = ROOM;
/// Over the parent's z.
pub(super) const PLATES: f32 = 2.0 * ROOM;
pub(super) const LABELS: f32 = 3.0 * ROOM;
pub(super) const HUD: f32 = 3.5 * ROOM;
/// How far the cameras see, both ways.
pub(super) const DEPTH: f32 = 4.0 * ROOM;
/// Just enough for a text to be drawn after its plate.
pub(super) const TEXT: f32 = 0.02;

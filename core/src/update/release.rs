//! The frame's last job, which frees despawned nodes, unused assets and old events.

use frameweave_render::{Fonts, Meshes, Textures};

use crate::error::Result;
use crate::events::EventHistory;
use crate::scene::Scene;
use crate::schedule::{Read, Write};
use crate::time::Time;

pub(crate) fn release_pool(
    mut scene: Write<Scene>,
    mut textures: Write<Textures>,
    mut meshes: Write<Meshes>,
    mut fonts: Write<Fonts>,
    mut events: Write<EventHistory>,
    time: Read<Time>,
) -> Result<()> {
    textures.end_frame();
    meshes.end_frame();
    fonts.end_frame();
    if time.loop_lacks_steps {
        events.forget_last_step();
    }
    events.release(time.awaits_a_step());
    scene.end_frame()
}

//! The jobs that talk to the GPU. They read the frame packet, never the scene.

use std::mem::take;

use frameweave_render::raw::Passes;
use frameweave_render::{Fonts, Meshes, Renderer, Textures};

use crate::error::Result;
use crate::param::{Read, Write};
use crate::stack::Packets;

#[derive(Default)]
pub(crate) struct Gpu {
    /// `None` until the app is given something to draw to.
    pub(crate) renderer: Option<Renderer>,
    pub(crate) is_pipelined: bool,
    /// The packets hold a finished frame, which the next one is to submit.
    pub(crate) holds_a_frame: bool,
}

pub(crate) fn holds_a_frame(gpu: Read<Gpu>) -> bool {
    gpu.holds_a_frame
}

/// It waits for a held frame, which may use what has been released since.
pub(crate) fn upload(
    mut gpu: Write<Gpu>,
    mut textures: Write<Textures>,
    mut meshes: Write<Meshes>,
) -> Result<()> {
    match &mut *gpu {
        Gpu { holds_a_frame: true, .. } => {}
        Gpu { renderer: None, .. } => textures.skip_uploads(),
        Gpu { renderer: Some(renderer), .. } => {
            renderer.upload(&mut textures).and(renderer.upload_meshes(&mut meshes))?;
        }
    }
    Ok(())
}

/// A frame that is still held means that the loop has lost the jobs that submit it.
pub(crate) fn submit(
    mut gpu: Write<Gpu>,
    mut packets: Write<Packets>,
    mut fonts: Write<Fonts>,
    passes: Write<Passes>,
) -> Result<()> {
    let Gpu { renderer: Some(renderer), is_pipelined, holds_a_frame } = &mut *gpu else {
        return Ok(());
    };
    renderer.upload_glyphs(&mut fonts)?;
    *holds_a_frame = *is_pipelined && !*holds_a_frame;
    if *holds_a_frame { Ok(()) } else { send(renderer, &mut packets, passes) }
}

pub(crate) fn submit_held(
    mut gpu: Write<Gpu>,
    mut packets: Write<Packets>,
    passes: Write<Passes>,
) -> Result<()> {
    let is_held = take(&mut gpu.holds_a_frame);
    let renderer = gpu.renderer.as_mut().filter(|_| is_held);
    renderer.map_or(Ok(()), |renderer| send(renderer, &mut packets, passes))
}

fn send(renderer: &mut Renderer, packets: &mut Packets, mut passes: Write<Passes>) -> Result<()> {
    Ok(renderer.submit(packets.drawn(), &mut passes)?)
}

pub(crate) fn present(mut gpu: Write<Gpu>) {
    if let Some(renderer) = &mut gpu.renderer {
        renderer.present();
    }
}

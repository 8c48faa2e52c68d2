//! The jobs that talk to the GPU. They read the frame packet, never the scene.

use frameweave_render::{Renderer, Textures};

use crate::error::Result;
use crate::param::Write;
use crate::stack::Packets;

/// `None` until the app is given something to draw to.
#[derive(Default)]
pub(crate) struct Gpu(pub(crate) Option<Renderer>);

pub(crate) fn upload(mut gpu: Write<Gpu>, mut textures: Write<Textures>) -> Result<()> {
    match &mut gpu.0 {
        Some(renderer) => renderer.upload(&mut textures)?,
        None => textures.skip_uploads(),
    }
    Ok(())
}

pub(crate) fn submit(mut gpu: Write<Gpu>, mut packets: Write<Packets>) -> Result<()> {
    Ok(gpu.0.as_mut().map_or(Ok(()), |renderer| renderer.submit(packets.drawn()))?)
}

pub(crate) fn present(mut gpu: Write<Gpu>) {
    if let Some(renderer) = &mut gpu.0 {
        renderer.present();
    }
}

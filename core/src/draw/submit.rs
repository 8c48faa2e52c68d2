//! The jobs that talk to the GPU. They read the frame packet, never the scene.

use std::mem::take;

use frameweave_render::raw::Passes;
use frameweave_render::{Error, Fonts, Meshes, Renderer, Textures};
use glam::UVec2;

use super::scenes::Packets;
use crate::error::Result;
use crate::schedule::{Read, Resources, Write};

/// How many lost devices in a row are replaced.
const MAX_LOSSES: u32 = 3;
/// A device that has lasted for this many frames ends such a row.
const PROVING_FRAMES: u32 = 300;

#[derive(Default)]
pub(crate) struct Gpu {
    /// `None` until the app is given something to draw to.
    pub(crate) renderer: Option<Renderer>,
    pub(crate) is_pipelined: bool,
    /// The packets hold a finished frame, which the next one is to submit.
    pub(crate) holds_a_frame: bool,
    /// An error would end the run, where a host that steps the app could go on.
    pub(crate) is_in_window: bool,
    pub(crate) losses: u32,
    pub(crate) frames_since_loss: u32,
}

impl Gpu {
    fn send(&mut self, packets: &mut Packets, passes: &mut Passes) -> Result<()> {
        let Some(renderer) = &mut self.renderer else { return Ok(()) };
        self.frames_since_loss = self.frames_since_loss.saturating_add(1);
        renderer.submit(packets.drawn(), passes).or_else(|error| self.recover(error, packets))
    }

    /// If a lost device is behind `error`, replaces it and drops this frame. The next sends all
    /// data again. If there is to be no new device, the app is left with nothing to draw to.
    #[cold]
    fn recover(&mut self, error: Error, packets: &mut Packets) -> Result<()> {
        let Some(lost) = self.renderer.take_if(|renderer| renderer.is_lost()) else {
            return Err(error.into());
        };
        let is_in_a_row = take(&mut self.frames_since_loss) < PROVING_FRAMES;
        self.losses = if is_in_a_row { self.losses + 1 } else { 1 };
        self.holds_a_frame = false;
        let reopened = if self.losses > MAX_LOSSES {
            Err(format!("it was lost {} times in a row", self.losses))
        } else {
            log::warn!("the graphics device was lost; opening a new one");
            lost.reopen().map_err(|error| format!("it was lost, and no other opened: {error}"))
        };
        packets.write_to(reopened.as_ref().ok());
        self.renderer = Some(reopened.map_err(|cause| Error::Device { cause })?);
        // A frame that is begun and not submitted has no screenshot, rather than a blank one.
        packets.all.iter_mut().for_each(|packet| _ = packet.begin());
        Ok(())
    }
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
        Gpu { renderer: Some(renderer), is_in_window, .. } => {
            for outcome in [renderer.upload(&mut textures), renderer.upload_meshes(&mut meshes)] {
                match outcome {
                    Ok(()) => {}
                    // Submit replaces the device.
                    Err(_) if renderer.is_lost() => {}
                    Err(error) if *is_in_window => log::error!("an upload is left out: {error}"),
                    Err(error) => return Err(error.into()),
                }
            }
        }
    }
    Ok(())
}

/// A frame that is still held means that the loop has lost the jobs that submit it.
pub(crate) fn submit(
    mut gpu: Write<Gpu>,
    mut packets: Write<Packets>,
    mut fonts: Write<Fonts>,
    mut passes: Write<Passes>,
) -> Result<()> {
    let Some(renderer) = &mut gpu.renderer else { return Ok(()) };
    if let Err(error) = renderer.upload_glyphs(&mut fonts) {
        return gpu.recover(error, &mut packets);
    }
    gpu.holds_a_frame = gpu.is_pipelined && !gpu.holds_a_frame;
    if gpu.holds_a_frame { Ok(()) } else { gpu.send(&mut packets, &mut passes) }
}

pub(crate) fn submit_held(
    mut gpu: Write<Gpu>,
    mut packets: Write<Packets>,
    mut passes: Write<Passes>,
) -> Result<()> {
    if take(&mut gpu.holds_a_frame) { gpu.send(&mut packets, &mut passes) } else { Ok(()) }
}

pub(crate) fn present(mut gpu: Write<Gpu>) {
    if let Some(renderer) = &mut gpu.renderer {
        renderer.present();
    }
}

/// For when no next frame will, or not at this size.
pub(crate) fn show_held_frame(from: &Resources) -> Result<()> {
    submit_held(Write::from(from)?, Write::from(from)?, Write::from(from)?)?;
    Write::from(from).map(present)
}

/// Returns the size, cut down to what the device can draw.
pub(crate) fn resize(from: &Resources, size: UVec2) -> Result<UVec2> {
    show_held_frame(from)?;
    let mut gpu = Write::<Gpu>::from(from)?;
    Ok(gpu.renderer.as_mut().map_or(size, |renderer| {
        renderer.resize(size);
        renderer.size()
    }))
}

impl Packets {
    /// Makes each packet send all its data anew, to `renderer` or to nothing.
    pub(crate) fn write_to(&mut self, renderer: Option<&Renderer>) {
        match renderer {
            Some(renderer) => self.all.iter_mut().for_each(|packet| renderer.attach(packet)),
            None => self.all.fill_with(Default::default),
        }
    }
}

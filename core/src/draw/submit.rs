//! The jobs that talk to the GPU. They read the frame packet, never the scene.

use std::mem::take;

use frameweave_render::raw::Passes;
use frameweave_render::{Effects, Error, Fonts, Materials, Meshes, Packet, Renderer, Textures};
use glam::UVec2;

use super::scenes::Packets;
use crate::error::Result;
use crate::schedule::{Read, Resources, Write};

/// The most lost devices in a row that are replaced.
const MAX_LOSSES: u32 = 3;
/// A device that lasts this many frames resets the count of losses in a row.
const PROVING_FRAMES: u32 = 300;

#[derive(Default)]
pub(crate) struct Gpu {
    /// `None` until the app is given something to draw to.
    pub(crate) renderer: Option<Renderer>,
    pub(crate) is_pipelined: bool,
    /// Whether the packets hold a finished frame that pipelining has left for the next frame to
    /// submit.
    pub(crate) holds_a_frame: bool,
    /// Whether the app runs in a window. A failed upload is then only logged, because an error
    /// would end the run. A host that steps the app gets the error, and can go on.
    pub(crate) is_in_window: bool,
    /// Whether a lost device has been replaced since a window last cleared this.
    pub(crate) has_new_device: bool,
    pub(crate) losses: u32,
    pub(crate) frames_since_loss: u32,
}

impl Gpu {
    fn send(&mut self, packets: &mut Packets, passes: &mut Passes) -> Result<()> {
        let Some(renderer) = &mut self.renderer else { return Ok(()) };
        self.frames_since_loss = self.frames_since_loss.saturating_add(1);
        renderer
            .submit(packets.drawn(), passes)
            .or_else(|error| self.recover(error, packets, passes))
    }

    /// Replaces the device if `error` came from losing it. This frame is dropped, and the next one
    /// sends all data again. If no new device opens, the app is left with nothing to draw to.
    #[cold]
    fn recover(&mut self, error: Error, packets: &mut Packets, passes: &mut Passes) -> Result<()> {
        let Some(lost) = self.renderer.take_if(|renderer| renderer.is_lost()) else {
            return Err(error.into());
        };
        let is_in_a_row = take(&mut self.frames_since_loss) < PROVING_FRAMES;
        self.losses = if is_in_a_row { self.losses + 1 } else { 1 };
        (self.holds_a_frame, self.has_new_device) = (false, true);
        packets.all.iter_mut().for_each(Packet::detach);
        passes.tell_of_lost_device();
        let reopened = if self.losses > MAX_LOSSES {
            Err(format!("it was lost {} times in a row", self.losses))
        } else {
            log::warn!("the graphics device was lost; opening a new one");
            lost.reopen().map_err(|error| format!("it was lost, and no other opened: {error}"))
        };
        packets.write_to(reopened.as_ref().ok());
        self.renderer = Some(reopened.map_err(|cause| Error::Device { cause })?);
        // Marks the packets as begun, so that a screenshot now gives an error and not a blank
        // picture.
        packets.all.iter_mut().for_each(|packet| _ = packet.begin());
        Ok(())
    }
}

pub(crate) fn holds_a_frame(gpu: Read<Gpu>) -> bool {
    gpu.holds_a_frame
}

/// The job that uploads textures and meshes. It does nothing while a frame is held back, because
/// that frame may use assets that have been released since.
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
                    // The submit that follows replaces the lost device.
                    Err(_) if renderer.is_lost() => {}
                    Err(error) if *is_in_window => log::error!("an upload is left out: {error}"),
                    Err(error) => return Err(error.into()),
                }
            }
        }
    }
    Ok(())
}

/// The job that submits the packets, or with pipelining holds them back for the next frame. If a
/// frame is still held here, the user has removed the jobs that submit it, so this job does.
pub(crate) fn submit(
    mut gpu: Write<Gpu>,
    mut packets: Write<Packets>,
    (mut fonts, materials, effects): (Write<Fonts>, Read<Materials>, Read<Effects>),
    mut passes: Write<Passes>,
) -> Result<()> {
    let Some(renderer) = &mut gpu.renderer else { return Ok(()) };
    renderer.upload_materials(&materials, &effects);
    if let Err(error) = renderer.upload_glyphs(&mut fonts) {
        return gpu.recover(error, &mut packets, &mut passes);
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

/// Submits and presents the frame that pipelining held back. Called when the app stops, and before
/// a resize or a screenshot.
pub(crate) fn show_held_frame(from: &Resources) -> Result<()> {
    submit_held(Write::from(from)?, Write::from(from)?, Write::from(from)?)?;
    Write::from(from).map(present)
}

/// Resizes the target. Returns the new size, which is cut down to what the device can draw.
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

//! Direct access to wgpu: passes of your own, at a chosen place in the frame.
//!
//! What is written against this module follows wgpu's versions, unlike the rest of the API.

use std::any::{Any, type_name};
use std::fmt;

use frameweave_jobs::contain_panic;
use glam::{Mat4, UVec2};
#[doc(no_inline)]
pub use wgpu;

#[doc(inline)]
pub use crate::packet::Area;

/// GPU work of your own: render passes, compute passes or copies.
pub trait Pass: Any + Send + Sync {
    /// Records this frame's commands, on the thread that submits. It is not called in a frame
    /// that draws nothing, as when the window is minimised.
    ///
    /// If it panics or wgpu refuses its commands, they are dropped, the rest of the frame is drawn,
    /// and the frame ends with an error that names the pass.
    fn record(&mut self, context: &mut PassContext<'_>);

    /// Drops all that the pass has made with a device that is lost. Direct3D 12 opens no new one
    /// until it has.
    fn device_lost(&mut self) {}
}

/// Where in the frame a pass runs. Passes of one place run in the order inserted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum PassPlace {
    /// Before any camera, on a target of transparent black.
    First,
    /// After the cameras of this order and their effects, in the topmost scene that has one. With none, never.
    AfterCamera(i32),
    /// After all cameras and effects.
    Last,
}

/// What a pass has to work with.
#[derive(Debug)]
#[non_exhaustive]
pub struct PassContext<'a> {
    /// The device that draws the frame.
    pub device: &'a wgpu::Device,
    /// The device's queue. All work that comes before the pass has been submitted to it.
    pub queue: &'a wgpu::Queue,
    /// An encoder for this pass alone, submitted when it returns.
    pub encoder: &'a mut wgpu::CommandEncoder,
    /// The picture so far, with premultiplied alpha. Its `texture()` can be the source of a copy.
    pub target: &'a wgpu::TextureView,
    /// The target's format, which is 8-bit sRGB. Under HDR it is 16-bit float until `PassPlace::Last`.
    pub format: wgpu::TextureFormat,
    /// The target's size in pixels.
    pub size: UVec2,
    /// After a camera, its matrix from the world to clip space, where depth 1 is near and 0 far.
    pub view_projection: Option<Mat4>,
    /// After a camera, its part of the target. Otherwise the whole.
    pub area: Area,
    /// After a camera that has meshes in view and no MSAA, their depth, in [`Self::DEPTH_FORMAT`].
    pub depth: Option<&'a wgpu::TextureView>,
    /// A number that differs for each new device. When it changes, make your GPU objects again.
    pub device_number: u64,
}

impl PassContext<'_> {
    /// The format of [`depth`](Self::depth). Test against it with `GreaterEqual`.
    pub const DEPTH_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;
}

/// The passes that run in each frame, at most one of each type.
#[derive(Debug, Default)]
pub struct Passes(pub(crate) Vec<InsertedPass>);

impl Passes {
    /// Adds a pass, dropping any other of its type.
    pub fn insert<P: Pass>(&mut self, place: PassPlace, pass: P) {
        // The old pass drops last, so that a panic in its `Drop` does not lose the new one.
        let _old = self.remove::<P>();
        self.0.push(InsertedPass { place, name: type_name::<P>(), pass: Box::new(pass) });
    }

    /// The pass of a type, to hand it data or take its results.
    pub fn get_mut<P: Pass>(&mut self) -> Option<&mut P> {
        self.0.iter_mut().find_map(|inserted| (&mut *inserted.pass as &mut dyn Any).downcast_mut())
    }

    #[doc(hidden)]
    pub fn tell_of_lost_device(&mut self) {
        for InsertedPass { name, pass, .. } in &mut self.0 {
            if let Err(message) = contain_panic(|| pass.device_lost()) {
                log::error!("the pass `{name}` panicked as its device was lost: {message}");
            }
        }
    }

    /// Takes out the pass of a type.
    pub fn remove<P: Pass>(&mut self) -> Option<P> {
        let index = self.0.iter().position(|inserted| (&*inserted.pass as &dyn Any).is::<P>())?;
        (self.0.remove(index).pass as Box<dyn Any>).downcast().ok().map(|pass| *pass)
    }
}

/// Drops the passes one by one, since a second panic during the first would abort the process.
impl Drop for Passes {
    fn drop(&mut self) {
        for InsertedPass { name, pass, .. } in self.0.drain(..) {
            if let Err(message) = contain_panic(|| drop(pass)) {
                log::error!("dropping the pass `{name}` panicked: {message}");
            }
        }
    }
}

pub(crate) struct InsertedPass {
    pub(crate) place: PassPlace,
    pub(crate) name: &'static str,
    pub(crate) pass: Box<dyn Pass>,
}

impl fmt::Debug for InsertedPass {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} at {:?}", self.name, self.place)
    }
}

//! What can go wrong between an image file and the screen.

use std::fmt;
use std::path::PathBuf;

use crate::Backend;

/// A result whose error is this crate's.
pub type Result<T, E = Error> = std::result::Result<T, E>;

// The limits that the messages below name.
pub(crate) const MAX_IMAGE_SIDE: u32 = 8192;
pub(crate) const MAX_SLOTS: u32 = 1 << 28;

pub(crate) const DRIVER_HINT: &str = "to get a picture, install a graphics driver \
    (on Debian and Ubuntu: apt install mesa-vulkan-drivers libvulkan1)";

/// Why an image could not be used, or a frame not drawn.
#[derive(thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message shows what its fields mean")]
pub enum Error {
    /// An image file is missing, broken or too large.
    #[error("cannot open the image {}: {cause}", path.display())]
    OpenImage { path: PathBuf, cause: String },
    /// The bytes of an image file are broken, or the image is too large.
    #[error("cannot decode the image: {cause}")]
    DecodeImage { cause: String },
    /// An image could not be written.
    #[error("cannot save the image {}: {cause}", path.display())]
    SaveImage { path: PathBuf, cause: String },
    /// An image is empty or too large.
    #[error("the size is {width}x{height}, but each side must be 1 to {MAX_IMAGE_SIDE} pixels")]
    ImageSize { width: u32, height: u32 },
    /// Pixel data does not match its stated size.
    #[error("a {width}x{height} RGBA image has {expected} bytes, but {found} were given")]
    ImageBytes { width: u32, height: u32, expected: usize, found: usize },
    /// A font file is missing, broken or too large.
    #[error("cannot open the font {}: {cause}", path.display())]
    OpenFont { path: PathBuf, cause: String },
    /// Bytes given as a font are not a sound one.
    #[error("cannot read the font: {cause}")]
    ReadFont { cause: String },
    /// Nothing on this computer can draw with the backend.
    #[error("no graphics adapter for the backend {backend} ({cause}); {DRIVER_HINT}")]
    NoAdapter { backend: Backend, cause: String },
    /// The noop backend was asked for a picture.
    #[error("the noop backend has no pixels, so it cannot {action}; choose another backend")]
    NoPixels { action: &'static str },
    /// A window cannot be drawn to.
    #[error("cannot draw to the window: {cause}")]
    Surface { cause: String },
    /// A scene has more sprites and meshes than any device is given.
    #[error("{slots} instances are too many: a scene holds {MAX_SLOTS} at most")]
    TooManySlots { slots: u32 },
    /// A write went past the packet's `slots`.
    #[error("slot {slot} was written, but the packet has only {slots} slots")]
    SlotOutOfRange { slot: u64, slots: u32 },
    /// A texture is larger than the device allows.
    #[error("a texture is {width}x{height}, but this graphics device allows {limit} pixels a side")]
    TextureTooLarge { width: u32, height: u32, limit: u32 },
    /// A texture id is stale, or cannot be changed.
    #[error(
        "texture {id} cannot be changed: it was released, is built in, is drawn to or is of another store"
    )]
    NoTexture { id: u32 },
    /// Positions, indices and attributes do not make a mesh.
    #[error("cannot make the mesh: {cause}")]
    Geometry { cause: String },
    /// A mesh is larger than the device allows.
    #[error("mesh {id} takes {bytes} bytes, but this graphics device allows {limit}; split it")]
    MeshTooLarge { id: u32, bytes: u64, limit: u64 },
    /// A mesh id is stale.
    #[error("mesh {id} cannot be released: it already was, or is of another store")]
    NoMesh { id: u32 },
    /// A user's pass panicked or misused wgpu. The rest of the frame was drawn.
    #[error("the pass `{name}` failed: {cause}")]
    Pass { name: &'static str, cause: String },
    /// A packet was given to a renderer that it does not write to.
    #[error("the packet is not attached to this renderer; call `attach` first")]
    NotAttached,
    /// A screenshot was asked of a frame that never reached the GPU.
    #[error("the last frame was not submitted, so there is no picture of it")]
    NotSubmitted,
    /// The device reported an error, or was lost.
    #[error("the graphics device failed: {cause}")]
    Device { cause: String },
    /// A material's shader cannot be read, or does not compile. `line` counts from 1 in its own text.
    #[error("the shader{} was refused{}: {cause}",
        path.as_ref().map(|path| format!(" {}", path.display())).unwrap_or_default(),
        line.map(|line| format!(" at line {line}")).unwrap_or_default())]
    Shader { path: Option<PathBuf>, line: Option<u32>, cause: String },
    /// A material's id is not one that can be changed.
    #[error("material {id} cannot be changed: it is built in, or is of another store")]
    NoMaterial { id: u8 },
    /// There is no room for one more of something.
    #[error("there can be at most {limit} {what}")]
    TooMany { what: &'static str, limit: usize },
    /// What is drawn to a target shows that target, directly or through others.
    #[error(
        "the targets {textures:?} cannot be drawn: one needs its own picture; keep what shows a target off the layers of its camera"
    )]
    TargetCycle { textures: Vec<u32> },
}

/// The message, since this is what a `main` that returns the error prints.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

//! Pixels in memory, and the files that hold them.

use std::fmt;
use std::io::{BufRead, Cursor, Seek};
use std::path::Path;

use frameweave_jobs::{BoxError, contain_panic};
use glam::UVec2;
use image::codecs::png::PngEncoder;
use image::{DynamicImage, ExtendedColorType, ImageDecoder, ImageEncoder, ImageReader};

use crate::{Error, Result};

/// Rows of sRGB pixels with straight alpha, the top row first.
#[derive(Clone, PartialEq, Eq)]
pub struct Image {
    size: UVec2,
    bytes: Vec<u8>,
}

impl Image {
    /// The most pixels along either side.
    pub const MAX_SIDE: u32 = crate::error::MAX_IMAGE_SIDE;

    /// An image from four bytes a pixel.
    pub fn from_rgba(width: u32, height: u32, bytes: Vec<u8>) -> Result<Self> {
        check_size(width, height)?;
        let (expected, found) = (width as usize * height as usize * 4, bytes.len());
        if found != expected {
            return Err(Error::ImageBytes { width, height, expected, found });
        }
        Ok(Self { size: UVec2::new(width, height), bytes })
    }

    /// Reads a PNG or JPEG file, whatever its extension, and applies its EXIF orientation.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        read(path).map_err(|cause| Error::OpenImage { path: path.into(), cause: cause.to_string() })
    }

    /// As [`open`](Self::open), from the contents of a file.
    pub fn decode(bytes: &[u8]) -> Result<Self> {
        decode(ImageReader::new(Cursor::new(bytes)))
            .map_err(|cause| Error::DecodeImage { cause: cause.to_string() })
    }

    /// Writes a PNG file.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        self.encode(path)
            .map_err(|cause| Error::SaveImage { path: path.into(), cause: cause.to_string() })
    }

    /// The width and height.
    pub fn size(&self) -> UVec2 {
        self.size
    }

    /// Four bytes for each pixel, as [`from_rgba`](Self::from_rgba) takes them.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The pixel `x` from the left and `y` from the top. Outside the image it is all zeros.
    pub fn pixel(&self, x: u32, y: u32) -> [u8; 4] {
        if x >= self.size.x || y >= self.size.y {
            return [0; 4];
        }
        self.bytes.as_chunks().0[(y * self.size.x + x) as usize]
    }

    fn encode(&self, path: &Path) -> Result<(), BoxError> {
        let (mut png, UVec2 { x, y }) = (Vec::new(), self.size);
        PngEncoder::new(&mut png).write_image(&self.bytes, x, y, ExtendedColorType::Rgba8)?;
        Ok(std::fs::write(path, png)?)
    }
}

impl fmt::Debug for Image {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Image").field("size", &self.size).finish_non_exhaustive()
    }
}

fn check_size(width: u32, height: u32) -> Result<()> {
    let fits = [width, height].iter().all(|side| (1..=Image::MAX_SIDE).contains(side));
    if fits { Ok(()) } else { Err(Error::ImageSize { width, height }) }
}

fn read(path: &Path) -> Result<Image, BoxError> {
    // Opening a pipe could wait for ever.
    if !path.metadata()?.is_file() {
        return Err("it is not a file".into());
    }
    decode(ImageReader::open(path)?)
}

fn decode(reader: ImageReader<impl BufRead + Seek>) -> Result<Image, BoxError> {
    let reader = reader.with_guessed_format()?;
    if !reader.format().is_some_and(|format| format.reading_enabled()) {
        return Err("it is neither PNG nor JPEG".into());
    }
    // A decoder may panic on a damaged file, and that must not end the app.
    contain_panic(|| upright(reader.into_decoder()?))?
}

/// Decodes the pixels and applies the orientation. `ImageReader::decode` is not used, because its
/// memory limit would refuse the largest 16-bit image that we allow.
fn upright(mut decoder: impl ImageDecoder) -> Result<Image, BoxError> {
    // The size is checked from the header, before any memory is spent on pixels.
    let (width, height) = decoder.dimensions();
    check_size(width, height)?;
    let orientation = decoder.orientation()?;
    let mut image = DynamicImage::from_decoder(decoder)?;
    image.apply_orientation(orientation);
    Ok(Image::from_rgba(image.width(), image.height(), image.into_rgba8().into_raw())?)
}

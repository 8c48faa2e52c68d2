//! Pixels in memory, and the files that hold them.

use std::fmt;
use std::io::{BufRead, Cursor, Seek};
use std::path::Path;

use frameweave_jobs::{BoxError, contain_panic};
use glam::UVec2;
use image::codecs::png::PngEncoder;
use image::metadata::Orientation;
use image::{
    DynamicImage, ExtendedColorType, ImageDecoder, ImageEncoder, ImageFormat, ImageReader,
};

use super::jpeg::Jpeg;
use crate::{Error, Result};

/// Rows of sRGB pixels with straight alpha, the top row first.
#[derive(Clone, PartialEq, Eq)]
pub struct Image {
    size: UVec2,
    bytes: Vec<u8>,
    pub(crate) mipmaps: Vec<Vec<u8>>,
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
        Ok(Self { size: UVec2::new(width, height), bytes, mipmaps: Vec::new() })
    }

    /// Adds smaller copies, so that it does not shimmer when it is drawn small with
    /// [`Filter::Linear`](crate::Filter::Linear). They take a third more memory. A sprite's region
    /// still shows nothing of its neighbours in an atlas.
    #[must_use]
    pub fn with_mipmaps(self) -> Self {
        Self { mipmaps: super::mipmaps::levels(self.size, &self.bytes), ..self }
    }

    /// Whether it has [mipmaps](Self::with_mipmaps).
    pub fn has_mipmaps(&self) -> bool {
        !self.mipmaps.is_empty()
    }

    /// Reads a PNG or JPEG file, whatever its extension, and applies its EXIF orientation. A file
    /// that is cut short is an error. Colour profiles are ignored: the pixels are taken as sRGB.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        read(path).map_err(|cause| Error::OpenImage { path: path.into(), cause: cause.to_string() })
    }

    /// As [`open`](Self::open), from the contents of a file.
    pub fn decode(bytes: &[u8]) -> Result<Self> {
        decode_bytes(bytes, Exif::Apply)
    }

    /// As [`decode`](Self::decode), but ignores any EXIF orientation, as glTF asks.
    pub fn decode_as_stored(bytes: &[u8]) -> Result<Self> {
        decode_bytes(bytes, Exif::Ignore)
    }

    /// Writes a PNG file. If that fails, an older file at `path` stays as it was.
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
        Ok(super::replace_file(path, &png).map(drop)?)
    }
}

impl fmt::Debug for Image {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Image").field("size", &self.size).finish_non_exhaustive()
    }
}

pub(super) fn check_size(width: u32, height: u32) -> Result<()> {
    let fits = [width, height].iter().all(|side| (1..=Image::MAX_SIDE).contains(side));
    if fits { Ok(()) } else { Err(Error::ImageSize { width, height }) }
}

/// What to do with a file's EXIF orientation.
#[derive(Clone, Copy, PartialEq)]
enum Exif {
    Apply,
    Ignore,
}

fn read(path: &Path) -> Result<Image, BoxError> {
    // Opening a pipe could wait for ever.
    if !path.metadata()?.is_file() {
        return Err("it is not a file".into());
    }
    decode(ImageReader::open(path)?, Exif::Apply)
}

fn decode_bytes(bytes: &[u8], exif: Exif) -> Result<Image> {
    decode(ImageReader::new(Cursor::new(bytes)), exif)
        .map_err(|cause| Error::DecodeImage { cause: cause.to_string() })
}

fn decode(reader: ImageReader<impl BufRead + Seek>, exif: Exif) -> Result<Image, BoxError> {
    let reader = reader.with_guessed_format()?;
    // A decoder may panic on a damaged file, and that must not end the app.
    let (mut image, orientation) = contain_panic(|| match reader.format() {
        Some(ImageFormat::Jpeg) => decode_jpeg(reader.into_inner()),
        Some(format) if format.reading_enabled() => decode_with(reader.into_decoder()?),
        _ => Err("it is neither PNG nor JPEG".into()),
    })??;
    if exif == Exif::Apply {
        image.apply_orientation(orientation);
    }
    Ok(Image::from_rgba(image.width(), image.height(), image.into_rgba8().into_raw())?)
}

/// `ImageReader::decode` is not used, because its memory limit would refuse the largest 16-bit
/// image that we allow.
fn decode_with(mut decoder: impl ImageDecoder) -> Result<(DynamicImage, Orientation), BoxError> {
    // The size is checked from the header, before any memory is spent on pixels.
    let (width, height) = decoder.dimensions();
    check_size(width, height)?;
    let orientation = decoder.orientation()?;
    Ok((DynamicImage::from_decoder(decoder)?, orientation))
}

fn decode_jpeg(mut file: impl BufRead) -> Result<(DynamicImage, Orientation), BoxError> {
    let mut bytes = Vec::new();
    file.read_to_end(&mut bytes)?;
    let jpeg = Jpeg::read_headers(&bytes)?;
    let (width, height) = jpeg.size();
    check_size(width, height)?;
    let orientation = jpeg.orientation();
    Ok((jpeg.decode()?.into(), orientation))
}

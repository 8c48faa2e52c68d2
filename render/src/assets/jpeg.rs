//! JPEG decoding that refuses an incomplete picture.
//!
//! The `image` crate runs this same decoder in its lenient mode, which fills whatever is missing
//! with grey and reports success. So the decoder is called directly.

use image::RgbImage;
use image::metadata::Orientation;
use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

/// A JPEG file whose headers have been read.
pub(super) struct Jpeg<'a>(JpegDecoder<ZCursor<&'a [u8]>>);

impl<'a> Jpeg<'a> {
    pub(super) fn read_headers(bytes: &'a [u8]) -> Result<Self, String> {
        if !bytes.starts_with(&[0xff, START_OF_IMAGE]) {
            return Err("it is neither PNG nor JPEG".to_owned());
        }
        check_complete(bytes).map_err(|cause| format!("the JPEG is cut short: {cause}"))?;
        // Headers are read leniently, since some programs leave harmless bytes between them. The
        // caller checks the size.
        let options = DecoderOptions::default()
            .set_strict_mode(false)
            .set_max_width(usize::MAX)
            .set_max_height(usize::MAX)
            .jpeg_set_out_colorspace(ColorSpace::RGB);
        let mut decoder = JpegDecoder::new_with_options(ZCursor::new(bytes), options);
        decoder.decode_headers().map_err(|cause| format!("the JPEG cannot be read: {cause}"))?;
        decoder.set_options(options.set_strict_mode(true));
        Ok(Self(decoder))
    }

    pub(super) fn size(&self) -> (u32, u32) {
        self.0.info().map_or((0, 0), |info| (info.width.into(), info.height.into()))
    }

    pub(super) fn orientation(&self) -> Orientation {
        let exif = self.0.exif().and_then(|exif| Orientation::from_exif_chunk(exif));
        exif.unwrap_or(Orientation::NoTransforms)
    }

    pub(super) fn decode(mut self) -> Result<RgbImage, String> {
        let (width, height) = self.size();
        let mut image = RgbImage::new(width, height);
        self.0.decode_into(&mut image).map_err(|cause| format!("the JPEG is damaged: {cause}"))?;
        Ok(image)
    }
}

// A marker is the byte 0xff and then one of these codes.
const PROGRESSIVE_FRAME: u8 = 0xc2;
const START_OF_IMAGE: u8 = 0xd8;
const END_OF_IMAGE: u8 = 0xd9;
const START_OF_SCAN: u8 = 0xda;

/// Finds the cuts that the decoder misses even in its strict mode. It takes the zeros of an
/// unfinished download for pixels, and it accepts a progressive picture after any of its scans.
fn check_complete(mut bytes: &[u8]) -> Result<(), &'static str> {
    // For each component of a progressive picture, a bit for each of the 64 coefficients that no
    // scan has yet given in full.
    let mut missing = [0_u64; 256];
    loop {
        match next_segment(&mut bytes).ok_or("it has no end-of-image marker")? {
            (END_OF_IMAGE, _) if missing == [0; 256] => return Ok(()),
            (END_OF_IMAGE, _) => return Err("its last progressive scans are missing"),
            // The precision, size and count come first. Each component starts with its id.
            (PROGRESSIVE_FRAME, [_, _, _, _, _, _, components @ ..]) => {
                components.iter().step_by(3).for_each(|&id| missing[usize::from(id)] = u64::MAX);
            }
            // The low half of the last byte counts the bits that are left for later scans.
            (START_OF_SCAN, &[_, ref components @ .., first, last, bits]) if bits & 0xf == 0 => {
                let band = (first..=last.min(63)).fold(0, |band, index| band | 1 << index);
                components.iter().step_by(2).for_each(|&id| missing[usize::from(id)] &= !band);
            }
            _ => {}
        }
    }
}

/// Takes the next marker's code and contents from `bytes`, passing over pixel data. The contents are
/// not searched for markers, since an embedded thumbnail has its own.
fn next_segment<'a>(bytes: &mut &'a [u8]) -> Option<(u8, &'a [u8])> {
    loop {
        *bytes = &bytes[bytes.iter().position(|&byte| byte == 0xff)? + 1..];
        match **bytes {
            [END_OF_IMAGE, ..] => return Some((END_OF_IMAGE, &[])),
            // An escaped 0xff in pixel data, a fill byte, or a marker that has no contents.
            [0 | 1 | 0xff | 0xd0..=START_OF_IMAGE, ..] => {}
            [code, high, low, ref rest @ ..] => {
                // The length counts its own two bytes.
                let length = usize::from(u16::from_be_bytes([high, low])).saturating_sub(2);
                let (contents, rest) = rest.split_at_checked(length)?;
                *bytes = rest;
                return Some((code, contents));
            }
            _ => return None,
        }
    }
}

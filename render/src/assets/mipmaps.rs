//! Smaller copies of an image, for drawing it small.

use glam::UVec2;

use super::color::{from_byte, to_byte, to_linear, to_srgb};

/// Each level after the first, down to the last that has a pixel along both sides. A pixel of level n
/// is the mean of exactly 2ⁿ × 2ⁿ pixels, which is how the shader knows those inside an atlas's region.
pub(super) fn levels(mut size: UVec2, bytes: &[u8]) -> Vec<Vec<u8>> {
    let linear: [f32; 256] = std::array::from_fn(|byte| to_linear(from_byte(byte as u8)));
    let mut levels = Vec::<Vec<u8>>::new();
    while size.min_element() > 1 {
        let (above, width) =
            (levels.last().map_or(bytes, Vec::as_slice).as_chunks::<4>().0, size.x);
        size /= 2;
        let mean = |index: u32| {
            let first = (index / size.x * width + index % size.x) as usize * 2;
            let four = [0, 1, width as usize, width as usize + 1].map(|it| above[first + it]);
            let alpha: f32 = four.iter().map(|pixel| from_byte(pixel[3])).sum();
            // The colour of an invisible pixel must not show.
            let weight =
                |pixel: &[u8; 4]| if alpha > 0.0 { from_byte(pixel[3]) / alpha } else { 0.25 };
            let channel = |it: usize| {
                four.iter().map(|pixel| linear[usize::from(pixel[it])] * weight(pixel)).sum()
            };
            let [red, green, blue] = [0, 1, 2].map(|it| to_byte(to_srgb(channel(it))));
            [red, green, blue, to_byte(alpha / 4.0)]
        };
        levels.push((0..size.element_product()).flat_map(mean).collect());
    }
    levels
}

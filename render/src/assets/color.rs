//! Colours, and the sRGB curve.

use std::ops::Mul;
use std::sync::LazyLock;

use bytemuck::{Pod, Zeroable};
use serde::{Deserialize, Serialize};

use crate::math::powf;

const FULL: u16 = u16::MAX;

/// A colour in linear light with straight alpha, 16 bits a channel. The default is white.
///
/// Constructors clamp to `0..=1`. All but [`from_linear`](Self::from_linear) take sRGB, as colour
/// pickers give it. Multiplying two colours tints one with the other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Pod, Zeroable, Serialize, Deserialize)]
#[repr(transparent)]
pub struct Color([u16; 4]);

impl Color {
    /// Opaque white, the tint that changes nothing.
    pub const WHITE: Self = Self([FULL; 4]);
    /// Opaque black.
    pub const BLACK: Self = Self([0, 0, 0, FULL]);
    /// Opaque red.
    pub const RED: Self = Self([FULL, 0, 0, FULL]);
    /// Opaque green.
    pub const GREEN: Self = Self([0, FULL, 0, FULL]);
    /// Opaque blue.
    pub const BLUE: Self = Self([0, 0, FULL, FULL]);
    /// No colour at all.
    pub const TRANSPARENT: Self = Self([0; 4]);

    /// An opaque colour from sRGB channels.
    pub fn rgb(red: f32, green: f32, blue: f32) -> Self {
        Self::rgba(red, green, blue, 1.0)
    }

    /// A colour from sRGB channels and an opacity.
    pub fn rgba(red: f32, green: f32, blue: f32, alpha: f32) -> Self {
        Self([to_linear(red), to_linear(green), to_linear(blue), alpha].map(quantize))
    }

    /// A colour from red, green and blue in linear light, as glTF gives them, and an opacity.
    #[inline]
    pub fn from_linear(channels: [f32; 4]) -> Self {
        Self(channels.map(quantize))
    }

    /// An opaque colour from `0xRRGGBB`.
    pub fn hex(rgb: u32) -> Self {
        /// The channel for each byte. Programs call this for every spawn, and a power is slow.
        static CHANNELS: LazyLock<[u16; 256]> = LazyLock::new(|| {
            std::array::from_fn(|byte| quantize(to_linear(from_byte(byte as u8))))
        });
        let [_, red, green, blue] = rgb.to_be_bytes().map(|byte| CHANNELS[usize::from(byte)]);
        Self([red, green, blue, FULL])
    }

    /// An opaque colour from a hue in turns (0 and 1 are red), a saturation and a value.
    pub fn hsv(turns: f32, saturation: f32, value: f32) -> Self {
        let [red, green, blue] = [5.0, 3.0, 1.0].map(|offset: f32| {
            let sector = (offset + turns * 6.0).rem_euclid(6.0);
            value * (1.0 - saturation * sector.min(4.0 - sector).clamp(0.0, 1.0))
        });
        Self::rgb(red, green, blue)
    }

    /// The same colour with another opacity.
    #[inline]
    #[must_use]
    pub fn with_alpha(mut self, alpha: f32) -> Self {
        self.0[3] = quantize(alpha);
        self
    }

    /// The opacity, from 0 to 1.
    #[inline]
    pub fn alpha(self) -> f32 {
        self.to_linear()[3]
    }

    /// The colour as an image file would hold it: sRGB, then alpha.
    pub fn to_srgb8(self) -> [u8; 4] {
        let [red, green, blue, alpha] = self.to_linear();
        [to_srgb(red), to_srgb(green), to_srgb(blue), alpha].map(to_byte)
    }

    /// The channels as [`from_linear`](Self::from_linear) takes them.
    #[inline]
    pub fn to_linear(self) -> [f32; 4] {
        self.0.map(|channel| f32::from(channel) / f32::from(FULL))
    }
}

impl Default for Color {
    fn default() -> Self {
        Self::WHITE
    }
}

impl Mul for Color {
    type Output = Self;

    #[inline]
    fn mul(self, other: Self) -> Self {
        Self(std::array::from_fn(|channel| {
            // A rounded division by 65535, so that white is an exact identity.
            let product = u32::from(self.0[channel]) * u32::from(other.0[channel]) + 0x8000;
            ((product + (product >> 16)) >> 16) as u16
        }))
    }
}

/// Rounds a channel to 16 bits. The cast clamps it to the range, and turns NaN into 0.
#[inline]
fn quantize(value: f32) -> u16 {
    (value * f32::from(FULL) + 0.5) as u16
}

pub(crate) fn from_byte(byte: u8) -> f32 {
    f32::from(byte) / 255.0
}

pub(crate) fn to_byte(value: f32) -> u8 {
    (value * 255.0 + 0.5) as u8
}

pub(crate) fn to_linear(srgb: f32) -> f32 {
    if srgb <= 0.04045 { srgb / 12.92 } else { powf((srgb + 0.055) / 1.055, 2.4) }
}

pub(crate) fn to_srgb(linear: f32) -> f32 {
    if linear <= 0.003_130_8 { linear * 12.92 } else { 1.055 * powf(linear, 1.0 / 2.4) - 0.055 }
}

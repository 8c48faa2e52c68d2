//! The functions of `f32` that the platform's library would otherwise compute.

use std::f64::consts::{FRAC_2_PI, FRAC_PI_2};

/// Up to this angle, the first term that the short series leaves out is below half an `f32`'s last
/// bit.
const SMALL_ANGLE: f32 = 0.2;
/// Up to this angle, π/2 in two parts is precise enough to remove whole quarter turns.
const LARGE_ANGLE: f32 = 65_536.0;

/// The sine and the cosine of an angle.
#[inline(always)]
pub fn sin_cos(angle: f32) -> (f32, f32) {
    if angle.abs() > SMALL_ANGLE {
        return sin_cos_of_any(angle);
    }
    // A frame's turn is nearly always small, and there a short Taylor series is enough.
    let square = angle * angle;
    let sin = angle + angle * square * (square * (1.0 / 120.0) - 1.0 / 6.0);
    (sin, 1.0 + square * (square * (1.0 / 24.0 - square * (1.0 / 720.0)) - 0.5))
}

/// Removes whole quarter turns, and sums the Taylor series of the rest in `f64`. `libm` branches on
/// the quadrant, which makes it slower than the platform's library on angles that vary.
fn sin_cos_of_any(angle: f32) -> (f32, f32) {
    /// Adding this rounds an `f64` to a whole number, which is then in the low bits of the sum.
    const ROUNDER: f64 = (3_u64 << 51) as f64;
    /// The leading bits of π/2: so few that their product with a count of quarter turns is exact.
    const HIGH: f64 = FRAC_PI_2 as f32 as f64;
    /// The rest of π/2, with the part that `FRAC_PI_2` itself rounds away.
    const LOW: f64 = (FRAC_PI_2 - HIGH) + 6.123_233_995_736_766e-17;

    if angle.abs() > LARGE_ANGLE {
        return libm::sincosf(angle);
    }
    let rounded = f64::from(angle) * FRAC_2_PI + ROUNDER;
    let (quarters, quadrant) = (rounded - ROUNDER, (rounded.to_bits() % 4) as usize);
    let x = f64::from(angle) - quarters * HIGH - quarters * LOW;
    let (x2, x4) = (x * x, (x * x) * (x * x));
    // The terms are paired, so that the processor can work on several at once.
    let sin_tail = (x2 * (1.0 / 362_880.0) - 1.0 / 5040.0) - x4 * (1.0 / 39_916_800.0);
    let sin = x + x * x2 * ((x2 * (1.0 / 120.0) - 1.0 / 6.0) + x4 * sin_tail);
    let cos_tail = 1.0 / 40_320.0 - x2 * (1.0 / 3_628_800.0);
    let cos = (1.0 - x2 * 0.5) + x4 * ((1.0 / 24.0 - x2 * (1.0 / 720.0)) + x4 * cos_tail);
    let (sin, cos) = (sin as f32, cos as f32);
    let by_quadrant = [sin, cos, -sin, -cos];
    (by_quadrant[quadrant], by_quadrant[(quadrant + 1) % 4])
}

/// The sine of an angle.
#[inline]
pub fn sin(angle: f32) -> f32 {
    sin_cos(angle).0
}

/// The cosine of an angle.
#[inline]
pub fn cos(angle: f32) -> f32 {
    sin_cos(angle).1
}

/// The tangent of an angle.
pub fn tan(angle: f32) -> f32 {
    libm::tanf(angle)
}

/// The angle from -π/2 to π/2 that has this sine. It is NaN outside `-1..=1`.
pub fn asin(sine: f32) -> f32 {
    libm::asinf(sine)
}

/// The angle from 0 to π that has this cosine. It is NaN outside `-1..=1`.
pub fn acos(cosine: f32) -> f32 {
    libm::acosf(cosine)
}

/// The angle from -π/2 to π/2 that has this tangent.
pub fn atan(tangent: f32) -> f32 {
    libm::atanf(tangent)
}

/// The angle from -π to π between the x axis and the point (`x`, `y`).
pub fn atan2(y: f32, x: f32) -> f32 {
    libm::atan2f(y, x)
}

/// e to the power `x`.
pub fn exp(x: f32) -> f32 {
    libm::expf(x)
}

/// The natural logarithm.
pub fn ln(x: f32) -> f32 {
    libm::logf(x)
}

/// `base` to the power `exponent`.
pub fn powf(base: f32, exponent: f32) -> f32 {
    if base > 0.0 && base.is_finite() && exponent.is_finite() {
        // In `f64` this is both more precise and faster than `libm::powf`.
        libm::exp(f64::from(exponent) * libm::log(f64::from(base))) as f32
    } else {
        libm::powf(base, exponent)
    }
}

/// `base` to a whole power, by repeated squaring.
#[inline]
pub fn powi(mut base: f32, exponent: i32) -> f32 {
    let (mut product, mut bits) = (1.0, exponent.unsigned_abs());
    while bits != 0 {
        if bits & 1 == 1 {
            product *= base;
        }
        (base, bits) = (base * base, bits >> 1);
    }
    if exponent < 0 { 1.0 / product } else { product }
}

/// The distance from the origin to (`x`, `y`), with no overflow on the way.
pub fn hypot(x: f32, y: f32) -> f32 {
    libm::hypotf(x, y)
}

/// The cube root.
pub fn cbrt(x: f32) -> f32 {
    libm::cbrtf(x)
}

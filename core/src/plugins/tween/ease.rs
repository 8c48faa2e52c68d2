//! The curves along which a change is spread over its time.

use std::f32::consts::{FRAC_PI_2, TAU};

use serde::{Deserialize, Serialize};

use crate::math;

/// How a change is spread over its time. `In` shapes the start, `Out` the end, and `InOut` each half.
///
/// `Back` overshoots by a tenth, `Elastic` swings about, and `Bounce` rebounds like a ball.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the type's comment explains each part of their names")]
#[rustfmt::skip]
pub enum Ease {
    #[default]
    Linear,
    QuadIn, QuadOut, QuadInOut,
    CubicIn, CubicOut, CubicInOut,
    SineIn, SineOut, SineInOut,
    BackIn, BackOut, BackInOut,
    ElasticIn, ElasticOut,
    BounceIn, BounceOut,
}

impl Ease {
    /// The share of the change that is done after a share of its time. It is exactly 0 up to 0, and
    /// exactly 1 from 1.
    #[inline(always)]
    pub fn at(self, time: f32) -> f32 {
        let time = time.clamp(0.0, 1.0);
        // The commonest curves are exact at their ends as they are, and are kept in line.
        match self {
            Self::Linear => time,
            Self::QuadIn => quad(time),
            Self::QuadOut => out(quad, time),
            Self::QuadInOut => in_out(quad, time),
            _ => self.rarer_at(time),
        }
    }

    fn rarer_at(self, time: f32) -> f32 {
        match self {
            _ if time == 0.0 || time == 1.0 => time,
            Self::Linear | Self::QuadIn | Self::QuadOut | Self::QuadInOut => self.at(time),
            Self::CubicIn => cubic(time),
            Self::CubicOut => out(cubic, time),
            Self::CubicInOut => in_out(cubic, time),
            Self::SineIn => sine(time),
            Self::SineOut => out(sine, time),
            Self::SineInOut => in_out(sine, time),
            Self::BackIn => back(time),
            Self::BackOut => out(back, time),
            Self::BackInOut => in_out(back, time),
            Self::ElasticIn => elastic(time),
            Self::ElasticOut => out(elastic, time),
            Self::BounceIn => bounce(time),
            Self::BounceOut => out(bounce, time),
        }
    }
}

#[inline]
fn out(ease_in: impl Fn(f32) -> f32, time: f32) -> f32 {
    1.0 - ease_in(1.0 - time)
}

#[inline]
fn in_out(ease_in: impl Fn(f32) -> f32, time: f32) -> f32 {
    let half = 0.5 * ease_in(2.0 * time.min(1.0 - time));
    if time < 0.5 { half } else { 1.0 - half }
}

#[inline]
fn quad(time: f32) -> f32 {
    time * time
}

#[inline]
fn cubic(time: f32) -> f32 {
    time * time * time
}

fn sine(time: f32) -> f32 {
    1.0 - math::cos(time * FRAC_PI_2)
}

#[inline]
fn back(time: f32) -> f32 {
    const PULL: f32 = 1.70158;
    time * time * ((PULL + 1.0) * time - PULL)
}

fn elastic(time: f32) -> f32 {
    const PERIOD: f32 = 0.3;
    math::powf(2.0, 10.0 * (time - 1.0)) * math::cos((time - 1.0) * TAU / PERIOD)
}

/// Four arcs of one parabola, each twice as wide as the last. The widest ends at its top.
fn bounce(time: f32) -> f32 {
    let x = time * 2.75;
    let (middle, half_width) = match x {
        ..0.25 => (0.125, 0.125),
        0.25..0.75 => (0.5, 0.25),
        0.75..1.75 => (1.25, 0.5),
        _ => (2.75, 1.0),
    };
    half_width * half_width - (x - middle) * (x - middle)
}

//! Parsers for the values of flags. What they refuse is a usage error, before any work starts.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::str::FromStr;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use frameweave::{Backend, MAX_WORKERS, Scene, UVec2};
use frameweave_samples::Sample;

/// The side of the largest texture that every adapter can draw to.
const MAX_SIDE: u32 = 8192;

const BACKENDS: [(&str, Backend); 6] = [
    ("auto", Backend::Auto),
    ("noop", Backend::Noop),
    ("vulkan", Backend::Vulkan),
    ("metal", Backend::Metal),
    ("dx12", Backend::Dx12),
    ("gl", Backend::Gl),
];

pub(super) fn sample() -> impl TypedValueParser<Value = &'static Sample> {
    PossibleValuesParser::new(Sample::ALL.iter().map(|sample| sample.name))
        .try_map(|name| Sample::named(&name).ok_or("no such sample"))
}

pub(super) fn backend() -> impl TypedValueParser<Value = Backend> {
    PossibleValuesParser::new(BACKENDS.map(|(name, _)| name)).try_map(|name| {
        BACKENDS.iter().find(|known| known.0 == name).map(|known| known.1).ok_or("no such backend")
    })
}

pub(super) fn nodes(text: &str) -> Result<usize, String> {
    within(text, 0..=Scene::MAX_NODES)
}

pub(super) fn workers(text: &str) -> Result<usize, String> {
    within(text, 1..=MAX_WORKERS)
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum WorkerChoice {
    Count(usize),
    Auto,
}

pub(super) fn worker_choice(text: &str) -> Result<WorkerChoice, String> {
    match text {
        "auto" => Ok(WorkerChoice::Auto),
        _ => workers(text).map(WorkerChoice::Count).map_err(|expected| expected + ", or `auto`"),
    }
}

pub(super) fn frames(text: &str) -> Result<u32, String> {
    within(text, 1..=u32::MAX)
}

/// An interval needs at least two rounds.
pub(super) fn rounds(text: &str) -> Result<u32, String> {
    within(text, 2..=10_000)
}

pub(super) fn rollback(text: &str) -> Result<usize, String> {
    within(text, 1..=4096)
}

pub(super) fn player(text: &str) -> Result<usize, String> {
    within(text, 0..=1)
}

pub(super) fn link_steps(text: &str) -> Result<usize, String> {
    #[cfg(feature = "net")]
    const MOST: usize = frameweave::Link::MAX_STEPS;
    // `--connect` is refused then, which says more than a limit would.
    #[cfg(not(feature = "net"))]
    const MOST: usize = usize::MAX;
    within(text, 0..=MOST)
}

pub(super) fn fps(text: &str) -> Result<f64, String> {
    within(text, 0.1..=100_000.0)
}

pub(super) fn size(text: &str) -> Result<UVec2, String> {
    let side = |text| within(text, 1..=MAX_SIDE).ok();
    text.split_once('x')
        .and_then(|(width, height)| Some(UVec2::new(side(width)?, side(height)?)))
        .ok_or_else(|| format!("expected a size such as 1280x720, each side from 1 to {MAX_SIDE}"))
}

pub(super) fn png(text: &str) -> Result<PathBuf, String> {
    file("png")(text)
}

pub(super) fn file(extension: &'static str) -> impl Fn(&str) -> Result<PathBuf, String> + Clone {
    move |text| {
        let path = PathBuf::from(text);
        let fits = path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension));
        fits.then_some(path)
            .ok_or_else(|| format!("expected a file name that ends in .{extension}"))
    }
}

fn within<T>(text: &str, range: RangeInclusive<T>) -> Result<T, String>
where
    T: FromStr + PartialOrd + Display,
{
    let number = text.parse().ok().filter(|number| range.contains(number));
    number.ok_or_else(|| format!("expected a number from {} to {}", range.start(), range.end()))
}

//! Why a command did not do all that was asked, and the exit code that says so.

use std::io;
use std::path::{Path, PathBuf};

use super::console::notice;
use super::interrupt;

#[derive(Debug, thiserror::Error)]
pub(super) enum Error {
    #[error(transparent)]
    App(#[from] frameweave::Error),
    #[cfg(not(all(feature = "gltf", feature = "net")))]
    #[error("{flag} needs a build with the feature `{feature}`")]
    LeftOut { flag: &'static str, feature: &'static str },
    #[error("cannot write the results: {0}")]
    Print(#[from] io::Error),
    #[error(
        "cannot take a screenshot on the noop backend, which draws no pixels; choose another \
         --backend, or install a driver such as mesa-vulkan-drivers"
    )]
    NoPixels,
    #[error("cannot replay `{}`: {}", .0.display(), .1)]
    Replay(PathBuf, String),
    #[error("cannot load `{}`: {}", .0.display(), .1)]
    Load(PathBuf, String),
    #[error("`{0}` cannot be saved, loaded or rolled back; `siege`, `game` and `playground` can")]
    NoSnapshots(&'static str),
    #[error("`{0}` is not for two players; `siege` is")]
    OnePlayer(&'static str),
    #[error("cannot compare with `{}`: {cause}", path.display())]
    Against { path: PathBuf, cause: String },
    #[error("cannot save `{}`: {cause}", path.display())]
    Save { path: PathBuf, cause: io::Error },
    #[error("{flag} `{}` would overwrite {other}; choose another file", path.display())]
    Overwrite { flag: &'static str, path: PathBuf, other: String },
    #[error("the run ended before its first frame, so there is nothing to report or save")]
    NoFrames,
    #[error("the run ended after {done} of {wanted} frames")]
    Unfinished { done: u64, wanted: u32 },
}

impl Error {
    pub(super) fn saving(path: &Path) -> impl FnOnce(io::Error) -> Self {
        |cause| Self::Save { path: path.into(), cause }
    }

    pub(super) fn exit_code(&self) -> u8 {
        match self {
            Self::NoFrames | Self::Unfinished { .. } if interrupt::has_come() => {
                interrupt::EXIT_CODE
            }
            _ => 1,
        }
    }

    pub(super) fn print(&self) {
        notice!("error: {self}");
    }

    /// Joins the outcomes of steps that do not depend on each other. Returns the first error, and
    /// prints any others.
    pub(super) fn first_of<const N: usize>(steps: [Result<(), Self>; N]) -> Result<(), Self> {
        let mut errors = steps.into_iter().filter_map(Result::err);
        let first = errors.next();
        errors.for_each(|error| error.print());
        first.map_or(Ok(()), Err)
    }
}

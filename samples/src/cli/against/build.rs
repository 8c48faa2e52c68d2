//! A build of the command, driven only by the flags and JSON keys of the first release.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;
use std::{env, path};

use serde::Deserialize;

use super::process::{self, quote};
use crate::cli::Error;

/// How long a build has to start and answer, besides the time for any frames.
pub(super) const PATIENCE: Duration = Duration::from_secs(10);

pub(super) struct Build {
    path: PathBuf,
    samples: Vec<String>,
}

/// The part of `run --json` that a comparison needs.
#[derive(Deserialize)]
pub(super) struct Run {
    sample: String,
    frames: u32,
    pub(super) nodes: usize,
    pub(super) frame_ms: FrameTime,
}

#[derive(Deserialize)]
pub(super) struct FrameTime {
    pub(super) p50: f64,
}

impl Build {
    /// Checks that `path` is a build of this command, and asks it for its samples.
    pub(super) fn open(path: &Path) -> Result<Self, Error> {
        // A bare name would be looked up in `PATH`.
        let path = path::absolute(path).unwrap_or_else(|_| path.into());
        let mut build = Self { path, samples: Vec::new() };
        let advice = "give the path of a `frameweave` program";
        let version = build.output(&["--version".into()], PATIENCE);
        let version = version.map_err(|cause| build.failure(format!("{cause}; {advice}")))?;
        if !version.starts_with("frameweave ") {
            let said = quote(&version);
            return Err(build.failure(format!("`--version` printed {said}; {advice}")));
        }
        let list = build.output(&["list".into()], PATIENCE).map_err(|it| build.failure(it))?;
        let names = list.lines().filter_map(|line| line.split_whitespace().next());
        build.samples.extend(names.map(String::from));
        Ok(build)
    }

    pub(super) fn has(&self, sample: &str) -> bool {
        self.samples.iter().any(|name| name == sample)
    }

    /// Runs `frames` frames of a sample on the noop backend.
    pub(super) fn run(
        &self,
        sample: &str,
        frames: u32,
        flags: &[OsString],
        limit: Duration,
    ) -> Result<Run, Error> {
        let start = ["run", sample, "--backend", "noop", "--json", "--frames", &frames.to_string()];
        let arguments = [&start.map(OsString::from), flags].concat();
        let text = self.output(&arguments, limit).map_err(|cause| self.failure(cause))?;
        let nonsense =
            |what| self.failure(format!("its results for `{sample}` make no sense: {what}"));
        let run: Run = serde_json::from_str(&text).map_err(|cause| {
            nonsense(format!("{} in {}", quote(&cause.to_string()), quote(&text)))
        })?;
        if run.sample != sample || run.frames != frames {
            let (ran, of) = (run.frames, quote(&run.sample));
            return Err(nonsense(format!("it ran {ran} frames of {of}, not {frames}")));
        }
        // From a nanosecond to a day.
        if !(1e-6..1e8).contains(&run.frame_ms.p50) {
            return Err(nonsense(format!("a frame cannot take {:?} ms", run.frame_ms.p50)));
        }
        Ok(run)
    }

    pub(super) fn failure(&self, cause: String) -> Error {
        Error::Against { path: self.path.clone(), cause }
    }

    fn output(&self, arguments: &[OsString], limit: Duration) -> Result<String, String> {
        let mut command = Command::new(&self.path);
        // A variable that only one of the builds knows would make the comparison unfair.
        for (name, _) in env::vars_os() {
            if name.as_encoded_bytes().starts_with(b"FRAMEWEAVE_") {
                command.env_remove(name);
            }
        }
        process::output(command.args(arguments), limit)
            .map_err(|cause| format!("`{}` {cause}", arguments.join(" ".as_ref()).display()))
    }
}

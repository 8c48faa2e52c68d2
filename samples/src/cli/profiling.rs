//! `run --report` and `run --trace`.

use std::path::PathBuf;

use clap::Args;
use frameweave::App;
use frameweave::profile::{Detail, Profiler, ReportJson, Timeline};

use super::frame_times::warm_up;
use super::output_file::OutputFile;
use super::trace_file::TraceFile;
use super::{Error, values};

#[derive(Args)]
pub(super) struct Profiling {
    /// Add each job's times, the critical path and the predicted speed-up to the results
    #[arg(long)]
    report: bool,
    /// Count this job as free in the report's critical path and prediction
    #[arg(long, value_name = "JOB", requires = "report")]
    without: Vec<String>,
    /// Write every job and chunk of every frame, for Perfetto
    #[arg(long, value_name = "FILE.json", value_parser = values::file("json"))]
    pub(super) trace: Option<PathBuf>,
}

/// Feeds each frame's timeline to the report and the trace. The default value does nothing.
#[derive(Default)]
pub(super) struct Profilers {
    profiler: Option<Profiler>,
    frames: usize,
    warm_up: usize,
    trace: Option<TraceFile>,
}

impl Profiling {
    pub(super) fn start(
        &self,
        app: &mut App,
        frames: Option<u32>,
        trace: Option<OutputFile>,
    ) -> Result<Profilers, Error> {
        let mut profilers = Profilers::default();
        if self.report {
            app.insert(Timeline::default());
            profilers.profiler = Some(profiler_without(&self.without));
            profilers.warm_up = warm_up(frames.map_or(usize::MAX, |frames| frames as usize));
        }
        if let Some(output) = trace {
            app.insert(Timeline::new(Detail::Chunks));
            profilers.trace = Some(TraceFile::new(output)?);
        }
        Ok(profilers)
    }
}

fn profiler_without(jobs: &[String]) -> Profiler {
    jobs.iter().fold(Profiler::new(), Profiler::without)
}

impl Profilers {
    /// Adds the frame that `app` has just run.
    pub(super) fn add(&mut self, app: &App) {
        let Ok(timeline) = app.get::<Timeline>() else { return };
        if let Some(profiler) = &mut self.profiler {
            if self.frames == self.warm_up {
                profiler.clear();
            }
            profiler.add(&timeline);
        }
        if let Some(trace) = &mut self.trace {
            trace.add(&timeline);
        }
        self.frames += 1;
    }

    pub(super) fn finish_trace(&mut self) -> Result<(), Error> {
        self.trace.take().map_or(Ok(()), TraceFile::finish)
    }

    /// The report, if one was asked for.
    pub(super) fn report(&self) -> Result<Option<ReportJson>, Error> {
        let report = self.profiler.as_ref().map(Profiler::report).transpose();
        Ok(report.map_err(frameweave::Error::from)?.map(ReportJson))
    }
}

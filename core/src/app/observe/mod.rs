//! What a frame tells the app's timeline, Tracy, and the report and trace that the environment asks
//! for.
//!
//! The `variables` are read as the app is made, and checked before its first frame. The frames go
//! to a profiler and to `recent_frames`, from which the `trace_file` is written at the end. None of
//! this is a resource, so no job and no hash can tell that it is there.

mod recent_frames;
mod trace_file;
mod variables;

use std::fmt;
use std::io::{self, Write};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use frameweave_jobs::profile::{is_watched, plot};
use frameweave_jobs::{Detail, Graph, Profiler, Timeline, Workers};

use crate::draw::Stats;
use crate::error::Result;
use crate::schedule::Resources;
use recent_frames::RecentFrames;
use trace_file::TraceFile;
use variables::Variables;

/// The memory for the frames of a trace. Its file is about twice as large.
const TRACE_BYTES: usize = 64 << 20;

/// How many apps of this process have been observed. `Relaxed`, as it guards no data.
static APPS: AtomicU64 = AtomicU64::new(0);

pub(crate) struct Observer {
    /// `None` once they have been checked and acted on.
    variables: Option<Variables>,
    /// This app's number, from 1, once it has asked for one.
    number: Option<u64>,
    /// `None` if nothing was asked for, and after the end.
    outputs: Option<Outputs>,
}

struct Outputs {
    profiler: Option<Profiler>,
    trace: Option<TraceFile>,
    frames: RecentFrames,
}

impl Observer {
    pub(crate) fn from_environment() -> Self {
        Self { variables: Some(Variables::read()), number: None, outputs: None }
    }

    /// A value that makes no sense says no here, and is reported by [`start`](Self::start).
    pub(crate) fn wants_serial(&self) -> bool {
        self.variables.as_ref().is_some_and(|it| it.serial().unwrap_or(false))
    }

    /// Acts on the variables, unless it has. It is called before anything else in a frame, so that
    /// a bad value refuses the frame and changes nothing.
    pub(crate) fn start(&mut self) -> Result<()> {
        let Some(variables) = &self.variables else { return Ok(()) };
        variables.serial()?;
        let (wants_report, path) = (variables.report()?, variables.trace()?);
        if wants_report || path.is_some() {
            let number = *self.number.get_or_insert_with(|| APPS.fetch_add(1, Relaxed) + 1);
            let trace = path.map(|path| TraceFile::check(path, number)).transpose();
            let trace = trace.map_err(|cause| variables.refuse_trace(cause))?;
            let frames = match trace {
                Some(_) => RecentFrames::new(Detail::Chunks, TRACE_BYTES),
                None => RecentFrames::new(Detail::Passes, 0),
            };
            self.outputs =
                Some(Outputs { profiler: wants_report.then(Profiler::new), trace, frames });
        }
        self.variables = None;
        Ok(())
    }

    /// Runs the graph, and hands the run to all that observe it, after a failed one too.
    pub(crate) fn run(
        &mut self,
        graph: &mut Graph<Resources>,
        workers: Workers<'_>,
        resources: &mut Resources,
    ) -> Result<(), frameweave_jobs::Error> {
        let wanted = [
            resources.find_mut::<Timeline>().map(|timeline| timeline.detail()),
            self.outputs.as_ref().map(|outputs| outputs.frames.detail()),
        ];
        let most = wanted.into_iter().flatten().max_by_key(|&detail| detail as u8);
        graph.set_detail(most.unwrap_or_default());
        let result = graph.run(workers, resources);
        if let Some(timeline) = resources.find_mut() {
            graph.read_timeline(timeline);
        }
        if let Some(Outputs { profiler, frames, .. }) = &mut self.outputs {
            frames.add(|timeline| {
                graph.read_timeline(timeline);
                profiler.iter_mut().for_each(|profiler| profiler.add(timeline));
            });
        }
        result
    }

    /// Writes the trace and prints the report, unless it has. An app that ran no frame has neither.
    pub(crate) fn finish(&mut self) {
        let outputs = self.outputs.take().filter(|outputs| outputs.frames.count() > 0);
        let Some(Outputs { profiler, trace, frames }) = outputs else { return };
        if let Some(trace) = trace {
            say(format_args!("{}\n", trace.save(&frames)));
        }
        drop(frames);
        if let Some(report) = profiler.and_then(|profiler| profiler.report().ok()) {
            say(format_args!("Frameweave's report on app {}\n{report}", self.number.unwrap_or(1)));
        }
    }
}

impl Drop for Observer {
    fn drop(&mut self) {
        self.finish();
    }
}

/// Prints in one piece, since other apps may print too. `eprint` would panic on a closed stream.
fn say(text: fmt::Arguments<'_>) {
    _ = io::stderr().write_all(text.to_string().as_bytes());
}

/// Ends the frame on Tracy's timeline.
pub(crate) fn mark_frame(graph: &Graph<Resources>, resources: &mut Resources) {
    if is_watched() {
        let Stats { visible, draw_calls, upload_bytes, frame_time, .. } = *resources.built_in();
        let work = graph.work().div_duration_f64(frame_time.max(Duration::from_nanos(1)));
        plot("visible nodes", visible as f64);
        plot("draw calls", draw_calls as f64);
        plot("upload bytes", upload_bytes as f64);
        plot("busy workers", work);
    }
    frameweave_jobs::profile::mark_frame();
}

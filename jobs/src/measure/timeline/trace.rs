//! Timelines in Chrome's trace format.

use std::io::{self, Write};
use std::time::Duration;

use super::{Lane, RunSummary, Span, SpanKind, Timeline};
use crate::escape::write_json_string;
use crate::measure::clock;

/// Streams runs as JSON that Perfetto opens, with a lane for each thread. It keeps nothing of a
/// run and writes in small pieces, so give it a buffered writer.
#[derive(Debug)]
pub struct Trace<W> {
    out: W,
    named_lanes: usize,
    frames: u64,
    /// The last run that was written, and when it starts in the trace.
    last: Option<(RunSummary, Duration)>,
}

impl<W: Write> Trace<W> {
    /// Writes the opening.
    pub fn new(mut out: W) -> io::Result<Self> {
        write!(out, r#"{{"traceEvents":[{{"ph":"M","pid":1,"name":"process_name","#)?;
        write!(out, r#""args":{{"name":"frameweave"}}}}"#)?;
        Ok(Self { out, named_lanes: 0, frames: 0, last: None })
    }

    /// Writes a run as a frame on the main lane, with its calls and chunks.
    pub fn add(&mut self, timeline: &Timeline) -> io::Result<()> {
        for lane in timeline.lanes().skip(self.named_lanes) {
            self.begin_event('M', lane)?;
            write!(self.out, r#""name":"thread_name","args":{{"name":"{lane}"}}}}"#)?;
            self.named_lanes += 1;
        }
        let origin = self.place(timeline.summary);
        self.frames += 1;
        self.begin_slice(Lane::MAIN, origin, timeline.elapsed())?;
        write!(self.out, r#""cat":"frame","name":"frame","args":{{"number":{}}}}}"#, self.frames)?;
        timeline.calls().chain(timeline.chunks()).try_for_each(|span| self.add_span(origin, span))
    }

    /// Numbers the following frames as if `count` more had been written.
    #[doc(hidden)]
    pub fn skip_frames(&mut self, count: u64) {
        self.frames += count;
    }

    /// Writes the closing, flushes, and hands the writer back.
    pub fn finish(mut self) -> io::Result<W> {
        self.out.write_all(b"\n]}\n")?;
        self.out.flush()?;
        Ok(self.out)
    }

    /// When a run starts in the trace, whose time begins with its first run.
    fn place(&mut self, run: RunSummary) -> Duration {
        let origin = self.last.map_or(Duration::ZERO, |(last, origin)| {
            let has_clock_gone_back = run.start < last.start;
            let gap = clock::between(last.start, run.start);
            origin + Duration::from_nanos(if has_clock_gone_back { last.elapsed } else { gap })
        });
        self.last = Some((run, origin));
        origin
    }

    fn add_span(&mut self, origin: Duration, span: Span<'_>) -> io::Result<()> {
        let category = match span.kind {
            SpanKind::Job => "job",
            SpanKind::Wait => "wait",
            SpanKind::Condition => "condition",
            SpanKind::Chunk => "chunk",
        };
        self.begin_slice(span.lane, origin + span.start, span.end - span.start)?;
        write!(self.out, r#""cat":"{category}","name":"#)?;
        write_json_string(&mut self.out, span.path)?;
        write!(self.out, r#","args":{{"critical":{}"#, span.is_critical)?;
        if !span.waited.is_zero() {
            write!(self.out, r#","waited_ms":{:.3}"#, clock::milliseconds(span.waited))?;
        }
        self.out.write_all(b"}}")
    }

    fn begin_slice(&mut self, lane: Lane, start: Duration, length: Duration) -> io::Result<()> {
        self.begin_event('X', lane)?;
        // Times are microseconds with three decimals. Rounding them could let a slice outlast the
        // one around it.
        [("ts", start), ("dur", length)].into_iter().try_for_each(|(field, time)| {
            write!(self.out, r#""{field}":{}.{:03},"#, time.as_micros(), time.subsec_nanos() % 1000)
        })
    }

    fn begin_event(&mut self, phase: char, lane: Lane) -> io::Result<()> {
        // Viewers take the thread whose id equals the process's for the main thread.
        write!(self.out, ",\n{{\"ph\":\"{phase}\",\"pid\":1,\"tid\":{},", lane.index() + 1)
    }
}

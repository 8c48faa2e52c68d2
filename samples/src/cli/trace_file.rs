//! The file of `run --trace`, which is whole JSON after every frame.

use std::cell::RefCell;
use std::fs::File;
use std::io::{self, Seek, SeekFrom, Write};
use std::rc::Rc;

use frameweave::profile::{Timeline, Trace};

use super::console::notice;
use super::output_file::OutputFile;
use super::{Error, interrupt};

/// Closes the trace's list of events and the object around it.
const CLOSING: &[u8] = b"\n]}\n";

/// Writes each frame's events together with the closing brackets, over the previous frame's
/// brackets. So the file can be opened even if the process is killed or a frame hangs.
pub(super) struct TraceFile {
    output: OutputFile,
    trace: Trace<Pending>,
    pending: Pending,
    /// `None` until the first frame.
    file: Option<File>,
    /// A failed write ends the trace, and is reported after the run.
    failure: Option<io::Error>,
}

/// The text that [`Trace`] has made and the file does not have yet.
#[derive(Clone, Default)]
struct Pending(Rc<RefCell<Vec<u8>>>);

impl Write for Pending {
    fn write(&mut self, text: &[u8]) -> io::Result<usize> {
        self.0.borrow_mut().write(text)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl TraceFile {
    pub(super) fn new(output: OutputFile) -> Result<Self, Error> {
        let pending = Pending::default();
        let trace = Trace::new(pending.clone()).map_err(Error::saving(&output.path))?;
        Ok(Self { output, trace, pending, file: None, failure: None })
    }

    pub(super) fn add(&mut self, timeline: &Timeline) {
        if self.failure.is_none() {
            self.failure = self.trace.add(timeline).and_then(|()| self.write_pending()).err();
        }
    }

    /// Says that the trace was saved, or why not. With no frames there is no file.
    pub(super) fn finish(self) -> Result<(), Error> {
        let Self { output, file, failure, .. } = self;
        let written = match (failure, file) {
            (Some(cause), _) => Err(cause),
            (None, Some(mut stream)) if output.is_stream() => stream.write_all(CLOSING),
            (None, Some(_)) => Ok(()),
            (None, None) => return Ok(()),
        };
        written.map_err(Error::saving(&output.path))?;
        notice!("Saved the trace as {}", output.path.display());
        Ok(())
    }

    fn write_pending(&mut self) -> io::Result<()> {
        let mut text = self.pending.0.borrow_mut();
        // A pipe cannot seek, so it gets the brackets once, at the end.
        let is_stream = self.output.is_stream();
        if !is_stream {
            text.extend(CLOSING);
        }
        match &mut self.file {
            None => self.file = Some(self.output.replace(&text)?),
            Some(stream) if is_stream => stream.write_all(&text)?,
            Some(file) => write_over_closing(file, &text)?,
        }
        text.clear();
        Ok(())
    }
}

/// If `text` does not fit, the file is put back as it was.
fn write_over_closing(file: &mut File, text: &[u8]) -> io::Result<()> {
    let _whole = interrupt::defer_exit();
    let end = file.seek(SeekFrom::End(-(CLOSING.len() as i64)))?;
    // Not `write_all`: after a short write at the limit on file sizes, another kills the process.
    let cause = match file.write(text) {
        Ok(written) if written == text.len() => return Ok(()),
        Ok(_) => io::Error::other("there is no room for more frames"),
        Err(cause) => cause,
    };
    file.set_len(end)?;
    file.seek(SeekFrom::Start(end))?;
    file.write_all(CLOSING).and(Err(cause))
}

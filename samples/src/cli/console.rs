//! Standard output and standard error, either of which may be full or have lost its reader.

use std::io::{self, Write};

/// Prints a line on standard error. Unlike `eprintln!`, it does not panic if that fails.
macro_rules! notice {
    ($($text:tt)*) => {{
        use std::io::Write;
        _ = writeln!(std::io::stderr(), $($text)*);
    }};
}
pub(super) use notice;

/// Standard output. A failed write is kept for [`finish`](Self::finish), and later text is
/// dropped, so that the command still completes its checks and its files.
#[derive(Default)]
pub(super) struct Printer {
    failure: Option<io::Error>,
}

impl Printer {
    /// Keeps the outcome of a write to standard output.
    pub(super) fn note(&mut self, written: io::Result<()>) {
        self.failure = written.err();
    }

    /// Fails if text was lost, unless the reader chose to stop reading, as `head` does.
    pub(super) fn finish(self) -> io::Result<()> {
        match self.failure.map_or_else(|| io::stdout().flush(), Err) {
            Err(cause) if cause.kind() == io::ErrorKind::BrokenPipe => Ok(()),
            result => result,
        }
    }
}

impl Write for Printer {
    fn write(&mut self, text: &[u8]) -> io::Result<usize> {
        if self.failure.is_none() {
            self.note(io::stdout().write_all(text));
        }
        Ok(text.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

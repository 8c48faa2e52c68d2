//! The file that a recording goes to. It replaces an older file only once it holds a frame.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use frameweave_render::replace_file;

pub(super) enum Destination {
    /// An older file is at `path`, so the text is held back in memory.
    Deferred {
        path: PathBuf,
        text: Vec<u8>,
    },
    Open(BufWriter<File>),
}

impl Destination {
    pub(super) fn new(path: &Path) -> io::Result<Self> {
        if !path.is_file() {
            return Ok(Self::Open(BufWriter::new(File::create(path)?)));
        }
        // A file that may not be written is refused now, not in the first frame.
        File::options().write(true).open(path)?;
        Ok(Self::Deferred { path: path.canonicalize()?, text: Vec::new() })
    }

    /// Replaces the older file, if there still is one, with the text so far.
    pub(super) fn commit(&mut self) -> io::Result<()> {
        if let Self::Deferred { path, text } = self {
            *self = Self::Open(BufWriter::new(replace_file(path, text)?));
        }
        Ok(())
    }

    fn writer(&mut self) -> &mut dyn Write {
        match self {
            Self::Deferred { text, .. } => text,
            Self::Open(file) => file,
        }
    }
}

impl Write for Destination {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer().flush()
    }
}

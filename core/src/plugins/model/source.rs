//! A glTF file's JSON, and the bytes that it points to.

use std::cell::Cell;
use std::fmt::Display;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use gltf::json::buffer::{Buffer, View};
use gltf::json::validation::Checked;
use gltf::json::{Index, Root};

use super::{Ignored, LoadResult, glb, json, uri};

/// The limit on the total size of the file and the files that it names.
const MAX_BYTES: u64 = 1 << 30;

pub(super) struct Source {
    pub(super) root: Root,
    folder: PathBuf,
    buffers: Vec<Vec<u8>>,
    bytes: Budget,
}

/// A limit on a running total, so that a small file cannot ask for all of memory.
pub(super) struct Budget {
    what: &'static str,
    limit: u64,
    spent: Cell<u64>,
}

impl Budget {
    pub(super) fn new(limit: u64, what: &'static str) -> Self {
        Self { what, limit, spent: Cell::new(0) }
    }

    pub(super) fn spend(&self, amount: u64) -> LoadResult<()> {
        let Self { what, limit, .. } = self;
        let total = self.spent.get().saturating_add(amount);
        self.spent.set(total);
        if total > *limit {
            return Err(format!("that makes {total} {what}, but the limit is {limit}"));
        }
        Ok(())
    }
}

impl Source {
    pub(super) fn open(path: &Path, ignored: &Ignored) -> LoadResult<Self> {
        let bytes = Budget::new(MAX_BYTES, "bytes of files");
        let file = read_file(path, &bytes)?;
        let (text, mut blob) = glb::split(&file)?;
        let root = json::parse(text, ignored)?;
        ignored.survey(&root)?;

        let folder = path.parent().unwrap_or(path).into();
        let mut source = Self { root, folder, buffers: Vec::new(), bytes };
        let buffers = source.root.buffers.iter().enumerate().map(|(number, buffer)| {
            source.buffer(buffer, &mut blob).map_err(|cause| format!("buffer {number}: {cause}"))
        });
        source.buffers = buffers.collect::<LoadResult<_>>()?;
        Ok(source)
    }

    /// A buffer view's bytes, and its stride if it has one.
    pub(super) fn view(&self, index: Index<View>) -> LoadResult<(&[u8], Option<usize>)> {
        let view = lookup(&self.root.buffer_views, index, "buffer view")?;
        lookup(&self.root.buffers, view.buffer, "buffer")?;
        let buffer = &self.buffers[view.buffer.value()];
        let start = view.byte_offset.map_or(0, |offset| offset.0);
        let bytes = byte_range(buffer, start, view.byte_length.0)
            .map_err(|cause| format!("buffer view {index}: {cause}"))?;
        Ok((bytes, view.byte_stride.map(|stride| stride.0)))
    }

    /// The bytes of a data URI or of a file.
    pub(super) fn resolve(&self, uri: &str) -> LoadResult<Vec<u8>> {
        uri::data(uri).unwrap_or_else(|| {
            let bytes = uri::file(uri, &self.folder).and_then(|it| read_file(&it, &self.bytes));
            bytes.map_err(|cause| format!("{}: {cause}", uri::quote(uri)))
        })
    }

    /// The files of all buffers and images, whether or not they are read.
    pub(super) fn linked_files(&self) -> impl Iterator<Item = PathBuf> {
        let buffers = self.root.buffers.iter().map(|buffer| &buffer.uri);
        let uris = buffers.chain(self.root.images.iter().map(|image| &image.uri)).flatten();
        uris.filter_map(|uri| uri::file(uri, &self.folder).ok())
    }

    fn buffer(&self, buffer: &Buffer, blob: &mut Option<&[u8]>) -> LoadResult<Vec<u8>> {
        let bytes = match &buffer.uri {
            Some(uri) => self.resolve(uri)?,
            None => blob.take().ok_or("it has no URI, and there is no GLB chunk for it")?.to_vec(),
        };
        byte_range(&bytes, 0, buffer.byte_length.0)?;
        Ok(bytes)
    }
}

/// Looks up an index that comes from the file, and so may be out of range.
pub(super) fn lookup<'a, T>(list: &'a [T], index: Index<T>, what: &str) -> LoadResult<&'a T> {
    let missing = || format!("{what} {index} is used, but the file has {} of them", list.len());
    list.get(index.value()).ok_or_else(missing)
}

/// Unwraps an enum field, or fails if the file gives a value that glTF does not define.
pub(super) fn valid<T: Copy>(value: Checked<T>, what: impl Display) -> LoadResult<T> {
    match value {
        Checked::Valid(value) => Ok(value),
        Checked::Invalid => Err(format!("its {what} is none that glTF defines")),
    }
}

pub(super) fn byte_range(bytes: &[u8], start: u64, length: u64) -> LoadResult<&[u8]> {
    let (end, found) = (start.saturating_add(length), bytes.len());
    if end > found as u64 {
        return Err(format!("it needs bytes {start} to {end}, but there are {found}"));
    }
    Ok(&bytes[start as usize..end as usize])
}

fn read_file(path: &Path, budget: &Budget) -> LoadResult<Vec<u8>> {
    let metadata = path.metadata().map_err(|cause| cause.to_string())?;
    // Opening a pipe could wait for ever.
    if !metadata.is_file() {
        return Err("it is not a file".into());
    }
    budget.spend(metadata.len())?;
    let mut bytes = Vec::with_capacity(metadata.len() as usize);
    let read = File::open(path).and_then(|file| file.take(metadata.len()).read_to_end(&mut bytes));
    read.map(|_| bytes).map_err(|cause| cause.to_string())
}

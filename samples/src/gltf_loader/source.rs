//! A glTF file's JSON, and the bytes that it points to.

use std::cell::Cell;
use std::fmt::Display;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use gltf::Glb;
use gltf::json::buffer::{Buffer, View};
use gltf::json::validation::Checked;
use gltf::json::{Index, Root};
use percent_encoding::percent_decode_str;
use serde_json::Value;

use super::{Ignored, LoadResult};

/// The limit on the total size of the file and the files that it names.
const MAX_BYTES: u64 = 1 << 30;
/// The limit on JSON objects. One of two bytes can take hundreds once it is parsed.
const MAX_OBJECTS: usize = 1 << 22;
const BYTE_ORDER_MARK: &[u8] = b"\xef\xbb\xbf";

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
        let (root, mut blob) = if file.starts_with(b"glTF") {
            let glb = split_glb(&file)?;
            (parse(&glb.json, ignored)?, glb.bin.map(Vec::from))
        } else {
            (parse(&file, ignored)?, None)
        };
        if !root.asset.version.starts_with("2.") {
            return Err(format!("it is glTF {:.20?}, but must be 2.0", root.asset.version));
        }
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

    /// The bytes of a data URI or of a file. Nothing is ever fetched.
    pub(super) fn resolve(&self, uri: &str) -> LoadResult<Vec<u8>> {
        if let Some((kind, data)) = uri.strip_prefix("data:").and_then(|uri| uri.split_once(',')) {
            let data: Vec<u8> = percent_decode_str(data).collect();
            if !kind.ends_with(";base64") {
                return Ok(data);
            }
            let padding = data.iter().rev().take_while(|&&byte| byte == b'=').count();
            let decoded = STANDARD_NO_PAD.decode(&data[..data.len() - padding]);
            return decoded.map_err(|cause| format!("its data URI is not base64: {cause}"));
        }
        let name = percent_decode_str(uri).decode_utf8_lossy();
        let shown: String = name.chars().take(200).collect();
        let has_scheme = name.split('/').next().is_some_and(|first| first.contains(':'));
        if has_scheme || name.starts_with(['/', '\\']) {
            return Err(format!("{shown:?} is neither a relative path nor a data URI"));
        }
        read_file(&self.folder.join(&*name), &self.bytes)
            .map_err(|cause| format!("{shown:?}: {cause}"))
    }

    fn buffer(&self, buffer: &Buffer, blob: &mut Option<Vec<u8>>) -> LoadResult<Vec<u8>> {
        let bytes = match &buffer.uri {
            Some(uri) => self.resolve(uri)?,
            None => blob.take().ok_or("it has no URI, and there is no GLB chunk for it")?,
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

fn split_glb(file: &[u8]) -> LoadResult<Glb<'_>> {
    // `Glb` subtracts the header's 12 bytes from the stated length without checking it.
    let stated = file.as_chunks().0.get(2).map_or(0, |&bytes| u32::from_le_bytes(bytes) as usize);
    if !(12..=file.len()).contains(&stated) {
        return Err(format!("its GLB header says {stated} bytes, but it has {}", file.len()));
    }
    Glb::from_slice(&file[..stated]).map_err(|cause| format!("it is not sound GLB: {cause}"))
}

fn parse(json: &[u8], ignored: &Ignored) -> LoadResult<Root> {
    let json = json.strip_prefix(BYTE_ORDER_MARK).unwrap_or(json);
    let objects = json.iter().filter(|&&byte| byte == b'{').count();
    Budget::new(MAX_OBJECTS as u64, "JSON objects").spend(objects as u64)?;
    Root::from_slice(json).or_else(|cause| {
        parse_leniently(json, ignored).ok_or_else(|| format!("it is not glTF or GLB: {cause}"))
    })
}

/// Parses what glTF allows but `Root` refuses: a scene with no nodes, and a channel with no node.
fn parse_leniently(json: &[u8], ignored: &Ignored) -> Option<Root> {
    fn list<'a>(of: &'a mut Value, name: &str) -> Option<&'a mut Vec<Value>> {
        of.get_mut(name)?.as_array_mut()
    }
    let mut root: Value = serde_json::from_slice(json).ok()?;
    for scene in list(&mut root, "scenes").into_iter().flatten() {
        scene.as_object_mut()?.entry("nodes").or_insert(Value::Array(Vec::new()));
    }
    for animation in list(&mut root, "animations").into_iter().flatten() {
        list(animation, "channels")?.retain(|channel| {
            let has_node = channel.pointer("/target/node").is_some();
            ignored.note_if(!has_node, "animation of anything but nodes");
            has_node
        });
    }
    serde_json::from_value(root).ok()
}

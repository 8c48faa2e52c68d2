//! GLB, the container that holds a glTF file's JSON and one buffer.

use super::{LoadResult, json};

const HEADER_BYTES: usize = 12;

/// Returns a file's JSON, and its binary chunk if it has one. A file that is not GLB is all JSON.
pub(super) fn split(file: &[u8]) -> LoadResult<(&[u8], Option<&[u8]>)> {
    if !file.starts_with(b"glTF") {
        return Ok((file, None));
    }
    let found = file.len();
    let &[_, version, length, ..] = file.as_chunks().0 else {
        return Err(format!("its {found} bytes are too few for a GLB header"));
    };
    let (version, length) = (u32::from_le_bytes(version), u32::from_le_bytes(length) as usize);
    if version != 2 {
        return Err(json::wrong_version(&format!("{version}.0")));
    }
    let mut rest = file
        .get(HEADER_BYTES..length)
        .ok_or_else(|| format!("its GLB header says {length} bytes, but it has {found}"))?;

    let (mut json, mut binary) = (None, None);
    while let &[length, kind, ..] = rest.as_chunks().0 {
        let (length, left) = (u32::from_le_bytes(length) as usize, &rest[8..]);
        let (chunk, after) = left.split_at_checked(length).ok_or_else(|| {
            format!("a GLB chunk says {length} bytes, but {} are left", left.len())
        })?;
        match &kind {
            b"JSON" => json = Some(chunk),
            b"BIN\0" => {
                binary = Some(chunk);
                break;
            }
            // glTF asks that chunks of other types be skipped.
            _ => {}
        }
        rest = after;
    }
    Ok((json.ok_or("it is GLB with no JSON chunk")?, binary))
}

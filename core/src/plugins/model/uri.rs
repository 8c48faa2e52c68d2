//! The URIs of buffers and images: either the data itself, or a relative path. Nothing is fetched.

use std::path::{Component, Path, PathBuf};

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use percent_encoding::percent_decode_str;

use super::LoadResult;

/// The bytes in a data URI, or `None` if it is another kind.
pub(super) fn data(uri: &str) -> Option<LoadResult<Vec<u8>>> {
    uri.get(..5).filter(|scheme| scheme.eq_ignore_ascii_case("data:"))?;
    let (media_type, data) = uri.split_once(',')?;
    let mut data: Vec<u8> = percent_decode_str(data).collect();
    if !media_type.to_ascii_lowercase().ends_with(";base64") {
        return Some(Ok(data));
    }
    // Some encoders break their lines.
    data.retain(|byte| !byte.is_ascii_whitespace());
    while data.pop_if(|last| *last == b'=').is_some() {}
    let decoded = STANDARD_NO_PAD.decode(data);
    Some(decoded.map_err(|cause| format!("its data URI is not base64: {cause}")))
}

/// The file that `uri` names, for a glTF file in `folder`.
///
/// glTF asks for percent-encoded paths with forward slashes, but exporters also write a file's name
/// as it is, or with Windows' backslashes. The first reading that names an existing file is taken.
pub(super) fn file(uri: &str, folder: &Path) -> LoadResult<PathBuf> {
    const NOT_RELATIVE: &str = "it is neither a relative path nor a data URI";
    if uri.split(['/', '\\']).next().is_some_and(|first| first.contains(':')) {
        return Err(NOT_RELATIVE.into());
    }
    let decode = |text| percent_decode_str(text).decode_utf8_lossy();
    let name = decode(uri);
    let has_drive = matches!(Path::new(&*name).components().next(), Some(Component::Prefix(_)));
    if has_drive || name.starts_with(['/', '\\']) {
        return Err(NOT_RELATIVE.into());
    }
    let without_query = decode(uri.split(['?', '#']).next().unwrap_or(uri));
    let found = [&*name, uri, &*without_query]
        .into_iter()
        .flat_map(|name| [folder.join(name), folder.join(name.replace('\\', "/"))])
        .find(|path| path.is_file());
    Ok(found.unwrap_or_else(|| folder.join(&*name)))
}

/// The start of a URI, quoted for an error message.
pub(super) fn quote(uri: &str) -> String {
    let start: String = percent_decode_str(uri).decode_utf8_lossy().chars().take(200).collect();
    format!("{start:?}")
}

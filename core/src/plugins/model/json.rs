//! Parses a glTF file's JSON, and checks its version.
//!
//! The `gltf` crate's types refuse some JSON that glTF allows, and some harmless mistakes that real
//! exporters make. A file that they refuse is parsed again as a plain tree, which is normalised and
//! offered to them once more.

use gltf::json::Root;
use serde_json::{Value, json};

use super::source::Budget;
use super::{Ignored, LoadResult};

/// The limit on JSON objects. One of two bytes can take hundreds once it is parsed.
const MAX_OBJECTS: u64 = 1 << 22;
/// The limit on values in a plain tree, where one of two bytes takes some seventy.
const MAX_TREE_VALUES: usize = 1 << 24;
const BYTE_ORDER_MARK: &[u8] = b"\xef\xbb\xbf";

/// Members that the viewer never reads, so whatever they hold is no reason to refuse a file.
const UNREAD: [&str; 5] = ["extras", "name", "generator", "copyright", "weights"];
/// Optional indices. Some exporters write -1 where they should leave one out.
const OPTIONAL_INDICES: [&str; 11] = [
    "bufferView",
    "byteOffset",
    "byteStride",
    "camera",
    "indices",
    "material",
    "mesh",
    "sampler",
    "scene",
    "skin",
    "source",
];

pub(super) fn parse(text: &[u8], ignored: &Ignored) -> LoadResult<Root> {
    let mut text = text.strip_prefix(BYTE_ORDER_MARK).unwrap_or(text);
    // A GLB's JSON should be padded with spaces, but some exporters use zeros.
    while let [before @ .., 0] = text {
        text = before;
    }
    let count = |wanted: u8| text.iter().filter(|&&byte| byte == wanted).count();
    Budget::new(MAX_OBJECTS, "JSON objects").spend(count(b'{') as u64)?;
    let root = match Root::from_slice(text) {
        Ok(root) => root,
        Err(cause) if count(b',') + count(b'[') > MAX_TREE_VALUES => return Err(not_gltf(&cause)),
        Err(cause) => parse_normalised(text, &cause, ignored)?,
    };
    check_version(&root.asset.version)?;
    match root.asset.min_version.as_deref().filter(|&least| !matches!(least, "2.0" | "1.0" | "")) {
        Some(least) => Err(format!("it needs a reader of glTF {least:.20?}, and this reads 2.0")),
        None => Ok(root),
    }
}

pub(super) fn wrong_version(version: &str) -> String {
    let version: String = version.escape_debug().take(20).collect();
    format!("it is glTF {version}, but must be 2.0; export or convert it to that")
}

/// A later minor version can be read as 2.0, unless its `minVersion` says otherwise.
fn check_version(version: &str) -> LoadResult<()> {
    if version.split('.').next() == Some("2") { Ok(()) } else { Err(wrong_version(version)) }
}

fn not_gltf(cause: &serde_json::Error) -> String {
    format!("it is not glTF or GLB: {cause}")
}

/// `refusal` is what the crate said of the text as it stands.
fn parse_normalised(
    text: &[u8],
    refusal: &serde_json::Error,
    ignored: &Ignored,
) -> LoadResult<Root> {
    // Some exporters write names in the system's code page instead of UTF-8.
    let tree = serde_json::from_str(&String::from_utf8_lossy(text));
    let mut tree: Value = tree.map_err(|cause| not_gltf(&cause))?;
    match tree.pointer_mut("/asset/version") {
        Some(Value::String(version)) => check_version(version)?,
        Some(number @ Value::Number(_)) => {
            check_version(&number.to_string())?;
            *number = "2.0".into();
        }
        _ => {}
    }
    // glTF 1.0 need not state its version, but keeps its nodes and meshes in maps by name.
    if tree.pointer("/asset/version").is_none()
        && ["nodes", "meshes"].iter().any(|list| tree[list].is_object())
    {
        return Err(wrong_version("1.0"));
    }
    normalise_values(&mut tree);
    normalise_lists(&mut tree, ignored);
    serde_json::from_value(tree).map_err(|cause| {
        // Only the first error has a line and column, so it is shown if it is about the same thing.
        not_gltf(if refusal.to_string().starts_with(&cause.to_string()) { refusal } else { &cause })
    })
}

/// Turns whole numbers such as `3.0` and `3e0` into integers, and removes members that say nothing.
/// The recursion is bounded, as the parser refuses more than 128 levels.
fn normalise_values(value: &mut Value) {
    match value {
        Value::Number(number) if number.is_f64() => {
            let is_whole = |it: &f64| it.fract() == 0.0 && it.abs() < (1_u64 << 53) as f64;
            if let Some(whole) = number.as_f64().filter(is_whole) {
                *number = (whole as i64).into();
            }
        }
        Value::Array(items) => items.iter_mut().for_each(normalise_values),
        Value::Object(members) => members.retain(|key, member| {
            normalise_values(member);
            // Vertex attributes are indices too, and only their names are in capitals.
            let is_index = OPTIONAL_INDICES.contains(&key.as_str())
                || key.starts_with(|first: char| first.is_ascii_uppercase());
            let is_absent = member.is_null()
                || (is_index && *member == -1)
                || (key.ends_with("Texture") && member["index"] == -1);
            !is_absent && !UNREAD.contains(&key.as_str())
        }),
        _ => {}
    }
}

/// Adds the empty lists that a file may leave out, and removes what only the crate would read.
fn normalise_lists(tree: &mut Value, ignored: &Ignored) {
    for (list, inner) in [
        ("scenes", "nodes"),
        ("meshes", "primitives"),
        ("animations", "channels"),
        ("animations", "samplers"),
    ] {
        for item in items(tree, list).filter_map(Value::as_object_mut) {
            item.entry(inner).or_insert(json!([]));
        }
    }
    for animation in items(tree, "animations") {
        if let Some(Value::Array(channels)) = animation.get_mut("channels") {
            channels.retain(|channel| {
                let has_node = channel.pointer("/target/node").is_some();
                ignored.note_if(!has_node, "animation of anything but nodes");
                has_node
            });
        }
    }
    // It only matters whether there are any of these.
    items(tree, "skins").for_each(|skin| *skin = json!({ "joints": [] }));
    items(tree, "cameras").for_each(|camera| *camera = json!({ "type": "perspective" }));
}

fn items<'a>(tree: &'a mut Value, list: &str) -> impl Iterator<Item = &'a mut Value> + use<'a> {
    tree.get_mut(list).and_then(Value::as_array_mut).into_iter().flatten()
}

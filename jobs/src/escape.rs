//! Escapes users' names for each format that shows them, so that a name stays text.

use std::io::{self, Write};

/// Escapes control characters, for plain text that has one item to a line.
pub(crate) fn on_one_line(text: &str) -> String {
    let shown = |letter: char| match letter.is_control() {
        true => letter.escape_default().to_string(),
        false => letter.to_string(),
    };
    text.chars().map(shown).collect()
}

/// Escapes a quoted Graphviz label, in which backslash codes and HTML entities have meanings.
pub(crate) fn dot_label(text: &str) -> String {
    let text = text.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;");
    text.replace('\n', "\\n").replace(char::is_control, " ")
}

/// Writes a quoted JSON string. serde_json is not used, since its `PartialEq` impls would break
/// type inference in programs that link this crate.
pub(crate) fn write_json_string(out: &mut impl Write, text: &str) -> io::Result<()> {
    out.write_all(b"\"")?;
    for byte in text.bytes() {
        match byte {
            b'"' | b'\\' | ..b' ' => write!(out, "\\u{byte:04x}")?,
            _ => out.write_all(&[byte])?,
        }
    }
    out.write_all(b"\"")
}

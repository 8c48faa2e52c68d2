//! Reading a recording line by line, and telling one cut short from one that is damaged.

use std::fmt::Display;
use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use super::format::{Hex, Line, MAX_LINE, TITLE, VERSION};

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// A recording's lines. Each error is a cause, for the caller to put after the file's name.
#[derive(Debug)]
pub(super) struct Reader {
    file: BufReader<File>,
    /// The last line, without its ending.
    text: Vec<u8>,
    number: u64,
    /// The last line's checksum. The first line's is seeded with the version.
    checksum: Hex,
    pub(super) version: u64,
}

impl Reader {
    /// Opens the file and reads its first line.
    pub(super) fn open(path: &Path) -> Result<Self, String> {
        // Opening a pipe can block for ever, and it could not be read twice.
        if !path.metadata().map_err(|cause| cause.to_string())?.is_file() {
            return Err("it is not a regular file".into());
        }
        let file = BufReader::new(File::open(path).map_err(|cause| cause.to_string())?);
        let mut reader =
            Self { file, text: Vec::new(), number: 0, checksum: Hex(VERSION), version: VERSION };
        let is_whole = reader.fill()?;
        let title = reader.text.strip_prefix(BYTE_ORDER_MARK).unwrap_or(&reader.text);
        let version = title.strip_prefix(TITLE.as_bytes());
        match version.and_then(|digits| str::from_utf8(digits).ok()?.parse::<u64>().ok()) {
            Some(version @ 1..=VERSION) => Ok(Self { version, checksum: Hex(version), ..reader }),
            Some(version) if version > VERSION => Err(format!(
                "it is of version {version}, and this release reads up to version {VERSION}; \
                 use a newer Frameweave"
            )),
            // The file was cut inside its first line. The caller reports the missing header.
            None if !is_whole && TITLE.as_bytes().starts_with(title) => Ok(reader),
            _ => Err(format!("it is not a recording, which would begin `{TITLE}{VERSION}`")),
        }
    }

    /// `None` at the end of the file, or at a last line that was cut short.
    pub(super) fn next_line(&mut self) -> Result<Option<Line<'_>>, String> {
        let mut is_whole = self.fill()?;
        while is_whole && self.text.is_empty() {
            is_whole = self.fill()?;
        }
        if self.text.len() > MAX_LINE {
            return Err(self.damage(format_args!("it is over {MAX_LINE} bytes long")));
        }
        match self.verify(&self.text) {
            Some(checksum) => self.checksum = checksum,
            None if !is_whole && self.is_start_of_a_line() => return Ok(None),
            None => return Err(self.damage("its checksum does not match")),
        }
        let line = serde_json::from_slice(&self.text[Hex::DIGITS + 1..]);
        line.map(Some).map_err(|cause| self.damage(cause))
    }

    pub(super) fn damage(&self, cause: impl Display) -> String {
        format!("it is damaged at line {}: {cause}", self.number)
    }

    /// Reads the next line into `text`. Returns whether it had its line ending.
    fn fill(&mut self) -> Result<bool, String> {
        self.text.clear();
        self.number += 1;
        let mut bounded = self.file.by_ref().take(MAX_LINE as u64 + 2);
        bounded.read_until(b'\n', &mut self.text).map_err(|cause| cause.to_string())?;
        let is_whole = self.text.pop_if(|last| *last == b'\n').is_some();
        self.text.pop_if(|last| *last == b'\r');
        Ok(is_whole)
    }

    fn verify(&self, line: &[u8]) -> Option<Hex> {
        let (digits, rest) = line.split_at_checked(Hex::DIGITS)?;
        let checksum = self.checksum.next_checksum(rest.strip_prefix(b" ")?);
        Hex::parse(digits).filter(|&stated| stated == checksum)
    }

    /// Whether `text` could be the start of a line that was cut short: it begins as a line does,
    /// and does not hold a whole JSON value.
    fn is_start_of_a_line(&self) -> bool {
        let (digits, rest) = self.text.split_at(self.text.len().min(Hex::DIGITS));
        let mut values = serde_json::Deserializer::from_slice(rest).into_iter();
        digits.iter().all(|&byte| Hex::digit(byte).is_some())
            && rest.first().is_none_or(|&byte| byte == b' ')
            && !matches!(values.next(), Some(Ok(serde::de::IgnoredAny)))
    }
}

//! The environment variables that profile an app, and the values that they may have.

use std::env;
use std::ffi::OsString;
use std::path::Path;

use crate::error::{Error, Result};

pub(super) struct Variables {
    report: Variable,
    trace: Variable,
    serial: Variable,
}

impl Variables {
    pub(super) fn read() -> Self {
        let [report, trace, serial] =
            ["FRAMEWEAVE_REPORT", "FRAMEWEAVE_TRACE", "FRAMEWEAVE_SERIAL"]
                .map(|name| Variable { name, value: env::var_os(name).unwrap_or_default() });
        Self { report, trace, serial }
    }

    pub(super) fn report(&self) -> Result<bool> {
        self.report.is_on()
    }

    pub(super) fn serial(&self) -> Result<bool> {
        self.serial.is_on()
    }

    /// The ending is required, so that a 1 is not taken for a file's name.
    pub(super) fn trace(&self) -> Result<Option<&Path>> {
        let Variable { value, .. } = &self.trace;
        let path = Path::new(value);
        // `extension` overlooks a trailing separator, with which the path names a folder.
        let is_json = value.as_encoded_bytes().to_ascii_lowercase().ends_with(b".json");
        if value.is_empty() {
            Ok(None)
        } else if is_json && path.extension().is_some() {
            Ok(Some(path))
        } else {
            Err(self.refuse_trace("it must name a file that ends in .json, or be empty".into()))
        }
    }

    pub(super) fn refuse_trace(&self, cause: String) -> Error {
        self.trace.refuse(cause)
    }
}

/// One that is not set counts as empty.
struct Variable {
    name: &'static str,
    value: OsString,
}

impl Variable {
    fn is_on(&self) -> Result<bool> {
        match &*self.value.to_string_lossy().trim().to_ascii_lowercase() {
            "1" | "true" | "on" | "yes" => Ok(true),
            "" | "0" | "false" | "off" | "no" => Ok(false),
            _ => Err(self.refuse("it must be 1 for on, or 0 or empty for off".into())),
        }
    }

    fn refuse(&self, cause: String) -> Error {
        Error::Variable { name: self.name, value: self.value.to_string_lossy().into(), cause }
    }
}

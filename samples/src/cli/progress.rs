//! The bar that long commands draw on standard error, if that is a terminal.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::console::notice;

/// A progress bar for `frames` frames of a sample. It clears itself when it is dropped.
pub(super) fn bar(sample: &'static str, frames: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("Timing {msg} {wide_bar} {percent:>3}%, {eta} left");
    let bar = ProgressBar::new(frames).with_style(style.expect("the template is valid"));
    if bar.is_hidden() {
        notice!("Timing {sample}...");
    }
    bar.with_message(sample).with_finish(ProgressFinish::AndClear)
}

pub(super) fn warn_of_debug_build() {
    if cfg!(debug_assertions) {
        notice!("This is a debug build. Build with --release for times worth comparing.");
    }
}

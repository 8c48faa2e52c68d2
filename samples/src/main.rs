//! The `frameweave` command: lists, runs and benchmarks the samples.

#![forbid(unsafe_code)]

mod cli;

use std::io::Write;
use std::process::ExitCode;

fn main() -> ExitCode {
    let filter = env_logger::Env::default().default_filter_or("off,frameweave=warn");
    env_logger::Builder::from_env(filter)
        .format(|out, record| writeln!(out, "{}", record.args()))
        .init();
    cli::execute()
}

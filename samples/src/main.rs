//! The `frameweave` command: lists, runs and benchmarks the samples.

#![forbid(unsafe_code)]

mod cli;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::Parser;

use cli::{Arguments, Error};

fn main() -> ExitCode {
    let filter = env_logger::Env::default().default_filter_or("off,frameweave=warn");
    env_logger::Builder::from_env(filter)
        .format(|out, record| writeln!(out, "{}", record.args()))
        .init();
    match Arguments::parse().execute(&mut io::stdout()) {
        Ok(()) => ExitCode::SUCCESS,
        // The reader has seen enough, as with `| head`.
        Err(Error::Output(cause)) if cause.kind() == io::ErrorKind::BrokenPipe => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

//! The samples and the `frameweave` command, used as a user would.

#[cfg(unix)]
mod against;
mod city;
mod command;
mod determinism;
mod gallery;
mod game;
mod network;
#[cfg(target_os = "linux")]
mod output_files;
mod particles;
mod playground;
mod profile;
mod replay;
mod saves;
mod scenes;
mod siege;
#[cfg(target_os = "linux")]
mod signals;
mod sounds;
mod variables;
mod viewer;
#[cfg(target_os = "linux")]
mod window;

use std::process::Command;

use frameweave::App;
use frameweave_samples::{Sample, Settings};

fn build(name: &str, nodes: usize) -> App {
    let settings = Settings { nodes: Some(nodes), ..Settings::default() };
    Sample::named(name).unwrap().build(&settings).unwrap()
}

/// The binary with these space-separated arguments, cut off from any display.
fn frameweave(arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_frameweave"));
    command.args(arguments.split_whitespace());
    for name in ["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET", "FRAMEWEAVE_WORKERS"] {
        command.env_remove(name);
    }
    for name in ["FRAMEWEAVE_REPORT", "FRAMEWEAVE_TRACE", "FRAMEWEAVE_SERIAL"] {
        command.env_remove(name);
    }
    command
}

/// The same command, run by `env` with these options. A shell's background job inherits an ignored
/// SIGINT, which the program would leave alone.
#[cfg(target_os = "linux")]
fn with_signals(option: &str, command: &Command) -> Command {
    let mut wrapped = Command::new("env");
    wrapped.args(option.split(' ')).arg(command.get_program()).args(command.get_args());
    for (name, value) in command.get_envs() {
        match value {
            Some(value) => wrapped.env(name, value),
            None => wrapped.env_remove(name),
        };
    }
    wrapped.current_dir(command.get_current_dir().unwrap_or(".".as_ref()));
    wrapped
}

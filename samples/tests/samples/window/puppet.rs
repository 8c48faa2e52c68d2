//! The test's end of the program in `tests/puppet`.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use serde_json::{Value, json};
use tempfile::NamedTempFile;
use x11rb::protocol::xproto::{ClientMessageEvent, ConfigureWindowAux, ConnectionExt, EventMask};

use super::screen::{Process, Screen, wait_until};

const GREEN: [u8; 3] = [0, 255, 0];
const BLUE: [u8; 3] = [0, 0, 255];
pub(super) const IN_ORDER: [&str; 2] = ["scene exited", "run ended"];

/// `S` is the display that it runs on.
pub(super) struct Puppet<S = Screen> {
    pub(super) process: Process,
    lines: Receiver<String>,
    stderr: NamedTempFile,
    pub(super) screen: S,
    pub(super) window: u32,
}

/// Runs `test` on a window of 200×100 pixels, plain and pipelined.
pub(super) fn in_both_modes(test: impl Fn(Puppet)) {
    for arguments in ["--small", "--small --pipelined"] {
        let mut puppet = Puppet::start(arguments, 1);
        puppet.wait_for_picture(200, 100);
        test(puppet);
    }
}

impl<S> Puppet<S> {
    /// Starts it with the variables that name its display, and waits for a frame.
    pub(super) fn start_on(screen: S, arguments: &str, variables: &[(&str, &str)]) -> Self {
        let mut command = Command::new(env!("CARGO_BIN_EXE_puppet"));
        command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").env_remove("WAYLAND_SOCKET");
        command.args(arguments.split_whitespace()).envs(variables.iter().copied());
        let (mut command, stderr) =
            (crate::with_signals("--default-signal", &command), NamedTempFile::new().unwrap());
        command.stderr(stderr.reopen().unwrap());
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (stdout, (sender, lines)) = (child.stdout.take().unwrap(), mpsc::channel());
        std::thread::spawn(move || {
            BufReader::new(stdout).lines().map_while(Result::ok).try_for_each(|it| sender.send(it))
        });
        let mut puppet = Self { process: Process(child), lines, stderr, screen, window: 0 };
        puppet.state();
        puppet
    }

    pub(super) fn signal(&self, name: &str) {
        let kill = format!("kill -{name} {}", self.process.0.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    }

    pub(super) fn next_line(&self) -> String {
        self.lines.recv_timeout(Duration::from_secs(120)).unwrap_or_default()
    }

    pub(super) fn send(&mut self, order: &str) {
        writeln!(self.process.0.stdin.as_ref().unwrap(), "{order}").unwrap();
    }

    /// Has a job carry out `order`, and returns the state after that frame.
    pub(super) fn tell(&mut self, order: &str) -> Value {
        self.send(order);
        let line = self.next_line();
        serde_json::from_str(&line).unwrap_or_else(|_| panic!("{line}\n{}", self.stderr()))
    }

    pub(super) fn state(&mut self) -> Value {
        self.tell("")
    }

    pub(super) fn wait_for(&mut self, field: &str, value: Value) {
        wait_until(&format!("{field} is {value}"), || self.state()[field] == value);
    }

    /// Waits for frames that are drawn, or for frames that are not.
    pub(super) fn wait_for_drawing(&mut self, is_drawing: bool) {
        wait_until(&format!("drawing is {is_drawing}"), || {
            (self.state()["drawn"] != self.state()["drawn"]) == is_drawing
        });
    }

    /// The last lines that the program printed, and all that it logged, wgpu's errors included.
    pub(super) fn wait_for_end(mut self) -> (Vec<String>, Vec<String>) {
        wait_until("the program ends", || self.process.0.try_wait().unwrap().is_some());
        let stderr = self.stderr();
        assert!(self.process.0.wait().unwrap().success() && !stderr.contains("panic"), "{stderr}");
        let logged = stderr.lines().filter_map(|line| line.strip_prefix("logged: "));
        let printed = self.lines.iter().filter(|line| !line.starts_with('{'));
        (printed.collect(), logged.map(String::from).collect())
    }

    fn stderr(&self) -> String {
        fs::read_to_string(&self.stderr).unwrap()
    }
}

impl Puppet {
    pub(super) fn start(arguments: &str, scale: u32) -> Self {
        let screen = Screen::start();
        let (display, scale) = (screen.display.clone(), scale.to_string());
        let variables = [("DISPLAY", &*display), ("WINIT_X11_SCALE_FACTOR", &scale)];
        let mut puppet = Self::start_on(screen, arguments, &variables);
        let x11 = &puppet.screen.x11;
        let windows = x11.query_tree(puppet.screen.root()).unwrap().reply().unwrap().children;
        let width = |&window: &u32| x11.get_geometry(window).unwrap().reply().unwrap().width;
        puppet.window = windows.into_iter().max_by_key(width).unwrap();
        puppet
    }

    /// Waits for the square to show, to the pixel, in the middle of a view of this size.
    pub(super) fn wait_for_picture(&mut self, width: usize, height: usize) {
        self.wait_for("size", json!([width, height]));
        let half = (20.0 * self.state()["scale"].as_f64().unwrap()) as usize;
        let (right, bottom) = (width / 2 + half, height / 2 + half);
        let points = [(right - 1, bottom - 1), (right, bottom - 1), (right - 1, bottom)];
        wait_until("the square shows", || {
            self.state();
            points.map(|(x, y)| self.screen.pixel(x, y)) == [GREEN, BLUE, BLUE]
        });
    }

    pub(super) fn resize(&self, width: u32, height: u32) {
        let size = ConfigureWindowAux::new().width(width).height(height);
        self.screen.x11.configure_window(self.window, &size).unwrap().check().unwrap();
    }

    pub(super) fn focus(&self, is_focused: bool) {
        let window = if is_focused { self.window } else { x11rb::NONE };
        let revert = x11rb::protocol::xproto::InputFocus::NONE;
        let request = self.screen.x11.set_input_focus(revert, window, x11rb::CURRENT_TIME);
        request.unwrap().check().unwrap();
    }

    /// Presses the close button, and checks that the app ends in order with nothing logged.
    pub(super) fn close(self) {
        self.ask_to_close();
        assert_eq!(self.wait_for_end(), (IN_ORDER.map(String::from).into(), vec![]));
    }

    pub(super) fn ask_to_close(&self) {
        let (kind, delete) =
            (self.screen.atom("WM_PROTOCOLS"), self.screen.atom("WM_DELETE_WINDOW"));
        let message = ClientMessageEvent::new(32, self.window, kind, [delete, 0, 0, 0, 0]);
        let request = self.screen.x11.send_event(false, self.window, EventMask::NO_EVENT, message);
        request.unwrap().check().unwrap();
    }
}

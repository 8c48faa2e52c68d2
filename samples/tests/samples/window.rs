//! A real window on an X server of the test's own, with real key presses and clicks.

use std::io::{BufRead, BufReader, read_to_string};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;
use tempfile::TempDir;

use crate::frameweave;

/// Killed when dropped, so that a failed test leaves nothing running.
struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

struct Screen {
    _server: Process,
    display: String,
    /// Xvfb keeps the screen's pixels in a file here.
    folder: TempDir,
}

impl Screen {
    fn start() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let mut xvfb = Command::new("Xvfb");
        xvfb.args("-displayfd 1 -screen 0 640x360x24 -nolisten tcp -noreset -nocursor".split(' '));
        xvfb.arg("-fbdir").arg(folder.path()).stdout(Stdio::piped());
        let mut server = Process(xvfb.spawn().expect("this test needs Xvfb: run scripts/test"));
        let mut number = String::new();
        BufReader::new(server.0.stdout.as_mut().unwrap()).read_line(&mut number).unwrap();
        let number: u32 = number.trim().parse().expect("Xvfb did not start");
        Self { _server: server, display: format!(":{number}"), folder }
    }

    fn xdotool(&self, arguments: &str) {
        let mut xdotool = Command::new("xdotool");
        let status = xdotool.args(arguments.split(' ')).env("DISPLAY", &self.display).status();
        assert!(status.expect("this test needs xdotool: run scripts/test").success());
    }

    /// Red, green and blue. The file is in XWD format: a header, a colour map, then the rows.
    fn pixel(&self, x: usize, y: usize) -> [u8; 3] {
        let file = std::fs::read(self.folder.path().join("Xvfb_screen0")).unwrap();
        let field = |index: usize| u32::from_be_bytes(file.as_chunks().0[index]) as usize;
        let (header_size, row_size, colors) = (field(0), field(12), field(19));
        let at = header_size + colors * 12 + y * row_size + x * 4;
        [file[at + 2], file[at + 1], file[at]]
    }
}

/// The limit only keeps a failure from hanging.
fn wait_until(what: &str, mut happened: impl FnMut() -> bool) {
    let start = Instant::now();
    while !happened() {
        assert!(start.elapsed() < Duration::from_secs(120), "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(30));
    }
}

#[test]
fn the_galaxy_answers_a_key_and_a_click() {
    let screen = Screen::start();
    let mut run = frameweave("run --nodes 2000 --size 640x360 --json");
    run.env("DISPLAY", &screen.display).stdout(Stdio::piped());
    let mut app = Process(run.spawn().unwrap());
    let corner = || screen.pixel(40, 30);

    wait_until("the sky is blue", || matches!(corner(), [red, _, blue] if blue > red));
    // With no window manager, nothing else gives the window the keyboard.
    screen.xdotool("mousemove 600 330 search --name Frameweave windowfocus --sync");
    screen.xdotool("key space");
    wait_until("Space turns the sky red", || matches!(corner(), [red, _, blue] if red > blue));

    assert!(corner()[1] < 200);
    screen.xdotool("mousemove 40 30 click 1");
    wait_until("the click lights a sun", || corner()[1] > 200);

    screen.xdotool("key Escape");
    wait_until("Escape ends the run", || app.0.try_wait().unwrap().is_some());
    assert!(app.0.wait().unwrap().success());
    let report = read_to_string(app.0.stdout.take().unwrap()).unwrap();
    assert_eq!(serde_json::from_str::<Value>(&report).unwrap()["nodes"], 2000);
}

#[test]
fn a_window_closes_after_the_frames_asked_for_and_leaves_a_screenshot() {
    let screen = Screen::start();
    let mut run = frameweave("run swarm --nodes 1000 --size 320x180 --frames 5 --json");
    let shot = screen.folder.path().join("shot.png");
    run.arg("--screenshot").arg(&shot);
    let output = run.env("DISPLAY", &screen.display).output().unwrap();
    let notices = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success() && !notices.contains("headless"), "{notices}");
    assert_eq!(serde_json::from_slice::<Value>(&output.stdout).unwrap()["frames"], 5);
    let shot = image::open(shot).unwrap().into_rgb8();
    assert!(shot.pixels().any(|pixel| pixel.0 == [0xff, 0xbe, 0x0b]), "no sprite of layer 3");
}

//! A real window on an X server or a compositor of the test's own, with real key presses and clicks.

mod desktop;
mod pixels;
mod puppet;
mod replay;
mod saves;
pub(crate) mod screen;
mod settings;
mod wayland;

use std::io::read_to_string;
use std::process::Stdio;

use serde_json::Value;

use crate::frameweave;
use screen::{Process, Screen, wait_until};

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

//! F5 and F9, with real keys.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use super::{Process, Screen};
use crate::frameweave;

#[test]
fn f5_saves_and_f9_goes_back_to_it() {
    let screen = Screen::start();
    let mut run = frameweave("run game --nodes 500 --size 320x180");
    run.current_dir(&screen.folder).env("DISPLAY", &screen.display);
    let mut app = Process(run.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap());
    let mut lines = BufReader::new(app.0.stderr.take().unwrap()).lines().map(Result::unwrap);
    let mut after = |action, words| {
        screen.xdotool(action);
        assert!(lines.any(|line| line.contains(words)), "no {words:?} after {action}");
    };
    after("mousemove 100 100", "Controls");
    screen.xdotool("search --name Frameweave windowfocus --sync");
    after("key F9", "cannot load `game.save`");
    after("key F5", "Saved the game as game.save");
    after("key Return F9", "Loaded game.save");
    // Escape ends the run only on the menu, where the save was made.
    screen.xdotool("key Escape");
    super::wait_until("Escape ends the run", || app.0.try_wait().unwrap().is_some());
}

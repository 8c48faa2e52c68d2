//! A window on a headless `sway` of the test's own.

use std::fs;
use std::os::unix::fs::{MetadataExt, chown};
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::Instant;

use serde_json::json;
use tempfile::TempDir;

use super::puppet::{IN_ORDER, Puppet};
use super::screen::{Process, wait_until};

const CONFIG: &str =
    "xwayland disable\ndefault_border none\noutput HEADLESS-1 mode --custom 320x200@144Hz\n";
/// `sway` refuses to run as root.
const NOBODY: u32 = 65534;

struct Sway {
    _server: Process,
    folder: TempDir,
}

impl Sway {
    fn start() -> Self {
        let (folder, mut sway) = (tempfile::tempdir().unwrap(), Command::new("sway"));
        let config = folder.path().join("config");
        fs::write(&config, CONFIG).unwrap();
        if config.metadata().unwrap().uid() == 0 {
            [folder.path(), &config].iter().for_each(|it| chown(it, Some(NOBODY), None).unwrap());
            sway.uid(NOBODY).gid(NOBODY);
        }
        sway.env_clear()
            .env("PATH", std::env::var_os("PATH").unwrap())
            .env("XDG_RUNTIME_DIR", folder.path());
        sway.env("WLR_BACKENDS", "headless").env("WLR_RENDERER", "pixman").current_dir(&folder);
        let server = sway.arg("-c").arg(config).stderr(Stdio::null()).spawn();
        let sway = Self {
            _server: Process(server.expect("this test needs sway: run scripts/test")),
            folder,
        };
        wait_until("sway listens", || {
            sway.socket("wayland-1").and(sway.socket("sway-ipc")).is_some()
        });
        sway
    }

    fn socket(&self, prefix: &str) -> Option<PathBuf> {
        let mut files = fs::read_dir(&self.folder).unwrap().map(Result::unwrap);
        let name = |file: &fs::DirEntry| file.file_name().into_string().unwrap();
        files
            .find(|it| name(it).starts_with(prefix) && !name(it).ends_with("lock"))
            .map(|it| it.path())
    }

    fn tell(&self, command: &str) -> String {
        let mut message = Command::new("swaymsg");
        message.env("SWAYSOCK", self.socket("sway-ipc").unwrap()).args(command.split(' '));
        let output = message.output().unwrap();
        assert!(output.status.success(), "{command}: {output:?}");
        String::from_utf8(output.stdout).unwrap()
    }

    fn has_a_window(&self) -> bool {
        self.tell("-t get_tree").contains("\"Frameweave\"")
    }
}

fn puppet(arguments: &str) -> Puppet<Sway> {
    let sway = Sway::start();
    let folder = sway.folder.path().to_str().unwrap().to_owned();
    let variables = [("XDG_RUNTIME_DIR", &*folder), ("WAYLAND_DISPLAY", "wayland-1")];
    let mut puppet = Puppet::start_on(sway, arguments, &variables);
    puppet.wait_for("size", json!([320, 200]));
    wait_until("the window shows", || puppet.screen.has_a_window());
    puppet
}

#[test]
fn frames_follow_the_rate_of_the_output() {
    let mut puppet = puppet("");
    puppet.wait_for("hertz", json!(144.0));
    puppet.screen.tell("-- output HEADLESS-1 mode --custom 320x200@30Hz");
    puppet.wait_for("hertz", json!(30.0));
    // A slow machine only makes this easier to meet.
    let (start, first) = (Instant::now(), puppet.state());
    let last = (0..10).map(|_| puppet.state()).reduce(|_, last| last).unwrap();
    let frames = last["frame"].as_f64().unwrap() - first["frame"].as_f64().unwrap();
    assert!(frames <= 2.0 + 32.0 * start.elapsed().as_secs_f64());
}

#[test]
fn frames_go_on_while_the_window_is_hidden_and_end_on_sigterm() {
    for arguments in ["", "--pipelined"] {
        let mut puppet = puppet(arguments);
        for (command, is_drawing) in
            [("move scratchpad", false), ("scratchpad show", true), ("move scratchpad", false)]
        {
            puppet.screen.tell(command);
            puppet.wait_for_drawing(is_drawing);
        }
        let first = puppet.state();
        let last = (0..10).map(|_| puppet.state()).reduce(|_, last| last).unwrap();
        assert!(
            last["frame"].as_u64() > first["frame"].as_u64().map(|it| it + 9),
            "{first} {last}"
        );
        puppet.signal("TERM");
        assert_eq!(puppet.wait_for_end(), (IN_ORDER.map(String::from).into(), vec![]));
    }
}

#[test]
fn a_change_of_scale_is_followed_and_so_is_a_new_device() {
    let mut puppet = puppet("");
    puppet.screen.tell("output HEADLESS-1 scale 2");
    puppet.wait_for("scale", json!(2.0));
    puppet.wait_for("size", json!([320, 200]));
    puppet.tell("destroy 1");
    puppet.wait_for("device", json!(1));
    puppet.wait_for_drawing(true);
}

#[test]
fn the_window_is_gone_when_run_returns() {
    let puppet = puppet("--linger");
    puppet.screen.tell("kill");
    assert_eq!([(); 2].map(|()| puppet.next_line()), IN_ORDER);
    assert!(!puppet.screen.has_a_window());
}

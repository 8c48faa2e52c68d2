//! No output replaces an input, another output or, until it has something to hold, an older file.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs::{self, File};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::PathBuf;
use std::process::{Command, Stdio};

use frameweave::{App, Image, Recording};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::command::finish;
use crate::frameweave;

const RUN: &str = "run swarm --nodes 20 --frames 2 --headless --size 32x32";
const BENCH: &str = "bench swarm --nodes 20 --frames 1 --workers 1";
/// Each flag that writes a file, with its command and the extension that it needs.
const OUTPUTS: [(&str, &str, &str); 4] = [
    (RUN, "--record", "replay"),
    (RUN, "--trace", "json"),
    (RUN, "--screenshot", "png"),
    (BENCH, "--plot", "svg"),
];

pub(crate) struct Folder(TempDir);

impl Folder {
    pub(crate) fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn command(&self, arguments: &str) -> Command {
        let mut command = frameweave(arguments);
        command.current_dir(&self.0);
        command
    }

    pub(crate) fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    pub(crate) fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// The number of frames in a trace, which must be whole JSON.
    pub(crate) fn traced_frames(&self, name: &str) -> usize {
        let trace: Value = serde_json::from_str(&self.read(name)).unwrap();
        trace["traceEvents"].as_array().unwrap().iter().filter(|it| it["cat"] == "frame").count()
    }

    pub(crate) fn make_pipe(&self, name: &str) {
        assert!(Command::new("mkfifo").arg(self.path(name)).status().unwrap().success());
    }

    fn write_image(&self, name: &str) {
        Image::from_rgba(1, 1, vec![255; 4]).unwrap().save(self.path(name)).unwrap();
    }

    /// Every name in the folder, with the bytes of those that are regular files.
    pub(crate) fn contents(&self) -> BTreeMap<OsString, Option<Vec<u8>>> {
        let entries = fs::read_dir(&self.0).unwrap().map(Result::unwrap);
        let bytes = |path: PathBuf| path.is_file().then(|| fs::read(path).unwrap());
        entries.map(|entry| (entry.file_name(), bytes(entry.path()))).collect()
    }

    /// Checks that a command fails with `cause`, prints no results and changes no file.
    #[track_caller]
    fn assert_refuses(&self, arguments: &str, cause: &str) {
        let before = self.contents();
        let (out, err) = finish(&mut self.command(arguments), 1);
        assert!(out.is_empty() && err.contains(cause), "{arguments}: {out}{err}");
        assert!(self.contents() == before, "{arguments} changed the folder");
    }
}

#[test]
fn an_output_may_not_be_an_input_under_any_name() {
    for (command, flag, extension) in OUTPUTS {
        let (folder, input) = (Folder::new(), format!("in.{extension}"));
        folder.write_image(&input);
        fs::create_dir(folder.path("sub")).unwrap();
        symlink(&input, folder.path(&format!("soft.{extension}"))).unwrap();
        fs::hard_link(folder.path(&input), folder.path(&format!("hard.{extension}"))).unwrap();
        for name in ["in", "sub/../in", "soft", "hard"] {
            let arguments = format!("{command} --texture {input} {flag} {name}.{extension}");
            folder.assert_refuses(&arguments, "would overwrite the input");
        }
    }
}

#[test]
fn a_scenes_buffers_and_images_are_inputs_even_if_unused_or_named_by_a_recording() {
    let folder = Folder::new();
    folder.write_image("a map.png");
    folder.write_image("unused.png");
    folder.write("data.svg", "1234");
    let scene = json!({
        "asset": { "version": "2.0" },
        "buffers": [{ "uri": "data.svg", "byteLength": 4 }],
        "images": [{ "uri": "a%20map.png" }, { "uri": ".\\unused.png" }],
    });
    folder.write("scene.json", scene.to_string());
    symlink("a map.png", folder.path("link.png")).unwrap();
    finish(&mut folder.command("run --backend noop --frames 1 --scene scene.json --record r"), 0);
    for arguments in [
        "run --headless --scene scene.json --trace scene.json",
        "run --headless --scene scene.json --record data.svg",
        "run --headless --scene scene.json --screenshot link.png",
        "run --headless --replay r --screenshot unused.png",
        "bench --scene scene.json --plot data.svg",
    ] {
        folder.assert_refuses(arguments, "would overwrite the input");
    }
}

#[test]
fn two_outputs_may_not_be_one_file_unless_it_is_the_null_device() {
    let folder = Folder::new();
    folder.write("old.json", "old");
    fs::hard_link(folder.path("old.json"), folder.path("hard")).unwrap();
    symlink("new.png", folder.path("dangling")).unwrap();
    for flags in [
        "--record ./new.json --trace new.json",
        "--record hard --trace old.json",
        "--record dangling --screenshot new.png",
    ] {
        folder.assert_refuses(&format!("{RUN} {flags}"), "would overwrite the file of --record");
    }
    folder.assert_refuses(&format!("{RUN} --record /dev/stdout"), "standard output");
    folder.assert_refuses(&format!("{RUN} --record /dev/stderr"), "standard error");
    let redirected = File::options().append(true).open(folder.path("old.json")).unwrap();
    finish(folder.command(&format!("{RUN} --trace old.json")).stdout(redirected), 1);
    assert_eq!(folder.read("old.json"), "old");

    symlink("/dev/null", folder.path("null.json")).unwrap();
    let mut discard = folder.command(&format!("{RUN} --record /dev/null --trace null.json"));
    finish(discard.stdout(Stdio::null()), 0);
}

#[test]
fn a_path_that_cannot_be_written_is_refused_before_any_work() {
    for (command, flag, extension) in OUTPUTS {
        let folder = Folder::new();
        let path = |name: &str| folder.path(&format!("{name}.{extension}"));
        fs::create_dir(path("folder")).unwrap();
        fs::write(path("locked"), "old").unwrap();
        fs::set_permissions(path("locked"), fs::Permissions::from_mode(0o444)).unwrap();
        symlink("/dev/full", path("full")).unwrap();
        symlink("nowhere/file", path("dangling")).unwrap();
        symlink(path("loop"), path("loop")).unwrap();
        for (name, end, cause) in [
            ("folder", "", "it is a folder"),
            ("locked", "", "read-only"),
            ("full", "", "No space"),
            ("nowhere/new", "", "its folder does not exist"),
            ("dangling", "", "its folder does not exist"),
            ("loop", "", "symbolic links"),
            ("new", "/", "a file's name"),
        ] {
            folder.assert_refuses(&format!("{command} {flag} {name}.{extension}{end}"), cause);
        }
    }
}

#[test]
fn a_pipe_gets_a_whole_file_if_it_has_a_reader() {
    let folder = Folder::new();
    folder.make_pipe("pipe.json");
    folder.assert_refuses(&format!("{RUN} --trace pipe.json"), "nothing reads");
    let through_pipe = |flag: &str| {
        let pipe = folder.path("pipe.json");
        let reader = std::thread::spawn(|| fs::read(pipe).unwrap());
        finish(&mut folder.command(&format!("{RUN} {flag} pipe.json")), 0);
        folder.write("copy", reader.join().unwrap());
    };
    through_pipe("--trace");
    assert_eq!(folder.traced_frames("copy"), 2);
    through_pipe("--record");
    assert_eq!(Recording::open(folder.path("copy")).unwrap().frames(), 2);
}

#[test]
fn a_run_that_cannot_start_keeps_old_files_and_makes_no_new_ones() {
    let folder = Folder::new();
    for name in ["old.replay", "old.json", "old.png"] {
        folder.write(name, "old");
    }
    for name in ["old", "new"] {
        let files = format!("--record {name}.replay --trace {name}.json --screenshot {name}.png");
        folder.assert_refuses(&format!("run empty --backend metal {files}"), "error: ");
    }
}

#[test]
fn an_old_file_is_replaced_through_its_link_and_keeps_its_permissions() {
    for (command, flag, extension) in OUTPUTS {
        let folder = Folder::new();
        folder.write("real", "old".repeat(100_000));
        fs::set_permissions(folder.path("real"), fs::Permissions::from_mode(0o640)).unwrap();
        let link = format!("link.{extension}");
        symlink("real", folder.path(&link)).unwrap();
        finish(&mut folder.command(&format!("{command} {flag} {link}")), 0);
        let real = fs::read(folder.path("real")).unwrap();
        assert!(!real.is_empty() && !real.windows(6).any(|it| it == b"oldold"), "{flag}");
        assert_eq!(folder.path("real").metadata().unwrap().permissions().mode() & 0o777, 0o640);
        assert!(folder.path(&link).is_symlink() && folder.contents().len() == 2, "{flag}");
    }
}

/// A limit on the size of files stands for a full disk.
fn with_room_for(blocks: u32, folder: &Folder, arguments: &str) -> Command {
    let mut shell = Command::new("sh");
    shell.arg("-c").arg(format!(r#"trap '' XFSZ; ulimit -f {blocks}; exec "$0" {arguments}"#));
    shell.arg(env!("CARGO_BIN_EXE_frameweave")).current_dir(&folder.0);
    // The driver's own cache would meet the limit too.
    shell.env("MESA_SHADER_CACHE_DISABLE", "true");
    shell
}

#[test]
fn a_full_disk_leaves_the_old_file_or_the_frames_that_fit() {
    let folder = Folder::new();
    let run = "run swarm --nodes 20 --frames 900 --backend noop";
    for (command, name) in [
        (format!("{run} --record"), "a"),
        (format!("{run} --trace"), "a.json"),
        (format!("{BENCH} --plot"), "a.svg"),
    ] {
        folder.write(name, "old");
        let before = folder.contents();
        finish(&mut with_room_for(0, &folder, &format!("{command} {name}")), 1);
        assert!(folder.contents() == before, "{command}");
    }
    finish(&mut with_room_for(64, &folder, &format!("{run} --trace a.json")), 1);
    assert!((1..900).contains(&folder.traced_frames("a.json")));
    finish(&mut with_room_for(16, &folder, &format!("{run} --record a")), 1);
    assert!((1..900).contains(&Recording::open(folder.path("a")).unwrap().frames()));
}

#[test]
fn one_result_that_fails_does_not_cost_the_others() {
    let folder = Folder::new();
    let flags = "--report --without nobody --trace a.json --screenshot a.png";
    assert!(finish(&mut folder.command(&format!("{RUN} {flags}")), 1).1.contains("`nobody`"));
    assert_eq!(folder.traced_frames("a.json"), 2);
    Image::open(folder.path("a.png")).unwrap();
}

#[test]
fn a_failed_frame_leaves_a_whole_trace_of_those_before() {
    let folder = Folder::new();
    let settings = json!({ "sample": "empty", "nodes": 0, "seed": 0, "size": [64, 64] });
    let mut app = App::new();
    app.record(folder.path("r"), &settings).unwrap();
    app.stop_recording();
    folder.assert_refuses("run --backend noop --replay r", "it holds no frames");

    // The replay cannot know of the node that the host spawns before the third frame.
    app.record(folder.path("r"), &settings).unwrap();
    for frame in 1..=3 {
        if frame == 3 {
            app.scene_mut().spawn();
        }
        app.step(frameweave_samples::FRAME).unwrap();
    }
    let (_, err) = finish(&mut folder.command("run --backend noop --replay r --trace a.json"), 1);
    assert!(err.contains("differs at frame 3"), "{err}");
    assert_eq!(folder.traced_frames("a.json"), 2);
}

#[test]
fn lost_results_are_a_failure_and_lost_notices_are_not() {
    let full = || File::options().write(true).open("/dev/full").unwrap();
    let closed = || std::io::pipe().unwrap().1;
    let folder = Folder::new();
    let plot = format!("{BENCH} --plot a.svg");
    let run = "run empty --backend noop --frames 1 --record r --trace a.json";
    for arguments in ["list", "--help", "graph empty", "tune empty --workers 1", run, &plot] {
        let (_, err) = finish(folder.command(arguments).stdout(full()), 1);
        assert!(err.contains("cannot write the results"), "{arguments}: {err}");
        finish(folder.command(arguments).stdout(full()).stderr(full()), 1);
        finish(folder.command(arguments).stderr(full()), 0);
        folder.write("a.svg", "old");
        finish(folder.command(arguments).stdout(closed()).stderr(closed()), 0);
    }
    assert!(folder.read("a.svg").ends_with("</svg>\n"));
}

#[test]
fn a_texture_that_nothing_shows_gets_a_notice() {
    let folder = Folder::new();
    folder.write_image("a.png");
    let notices =
        |sample| finish(&mut folder.command(&format!("graph {sample} --texture a.png")), 0).1;
    assert!(notices("empty").contains("Ignored a.png") && notices("swarm").is_empty());
}

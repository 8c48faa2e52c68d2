//! An X server of the test's own, with no window manager.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use tempfile::TempDir;
use x11rb::connection::Connection;
use x11rb::protocol::xproto::ConnectionExt;
use x11rb::rust_connection::RustConnection;

/// Killed when dropped, so that a failed test leaves nothing running.
pub(crate) struct Process(pub(crate) Child);

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

pub(crate) struct Screen {
    _server: Process,
    pub(crate) display: String,
    /// Xvfb keeps the screen's pixels in a file here.
    pub(super) folder: TempDir,
    /// For doing what a window manager would.
    pub(super) x11: RustConnection,
}

impl Screen {
    pub(crate) fn start() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let mut xvfb = Command::new("Xvfb");
        xvfb.args("-displayfd 1 -screen 0 640x360x24 -nolisten tcp -noreset -nocursor".split(' '));
        xvfb.arg("-fbdir").arg(folder.path()).stdout(Stdio::piped());
        let mut server = Process(xvfb.spawn().expect("this test needs Xvfb: run scripts/test"));
        let mut number = String::new();
        BufReader::new(server.0.stdout.as_mut().unwrap()).read_line(&mut number).unwrap();
        let number: u32 = number.trim().parse().expect("Xvfb did not start");
        let display = format!(":{number}");
        let (x11, _) = RustConnection::connect(Some(&display)).unwrap();
        Self { _server: server, display, folder, x11 }
    }

    pub(super) fn root(&self) -> u32 {
        self.x11.setup().roots[0].root
    }

    pub(super) fn atom(&self, name: &str) -> u32 {
        self.x11.intern_atom(false, name.as_bytes()).unwrap().reply().unwrap().atom
    }

    /// Where the cursor is.
    pub(super) fn pointer(&self) -> (i16, i16) {
        let pointer = self.x11.query_pointer(self.root()).unwrap().reply().unwrap();
        (pointer.root_x, pointer.root_y)
    }

    pub(super) fn xdotool(&self, arguments: &str) {
        let mut xdotool = Command::new("xdotool");
        let status = xdotool.args(arguments.split(' ')).env("DISPLAY", &self.display).status();
        assert!(status.expect("this test needs xdotool: run scripts/test").success());
    }

    /// Red, green and blue. The file is in XWD format: a header, a colour map, then the rows.
    pub(super) fn pixel(&self, x: usize, y: usize) -> [u8; 3] {
        let file = std::fs::read(self.folder.path().join("Xvfb_screen0")).unwrap();
        let field = |index: usize| u32::from_be_bytes(file.as_chunks().0[index]) as usize;
        let (header_size, row_size, colors) = (field(0), field(12), field(19));
        let at = header_size + colors * 12 + y * row_size + x * 4;
        [file[at + 2], file[at + 1], file[at]]
    }
}

/// The limit only keeps a failure from hanging.
pub(crate) fn wait_until(what: &str, mut happened: impl FnMut() -> bool) {
    let start = Instant::now();
    while !happened() {
        assert!(start.elapsed() < Duration::from_secs(120), "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(30));
    }
}

//! What Tracy adds to a frame of `swarm`, with no viewer and with one.
//!
//! Every measurement is a process of its own. They take turns in a rotating order, and a ratio is
//! taken within each round. The plain build runs twice a round, which shows the noise.

use std::net::{Ipv4Addr, TcpListener};
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitCode, Stdio};
use std::time::{Duration, Instant};
use std::{fs, thread};

use clap::Parser;
use frameweave_benches::{Report, Result, run};

const FRAMES: usize = 150;
/// The fewest frames that a viewer must have seen. With fewer, it connected too late to affect the
/// median.
const LEAST_WATCHED: usize = FRAMES * 3 / 4;
/// How long to wait for a viewer to save and exit after the program has ended.
const TIMEOUT: Duration = Duration::from_secs(10);

/// Compares two release builds of one commit's `frameweave` command.
#[derive(Parser)]
struct Options {
    /// The build without the `tracy` feature
    plain: PathBuf,
    /// The build with it
    with_tracy: PathBuf,
    /// Also measure with a viewer: this `tracy-capture`, on the same cores
    #[arg(long, value_name = "PROGRAM")]
    capture: Option<PathBuf>,
    /// How often each runs
    #[arg(long, default_value = "20")]
    rounds: NonZero<usize>,
}

struct Side<'a> {
    name: &'static str,
    program: &'a Path,
    capture: Option<&'a Path>,
    /// The median frame of each round, in milliseconds.
    times: Vec<f64>,
}

fn main() -> ExitCode {
    run(|| {
        let Options { plain, with_tracy, capture, rounds } = &Options::parse();
        let side = |name, program, capture| Side { name, program, capture, times: Vec::new() };
        let mut sides = vec![
            side("plain", plain, None),
            side("plain again (the noise)", plain, None),
            side("Tracy, no viewer (target: under 1.02)", with_tracy, None),
        ];
        sides
            .extend(capture.as_deref().map(|it| side("Tracy with a viewer", with_tracy, Some(it))));

        let count = sides.len();
        for round in 0..rounds.get() {
            for turn in 0..count {
                sides[(round + turn) % count].measure()?;
            }
        }
        println!("swarm, noop backend, {rounds} rounds of {FRAMES} frames");
        println!("median ms  ratio  middle half");
        for Side { name, times, .. } in &sides {
            let [_, median, _] = quartiles(times.iter().copied());
            let ratios = times.iter().zip(&sides[0].times).map(|(time, plain)| time / plain);
            let [low, ratio, high] = quartiles(ratios);
            println!("{median:9.3}  {ratio:.3}  {low:.3}-{high:.3}  {name}");
        }
        Ok(())
    })
}

impl Side<'_> {
    fn measure(&mut self) -> Result {
        // Uses a free port, because on Tracy's usual one an open viewer or another profiled program
        // could connect.
        let port = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?.local_addr()?.port().to_string();
        let viewer = self.capture.map(|program| Viewer::start(program, &port)).transpose()?;

        let mut command = Command::new(self.program);
        command.args(["run", "swarm", "--backend", "noop", "--json", "--frames"]);
        command.arg(FRAMES.to_string()).env("TRACY_PORT", &port).stderr(Stdio::inherit());
        let output = command.output().map_err(|it| format!("{command:?} did not start: {it}"))?;
        let report: Report = serde_json::from_slice(&output.stdout)
            .map_err(|cause| format!("{command:?} printed no report: {cause}"))?;

        if let Some(watched @ ..LEAST_WATCHED) = viewer.map(Viewer::frames_seen).transpose()? {
            return Err(format!(
                "the viewer saw {watched} of {FRAMES} frames, and must see {LEAST_WATCHED}; \
                 does {} have the `tracy` feature, and the viewer its version?",
                self.program.display()
            )
            .into());
        }
        self.times.push(report.frame_ms.p50);
        Ok(())
    }
}

/// A `tracy-capture` that waits for a program. It is ended when this drops.
struct Viewer {
    process: Child,
    folder: tempfile::TempDir,
}

impl Viewer {
    fn start(program: &Path, port: &str) -> Result<Self> {
        let folder = tempfile::tempdir()?;
        let mut command = Command::new(program);
        command.args(["-a", "127.0.0.1", "-p", port, "-o"]).arg(folder.path().join("swarm.tracy"));
        command.stdout(fs::File::create(folder.path().join("log"))?);
        let process = command.spawn().map_err(|it| format!("{command:?} did not start: {it}"))?;
        Ok(Self { process, folder })
    }

    /// The number of frames that the viewer reports having seen, or 0 if it never connected.
    fn frames_seen(mut self) -> Result<usize> {
        let deadline = Instant::now() + TIMEOUT;
        while self.process.try_wait()?.is_none() && Instant::now() < deadline {
            thread::sleep(Duration::from_millis(10));
        }
        let log = fs::read_to_string(self.folder.path().join("log"))?;
        Ok(log.lines().find_map(|line| line.strip_prefix("Frames: ")?.parse().ok()).unwrap_or(0))
    }
}

impl Drop for Viewer {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}

/// The quartiles by nearest rank. There must be at least one value.
fn quartiles(values: impl Iterator<Item = f64>) -> [f64; 3] {
    let mut values: Vec<_> = values.collect();
    values.sort_by(f64::total_cmp);
    [1, 2, 3].map(|quarter| values[(values.len() * quarter).div_ceil(4) - 1])
}

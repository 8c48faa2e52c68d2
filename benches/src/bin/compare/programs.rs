//! Building the peers, and starting each program.

use std::collections::BTreeMap;
use std::env;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use frameweave_benches::{Report, Result};

use crate::census;
use crate::run::{Program, Run};

const PEERS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/peers");
const FIRST_RELEASE: &str = "de07dcf";
const TASKFLOW: &str = "taskflow=4.0";

/// The Bevy settings to try. Each is kept for a scene if it makes Bevy faster there.
const BEVY_FLAGS: [&str; 3] = ["--pipelined", "--sprites=mesh", "--static-transforms"];
const BEVY_SIEGE_FLAGS: [&str; 3] = ["--tiles=chunk", "--pipelined", "--static-transforms"];

/// The scenes of the `shapes` program.
const SHAPES: [&str; 7] = ["mixed", "unmixed", "agents", "sparks", "quiet", "tiles", "loose-tiles"];

pub(crate) struct Programs {
    /// The folder that holds this program and the workspace's other binaries.
    ours: PathBuf,
    bevy_target: PathBuf,
    taskflow: PathBuf,
    release: PathBuf,
    /// What our `siege` simulates, if Bevy's is to be held against it.
    census: Report,
    threads: usize,
    best_bevy: BTreeMap<Run, Vec<&'static str>>,
}

impl Programs {
    /// Builds the peers that `runs` need, and finds Bevy's best settings.
    pub(crate) fn prepare(runs: &[Run], threads: usize) -> Result<Self> {
        let ours = env::current_exe()?.with_file_name("");
        let peers = ours.with_file_name("peers");
        let folder = |variable, name| env::var_os(variable).map_or(peers.join(name), PathBuf::from);
        let mut programs = Self {
            ours,
            bevy_target: folder("BEVY_TARGET_DIR", "bevy"),
            taskflow: peers.join("taskflow-lattice"),
            release: peers.join(FIRST_RELEASE),
            census: Report::default(),
            threads,
            best_bevy: BTreeMap::new(),
        };

        let uses = |program| runs.iter().filter(move |run| run.program == program);
        if uses(Program::Taskflow).count() > 0 {
            std::fs::create_dir_all(&peers)?;
            build_taskflow(&folder("TASKFLOW_PREFIX", "taskflow"), &programs.taskflow)
                .map_err(|cause| format!("{cause}\nSee --help, or pass `--skip taskflow`."))?;
        }
        if uses(Program::Bevy).count() > 0 {
            build_bevy(&programs.bevy_target)?;
        }
        if uses(Program::Release(threads)).count() > 0 {
            build_release(&programs.release)?;
        }
        for &run in uses(Program::Bevy) {
            if run.scene == "siege" {
                programs.census = census::of_siege(run)?;
            }
            programs.best_bevy.insert(run, programs.tune_bevy(run)?);
        }
        Ok(programs)
    }

    pub(crate) fn measure(&self, run: Run) -> Result<Report> {
        let mut report = report(self.command(run, run.frames()).args(self.settings(run)))?;
        if run.scene == "siege" && run.program != Program::Bevy {
            (report.units, report.projectiles) = (self.census.units, self.census.projectiles);
        }
        Ok(report)
    }

    pub(crate) fn describe(&self, run: Run) -> String {
        [&[&*run.program.to_string()], self.settings(run)].concat().join(" ")
    }

    fn settings(&self, run: Run) -> &[&'static str] {
        self.best_bevy.get(&run).map_or(&[], Vec::as_slice)
    }

    fn tune_bevy(&self, run: Run) -> Result<Vec<&'static str>> {
        eprintln!("Finding Bevy's best settings for {}", run.scene);
        // Takes the best of three runs, so that a slow moment of the machine does not cost Bevy a
        // good setting.
        let time = |flags: &[&str]| {
            (0..3).try_fold(f64::INFINITY, |least, _| -> Result<f64> {
                Ok(report(self.command(run, run.frames().min(60) / 2).args(flags))?
                    .frame_ms
                    .p50
                    .min(least))
            })
        };
        let (mut best, mut least) = (Vec::new(), time(&[])?);
        for flag in if run.scene == "siege" { BEVY_SIEGE_FLAGS } else { BEVY_FLAGS } {
            let flags = [&best[..], &[flag]].concat();
            let time = time(&flags)?;
            if time < least {
                (best, least) = (flags, time);
            }
        }
        Ok(best)
    }

    fn command(&self, run: Run, frames: usize) -> Command {
        let (Run { scene, nodes, program }, threads) = (run, self.threads);
        let size = format!("{scene} --nodes {nodes} --frames {frames}");
        let sample = |mode: &str| format!("run {size} {mode} --backend noop --json");
        let frameweave = |mode: &str| match SHAPES.contains(&scene) {
            true => (self.ours.join("shapes"), format!("{size} {mode}")),
            false => (self.ours.join("frameweave"), sample(mode)),
        };
        let peer = |path| (path, format!("{size} --threads {threads}"));
        let (path, arguments) = match program {
            Program::Serial => frameweave("--serial"),
            Program::Workers(count) => frameweave(&format!("--workers {count}")),
            Program::Pipelined(count) => frameweave(&format!("--workers {count} --pipelined")),
            Program::Profiled { .. } => frameweave("--serial --pipelined --report"),
            Program::Release(count) => (
                self.release.join("target/release/frameweave"),
                sample(&format!("--workers {count}")),
            ),
            Program::Baseline => peer(self.ours.join("baseline")),
            Program::Bevy => peer(self.bevy_target.join("release/peer-bevy")),
            Program::Executor { awake } => {
                let awake = if awake { "--awake" } else { "" };
                (
                    self.ours.join("lattice"),
                    format!("--threads {threads} --frames {frames} {awake}"),
                )
            }
            Program::Taskflow => (self.taskflow.clone(), format!("{threads} {frames}")),
        };
        let mut command = Command::new(path);
        command.args(arguments.split_whitespace());
        if program == (Program::Profiled { without_submit: true }) {
            command.args(["--without", "EarlyUpdate/pipelined frame/submit"]);
        }
        command
    }
}

/// Takes the first release's source from this repository's history, and builds it in `folder`.
fn build_release(folder: &Path) -> Result {
    if !folder.join("Cargo.toml").exists() {
        std::fs::create_dir_all(folder)?;
        let (mut git, archive) = (Command::new("git"), folder.join("source.tar"));
        git.current_dir(Path::new(PEERS).join("../..")).args(["archive", FIRST_RELEASE, "-o"]);
        output(git.arg(&archive))?;
        output(Command::new("tar").current_dir(folder).arg("-xf").arg(archive))?;
    }
    eprintln!("Building the first release in {}", folder.display());
    let mut cargo = Command::new("cargo");
    cargo.current_dir(folder).args(["build", "--release", "--locked", "--target-dir", "target"]);
    output(cargo.args(["--workspace", "--bin", "frameweave"])).map(drop)
}

fn build_bevy(target: &Path) -> Result {
    eprintln!("Building Bevy in {}; the first time, this takes long", target.display());
    let mut cargo = Command::new("cargo");
    cargo.args(["build", "--release", "--locked", "--manifest-path"]);
    cargo.arg(Path::new(PEERS).join("bevy/Cargo.toml")).arg("--target-dir").arg(target);
    output(&mut cargo).map(drop)
}

fn build_taskflow(prefix: &Path, program: &Path) -> Result {
    let (include, source) = (prefix.join("include"), Path::new(PEERS).join("taskflow/lattice.cpp"));
    let header = include.join("taskflow/taskflow.hpp");
    if !header.exists() {
        if prefix.exists() {
            return Err(
                format!("{} is missing; is that the right prefix?", header.display()).into()
            );
        }
        eprintln!("Installing {TASKFLOW} from conda-forge in {}", prefix.display());
        let mut micromamba = Command::new("micromamba");
        micromamba.args(["create", "--yes", "--quiet", "--override-channels", "-c", "conda-forge"]);
        output(micromamba.arg("--prefix").arg(std::path::absolute(prefix)?).arg(TASKFLOW))?;
    }
    let modified = |path: &Path| path.metadata().and_then(|file| file.modified()).ok();
    if modified(program) < modified(&source).max(modified(&header)) {
        eprintln!("Building the Taskflow program");
        let mut compiler = Command::new(env::var_os("CXX").unwrap_or("c++".into()));
        compiler.args(["-std=c++20", "-O3", "-DNDEBUG", "-pthread", "-isystem"]).arg(include);
        output(compiler.arg(source).arg("-o").arg(program))?;
    }
    Ok(())
}

fn report(command: &mut Command) -> Result<Report> {
    let report = serde_json::from_slice(&output(command)?);
    Ok(report.map_err(|cause| format!("{command:?} printed no report: {cause}"))?)
}

fn output(command: &mut Command) -> Result<Vec<u8>> {
    let output = command.stderr(Stdio::inherit()).output();
    let output = output.map_err(|cause| format!("{command:?} did not start: {cause}"))?;
    if !output.status.success() {
        return Err(format!("{command:?} ended with {}", output.status).into());
    }
    Ok(output.stdout)
}

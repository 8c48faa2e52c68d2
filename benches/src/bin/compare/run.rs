//! One thing to measure: a workload, and the program that runs it.

use std::fmt;

use clap::ValueEnum;

/// What `--skip` can leave out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub(crate) enum Contender {
    Bevy,
    Taskflow,
    Baseline,
    /// Frameweave's first release
    Release,
    /// Frameweave's pipelined mode
    Pipelined,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Program {
    Serial,
    Workers(usize),
    Pipelined(usize),
    /// A serial, pipelined run with the profiler's report.
    Profiled {
        without_submit: bool,
    },
    /// The first release, on this many workers.
    Release(usize),
    Baseline,
    Bevy,
    /// Frameweave's executor. It runs small graphs on the calling thread, unless `awake` forces it
    /// to use the workers.
    Executor {
        awake: bool,
    },
    Taskflow,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Run {
    pub(crate) scene: &'static str,
    pub(crate) nodes: usize,
    pub(crate) program: Program,
}

impl Run {
    pub(crate) fn contender(self) -> Option<Contender> {
        match self.program {
            Program::Pipelined(_) => Some(Contender::Pipelined),
            Program::Baseline => Some(Contender::Baseline),
            Program::Bevy => Some(Contender::Bevy),
            Program::Taskflow => Some(Contender::Taskflow),
            Program::Release(_) => Some(Contender::Release),
            Program::Serial
            | Program::Workers(_)
            | Program::Profiled { .. }
            | Program::Executor { .. } => None,
        }
    }

    /// This run in pipelined mode if it is Frameweave on workers, or else unchanged.
    pub(crate) fn pipelined(self) -> Self {
        match self.program {
            Program::Workers(count) => Self { program: Program::Pipelined(count), ..self },
            _ => self,
        }
    }

    /// The number of frames to run: enough for a steady median, and few enough for a round to take
    /// about a minute.
    pub(crate) fn frames(self) -> usize {
        match (self.program, self.scene, self.nodes) {
            // The battle changes as it goes, so every program must play the same part of it.
            (_, "siege", _) => 150,
            (Program::Bevy, _, 0) => 500,
            (Program::Bevy, ..) => 20,
            (_, _, ..=1000) => 3000,
            (_, "boids" | "agents", _)
            | (_, "swarm" | "ysort" | "forest" | "churn", 1_000_000..) => 40,
            _ => 200,
        }
    }
}

impl fmt::Display for Program {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Serial => write!(f, "Frameweave, serial"),
            Self::Workers(count) => write!(f, "Frameweave, {count} workers"),
            Self::Pipelined(count) => write!(f, "Frameweave, {count} workers, pipelined"),
            Self::Profiled { without_submit: false } => write!(f, "Frameweave, profiled"),
            Self::Profiled { without_submit: true } => {
                write!(f, "Frameweave, profiled without submit")
            }
            Self::Release(count) => write!(f, "first release, {count} workers"),
            Self::Baseline => write!(f, "by hand"),
            Self::Bevy => write!(f, "Bevy"),
            Self::Executor { awake: false } => write!(f, "Frameweave, workers may rest"),
            Self::Executor { awake: true } => write!(f, "Frameweave, workers awake"),
            Self::Taskflow => write!(f, "Taskflow"),
        }
    }
}

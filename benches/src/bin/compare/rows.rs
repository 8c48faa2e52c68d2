//! The rows of the comparison, each a figure with its target.

use std::fmt;

use clap::ValueEnum;

use crate::run::{Program, Run};

const USUAL: usize = 100_000;
const MILLION: usize = 1_000_000;
/// A worker count far above the number of cores.
const OVERSUBSCRIBED: usize = 16;
pub(crate) const PREDICTED_CORES: usize = 16;
const UNITS: usize = 20_000;

/// A group of rows that one command-line argument selects.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub(crate) enum Group {
    Siege,
    /// Four shapes that games have
    Shapes,
    Swarm,
    Ysort,
    Forest,
    Still,
    Map,
    Empty,
    Churn,
    /// Workers against serial mode
    Scaling,
    /// 100 and 1,000 nodes, and 16 workers, against serial mode
    Overhead,
    /// 1,000 empty jobs
    Jobs,
    /// `swarm` at 1,000,000 nodes
    Million,
    /// One tree against many
    Tree,
    /// Bytes a node, at 1,000,000
    Memory,
}

#[derive(Clone, Copy)]
pub(crate) enum Figure {
    /// The first run's time divided by the second's.
    Ratio(Run, Run),
    Megabytes(Run),
    /// The first run's memory beyond that of the second, divided by its nodes.
    BytesPerNode(Run, Run),
    /// The 99th percentile of a run's frames, divided by their median.
    Unevenness(Run),
    /// The speed-up that a profiled run predicts on `PREDICTED_CORES`.
    Predicted(Run),
}

#[derive(Clone, Copy)]
pub(crate) enum Target {
    AtLeast(f64),
    AtMost(f64),
}

pub(crate) struct Row {
    pub(crate) group: Group,
    pub(crate) label: String,
    pub(crate) figure: Figure,
    pub(crate) target: Option<Target>,
}

pub(crate) fn all(threads: usize) -> Vec<Row> {
    use Figure::{BytesPerNode, Megabytes, Predicted, Ratio, Unevenness};
    use Program::{Baseline, Bevy, Executor, Profiled, Release, Serial, Taskflow, Workers};
    use Target::{AtLeast, AtMost};

    let run = |program, scene, nodes| Run { scene, nodes, program };
    let ours = |scene, nodes| run(Workers(threads), scene, nodes);
    let mut rows = Vec::new();
    let mut add = |group, label, figure, target| rows.push(Row { group, label, figure, target });

    let speed_up = |scene, nodes| Ratio(run(Serial, scene, nodes), ours(scene, nodes));
    let predicted =
        |scene, nodes, without_submit| Predicted(run(Profiled { without_submit }, scene, nodes));
    let siege = ours("siege", UNITS);
    for (label, figure, target) in [
        ("serial / ours", speed_up("siege", UNITS), AtLeast(1.75)),
        ("predicted on 16", predicted("siege", UNITS, false), AtLeast(8.0)),
        ("the same without submit", predicted("siege", UNITS, true), AtLeast(11.0)),
        ("Bevy / ours", Ratio(run(Bevy, "siege", UNITS), siege), AtLeast(10.0)),
        ("p99 / p50", Unevenness(siege), AtMost(1.5)),
    ] {
        add(Group::Siege, format!("siege: {label}"), figure, Some(target));
    }

    let twins = |shape, plain, nodes| Ratio(ours(shape, nodes), ours(plain, nodes));
    for (label, figure, target) in [
        ("mixed / unmixed", twins("mixed", "unmixed", USUAL), AtMost(1.5)),
        ("mixed: serial / ours", speed_up("mixed", USUAL), AtLeast(1.6)),
        ("agents: serial / ours", speed_up("agents", USUAL), AtLeast(1.7)),
        ("agents: predicted on 16", predicted("agents", USUAL, false), AtLeast(12.0)),
        ("sparks / quiet", twins("sparks", "quiet", 200_000), AtMost(3.0)),
        ("tiles / loose-tiles", twins("tiles", "loose-tiles", 500_000), AtMost(1.3)),
    ] {
        add(Group::Shapes, label.into(), figure, Some(target));
    }

    for (group, scene, nodes, times_bevy) in [
        (Group::Swarm, "swarm", USUAL, Some(20.0)),
        (Group::Ysort, "ysort", USUAL, Some(20.0)),
        (Group::Forest, "forest", USUAL, Some(15.0)),
        (Group::Still, "still", USUAL, Some(100.0)),
        (Group::Map, "map", MILLION, Some(30.0)),
        (Group::Empty, "empty", 0, Some(10.0)),
        (Group::Churn, "churn", USUAL, None),
    ] {
        let against = |peer| Ratio(run(peer, scene, nodes), ours(scene, nodes));
        add(group, format!("{scene}: Bevy / ours"), against(Bevy), times_bevy.map(AtLeast));
        if matches!(group, Group::Swarm | Group::Ysort | Group::Forest) {
            add(group, format!("{scene}: by hand / ours"), against(Baseline), Some(AtLeast(1.0)));
        }
        if !matches!(group, Group::Still | Group::Empty) {
            let least = AtLeast(if group == Group::Churn { 1.7 } else { 1.3 });
            let label = format!("{scene}: first release / ours");
            add(group, label, against(Release(threads)), Some(least));
        }
    }
    add(Group::Map, "map: memory, MB".into(), Megabytes(ours("map", MILLION)), Some(AtMost(400.0)));

    add(Group::Tree, "tree / forest".into(), twins("tree", "forest", USUAL), Some(AtMost(1.2)));
    for scene in ["swarm", "ysort", "forest", "map", "churn"] {
        let figure = BytesPerNode(ours(scene, MILLION), ours("empty", 0));
        add(Group::Memory, format!("{scene}: bytes a node"), figure, Some(AtMost(350.0)));
    }

    for (scene, least) in [("swarm", 1.7), ("ysort", 1.7), ("forest", 1.7), ("boids", 1.85)] {
        let label = format!("{scene}: serial / {threads} workers");
        add(Group::Scaling, label, speed_up(scene, USUAL), Some(AtLeast(least)));
    }

    for scene in ["swarm", "forest"] {
        let small =
            [(100, threads), (100, OVERSUBSCRIBED), (1000, threads), (1000, OVERSUBSCRIBED)];
        for (nodes, workers) in small.into_iter().chain([(USUAL, OVERSUBSCRIBED)]) {
            let figure = Ratio(run(Workers(workers), scene, nodes), run(Serial, scene, nodes));
            let label = format!("{scene} of {nodes}: {workers} workers / serial");
            add(Group::Overhead, label, figure, Some(AtMost(1.1)));
        }
    }

    for (awake, how, most) in [(false, "workers may rest", 0.5), (true, "workers awake", 0.7)] {
        let figure = Ratio(run(Executor { awake }, "jobs", 1000), run(Taskflow, "jobs", 1000));
        add(Group::Jobs, format!("jobs, {how}: ours / Taskflow"), figure, Some(AtMost(most)));
    }

    let million = ours("swarm", MILLION);
    let figure = Ratio(run(Baseline, "swarm", MILLION), million);
    add(Group::Million, format!("swarm of {MILLION}: by hand / ours"), figure, Some(AtLeast(1.0)));
    let figure = Ratio(million, ours("swarm", USUAL));
    add(Group::Million, format!("swarm of {MILLION} / of {USUAL}"), figure, Some(AtMost(15.0)));
    rows
}

impl Figure {
    pub(crate) fn runs(self) -> impl Iterator<Item = Run> {
        let runs = match self {
            Self::Ratio(over, under) | Self::BytesPerNode(over, under) => [Some(over), Some(under)],
            Self::Megabytes(run) | Self::Unevenness(run) | Self::Predicted(run) => {
                [Some(run), None]
            }
        };
        runs.into_iter().flatten()
    }

    /// The same figure in pipelined mode, or `None` if pipelining changes none of its runs.
    pub(crate) fn pipelined(self) -> Option<Self> {
        let figure = match self {
            // The first release is held against ours in one mode only.
            Self::Ratio(Run { program: Program::Release(_), .. }, _)
            | Self::BytesPerNode(..)
            | Self::Predicted(_) => return None,
            Self::Ratio(over, under) => Self::Ratio(over.pipelined(), under.pipelined()),
            Self::Megabytes(run) => Self::Megabytes(run.pipelined()),
            Self::Unevenness(run) => Self::Unevenness(run.pipelined()),
        };
        self.runs().any(|run| run.pipelined() != run).then_some(figure)
    }
}

impl Target {
    pub(crate) fn is_met_by(self, value: f64) -> bool {
        match self {
            Self::AtLeast(least) => value >= least,
            Self::AtMost(most) => value <= most,
        }
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::AtLeast(least) => write!(f, "at least {least}"),
            Self::AtMost(most) => write!(f, "at most {most}"),
        }
    }
}

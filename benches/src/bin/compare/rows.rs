//! The rows of the comparison, each a figure with its target.

use std::fmt;

use clap::ValueEnum;

use crate::run::{Program, Run};

const USUAL: usize = 100_000;
const MILLION: usize = 1_000_000;
/// A worker count far above the number of cores.
const OVERSUBSCRIBED: usize = 16;

/// A group of rows that one command-line argument selects.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub(crate) enum Group {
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
}

#[derive(Clone, Copy)]
pub(crate) enum Figure {
    /// The first run's time divided by the second's.
    Ratio(Run, Run),
    Megabytes(Run),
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
    use Figure::{Megabytes, Ratio};
    use Program::{Baseline, Bevy, Executor, Serial, Taskflow, Workers};
    use Target::{AtLeast, AtMost};

    let run = |program, scene, nodes| Run { scene, nodes, program };
    let ours = |scene, nodes| run(Workers(threads), scene, nodes);
    let mut rows = Vec::new();
    let mut add = |group, label, figure, target| rows.push(Row { group, label, figure, target });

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
    }
    add(Group::Map, "map: memory, MB".into(), Megabytes(ours("map", MILLION)), Some(AtMost(400.0)));

    for (group, scene, most) in [(Group::Churn, "churn", 1.3), (Group::Tree, "tree", 1.2)] {
        let figure = Ratio(ours(scene, USUAL), ours("forest", USUAL));
        add(group, format!("{scene} / forest"), figure, Some(AtMost(most)));
    }

    for (scene, least) in [("swarm", 1.7), ("ysort", 1.7), ("forest", 1.7), ("boids", 1.85)] {
        let figure = Ratio(run(Serial, scene, USUAL), ours(scene, USUAL));
        let label = format!("{scene}: serial / {threads} workers");
        add(Group::Scaling, label, figure, Some(AtLeast(least)));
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

    for (awake, how) in [(false, "workers may rest"), (true, "workers awake")] {
        let figure = Ratio(run(Executor { awake }, "jobs", 1000), run(Taskflow, "jobs", 1000));
        add(Group::Jobs, format!("jobs, {how}: ours / Taskflow"), figure, Some(AtMost(0.5)));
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
            Self::Ratio(over, under) => [Some(over), Some(under)],
            Self::Megabytes(run) => [Some(run), None],
        };
        runs.into_iter().flatten()
    }

    /// The same figure in pipelined mode, or `None` if pipelining changes none of its runs.
    pub(crate) fn pipelined(self) -> Option<Self> {
        self.runs().any(|run| run.pipelined() != run).then(|| match self {
            Self::Ratio(over, under) => Self::Ratio(over.pipelined(), under.pipelined()),
            Self::Megabytes(run) => Self::Megabytes(run.pipelined()),
        })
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

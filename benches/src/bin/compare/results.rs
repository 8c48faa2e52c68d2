//! The reports of all rounds, and the two tables made from them.

use std::collections::BTreeMap;

use frameweave_benches::{Report, Result};

use crate::rows::{Figure, PREDICTED_CORES, Row};
use crate::run::Run;

/// How far two programs' counts may differ, as a fraction. Programs stop at different frames, Bevy
/// culls by other bounds, and its `siege` draws other random numbers.
const TOLERANCE: f64 = 0.05;

type Count = fn(&Report) -> Option<usize>;

/// The counts that show that two programs do the same work.
const COUNTS: [(&str, Count); 3] = [
    ("sprites drawn", |report| report.visible),
    ("units", |report| report.units),
    ("projectiles", |report| report.projectiles),
];

/// For each run, a report from each round.
#[derive(Default)]
pub(crate) struct Results(BTreeMap<Run, Vec<Report>>);

/// A median, with the least and the greatest of the rounds.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Estimate {
    median: f64,
    range: [f64; 2],
}

impl Estimate {
    fn of(values: impl Iterator<Item = f64>) -> Option<Self> {
        let mut values: Vec<_> = values.collect();
        values.sort_by(f64::total_cmp);
        let range = [*values.first()?, *values.last()?];
        let median = values[(values.len() - 1) / 2].midpoint(values[values.len() / 2]);
        Some(Self { median, range })
    }

    fn show(self, decimals: usize) -> String {
        let Self { median, range: [least, greatest] } = self;
        format!("{median:.decimals$} ({least:.decimals$}–{greatest:.decimals$})")
    }
}

impl Results {
    pub(crate) fn add(&mut self, run: Run, report: Report) {
        self.0.entry(run).or_default().push(report);
    }

    /// Checks that all programs simulated and drew about as much of each scene.
    pub(crate) fn check_same_work(&self) -> Result {
        let mut expected = BTreeMap::new();
        for (&Run { scene, nodes, program }, reports) in &self.0 {
            for (what, count_of) in COUNTS {
                for count in reports.iter().filter_map(count_of) {
                    let (first, its) =
                        *expected.entry((scene, nodes, what)).or_insert((program, count));
                    if count.abs_diff(its) as f64 > its as f64 * TOLERANCE {
                        let counts = format!("`{program}` has {count} {what} and `{first}` {its}");
                        return Err(format!("in {scene} of {nodes} nodes, {counts}").into());
                    }
                }
            }
        }
        Ok(())
    }

    pub(crate) fn print_runs(&self, describe: impl Fn(Run) -> String) {
        let line = |(&run, reports): (&Run, &Vec<Report>)| {
            let last = |count: Count| cell(reports.last().and_then(count));
            [
                run.scene.to_owned(),
                run.nodes.to_string(),
                describe(run),
                cell(self.time(run).map(|time| time.show(4))),
                last(|report| report.visible),
                last(|report| report.draw_calls),
                cell(self.figure(Figure::Megabytes(run)).map(|memory| memory.median.round())),
            ]
        };
        let head = ["Scene", "Nodes", "Program", "Median ms (range)", "Visible", "Draws", "MB"];
        print_table(head, self.0.iter().map(line));
    }

    pub(crate) fn print_rows(&self, rows: &[Row]) {
        let line = |row: &Row| {
            let judge = |figure: Option<Figure>| {
                cell(figure.and_then(|figure| self.figure(figure)).map(|value| {
                    let met = row.target.map(|target| target.is_met_by(value.median));
                    let verdict = met.map_or("", |met| if met { " met" } else { " MISSED" });
                    value.show(2) + verdict
                }))
            };
            let (plain, pipelined) = (judge(Some(row.figure)), judge(row.figure.pipelined()));
            [row.label.clone(), cell(row.target), plain, pipelined]
        };
        print_table(["Figure", "Target", "Not pipelined", "Pipelined"], rows.iter().map(line));
    }

    fn time(&self, run: Run) -> Option<Estimate> {
        self.estimate(run, |report| Some(report.frame_ms.p50))
    }

    /// Computes a figure from the rounds. A ratio is the ratio of the medians, and its range is
    /// that of the ratios within each round.
    fn figure(&self, figure: Figure) -> Option<Estimate> {
        match figure {
            Figure::Ratio(over, under) => {
                let rounds = self.0.get(&over)?.iter().zip(self.0.get(&under)?);
                let ratios = Estimate::of(rounds.map(|(a, b)| a.frame_ms.p50 / b.frame_ms.p50))?;
                Some(Estimate {
                    median: self.time(over)?.median / self.time(under)?.median,
                    ..ratios
                })
            }
            Figure::Megabytes(run) => self.estimate(run, |it| Some(it.memory_bytes? as f64 / 1e6)),
            Figure::BytesPerNode(run, empty) => {
                let fixed = self.estimate(empty, |it| Some(it.memory_bytes? as f64))?.median;
                self.estimate(run, |it| Some((it.memory_bytes? as f64 - fixed) / run.nodes as f64))
            }
            Figure::Unevenness(run) => {
                self.estimate(run, |it| Some(it.frame_ms.p99? / it.frame_ms.p50))
            }
            Figure::Predicted(run) => self.estimate(run, |it| it.predicted(PREDICTED_CORES)),
        }
    }

    fn estimate(&self, run: Run, value: impl Fn(&Report) -> Option<f64>) -> Option<Estimate> {
        Estimate::of(self.0.get(&run)?.iter().filter_map(value))
    }
}

fn cell(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

/// Prints Markdown whose columns also line up in a terminal.
fn print_table<const N: usize>(head: [&str; N], lines: impl Iterator<Item = [String; N]>) {
    let mut lines: Vec<_> = [head.map(String::from)].into_iter().chain(lines).collect();
    let width =
        |column: usize| lines.iter().map(|line| line[column].chars().count()).fold(3, usize::max);
    let widths: [usize; N] = std::array::from_fn(width);
    lines.insert(1, widths.map(|width| "-".repeat(width)));
    for line in lines {
        let cells = line.iter().zip(widths).map(|(cell, width)| format!("| {cell:width$} "));
        println!("{}|", cells.collect::<String>());
    }
}

#[cfg(test)]
mod tests {
    use frameweave_benches::Times;

    use super::*;
    use crate::run::Program;

    const OURS: Run = Run { scene: "swarm", nodes: 1000, program: Program::Workers(2) };
    const BEVY: Run = Run { program: Program::Bevy, ..OURS };

    fn results(reports: &[(Run, f64, usize)]) -> Results {
        let mut results = Results::default();
        for &(run, p50, visible) in reports {
            let (frame_ms, visible) = (Times { p50, p99: None }, Some(visible));
            results.add(run, Report { frame_ms, visible, ..Report::default() });
        }
        results
    }

    #[test]
    fn a_ratio_is_of_medians_and_its_range_of_rounds() {
        let rounds = [(2.0, 30.0), (1.0, 40.0), (10.0, 50.0)];
        let reports = rounds.map(|(ours, bevy)| [(OURS, ours, 0), (BEVY, bevy, 0)]);
        let (results, ratio) = (results(reports.as_flattened()), Figure::Ratio(BEVY, OURS));
        assert_eq!(results.figure(ratio), Some(Estimate { median: 20.0, range: [5.0, 40.0] }));
        assert_eq!(results.figure(ratio.pipelined().unwrap()), None);
    }

    #[test]
    fn a_peer_that_draws_less_is_refused() {
        assert!(results(&[(OURS, 1.0, 1000), (BEVY, 1.0, 990)]).check_same_work().is_ok());
        let error = results(&[(OURS, 1.0, 1000), (BEVY, 1.0, 0)]).check_same_work().unwrap_err();
        assert!(error.to_string().contains("`Bevy` has 0 sprites drawn"), "{error}");
    }
}

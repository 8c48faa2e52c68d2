//! A report's last paragraph: what limits scaling, what to change, and what that would gain.

use std::time::Duration;

use super::{PathStep, Report};
use crate::escape::on_one_line;
use crate::measure::clock::milliseconds;

/// The gain is given for this many cores, and for this machine's.
const MANY_CORES: usize = 16;

/// Waits and stalls are mentioned once they take these shares of the frames' time.
const MUCH_WAITING: f64 = 0.25;
const MUCH_STALLING: f64 = 0.1;

impl Report {
    /// Names the job that limits scaling, says what to change, and what that would gain.
    pub fn verdict(&self) -> String {
        let Some(limit @ PathStep { path, span, .. }) = self.limits.first() else {
            return "No job ran, so none limits scaling.".into();
        };
        let finding = format!(
            "`{}` limits scaling: it takes {:.3} ms of the {:.3} ms that more cores cannot \
             shorten in the mean frame.",
            on_one_line(path),
            milliseconds(*span),
            milliseconds(self.limits.iter().map(|limit| limit.span).sum()),
        );
        let rest = [
            Some(self.advice(limit)),
            self.gain_in_words(),
            self.most_work(path),
            self.waiting(),
            self.stalling(),
        ];
        rest.into_iter().flatten().fold(finding, |text, sentence| text + " " + &sentence)
    }

    fn advice(&self, limit: &PathStep) -> String {
        let is_serial = limit.serial * 2 >= limit.span;
        let job = self.jobs.iter().find(|job| job.path == limit.path);
        if !is_serial {
            "Most of that is its longest chunks: make them smaller or more even.".into()
        } else if let Some(remedy) = self.remedy {
            format!("Most of that runs on one thread: {remedy}.")
        } else if job.is_some_and(|job| job.is_width_unknown) {
            "How much of that is serial is unknown, since it blocks or other threads work for it, \
             as in a `par_iter`: use `Workers`, whose chunks are timed, or mark a wait with \
             `profile::wait`."
                .into()
        } else {
            let caveat = " On one worker a `par_iter` looks like this too.";
            "Most of that runs on one thread: share it out with `Workers` or a query's \
             `for_each`, or make it shorter."
                .to_owned()
                + if self.workers == 1 { caveat } else { "" }
        }
    }

    fn gain_in_words(&self) -> Option<String> {
        let change = |cores: usize| {
            let mut pairs = self.prediction.iter().zip(&self.gain);
            let (before, after) = pairs.rfind(|(before, _)| before.cores <= cores)?;
            let (from, to) = (before.speedup, after.speedup);
            Some(format!("from {from:.1}x to {to:.1}x on {} cores", before.cores))
        };
        let mut changes: Vec<_> =
            [self.machine.cores, MANY_CORES].into_iter().filter_map(change).collect();
        changes.dedup();
        let changes = changes.join(", and ");
        let next = self.limits.get(1).map_or_else(String::new, |next| {
            let (path, span) = (on_one_line(&next.path), milliseconds(next.span));
            format!(" Next is `{path}`, with {span:.3} ms.")
        });
        Some(format!("Spread over all cores, it would take the speed-up {changes}.{next}"))
    }

    /// On few cores, the job with the most work matters more than the one that limits scaling.
    fn most_work(&self, bottleneck: &str) -> Option<String> {
        let jobs = self.jobs.iter().filter(|job| !self.left_out.contains(&job.path));
        let total: Duration = jobs.clone().map(|job| job.total_work).sum();
        let job = jobs.max_by_key(|job| job.total_work)?;
        (job.path != bottleneck && !total.is_zero()).then(|| {
            let share = job.total_work.div_duration_f64(total) * 100.0;
            format!("The most work, {share:.0}% of all, is in `{}`.", on_one_line(&job.path))
        })
    }

    fn waiting(&self) -> Option<String> {
        let total: Duration = self.jobs.iter().map(|job| job.total_wait).sum();
        let longest = self.jobs.iter().max_by_key(|job| job.total_wait)?;
        (total > self.total_time.mul_f64(MUCH_WAITING)).then(|| {
            format!(
                "But the mean frame also waits for {:.3} ms, most in `{}`, and no core shortens a \
                 wait.",
                milliseconds(self.per_frame(total)),
                on_one_line(&longest.path),
            )
        })
    }

    fn stalling(&self) -> Option<String> {
        let total: Duration = self.stalls.iter().map(|it| it.lost.mul_f64(it.frames as f64)).sum();
        (total > self.total_time.mul_f64(MUCH_STALLING)).then(|| {
            let mean = milliseconds(self.per_frame(total));
            format!("These figures leave out stalls, which cost the mean frame {mean:.3} ms.")
        })
    }
}

//! Plays one run on a given number of cores, by the executor's rules.
//!
//! Each worker takes one ready job, the main thread takes its own, and the cores that are left help
//! with passes. A call does its serial part and then its wide part, whose work is a fluid that any
//! number of cores can drain, up to a limit. Times are nanoseconds.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::measure::timeline::Unrolled;

/// Less work than this is none.
const NEGLIGIBLE: f64 = 1e-3;

/// What a call asks of the cores.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Demand {
    pub(super) serial: f64,
    pub(super) wide: f64,
    /// The most cores that its wide part can keep busy.
    pub(super) width: f64,
    pub(super) on_main_thread: bool,
}

struct Running {
    step: usize,
    /// What is still to do.
    left: Demand,
    /// The cores that it has now.
    rate: f64,
}

impl Running {
    fn part(&mut self) -> &mut f64 {
        if self.left.serial > NEGLIGIBLE { &mut self.left.serial } else { &mut self.left.wide }
    }

    fn most_cores(&self) -> f64 {
        if self.left.serial > NEGLIGIBLE { 1.0 } else { self.left.width.max(1.0) }
    }
}

/// The order of one run's steps, and memory that is reused from one playback to the next.
#[derive(Default)]
pub(super) struct Playback {
    successors: Vec<Vec<usize>>,
    predecessors: Vec<usize>,
    waiting_for: Vec<usize>,
    /// The ready steps of the workers and of the main thread, earliest first.
    ready: [BinaryHeap<Reverse<usize>>; 2],
    running: Vec<Running>,
    ended: Vec<usize>,
}

impl Playback {
    pub(super) fn load(&mut self, run: &Unrolled) {
        self.successors.iter_mut().for_each(Vec::clear);
        self.successors.resize_with(run.steps.len(), Vec::new);
        self.predecessors.clear();
        for step in 0..run.steps.len() {
            self.predecessors.push(run.edges_into(step).len());
            run.edges_into(step).iter().for_each(|edge| self.successors[edge.from].push(step));
        }
    }

    /// How long the loaded run takes, with one demand for each step.
    pub(super) fn play(&mut self, demands: &[Demand], cores: usize) -> f64 {
        self.waiting_for.clone_from(&self.predecessors);
        for (step, &demand) in demands.iter().enumerate() {
            if self.predecessors[step] == 0 {
                self.make_ready(step, demand);
            }
        }
        let mut time = 0.0;
        loop {
            while let Some(ended) = self.ended.pop() {
                for index in 0..self.successors[ended].len() {
                    let next = self.successors[ended][index];
                    self.waiting_for[next] -= 1;
                    if self.waiting_for[next] == 0 {
                        self.make_ready(next, demands[next]);
                    }
                }
            }
            self.start_ready_steps(demands, cores);
            if self.running.is_empty() {
                return time;
            }
            self.share_out(cores);
            time += self.advance();
        }
    }

    fn make_ready(&mut self, step: usize, demand: Demand) {
        if demand.serial + demand.wide > NEGLIGIBLE {
            self.ready[usize::from(demand.on_main_thread)].push(Reverse(step));
        } else {
            self.ended.push(step);
        }
    }

    fn start_ready_steps(&mut self, demands: &[Demand], cores: usize) {
        let on_main = self.running.iter().filter(|call| call.left.on_main_thread).count();
        let free_threads = [cores - (self.running.len() - on_main), 1 - on_main];
        for (ready, free) in self.ready.iter_mut().zip(free_threads) {
            let steps = std::iter::from_fn(|| ready.pop()).take(free);
            let start = |Reverse(step)| Running { step, left: demands[step], rate: 0.0 };
            self.running.extend(steps.map(start));
        }
    }

    /// Gives each call an equal share of the cores, and what one cannot use to the others.
    fn share_out(&mut self, cores: usize) {
        self.running.sort_unstable_by(|a, b| a.most_cores().total_cmp(&b.most_cores()));
        let (mut free, count) = (cores as f64, self.running.len());
        for (index, call) in self.running.iter_mut().enumerate() {
            call.rate = call.most_cores().min(free / (count - index) as f64);
            free -= call.rate;
        }
    }

    /// Goes on until some call has done a part, and returns how long that took.
    fn advance(&mut self) -> f64 {
        let time_left = |call: &mut Running| *call.part() / call.rate;
        let span = self.running.iter_mut().map(time_left).fold(f64::INFINITY, f64::min);
        self.running.retain_mut(|call| {
            // A subtraction could leave a rounding error that is never used up.
            let left = (time_left(call) - span) * call.rate;
            *call.part() = left;
            let goes_on = *call.part() > NEGLIGIBLE;
            self.ended.extend((!goes_on).then_some(call.step));
            goes_on
        });
        span
    }
}

//! What limits the sampled frames, and how long they would take on more cores.
//!
//! A speed-up is the work of all frames over their time, so that a slow frame weighs as much as it
//! takes. No constant here comes from any scene: the costs are the [`Machine`]'s.

use std::cmp::Reverse;
use std::time::Duration;

use indexmap::IndexMap;

use super::playback::{Demand, Playback};
use super::sample::Frame;
use super::stalls::{Habits, Steady};
use super::{PathStep, Prediction};
use crate::Machine;
use crate::measure::clock::Nanos;
use crate::measure::machine::WORTH_SHARING;
use crate::measure::timeline::{Cost, CriticalCall, Simulation, Unrolled};

const CORES: [usize; 6] = [2, 4, 8, 16, 32, 64];

/// An idle worker spins for about this long, and then sleeps.
const SPIN: Nanos = 50_000;

pub(super) struct Outlook {
    pub(super) limits: Vec<PathStep>,
    pub(super) remedy: Option<&'static str>,
    pub(super) prediction: Vec<Prediction>,
    pub(super) gain: Vec<Prediction>,
}

impl Outlook {
    pub(super) fn of(
        frames: &[&Frame],
        left_out: &[String],
        habits: &Habits<'_>,
        machine: Machine,
        memory: usize,
    ) -> Self {
        let sample = SteadySample { frames, left_out, habits };
        let (mut jobs, mut wide) = (IndexMap::<_, Limit>::new(), 0.0);
        sample.for_each(None, |frame, steady| {
            wide += steady.calls.iter().map(|call| call.cost.wide as f64).sum::<f64>();
            for &critical in &steady.path {
                let info = frame.topology.info(critical.vertex);
                let job = jobs.entry(&*info.path).or_default();
                job.add(critical.call.cost, || critical.cause(&frame.topology).to_string());
                job.remedy = info.remedy;
            }
        });
        jobs.sort_by_cached_key(|_, job| Reverse(job.span));

        // A frame is taken to go through the process's memory once. The time that one thread needs
        // for that is the part of the wide work which is bound by memory. Past the middle of the
        // range it tells nothing, since a process may hold much that no frame touches.
        let sweeps = memory as f64 * frames.len() as f64 / machine.bandwidth_of_one.max(1.0) * 1e9;
        let model = Model { machine, memory_share: (sweeps / wide.max(1.0)).min(0.5) };
        let bottleneck = jobs.first();
        Self {
            limits: jobs.iter().map(|(path, job)| job.mean(path, frames.len())).collect(),
            remedy: bottleneck.and_then(|(_, job)| job.remedy),
            prediction: model.predict(&sample, None),
            gain: model.predict(&sample, bottleneck.map(|(path, _)| *path)),
        }
    }
}

/// A job's calls on the critical paths of all frames.
#[derive(Default)]
struct Limit {
    span: Nanos,
    serial: Nanos,
    /// The longest of those calls, and what it waited for.
    longest: Option<(Nanos, String)>,
    remedy: Option<&'static str>,
}

impl Limit {
    fn add(&mut self, cost: Cost, waits_for: impl FnOnce() -> String) {
        self.span += cost.span();
        self.serial += cost.serial;
        if self.longest.as_ref().is_none_or(|(span, _)| *span < cost.span()) {
            self.longest = Some((cost.span(), waits_for()));
        }
    }

    fn mean(&self, path: &str, frames: usize) -> PathStep {
        let [span, serial] =
            [self.span, self.serial].map(|sum| Duration::from_nanos(sum / frames as Nanos));
        let waits_for = self.longest.clone().unwrap_or_default().1;
        PathStep { path: path.to_owned(), span, serial, waits_for }
    }
}

/// The sampled frames, seen without their stalls and the jobs that do not count.
struct SteadySample<'a> {
    frames: &'a [&'a Frame],
    left_out: &'a [String],
    habits: &'a Habits<'a>,
}

#[derive(Default)]
struct SteadyFrame {
    run: Unrolled,
    /// One for each step. A step that does not count costs nothing.
    calls: Vec<Steady>,
    path: Vec<CriticalCall>,
}

impl<'a> SteadySample<'a> {
    /// The job at the path `spread` is seen as if all its work were wide, in tiny chunks.
    fn for_each(&self, spread: Option<&str>, mut each: impl FnMut(&'a Frame, &SteadyFrame)) {
        let (mut steady, mut simulation) = (SteadyFrame::default(), Simulation::default());
        for &frame in self.frames {
            let SteadyFrame { run, calls, path } = &mut steady;
            run.refill(&frame.topology, frame.steps.iter().copied());
            calls.clear();
            for step in &mut run.steps {
                let info = frame.topology.info(step.vertex);
                let mut call = Steady::default();
                step.call = step.call.filter(|_| frame.counts(info, self.left_out));
                if let Some(measured) = &mut step.call {
                    call = self.habits.steady(&info.path, measured.cost);
                    if spread == Some(&info.path) {
                        let (wide, passes) = (call.cost.work(), call.cost.passes.max(1));
                        call.cost = Cost { wide, passes, ..Cost::default() };
                        call.unknown = 0;
                    }
                    measured.cost = call.cost;
                }
                calls.push(call);
            }
            simulation.simulate(run, |_, cost| Some(cost.span()));
            simulation.critical_path(run, path);
            each(frame, &steady);
        }
    }
}

impl SteadyFrame {
    /// How often the critical path has to wake a thread: to cross between the main thread and the
    /// workers, and to start a pass after the workers have fallen asleep.
    fn wake_ups(&self) -> (f64, f64) {
        let (mut crossings, mut cold_passes) = (0.0, 0.0);
        let (mut is_on_main, mut idle) = (true, SPIN);
        for critical in &self.path {
            let (info, cost) = (self.run.info(critical.step), critical.call.cost);
            if !info.is_condition && info.on_main_thread != is_on_main {
                is_on_main = info.on_main_thread;
                crossings += 1.0;
            }
            idle += cost.serial;
            if cost.wide > 0 {
                cold_passes += f64::from(std::mem::take(&mut idle) >= SPIN);
            }
        }
        (crossings + f64::from(!is_on_main), cold_passes)
    }

    /// Whether it has too little work for the executor to wake the workers.
    fn is_small(&self) -> bool {
        let shareable = (0..self.calls.len()).filter(|&step| !self.run.info(step).on_main_thread);
        shareable.map(|step| self.calls[step].cost.work()).sum::<Nanos>() < WORTH_SHARING
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Case {
    Low,
    Expected,
    High,
}

struct Model {
    machine: Machine,
    /// The share of wide work that is expected to be bound by memory.
    memory_share: f64,
}

impl Model {
    fn predict(&self, sample: &SteadySample<'_>, spread: Option<&str>) -> Vec<Prediction> {
        const CASES: [Case; 3] = [Case::Low, Case::Expected, Case::High];
        let (mut work, mut times) = ([0.0_f64; CASES.len()], [[0.0_f64; CORES.len()]; CASES.len()]);
        let (mut playback, mut demands) = (Playback::default(), Vec::new());
        sample.for_each(spread, |frame, steady| {
            playback.load(&steady.run);
            let ((crossings, cold_passes), is_small) = (steady.wake_ups(), steady.is_small());
            for ((case, work), times) in CASES.into_iter().zip(&mut work).zip(&mut times) {
                // Wide work that was measured on several workers has been slowed already.
                let slowed = self.slowdown(case, frame.summary.workers.min(self.machine.cores));
                let alone =
                    |call: &Steady| call.cost.serial as f64 + call.cost.wide as f64 / slowed;
                let on_one_thread: f64 = steady.calls.iter().map(alone).sum();
                *work += on_one_thread;
                for (cores, time) in CORES.into_iter().zip(times) {
                    if is_small {
                        *time += on_one_thread;
                        continue;
                    }
                    let slowdown = self.slowdown(case, cores) / slowed;
                    demands.clear();
                    demands.extend(steady.calls.iter().enumerate().map(|(step, call)| Demand {
                        on_main_thread: steady.run.info(step).on_main_thread,
                        ..self.demand(call, case, cores, slowdown)
                    }));
                    // Each thread that wakes wakes more, while the owner has begun the pass.
                    let ramp = f64::from(cores.ilog2()) * (1.0 - 1.0 / cores as f64);
                    let waking = nanos(self.machine.wake) * (crossings + cold_passes * ramp);
                    *time += playback.play(&demands, cores) + waking;
                }
            }
        });
        let predict = |(index, cores): (usize, usize)| {
            let [low, speedup, high] =
                std::array::from_fn(|case| work[case].max(1.0) / times[case][index].max(1.0));
            Prediction { cores, speedup, low: low.min(speedup), high: high.max(speedup) }
        };
        CORES.into_iter().enumerate().map(predict).collect()
    }

    /// How many times longer wide work takes with `threads` at it.
    fn slowdown(&self, case: Case, threads: usize) -> f64 {
        match case {
            Case::Low => self.machine.contention(threads),
            // A larger machine is expected to have as much bandwidth for each core as this one.
            Case::Expected => {
                let contention = self.machine.contention(threads.min(self.machine.cores));
                1.0 + self.memory_share * (contention - 1.0)
            }
            Case::High => 1.0,
        }
    }

    fn demand(&self, call: &Steady, case: Case, cores: usize, slowdown: f64) -> Demand {
        let Cost { serial, wide, longest, passes, chunks, .. } = call.cost;
        let (passes, chunks, cores) = (f64::from(passes), f64::from(chunks), cores as f64);
        let (wide, longest) = (wide as f64 * slowdown, longest as f64 * slowdown);
        let unknown = if case == Case::High { call.unknown as f64 } else { 0.0 };
        // At the end of a pass, each thread but the last is idle for half a chunk on average.
        let has_tails = case != Case::High && chunks > 0.0;
        let tails = if has_tails { wide / chunks * passes * (cores - 1.0) / 2.0 } else { 0.0 };
        let overhead = chunks * nanos(self.machine.claim) + tails.min((wide - longest).max(0.0));
        let shared = wide + unknown + overhead;
        Demand {
            serial: serial as f64 - unknown + passes * nanos(self.machine.pass),
            wide: shared,
            width: shared / longest.max(1.0),
            on_main_thread: false,
        }
    }
}

fn nanos(time: Duration) -> f64 {
    time.as_nanos() as f64
}

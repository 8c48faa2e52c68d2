//! Plans, pools and meetings that several tests need.

use std::sync::{Condvar, Mutex};
use std::time::Duration;

use frameweave_jobs::{Condition, Entry, Graph, Job, Key, Place, Plan, Pool, Workers};
use proptest::test_runner::{Config, RngSeed};

pub(crate) const A: Key = Key::named("a");
pub(crate) const B: Key = Key::named("b");

/// The names of the jobs that ran.
pub(crate) type CalledJobs = Mutex<Vec<&'static str>>;

pub(crate) fn logging(name: &'static str) -> Job<CalledJobs> {
    Job::new(name, move |log: &CalledJobs, _| log.lock().unwrap().push(name))
}

pub(crate) fn plan_of<C>(entries: impl IntoIterator<Item = impl Into<Entry<C>>>) -> Plan<C> {
    let mut plan = Plan::new();
    entries.into_iter().for_each(|entry| plan.insert(Place::End(""), entry).unwrap());
    plan
}

/// A graph that never lets its workers rest, however small its jobs are.
pub(crate) fn wakeful<C: Sync>(plan: &Plan<C>) -> Graph<C> {
    let mut graph = Graph::new(plan);
    graph.set_jitter(Some(Duration::ZERO));
    graph
}

/// Holds `rounds` times, fails once, and starts over.
pub(crate) fn times<C>(rounds: u32) -> Condition<C> {
    let mut asked = 0;
    Condition::new(move |_| {
        asked = (asked + 1) % (rounds + 1);
        asked != 0
    })
}

pub(crate) fn in_every_mode(mut check: impl FnMut(Workers<'_>)) {
    check(Workers::SERIAL);
    for count in [1, 2, 3, 8, 16] {
        check(Pool::new(count).unwrap().workers());
    }
}

pub(crate) fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// A barrier that fails the test where a plain one would hang it.
#[derive(Default)]
pub(crate) struct Meeting {
    arrived: Mutex<usize>,
    changed: Condvar,
}

impl Meeting {
    /// Returns once `size` callers are in here together.
    pub(crate) fn attend(&self, size: usize) {
        let mut arrived = self.arrived.lock().unwrap();
        let full = (*arrived / size + 1) * size;
        *arrived += 1;
        self.changed.notify_all();
        let patience = Duration::from_secs(60);
        let waited = self.changed.wait_timeout_while(arrived, patience, |count| *count < full);
        assert!(!waited.unwrap().1.timed_out(), "{size} callers never overlapped");
    }
}

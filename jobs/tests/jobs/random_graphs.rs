//! Random plans against a plain recursive interpreter.

use std::sync::Mutex;
use std::time::Duration;

use frameweave_jobs::{Condition, Entry, Graph, Group, Job, Key, Plan, Pool, Turn, Workers};
use proptest::collection::{btree_map, vec};
use proptest::prelude::*;

use crate::fixtures::{plan_of, seeded};

const KEYS: usize = 5;
const RUNS: usize = 2;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Use {
    Read,
    Append,
    Write,
}

#[derive(Clone, Debug)]
enum Spec {
    Job { id: u64, uses: Vec<(usize, Use)>, pinned: bool, fails: bool },
    Group(Rule, Vec<Spec>),
}

#[derive(Clone, Copy, Debug)]
enum Rule {
    Always,
    Disabled,
    IfEven(usize),
    /// As many rounds as the key's value at the start says.
    Repeat(usize),
}

/// Any wrong order of conflicting jobs changes `values` or what a job sees.
#[derive(Clone, Debug, Default, PartialEq)]
struct State {
    values: [u64; KEYS],
    /// Each call's job, and a digest of what it read.
    calls: Vec<(u64, u64)>,
}

impl State {
    fn call(&mut self, id: u64, uses: &[(usize, Use)]) {
        let mix = |a: u64, b: u64| frameweave_jobs::Random::new(a, b).bits();
        let read = uses.iter().filter(|(_, how)| *how != Use::Append);
        let seen = read.fold(id, |seen, &(key, _)| mix(seen, self.values[key]));
        for &(key, how) in uses {
            match how {
                Use::Read => {}
                Use::Append => self.values[key] = self.values[key].wrapping_add(seen),
                Use::Write => self.values[key] = mix(seen, key as u64),
            }
        }
        self.calls.push((id, seen));
    }

    fn interpret(&mut self, specs: &[Spec]) {
        for spec in specs {
            match spec {
                Spec::Job { id, uses, .. } => self.call(*id, uses),
                Spec::Group(rule, children) => {
                    let rounds = match *rule {
                        Rule::Always => 1,
                        Rule::Disabled => 0,
                        Rule::IfEven(key) => 1 - self.values[key] % 2,
                        Rule::Repeat(key) => self.values[key] % 4,
                    };
                    (0..rounds).for_each(|_| self.interpret(children));
                }
            }
        }
    }
}

#[derive(Default)]
struct World {
    state: State,
    turns: Vec<Turn>,
    running: Vec<(usize, Use)>,
    overlaps: usize,
}

type Shared = Mutex<World>;

fn key(number: usize) -> Key {
    Key::named("value").numbered(number as u64)
}

fn job(name: String, id: u64, uses: Vec<(usize, Use)>, fails: bool) -> Job<Shared> {
    let declared = uses.clone();
    let job = Job::new(name, move |shared: &Shared, run| {
        let mut world = shared.lock().unwrap();
        for &(key, how) in &uses {
            let clashes =
                |held: &&(usize, Use)| held.0 == key && (held.1 != how || how == Use::Write);
            world.overlaps += world.running.iter().filter(clashes).count();
            world.running.push((key, how));
        }
        drop(world);
        std::thread::yield_now();

        let mut world = shared.lock().unwrap();
        world.state.call(id, &uses);
        world.turns.push(run.turn());
        for used in &uses {
            let place = world.running.iter().position(|held| held == used).unwrap();
            world.running.swap_remove(place);
        }
        if fails { Err("as planned") } else { Ok(()) }
    });
    declared.into_iter().fold(job, |job, (number, how)| match how {
        Use::Read => job.reads(key(number)),
        Use::Append => job.appends(key(number)),
        Use::Write => job.writes(key(number)),
    })
}

fn entry((place, spec): (usize, &Spec)) -> Entry<Shared> {
    let value = |shared: &Shared, key: usize| shared.lock().unwrap().state.values[key];
    match spec.clone() {
        Spec::Job { id, uses, pinned, fails } => {
            let job = job(place.to_string(), id, uses, fails);
            if pinned { job.pinned() } else { job }.into()
        }
        Spec::Group(rule, children) => {
            let name = if matches!(rule, Rule::Disabled) { "off" } else { "" };
            let empty = Group::new(format!("{place}{name}"));
            let group = children.iter().enumerate().map(entry).fold(empty, Group::with);
            match rule {
                Rule::Always | Rule::Disabled => group,
                Rule::IfEven(read) => {
                    let test = Condition::new(move |shared| value(shared, read) % 2 == 0);
                    group.run_if(test.reads(key(read)))
                }
                Rule::Repeat(read) => {
                    let mut left = None;
                    let test = Condition::new(move |shared| {
                        left = left.unwrap_or_else(|| value(shared, read) % 4).checked_sub(1);
                        left.is_some()
                    });
                    group.repeat_while(test.reads(key(read)))
                }
            }
            .into()
        }
    }
}

fn plan(specs: &[Spec]) -> Plan<Shared> {
    let mut plan = plan_of(specs.iter().enumerate().map(entry));
    let paths: Vec<_> = plan.walk().map(|(path, _)| path).collect();
    for path in paths.iter().filter(|path| path.ends_with("off")) {
        plan.set_enabled(path, false).unwrap();
    }
    plan
}

/// The state after some runs, with the calls in the order of their turns, and each run's error.
fn outcome(specs: &[Spec], workers: Workers<'_>) -> (State, Vec<Option<String>>) {
    let mut graph = Graph::new(&plan(specs));
    graph.set_jitter((workers.count() > 1).then_some(Duration::from_micros(20)));
    let (mut state, mut errors) = (State::default(), Vec::new());
    for _ in 0..RUNS {
        let start = State { values: state.values, calls: Vec::new() };
        let shared = Mutex::new(World { state: start, ..World::default() });
        errors.push(graph.run(workers, &shared).err().map(|error| error.to_string()));
        let world = shared.into_inner().unwrap();
        assert_eq!(world.overlaps, 0, "conflicting jobs overlapped");
        let mut calls: Vec<_> = world.turns.into_iter().zip(world.state.calls).collect();
        calls.sort_unstable();
        state.calls.extend(calls.into_iter().map(|(_, call)| call));
        state.values = world.state.values;
    }
    (state, errors)
}

fn specs(failure_rate: f64) -> impl Strategy<Value = Vec<Spec>> {
    let how = prop_oneof![Just(Use::Read), Just(Use::Append), Just(Use::Write)];
    let chance = prop::bool::weighted;
    let job = (any::<u64>(), btree_map(0..KEYS, how, 0..3), chance(0.15), chance(failure_rate))
        .prop_map(|(id, uses, pinned, fails)| Spec::Job {
            id,
            uses: uses.into_iter().collect(),
            pinned,
            fails,
        });
    let tree = job.prop_recursive(3, 24, 4, |inner| {
        let rule = prop_oneof![
            2 => Just(Rule::Always),
            1 => Just(Rule::Disabled),
            3 => (0..KEYS).prop_map(Rule::IfEven),
            3 => (0..KEYS).prop_map(Rule::Repeat),
        ];
        (rule, vec(inner, 0..5)).prop_map(|(rule, children)| Spec::Group(rule, children))
    });
    vec(tree, 0..16)
}

fn pools() -> [Pool; 5] {
    [1, 2, 3, 8, 16].map(|count| Pool::new(count).unwrap())
}

fn assert_equals_interpreter(specs: &[Spec], pools: &[Pool]) {
    let mut expected = State::default();
    (0..RUNS).for_each(|_| expected.interpret(specs));
    for workers in pools.iter().map(Pool::workers).chain([Workers::SERIAL]) {
        assert_eq!(outcome(specs, workers), (expected.clone(), vec![None; RUNS]));
    }
}

#[test]
fn random_graphs_keep_conflicts_apart_and_equal_the_serial_order() {
    let pools = pools();
    proptest!(seeded(96), |(specs in specs(0.0))| assert_equals_interpreter(&specs, &pools));
}

#[test]
fn random_failures_skip_the_same_jobs_on_any_workers() {
    let pools = pools();
    proptest!(seeded(64), |(specs in specs(0.05))| {
        let expected = outcome(&specs, Workers::SERIAL);
        for pool in &pools {
            prop_assert_eq!(&outcome(&specs, pool.workers()), &expected);
        }
    });
}

#[test]
fn crowds_of_readers_and_appenders_take_turns() {
    let job = |id| {
        let how = if id / 20 % 2 == 0 { Use::Append } else { Use::Read };
        Spec::Job { id, uses: vec![(0, how), (1, how)], pinned: false, fails: false }
    };
    assert_equals_interpreter(&(0..100).map(job).collect::<Vec<_>>(), &pools());
}

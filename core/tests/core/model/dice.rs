//! The choices that one caller makes, and the notes that all callers keep.

use std::fmt::Debug;
use std::panic::resume_unwind;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use frameweave::prelude::*;

/// The text of every failure that the test causes.
pub(super) const PLANTED: &str = "a planted failure";

pub(super) const PHASES: [Phase; 7] = {
    use Phase::*;
    [Initialization, EarlyUpdate, FixedUpdate, PreUpdate, Update, PreLateUpdate, PostLateUpdate]
};

/// What calls returned, in order.
#[derive(Default)]
pub(super) struct Journal(pub(super) Vec<String>);

impl Journal {
    pub(super) fn note(&mut self, call: &str, result: impl Debug) {
        self.0.push(format!("{call}: {result:?}"));
    }
}

/// What callers know of the scenes. Its ids may be stale, or of another scene.
#[derive(Default)]
pub(super) struct Ledger {
    pub(super) nodes: Vec<NodeId>,
    pub(super) timers: Vec<TimerId>,
    pub(super) listeners: Vec<ListenerId>,
    pub(super) journal: Journal,
    /// The calls left for this frame. Without a bound, listeners would breed.
    pub(super) fuel: usize,
}

/// Each closure and behaviour has dice of its own, so no choice depends on who ran before.
#[derive(Clone)]
pub(super) struct Dice {
    random: Random,
    ledger: Arc<Mutex<Ledger>>,
    /// Changes only between frames.
    is_armed: Arc<AtomicBool>,
}

impl Dice {
    pub(super) fn new(seed: u64) -> Self {
        Self { random: Random::new(seed, 0), ledger: Arc::default(), is_armed: Arc::default() }
    }

    pub(super) fn fork(&mut self) -> Self {
        self.fork_by(0)
    }

    /// Dice whose choices follow from something observed, so that a difference in it shows.
    pub(super) fn fork_by(&mut self, observed: u64) -> Self {
        Self { random: Random::new(self.bits(), observed), ..self.clone() }
    }

    /// The graph cannot see this lock. Asking for the whole scene puts its users in serial order.
    pub(super) fn ledger(&self, _: &mut Scene) -> MutexGuard<'_, Ledger> {
        self.ledger.lock().unwrap()
    }

    pub(super) fn note(&self, scene: &mut Scene, call: &str, result: impl Debug) {
        self.ledger(scene).journal.note(call, result);
    }

    /// Mostly a live node, once there is one.
    pub(super) fn node(&mut self, scene: &mut Scene) -> Option<NodeId> {
        let mut node = None;
        for _ in 0..if self.one_in(10) { 1 } else { 50 } {
            node = self.known(scene, |ledger| &ledger.nodes);
            if scene.contains(node?) {
                break;
            }
        }
        node
    }

    pub(super) fn known<T: Copy>(
        &mut self,
        scene: &mut Scene,
        list: impl Fn(&Ledger) -> &[T],
    ) -> Option<T> {
        let choice = self.below(usize::MAX);
        let ledger = self.ledger(scene);
        let list = list(&ledger);
        choice.checked_rem(list.len()).map(|index| list[index])
    }

    pub(super) fn arm(&self, is_armed: bool) {
        self.is_armed.store(is_armed, Relaxed);
    }

    /// Passes the panic hook by, which would print each one.
    pub(super) fn maybe_panic(&mut self) {
        if self.strikes() {
            resume_unwind(Box::new(PLANTED));
        }
    }

    pub(super) fn maybe_fail(&mut self) -> Result<(), &'static str> {
        self.maybe_panic();
        if self.strikes() { Err(PLANTED) } else { Ok(()) }
    }

    fn strikes(&mut self) -> bool {
        self.is_armed.load(Relaxed) && self.one_in(16)
    }

    pub(super) fn bits(&mut self) -> u64 {
        self.random.bits()
    }

    pub(super) fn below(&mut self, bound: usize) -> usize {
        self.random.below(bound)
    }

    pub(super) fn one_in(&mut self, odds: usize) -> bool {
        self.below(odds) == 0
    }

    pub(super) fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())].clone()
    }

    /// Somewhere in the view, or a little outside it.
    pub(super) fn point(&mut self) -> Vec2 {
        Vec2::new(self.random.range(-80.0..80.0), self.random.range(-80.0..80.0))
    }

    pub(super) fn duration(&mut self) -> Duration {
        Duration::from_millis(self.pick(&[0, 7, 16, 20, 20, 33, 70]))
    }

    pub(super) fn phase(&mut self) -> Phase {
        self.pick(&PHASES)
    }

    /// One of so few that some are taken, and some that are asked for are there.
    pub(super) fn name(&mut self) -> String {
        format!("own {}", self.below(24))
    }
}

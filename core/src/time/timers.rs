//! Timers, kept in a heap by due time, so that a waiting timer costs nothing per frame.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap, HashMap};
use std::mem;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::timer::Timer;
use crate::error::{Error, Result};
use crate::id::{NodeId, NodeIndex};
use crate::limits::{MAX_COUNT, MAX_FIRINGS};
use crate::schedule::{ByNode, Callback, drop_by_serial};

/// The serials of timers that count steps start after this, so that an id tells which clock it is on.
const STEP_SERIALS: u64 = 1 << 63;

#[derive(Clone, Copy, PartialEq, Eq)]
enum TimerState {
    /// Begins to count down this duration at the start of the next frame, or step if it counts those.
    Starting(Duration),
    /// Holds the time that was left when its node was paused.
    Paused(Duration),
    /// Fires at this time. A heap entry for the timer with any other time is stale.
    Due(Duration),
}

struct Running<A> {
    interval: Duration,
    /// How many firings are left.
    times: Option<u64>,
    node: Option<NodeId>,
    state: TimerState,
    /// `None` while it is being carried out.
    action: Option<A>,
    /// The last tick in which the timer fired, and how many times it fired in that tick.
    fired: (u64, u32),
}

/// What decides when a timer fires. Recordings hold its hash, so its fields keep their order.
#[derive(Hash)]
pub(crate) struct Countdown {
    interval: Duration,
    times: Option<u64>,
    pub(crate) node: Option<NodeId>,
    left: Duration,
}

/// A timer that counts steps, in a snapshot.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct SavedCountdown {
    pub(crate) serial: u64,
    interval: u64,
    left: u64,
    times: Option<u64>,
    pub(crate) node: Option<NodeId>,
    is_paused: bool,
}

impl SavedCountdown {
    /// Whether a timer can be in this state. One from a file may not be.
    pub(crate) fn is_possible(&self) -> bool {
        Self::is_serial(self.serial) && self.interval > 0 && self.times != Some(0)
    }

    pub(crate) fn is_serial(serial: u64) -> bool {
        (STEP_SERIALS..STEP_SERIALS + MAX_COUNT).contains(&serial)
    }
}

/// The timers of one scene, or of the app, on their own clock. `A` is what a timer does.
pub(crate) struct Timers<A = Callback> {
    /// Whether the clock counts fixed steps, each as a second.
    counts_steps: bool,
    now: Duration,
    tick: u64,
    last_serial: u64,
    running: HashMap<u64, Running<A>>,
    heap: BinaryHeap<Reverse<(Duration, u64)>>,
    starting: Vec<u64>,
    by_node: ByNode,
}

impl Default for Timers {
    fn default() -> Self {
        Self::new(false)
    }
}

impl<A> Timers<A> {
    pub(crate) fn counting_steps() -> Self {
        Self::new(true)
    }

    fn new(counts_steps: bool) -> Self {
        let (now, tick, running, heap, starting, by_node) = Default::default();
        let last_serial = if counts_steps { STEP_SERIALS } else { 0 };
        Self { counts_steps, now, tick, last_serial, running, heap, starting, by_node }
    }

    /// Each timer's serial and countdown, in no order.
    pub(crate) fn states(&self) -> impl Iterator<Item = (u64, Countdown)> {
        self.running.iter().map(|(&serial, &Running { interval, times, node, state, .. })| {
            let left = match state {
                TimerState::Starting(left) | TimerState::Paused(left) => left,
                TimerState::Due(due) => due.saturating_sub(self.now),
            };
            (serial, Countdown { interval, times, node, left })
        })
    }

    /// Each timer with what it does, in no order. The numbers suit only those that count steps.
    pub(crate) fn saved(&self) -> impl Iterator<Item = (SavedCountdown, &A)> {
        self.states().filter_map(|(serial, Countdown { interval, times, node, left })| {
            let Running { state, action, .. } = &self.running[&serial];
            let (interval, left) = (interval.as_secs(), left.as_secs());
            let is_paused = matches!(state, TimerState::Paused(_));
            Some((
                SavedCountdown { serial, interval, left, times, node, is_paused },
                action.as_ref()?,
            ))
        })
    }

    pub(crate) fn last_serial(&self) -> u64 {
        self.last_serial
    }

    /// Takes out the timers that are not on cosmetic nodes, and returns their actions by serial.
    /// Serials go on from `last_serial`, or from the highest that stays.
    pub(crate) fn take_simulated(&mut self, last_serial: u64) -> BTreeMap<u64, A> {
        let is_simulated = |_: &u64, it: &mut Running<A>| !it.node.is_some_and(NodeId::is_cosmetic);
        let mut actions = BTreeMap::new();
        for (serial, Running { node, action, .. }) in self.running.extract_if(is_simulated) {
            node.inspect(|node| self.by_node.remove(node.index, serial));
            actions.extend(action.map(|action| (serial, action)));
        }
        self.last_serial = self.running.keys().copied().fold(last_serial, u64::max);
        self.heap.retain(|&Reverse((due, serial))| is_valid(&self.running, due, serial));
        actions
    }

    /// A cosmetic timer that has the same serial gets a new one.
    pub(crate) fn restore(&mut self, saved: SavedCountdown, action: A) {
        let SavedCountdown { serial, interval, left, times, node, is_paused } = saved;
        if let Some(other) = self.running.remove(&serial) {
            other.node.inspect(|node| self.by_node.remove(node.index, serial));
            self.last_serial += 1;
            self.insert(self.last_serial, other);
        }
        let (interval, left) = (Duration::from_secs(interval), Duration::from_secs(left));
        let state = if is_paused { TimerState::Paused(left) } else { TimerState::Starting(left) };
        self.insert(
            serial,
            Running { interval, times, node, state, action: Some(action), fired: (0, 0) },
        );
    }

    fn insert(&mut self, serial: u64, running: Running<A>) {
        match running.state {
            TimerState::Starting(_) => self.starting.push(serial),
            TimerState::Due(due) => self.heap.push(Reverse((due, serial))),
            TimerState::Paused(_) => {}
        }
        running.node.inspect(|node| self.by_node.insert(node.index, serial));
        self.running.insert(serial, running);
    }

    pub(crate) fn add(&mut self, timer: Timer, action: A) -> u64 {
        self.last_serial += 1;
        let (serial, [delay, interval], times) =
            (self.last_serial, timer.waits(), timer.get_times());
        if times != Some(0) {
            let (node, state, action) = (timer.node(), TimerState::Starting(delay), Some(action));
            self.insert(serial, Running { interval, times, node, state, action, fired: (0, 0) });
        }
        serial
    }

    pub(crate) fn cancel(&mut self, serial: u64) -> bool {
        let Some(Running { node, .. }) = self.running.remove(&serial) else { return false };
        if let Some(node) = node {
            self.by_node.remove(node.index, serial);
        }
        self.prune_heap();
        true
    }

    pub(crate) fn cancel_all_on(&mut self, node: NodeIndex) {
        while let Some(serial) = self.by_node.first_on(node) {
            self.cancel(serial);
        }
    }

    pub(crate) fn set_paused(&mut self, node: NodeIndex, paused: bool) {
        for serial in self.by_node.on(node) {
            let Some(Running { state, .. }) = self.running.get_mut(&serial) else { continue };
            *state = match (*state, paused) {
                (TimerState::Due(due), true) => TimerState::Paused(due.saturating_sub(self.now)),
                (TimerState::Starting(left), true) => TimerState::Paused(left),
                (TimerState::Paused(left), false) => {
                    self.starting.push(serial);
                    TimerState::Starting(left)
                }
                (unchanged, _) => unchanged,
            };
        }
    }

    /// Starts the timers that were added or resumed since the last call.
    pub(crate) fn start_newcomers(&mut self) {
        for serial in self.starting.drain(..) {
            if let Some(Running { state, .. }) = self.running.get_mut(&serial)
                && let TimerState::Starting(left) = *state
            {
                let due = self.now.saturating_add(left);
                *state = TimerState::Due(due);
                self.heap.push(Reverse((due, serial)));
            }
        }
        self.prune_heap();
    }

    pub(crate) fn shrink(&mut self) {
        self.running.shrink_to_fit();
        self.heap.shrink_to_fit();
        self.starting.shrink_to_fit();
    }

    /// Removes stale heap entries once they outnumber the timers. Until then, each is dropped when
    /// its time comes.
    fn prune_heap(&mut self) {
        if self.heap.len() > 2 * self.running.len() + 64 {
            let mut entries = mem::take(&mut self.heap).into_vec();
            entries.retain(|&Reverse((due, serial))| is_valid(&self.running, due, serial));
            // A timer that is paused and resumed with no time between has two identical entries.
            entries.sort_unstable();
            entries.dedup();
            self.heap = entries.into();
        }
    }

    /// Stores an action again after it is carried out, unless its timer has ended.
    pub(crate) fn put_back(&mut self, serial: u64, action: A) {
        self.running.entry(serial).and_modify(|running| running.action = Some(action));
    }

    /// Advances the timers' clock. Returns whether a timer may be due.
    pub(crate) fn advance(&mut self, delta: Duration) -> bool {
        self.now += delta;
        self.tick += 1;
        self.heap.peek().is_some_and(|Reverse((due, _))| *due <= self.now)
    }

    /// Takes the action of the earliest timer that is due, and schedules its next firing.
    pub(crate) fn next_due(&mut self) -> Option<Result<(u64, A)>> {
        loop {
            let &Reverse((due, serial)) = self.heap.peek().filter(|top| top.0.0 <= self.now)?;
            self.heap.pop();
            if !is_valid(&self.running, due, serial) {
                continue;
            }
            let Running { interval, times, state, action, fired, .. } =
                self.running.get_mut(&serial)?;
            *fired = (self.tick, if fired.0 == self.tick { fired.1 + 1 } else { 1 });
            let interval = *interval;
            if interval.is_zero() || fired.1 > MAX_FIRINGS {
                *state = TimerState::Starting(interval);
                self.starting.push(serial);
            } else {
                let mut next = due.saturating_add(interval);
                // A timer fires once in a step, however many firings it has missed in failed steps.
                if self.counts_steps && next <= self.now {
                    let overdue = (self.now - next).as_secs() % interval.as_secs();
                    next = self.now + interval - Duration::from_secs(overdue);
                }
                *state = TimerState::Due(next);
                self.heap.push(Reverse((next, serial)));
            }
            if fired.1 > MAX_FIRINGS {
                return Some(Err(Error::TimerTooFast { interval }));
            }
            let action = action.take()?;
            *times = times.map(|times| times - 1);
            if *times == Some(0) {
                self.cancel(serial);
            }
            return Some(Ok((serial, action)));
        }
    }
}

impl<A> Drop for Timers<A> {
    fn drop(&mut self) {
        drop_by_serial(&mut self.running);
    }
}

fn is_valid<A>(running: &HashMap<u64, Running<A>>, due: Duration, serial: u64) -> bool {
    running.get(&serial).is_some_and(|running| running.state == TimerState::Due(due))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pausing_and_resuming_every_frame_does_not_grow_the_heap() {
        let mut timers = <Timers>::default();
        let callback = Callback::new(Box::new(|_, _, _| Ok(())));
        let serial = timers.add(Timer::once(Duration::from_secs(3600)), callback);
        timers.by_node.insert(NodeIndex(0), serial);
        for _ in 0..1000 {
            timers.set_paused(NodeIndex(0), true);
            timers.set_paused(NodeIndex(0), false);
            timers.start_newcomers();
            assert!((1..100).contains(&timers.heap.len()));
        }
    }
}

//! Timers, kept in a heap by due time, so that a waiting timer costs nothing per frame.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};
use std::hash::Hash;
use std::mem;
use std::time::Duration;

use crate::error::{Error, Result};
use crate::id::{CallbackId, NodeId, NodeIndex};
use crate::limits::MAX_FIRINGS;
use crate::schedule::{ByNode, Callback, drop_by_serial};

/// When a timer fires, in game time.
///
/// ```
/// # use frameweave::prelude::*;
/// # use std::time::Duration;
/// # let mut app = App::new();
/// let timer = Timer::every(Duration::from_millis(100)).times(2);
/// app.add_timer(timer, |mut scene: Write<Scene>| _ = scene.spawn())?;
/// app.step(Duration::from_millis(300))?;
/// assert_eq!(app.scene().len(), 2);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Timer {
    interval: Duration,
    delay: Option<Duration>,
    times: Option<u64>,
    pub(crate) node: Option<NodeId>,
}

/// The handle that cancels a timer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TimerId(pub(crate) CallbackId);

impl Timer {
    /// Once for each whole `interval`, for ever. With an interval of 0, once each frame.
    pub fn every(interval: Duration) -> Self {
        Self { interval, delay: None, times: None, node: None }
    }

    /// Once, after `delay`.
    pub fn once(delay: Duration) -> Self {
        Self::every(delay).times(1)
    }

    /// Fires first after `delay`, rather than after one interval.
    #[must_use]
    pub fn delay(self, delay: Duration) -> Self {
        Self { delay: Some(delay), ..self }
    }

    /// Ends after firing this many times.
    #[must_use]
    pub fn times(self, times: u64) -> Self {
        Self { times: Some(times), ..self }
    }

    /// Pauses and ends with `node`.
    #[must_use]
    pub fn on_node(self, node: NodeId) -> Self {
        Self { node: Some(node), ..self }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum TimerState {
    /// Begins to count down this duration at the start of the next frame.
    Starting(Duration),
    /// Holds the time that was left when its node was paused.
    Paused(Duration),
    /// Fires at this time. A heap entry for the timer with any other time is stale.
    Due(Duration),
}

struct Running {
    timer: Timer,
    state: TimerState,
    /// `None` while the callback is being called.
    callback: Option<Callback>,
    /// The last tick in which the timer fired, and how many times it fired in that tick.
    fired: (u64, u32),
}

/// The timers of one scene, or of the app, on their own clock.
#[derive(Default)]
pub(crate) struct Timers {
    now: Duration,
    tick: u64,
    last_serial: u64,
    running: HashMap<u64, Running>,
    heap: BinaryHeap<Reverse<(Duration, u64)>>,
    starting: Vec<u64>,
    by_node: ByNode,
}

impl Timers {
    /// Each timer with the time that it has left, in no order.
    pub(crate) fn states(&self) -> impl Iterator<Item = impl Hash> {
        self.running.iter().map(|(serial, Running { timer, state, .. })| {
            let left = match *state {
                TimerState::Starting(left) | TimerState::Paused(left) => left,
                TimerState::Due(due) => due.saturating_sub(self.now),
            };
            (serial, timer.interval, timer.times, timer.node, left)
        })
    }

    pub(crate) fn add(&mut self, timer: Timer, callback: Callback) -> u64 {
        self.last_serial += 1;
        let serial = self.last_serial;
        if timer.times != Some(0) {
            let state = TimerState::Starting(timer.delay.unwrap_or(timer.interval));
            let callback = Some(callback);
            self.running.insert(serial, Running { timer, state, callback, fired: (0, 0) });
            self.starting.push(serial);
            if let Some(node) = timer.node {
                self.by_node.insert(node.index, serial);
            }
        }
        serial
    }

    pub(crate) fn cancel(&mut self, serial: u64) -> bool {
        let Some(Running { timer, .. }) = self.running.remove(&serial) else { return false };
        if let Some(node) = timer.node {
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

    /// Stores a callback again after its call, unless its timer has ended.
    pub(crate) fn put_back(&mut self, serial: u64, callback: Callback) {
        self.running.entry(serial).and_modify(|running| running.callback = Some(callback));
    }

    /// Advances the timers' clock. Returns whether a timer may be due.
    pub(crate) fn advance(&mut self, delta: Duration) -> bool {
        self.now += delta;
        self.tick += 1;
        self.heap.peek().is_some_and(|Reverse((due, _))| *due <= self.now)
    }

    /// Takes the callback of the earliest timer that is due, and schedules its next firing.
    pub(crate) fn next_due(&mut self) -> Option<Result<(u64, Callback)>> {
        loop {
            let &Reverse((due, serial)) = self.heap.peek().filter(|top| top.0.0 <= self.now)?;
            self.heap.pop();
            if !is_valid(&self.running, due, serial) {
                continue;
            }
            let Running { timer, state, callback, fired } = self.running.get_mut(&serial)?;
            *fired = (self.tick, if fired.0 == self.tick { fired.1 + 1 } else { 1 });
            let interval = timer.interval;
            if interval.is_zero() || fired.1 > MAX_FIRINGS {
                *state = TimerState::Starting(interval);
                self.starting.push(serial);
            } else {
                *state = TimerState::Due(due.saturating_add(interval));
                self.heap.push(Reverse((due.saturating_add(interval), serial)));
            }
            if fired.1 > MAX_FIRINGS {
                return Some(Err(Error::TimerTooFast { interval }));
            }
            let callback = callback.take()?;
            timer.times = timer.times.map(|times| times - 1);
            if timer.times == Some(0) {
                self.cancel(serial);
            }
            return Some(Ok((serial, callback)));
        }
    }
}

impl Drop for Timers {
    fn drop(&mut self) {
        drop_by_serial(&mut self.running);
    }
}

fn is_valid(running: &HashMap<u64, Running>, due: Duration, serial: u64) -> bool {
    running.get(&serial).is_some_and(|running| running.state == TimerState::Due(due))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pausing_and_resuming_every_frame_does_not_grow_the_heap() {
        let mut timers = Timers::default();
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

//! What a user says about a timer: when it fires, how often, and with which node.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::id::{CallbackId, NodeId};

/// When a timer fires, in game time or in fixed steps.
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
    interval: Length,
    delay: Option<Length>,
    times: Option<u64>,
    node: Option<NodeId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Length {
    Time(Duration),
    Steps(u64),
}

/// The handle that cancels a timer or a [`StepTask`](crate::StepTask).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct TimerId(pub(crate) CallbackId);

impl Timer {
    /// Once for each whole `interval`, for ever. With an interval of 0, once each frame.
    pub fn every(interval: Duration) -> Self {
        Self { interval: Length::Time(interval), delay: None, times: None, node: None }
    }

    /// Once, after `delay`.
    pub fn once(delay: Duration) -> Self {
        Self::every(delay).times(1)
    }

    /// Once in every `steps` fixed steps, for ever, with the same result at any frame rate.
    ///
    /// Added in step k, or between that and the next, it first fires in step k + `steps`, as that
    /// step's changes are applied. It fires at most once in a step, so 0 counts as 1.
    ///
    /// ```
    /// # use frameweave::prelude::*;
    /// # let mut app = App::new();
    /// struct Waves(Vec<u64>);
    ///
    /// app.insert(Waves(Vec::new()));
    /// app.add_timer(Timer::every_steps(3), |time: Read<Time>, mut waves: Write<Waves>| {
    ///     waves.0.push(time.step());
    /// })?;
    /// app.run_fixed_steps(10)?;
    /// assert_eq!(app.get::<Waves>()?.0, [3, 6, 9]);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn every_steps(steps: u64) -> Self {
        Self { interval: Length::Steps(steps), delay: None, times: None, node: None }
    }

    /// Once, after `steps` fixed steps, counted as by [`every_steps`](Self::every_steps).
    pub fn after_steps(steps: u64) -> Self {
        Self::every_steps(steps).times(1)
    }

    /// Fires first after `delay`, rather than after one interval. For a timer in game time.
    #[must_use]
    pub fn delay(self, delay: Duration) -> Self {
        Self { delay: Some(Length::Time(delay)), ..self }
    }

    /// Fires first after `steps`, rather than after one interval. For a timer in fixed steps.
    #[must_use]
    pub fn delay_steps(self, steps: u64) -> Self {
        Self { delay: Some(Length::Steps(steps)), ..self }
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

    /// Its interval, if that is in game time.
    pub fn interval(&self) -> Option<Duration> {
        self.interval.time()
    }

    /// Its interval, if that is in fixed steps.
    pub fn interval_steps(&self) -> Option<u64> {
        self.interval.steps()
    }

    /// What [`delay`](Self::delay) has set.
    pub fn get_delay(&self) -> Option<Duration> {
        self.delay?.time()
    }

    /// What [`delay_steps`](Self::delay_steps) has set.
    pub fn get_delay_steps(&self) -> Option<u64> {
        self.delay?.steps()
    }

    /// How many times it fires, or `None` if it goes on for ever.
    pub fn get_times(&self) -> Option<u64> {
        self.times
    }

    /// The node that it pauses and ends with.
    pub fn node(&self) -> Option<NodeId> {
        self.node
    }

    /// Whether it counts fixed steps. Fails if its delay is on another clock than its interval.
    pub(crate) fn counts_steps(&self) -> Result<bool> {
        match (self.interval, self.delay) {
            (Length::Time(_), None | Some(Length::Time(_))) => Ok(false),
            (Length::Steps(_), None | Some(Length::Steps(_))) => Ok(true),
            _ => Err(Error::MixedTimer),
        }
    }

    /// The wait before the first firing, and that between firings, on the timer's own clock.
    pub(super) fn waits(&self) -> [Duration; 2] {
        [self.delay.unwrap_or(self.interval), self.interval].map(|length| match length {
            Length::Time(time) => time,
            Length::Steps(steps) => Duration::from_secs(steps.max(1)),
        })
    }
}

/// What a fixed step counts as on the clock of the timers that count steps.
pub(crate) const ONE_STEP: Duration = Duration::from_secs(1);

impl Length {
    fn time(self) -> Option<Duration> {
        if let Self::Time(time) = self { Some(time) } else { None }
    }

    fn steps(self) -> Option<u64> {
        if let Self::Steps(steps) = self { Some(steps) } else { None }
    }
}

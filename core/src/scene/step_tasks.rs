//! Background work whose result is due in a fixed step.
//!
//! A task waits among the timers that count steps, which own it. The background thread only gets
//! a head start on it: whoever comes first computes the result, so no step depends on that thread.

use std::any::Any;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock, PoisonError, Weak};

use frameweave_jobs::{Key, StackSize, contain_panic};

use super::step_timers::StepAction;
use super::{Commands, Scene, Values};
use crate::error::{Error, Result};
use crate::id::CallbackId;
use crate::schedule::{BackgroundThread, Contained};
use crate::time::{Timer, TimerId};

/// Slow work, such as finding a path, whose result arrives in a chosen fixed step.
///
/// The value holds all that the work needs. [`run`](Self::run) must give the same output whenever
/// and wherever it is called. The game is then the same at any frame rate and in a replay.
///
/// ```
/// # use frameweave::prelude::*;
/// # let mut app = App::new();
/// struct SumTo(u64);
/// struct Sum(u64);
///
/// impl StepTask for SumTo {
///     type Output = Sum;
///
///     fn run(&self) -> Sum {
///         Sum((1..=self.0).sum())
///     }
/// }
///
/// app.insert(Sum(0));
/// app.listen(0, |sum: &Event<Sum>, mut kept: Write<Sum>| kept.0 = sum.0)?;
/// app.scene_mut().start_task(5, SumTo(100));
/// app.run_fixed_steps(4)?;
/// assert_eq!(app.get::<Sum>()?.0, 0);
/// app.run_fixed_steps(1)?;
/// assert_eq!(app.get::<Sum>()?.0, 5050);
/// # Ok::<(), Error>(())
/// ```
pub trait StepTask: Send + Sync + 'static {
    /// The event that carries the result.
    type Output: Send + Sync + 'static;

    /// Does the work. A panic fails the frame in which the output is due.
    fn run(&self) -> Self::Output;
}

impl Scene {
    /// Runs `task` in the background, and sends its output as an event when
    /// [`Timer::after_steps(steps)`](Timer::after_steps) would fire. That step waits for the task
    /// if it is late.
    ///
    /// The count of steps pauses and ends with this scene, and
    /// [`cancel_timer`](Self::cancel_timer) drops the output. Dropping the app waits for a task
    /// that is running.
    pub fn start_task(&mut self, steps: u64, task: impl StepTask) -> TimerId {
        let task = started(task);
        self.app_state.step_tasks.start(Arc::downgrade(&task));
        let timers = &mut self.callbacks.step_timers;
        let serial = timers.add(Timer::after_steps(steps), StepAction::Deliver(task));
        TimerId(CallbackId { owner: Some(self.id()), serial, app: self.app() })
    }
}

impl Commands<'_> {
    /// As [`Scene::start_task`]. The steps count from when the command is applied.
    pub fn start_task(&self, steps: u64, task: impl StepTask) {
        self.defer(move |scene| _ = scene.start_task(steps, task));
    }
}

/// A [`StepTask`] of any type, and its outcome once there is one.
pub(crate) trait StartedTask: Send + Sync {
    /// Returns once there is an outcome. Runs the task, unless another thread has begun to.
    fn finish(&self);

    /// Sends the output of a finished task, or returns its panic.
    fn send_output(&self, scene: &mut Scene) -> Result<()>;

    /// The user's value.
    fn task(&self) -> &dyn Any;

    fn name(&self) -> Key;

    /// The copy of the value that all snapshots of this task share.
    fn saved(&self) -> &OnceLock<Values>;
}

pub(crate) fn started(task: impl StepTask) -> Arc<dyn StartedTask> {
    Arc::new(Started {
        task: Contained::new(task),
        saved: OnceLock::new(),
        outcome: OnceLock::new(),
    })
}

/// An output, or the message of a panic.
type Outcome<T> = Result<Contained<T>, String>;

struct Started<T: StepTask> {
    task: Contained<T>,
    saved: OnceLock<Values>,
    /// The mutex lets the outcome be moved out while the background thread still shares the task.
    outcome: OnceLock<Mutex<Option<Outcome<T::Output>>>>,
}

impl<T: StepTask> StartedTask for Started<T> {
    fn task(&self) -> &dyn Any {
        &*self.task
    }

    fn name(&self) -> Key {
        Key::of::<T>()
    }

    fn saved(&self) -> &OnceLock<Values> {
        &self.saved
    }

    fn finish(&self) {
        let run = || contain_panic(|| Contained::new(self.task.run()));
        self.outcome.get_or_init(|| Mutex::new(Some(run())));
    }

    fn send_output(&self, scene: &mut Scene) -> Result<()> {
        let outcome = self.outcome.get();
        match outcome.and_then(|it| it.lock().unwrap_or_else(PoisonError::into_inner).take()) {
            Some(Ok(output)) => scene.send(output.into_inner()),
            Some(Err(message)) => {
                return Err(Error::TaskPanicked { task: Key::of::<T>().to_string(), message });
            }
            None => {}
        }
        Ok(())
    }
}

/// Hands tasks to the app's thread for them. It holds them weakly, so that a task which is
/// cancelled, or whose scene ends, before its turn is not run.
#[derive(Default)]
pub(crate) struct StepTasks {
    /// `None` in a scene that is being built or is covered. Its tasks wait in `unsent`.
    thread: Option<BackgroundThread>,
    unsent: Vec<Weak<dyn StartedTask>>,
    /// `Relaxed`, as it guards no data.
    is_dropped: Arc<AtomicBool>,
}

impl StepTasks {
    /// Makes this the app's own, which has the thread.
    pub(crate) fn add_thread(&mut self) {
        self.thread = Some(BackgroundThread::new("step tasks"));
    }

    pub(crate) fn set_stack_size(&mut self, size: StackSize) {
        self.thread.iter_mut().for_each(|thread| thread.set_stack_size(size));
    }

    /// Takes over the tasks that a scene started while it was being built.
    pub(crate) fn append(&mut self, other: &mut Self) {
        other.unsent.drain(..).for_each(|task| self.start(task));
    }

    pub(crate) fn start(&mut self, task: Weak<dyn StartedTask>) {
        let Some(thread) = &mut self.thread else { return self.unsent.push(task) };
        let is_dropped = self.is_dropped.clone();
        let queued = thread.queue(Box::new(move || {
            if let Some(task) = task.upgrade().filter(|_| !is_dropped.load(Relaxed)) {
                task.finish();
            }
        }));
        if let Err(error) = queued {
            log::warn!("a task will run in the step in which it is due: {error}");
        }
    }
}

impl Drop for StepTasks {
    fn drop(&mut self) {
        self.is_dropped.store(true, Relaxed);
        self.thread.iter_mut().for_each(BackgroundThread::join);
    }
}

//! One piece of work and its declarations.

use std::any::Any;
use std::fmt;
use std::panic::{AssertUnwindSafe, Location};
use std::sync::{Arc, Mutex};

use super::thread_bound::ThreadBound;
use crate::error::discard;
use crate::{Access, BoxError, Key, Outcome, Run, contain_panic};

type Closure<C, T> = dyn FnMut(&C, &Run<'_>) -> Result<T, BoxError> + Send;

/// A value that a host attaches to a closure, to recognise it later in a plan.
pub(crate) type Tag = Arc<AssertUnwindSafe<Box<dyn Any + Send + Sync>>>;

/// A user's closure. Clones share it, with all that it captured.
pub(crate) struct SharedClosure<C, T> {
    /// `None` only while it drops.
    shared: Option<Arc<Mutex<Closure<C, T>>>>,
    pub(crate) location: &'static Location<'static>,
    pub(crate) tag: Option<Tag>,
}

pub(crate) enum CallError {
    Panicked(String),
    Failed(BoxError),
}

impl<C, T> SharedClosure<C, T> {
    #[track_caller]
    pub(crate) fn new(
        closure: impl FnMut(&C, &Run<'_>) -> Result<T, BoxError> + Send + 'static,
    ) -> Self {
        Self {
            shared: Some(Arc::new(Mutex::new(closure))),
            location: Location::caller(),
            tag: None,
        }
    }

    pub(crate) fn set_work(
        &mut self,
        closure: impl FnMut(&C, &Run<'_>) -> Result<T, BoxError> + Send + 'static,
    ) {
        self.shared = Some(Arc::new(Mutex::new(closure)));
    }

    pub(crate) fn set_tag(&mut self, tag: impl Any + Send + Sync) {
        self.tag = Some(Arc::new(AssertUnwindSafe(Box::new(tag))));
    }

    /// A key unique to this closure. Every job that uses the closure writes the key, so two clones
    /// in one plan never overlap.
    pub(crate) fn key(&self) -> Key {
        let address = self.shared.as_ref().map_or(0, |shared| Arc::as_ptr(shared).addr());
        Key::named("closure").numbered(address as u64)
    }

    #[inline]
    pub(crate) fn call(&self, data: &C, run: &Run<'_>) -> Result<T, CallError> {
        let Some(mut closure) = self.shared.as_ref().and_then(|it| it.try_lock().ok()) else {
            return Err(CallError::Failed("it is already running in another graph".into()));
        };
        contain_panic(|| closure(data, run))
            .map_err(CallError::Panicked)?
            .map_err(CallError::Failed)
    }
}

/// When a plan or graph drops, the first closure that panics as it drops is reported. A second
/// panic during that unwinding would abort the process, so later ones are contained.
impl<C, T> Drop for SharedClosure<C, T> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            discard(self.shared.take());
        }
    }
}

impl<C, T> Clone for SharedClosure<C, T> {
    fn clone(&self) -> Self {
        Self { shared: self.shared.clone(), location: self.location, tag: self.tag.clone() }
    }
}

/// A job's `after` or `before`, with the path of the entry that it names.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum NamedOrder {
    After(String),
    Before(String),
}

impl NamedOrder {
    pub(crate) fn target(&self) -> &str {
        let (Self::After(path) | Self::Before(path)) = self;
        path
    }

    /// The same order from the target's side, where `path` is the job that asked for it.
    pub(crate) fn reversed(&self, path: &str) -> Self {
        match self {
            Self::After(_) => Self::Before(path.to_owned()),
            Self::Before(_) => Self::After(path.to_owned()),
        }
    }
}

/// A named closure over the data `C` that a run borrows, with what it touches.
///
/// A clone shares the closure and its captured state.
pub struct Job<C> {
    pub(crate) name: String,
    pub(crate) closure: SharedClosure<C, ()>,
    pub(crate) access: Access,
    pub(crate) orders: Vec<NamedOrder>,
    pub(crate) on_main_thread: bool,
    pub(crate) is_clean_up: bool,
    pub(crate) waits: bool,
    pub(crate) remedy: Option<&'static str>,
    pub(crate) enabled: bool,
}

impl<C> Job<C> {
    /// A job that may run on any thread.
    #[track_caller]
    pub fn new<O: Outcome>(
        name: impl Into<String>,
        mut work: impl FnMut(&C, &Run<'_>) -> O + Send + 'static,
    ) -> Self {
        Self {
            name: name.into(),
            closure: SharedClosure::new(move |data, run| work(data, run).into_result()),
            access: Access::new(),
            orders: Vec::new(),
            on_main_thread: false,
            is_clean_up: false,
            waits: false,
            remedy: None,
            enabled: true,
        }
    }

    /// A job for the thread that calls [`Graph::run`](crate::Graph::run).
    ///
    /// Its closure need not be `Send`, so the job must be made on that thread. If another thread
    /// drops the job, the closure is sent back, and dropped when its own thread next ends a run. A
    /// panic in that drop fails that run.
    #[track_caller]
    pub fn on_main_thread<O: Outcome>(
        name: impl Into<String>,
        work: impl FnMut(&C, &Run<'_>) -> O + 'static,
    ) -> Self {
        let name = name.into();
        let mut work = ThreadBound::new(&name, work);
        let work = move |data: &C, run: &Run<'_>| match work.get_mut() {
            Some(work) => work(data, run).into_result(),
            None => Err("it was made on another thread than the one that runs the graph".into()),
        };
        Self::new(name, work).pinned()
    }

    /// Keeps a `Send` job on the thread that calls [`Graph::run`](crate::Graph::run).
    #[must_use]
    pub fn pinned(mut self) -> Self {
        self.on_main_thread = true;
        self
    }

    /// Declares a read.
    #[must_use]
    pub fn reads(mut self, key: Key) -> Self {
        self.access.read(key);
        self
    }

    /// Declares a write.
    #[must_use]
    pub fn writes(mut self, key: Key) -> Self {
        self.access.write(key);
        self
    }

    /// Declares an append.
    #[must_use]
    pub fn appends(mut self, key: Key) -> Self {
        self.access.append(key);
        self
    }

    /// Declares all of `access`.
    #[must_use]
    pub fn touches(mut self, access: &Access) -> Self {
        self.access.include(access);
        self
    }

    /// Waits for the job or group at `path`, which must stand earlier in the plan.
    #[must_use]
    pub fn after(mut self, path: impl Into<String>) -> Self {
        self.orders.push(NamedOrder::After(path.into()));
        self
    }

    /// Holds back the job or group at `path`, which must stand later in the plan.
    #[must_use]
    pub fn before(mut self, path: impl Into<String>) -> Self {
        self.orders.push(NamedOrder::Before(path.into()));
        self
    }

    /// Runs even when a job that it waits for has failed.
    #[must_use]
    pub fn clean_up(mut self) -> Self {
        self.is_clean_up = true;
        self
    }

    /// Marks a job whose time is spent waiting, as for the display. It is grey on timelines, and
    /// reports do not count it as work.
    #[must_use]
    pub fn waits(mut self) -> Self {
        self.waits = true;
        self
    }

    /// What a report advises if this job's serial part limits scaling.
    #[must_use]
    #[doc(hidden)]
    pub fn remedy(mut self, remedy: &'static str) -> Self {
        self.remedy = Some(remedy);
        self
    }

    /// Has Tracy show this place in the source, rather than the one where the job was made.
    #[must_use]
    #[doc(hidden)]
    pub fn located(mut self, location: &'static Location<'static>) -> Self {
        self.closure.location = location;
        self
    }

    /// Attaches a value that [`Entry::tag`](crate::Entry::tag) returns.
    #[must_use]
    #[doc(hidden)]
    pub fn tagged(mut self, tag: impl Any + Send + Sync) -> Self {
        self.closure.set_tag(tag);
        self
    }
}

impl<C> Clone for Job<C> {
    fn clone(&self) -> Self {
        Self {
            name: self.name.clone(),
            closure: self.closure.clone(),
            access: self.access.clone(),
            orders: self.orders.clone(),
            ..*self
        }
    }
}

impl<C> fmt::Debug for Job<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Job").field(&self.name).finish()
    }
}

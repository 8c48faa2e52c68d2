//! The branches of a plan: named groups of entries, with an optional condition.

use std::any::Any;
use std::fmt;

use super::children::{Children, InsertAt};
use super::job::{NamedOrder, SharedClosure};
use crate::{Access, BoxError, Job, Key, Run};

/// A test that decides whether a [`Group`] runs, with what it touches.
pub struct Condition<C> {
    pub(crate) closure: SharedClosure<C, bool>,
    pub(crate) access: Access,
}

impl<C> Condition<C> {
    /// A condition that cannot fail.
    #[track_caller]
    pub fn new(mut test: impl FnMut(&C) -> bool + Send + 'static) -> Self {
        Self::fallible(move |data, _| Ok(test(data)))
    }

    /// A condition whose error fails the run, as a job's does.
    #[track_caller]
    pub fn fallible(
        test: impl FnMut(&C, &Run<'_>) -> Result<bool, BoxError> + Send + 'static,
    ) -> Self {
        Self { closure: SharedClosure::new(test), access: Access::new() }
    }

    /// Declares a read.
    #[must_use]
    pub fn reads(mut self, key: Key) -> Self {
        self.access.read(key);
        self
    }

    /// Declares all of `access`.
    #[must_use]
    pub fn touches(mut self, access: &Access) -> Self {
        self.access.include(access);
        self
    }

    /// Attaches a value that [`Entry::tag`] returns.
    #[must_use]
    #[doc(hidden)]
    pub fn tagged(mut self, tag: impl Any + Send + Sync) -> Self {
        self.closure.set_tag(tag);
        self
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum ConditionKind {
    RunIf,
    RepeatWhile,
}

/// Jobs and groups under one name. A group is no barrier, unless it repeats.
pub struct Group<C> {
    pub(crate) name: String,
    pub(crate) children: Children<C>,
    pub(crate) condition: Option<(ConditionKind, Condition<C>)>,
    pub(crate) enabled: bool,
    /// A name that `with` was given twice, reported when the group joins a plan.
    pub(crate) duplicate: Option<String>,
}

impl<C> Group<C> {
    /// An empty group.
    pub fn new(name: impl Into<String>) -> Self {
        let children = Children::new();
        Self { name: name.into(), children, condition: None, enabled: true, duplicate: None }
    }

    /// Adds a job or group at the end.
    #[must_use]
    pub fn with(mut self, entry: impl Into<Entry<C>>) -> Self {
        let entry = entry.into();
        if self.children.get(entry.name()).is_some() {
            self.duplicate = Some(entry.name().to_owned());
        } else {
            let rank = self.children.make_room(InsertAt::LAST);
            self.children.swap(rank, Some(entry));
        }
        self
    }

    /// Runs the group only if `condition` holds. Replaces any earlier condition.
    #[must_use]
    pub fn run_if(mut self, condition: Condition<C>) -> Self {
        self.condition = Some((ConditionKind::RunIf, condition));
        self
    }

    /// Runs the group for as long as `condition` holds, up to [`MAX_REPEATS`](crate::MAX_REPEATS)
    /// times. To other jobs it is one job that touches all that its jobs and its condition do.
    #[must_use]
    pub fn repeat_while(mut self, condition: Condition<C>) -> Self {
        self.condition = Some((ConditionKind::RepeatWhile, condition));
        self
    }
}

/// A job or a group.
pub struct Entry<C>(pub(crate) EntryKind<C>);

pub(crate) enum EntryKind<C> {
    Job(Job<C>),
    Group(Group<C>),
}

impl<C> Entry<C> {
    /// The last part of its path.
    pub fn name(&self) -> &str {
        match &self.0 {
            EntryKind::Job(job) => &job.name,
            EntryKind::Group(group) => &group.name,
        }
    }

    /// Whether it is a group.
    pub fn is_group(&self) -> bool {
        matches!(self.0, EntryKind::Group(_))
    }

    /// Whether it is switched on itself. A group around it may still be off.
    pub fn is_enabled(&self) -> bool {
        match &self.0 {
            EntryKind::Job(job) => job.enabled,
            EntryKind::Group(group) => group.enabled,
        }
    }

    /// What a job, or a group's own condition, touches.
    pub fn access(&self) -> Option<&Access> {
        match &self.0 {
            EntryKind::Job(job) => Some(&job.access),
            EntryKind::Group(group) => group.condition.as_ref().map(|(_, test)| &test.access),
        }
    }

    /// The value attached to a job, or to a group's own condition, if it is a `T`.
    #[doc(hidden)]
    pub fn tag<T: Any>(&self) -> Option<&T> {
        let tag = match &self.0 {
            EntryKind::Job(job) => &job.closure.tag,
            EntryKind::Group(group) => &group.condition.as_ref()?.1.closure.tag,
        };
        tag.as_ref()?.0.downcast_ref()
    }

    /// A group's entries, in order.
    pub fn children(&self) -> impl DoubleEndedIterator<Item = &Self> {
        self.as_group().into_iter().flat_map(|group| group.children.iter())
    }

    /// This entry and all below it, in serial order, with the paths they have under `parent`.
    pub fn walk(&self, parent: &str) -> impl Iterator<Item = (String, &Self)> + use<'_, C> {
        let mut pending = vec![(join(parent, self.name()), self)];
        std::iter::from_fn(move || {
            let (path, entry) = pending.pop()?;
            pending.extend(entry.children().rev().map(|child| (join(&path, child.name()), child)));
            Some((path, entry))
        })
    }

    pub(crate) fn as_group(&self) -> Option<&Group<C>> {
        match &self.0 {
            EntryKind::Job(_) => None,
            EntryKind::Group(group) => Some(group),
        }
    }

    /// A job's `after` and `before` orders.
    pub(crate) fn orders(&self) -> &[NamedOrder] {
        self.as_job().map_or(&[], |job| &job.orders)
    }

    pub(crate) fn as_job(&self) -> Option<&Job<C>> {
        match &self.0 {
            EntryKind::Job(job) => Some(job),
            EntryKind::Group(_) => None,
        }
    }

    pub(crate) fn condition_kind(&self) -> Option<ConditionKind> {
        Some(self.as_group()?.condition.as_ref()?.0)
    }
}

pub(crate) fn join(parent: &str, name: &str) -> String {
    if parent.is_empty() { name.to_owned() } else { format!("{parent}/{name}") }
}

impl<C> From<Job<C>> for Entry<C> {
    fn from(job: Job<C>) -> Self {
        Self(EntryKind::Job(job))
    }
}

impl<C> From<Group<C>> for Entry<C> {
    fn from(group: Group<C>) -> Self {
        Self(EntryKind::Group(group))
    }
}

// These are written out, because deriving them would require `C: Clone` and `C: Debug`.

impl<C> Clone for Condition<C> {
    fn clone(&self) -> Self {
        Self { closure: self.closure.clone(), access: self.access.clone() }
    }
}

impl<C> Clone for Group<C> {
    fn clone(&self) -> Self {
        Self {
            name: self.name.clone(),
            children: self.children.clone(),
            condition: self.condition.clone(),
            enabled: self.enabled,
            duplicate: self.duplicate.clone(),
        }
    }
}

impl<C> Clone for Entry<C> {
    fn clone(&self) -> Self {
        match &self.0 {
            EntryKind::Job(job) => job.clone().into(),
            EntryKind::Group(group) => group.clone().into(),
        }
    }
}

impl<C> fmt::Debug for Condition<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Condition").field(self.closure.location).finish()
    }
}

impl<C> fmt::Debug for Group<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Group")
            .field(&self.name)
            .field(&Vec::from_iter(self.children.iter()))
            .finish()
    }
}

impl<C> fmt::Debug for Entry<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            EntryKind::Job(job) => job.fmt(f),
            EntryKind::Group(group) => group.fmt(f),
        }
    }
}

//! The editable tree of jobs. Every edit is checked, so every plan compiles.

use std::collections::{BTreeSet, HashMap};
use std::fmt;

use super::children::{InsertAt, Rank};
use super::group::{ConditionKind, EntryKind, join};
use super::job::NamedOrder;
use crate::escape::on_one_line;
use crate::{Access, BoxError, Entry, Error, Group, MAX_DEPTH, MAX_JOBS, MAX_REPEAT_DEPTH, Run};

/// Where an entry goes. A path is names joined by `/`, and the empty path is the top level.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Place<'a> {
    /// Just before this entry, in its group.
    Before(&'a str),
    /// Just after this entry, in its group.
    After(&'a str),
    /// First inside this group.
    Start(&'a str),
    /// Last inside this group.
    End(&'a str),
}

/// A tree of jobs, whose order is the serial order. A refused edit leaves it as it was.
///
/// An edit takes time for what it adds or removes, not for the whole plan.
///
/// ```
/// # use frameweave_jobs::{Group, Job, Place, Plan};
/// let mut plan = Plan::<()>::new();
/// plan.insert(Place::End(""), Group::new("physics").with(Job::new("solve", |_, _| {})))?;
/// plan.insert(Place::Before("physics/solve"), Job::new("collide", |_, _| {}))?;
/// let paths: Vec<_> = plan.walk().map(|(path, _)| path).collect();
/// assert_eq!(paths, ["physics", "physics/collide", "physics/solve"]);
/// # Ok::<(), frameweave_jobs::Error>(())
/// ```
pub struct Plan<C> {
    root: Entry<C>,
    /// The number of jobs and groups.
    count: usize,
    /// A reverse index of the `after` and `before` constraints: for each path, those that name it.
    named: HashMap<String, BTreeSet<NamedOrder>>,
}

impl<C> Plan<C> {
    /// A plan with no jobs.
    pub fn new() -> Self {
        Self { root: Group::new("").into(), count: 0, named: HashMap::new() }
    }

    /// The entry at `path`.
    pub fn get(&self, path: &str) -> Option<&Entry<C>> {
        names(path).try_fold(&self.root, |entry, name| entry.as_group()?.children.get(name))
    }

    /// Every job and group with its path, in serial order.
    pub fn walk(&self) -> impl Iterator<Item = (String, &Entry<C>)> {
        self.root.walk("").skip(1)
    }

    /// Adds a job or group.
    pub fn insert(&mut self, place: Place<'_>, entry: impl Into<Entry<C>>) -> Result<(), Error> {
        let (parent, at) = match place {
            Place::Before(path) => {
                self.locate(path).map(|(group, rank)| (group, InsertAt::Before(rank)))?
            }
            Place::After(path) => {
                self.locate(path).map(|(group, rank)| (group, InsertAt::After(rank)))?
            }
            Place::Start(path) => (path, InsertAt::FIRST),
            Place::End(path) => (path, InsertAt::LAST),
        };
        let rank = self.group_mut(parent)?.children.make_room(at);
        self.put(parent, rank, entry.into()).map(drop)
    }

    /// Takes out the entry at `path`, with all below it.
    pub fn remove(&mut self, path: &str) -> Result<Entry<C>, Error> {
        self.remove_all([path])?.pop().ok_or_else(|| unknown(path))
    }

    /// Takes out the entries at `paths` in one edit, so they may be ordered against each other. A
    /// path with nothing at it is ignored.
    pub fn remove_all<'a>(
        &mut self,
        paths: impl IntoIterator<Item = &'a str>,
    ) -> Result<Vec<Entry<C>>, Error> {
        // The caller's iterator runs first, so that a panic in it leaves the plan as it was.
        let paths = Vec::from_iter(paths);
        let take = |path| {
            let (parent, rank) = self.locate(path).ok()?;
            Some((parent, rank, self.swap(parent, rank, None)?))
        };
        let taken: Vec<_> = paths.into_iter().filter_map(take).collect();
        let checked =
            taken.iter().try_for_each(|(parent, _, old)| self.check_orders_against(parent, old));
        if let Err(error) = checked {
            for (parent, rank, old) in taken.into_iter().rev() {
                self.swap(parent, rank, Some(old));
            }
            return Err(error);
        }
        Ok(taken.into_iter().map(|(.., old)| old).collect())
    }

    /// Puts `entry` in the place of the one at `path`, and returns that one.
    pub fn replace(&mut self, path: &str, entry: impl Into<Entry<C>>) -> Result<Entry<C>, Error> {
        let (parent, rank) = self.locate(path)?;
        self.put(parent, rank, entry.into())?.ok_or_else(|| unknown(path))
    }

    /// Switches an entry on or off. While off it does nothing, but still orders other jobs.
    pub fn set_enabled(&mut self, path: &str, enabled: bool) -> Result<(), Error> {
        match &mut self.entry_mut(path)?.0 {
            EntryKind::Job(job) => job.enabled = enabled,
            EntryKind::Group(group) => group.enabled = enabled,
        }
        Ok(())
    }

    /// Declares more access for the job at `path`, or for a group's condition.
    #[doc(hidden)]
    pub fn widen(&mut self, path: &str, more: &Access) -> Result<(), Error> {
        let access = match &mut self.entry_mut(path)?.0 {
            EntryKind::Job(job) => Some(&mut job.access),
            EntryKind::Group(group) => group.condition.as_mut().map(|(_, test)| &mut test.access),
        };
        if let Some(access) = access {
            access.include(more);
        }
        Ok(())
    }

    /// Gives the job at `path` another closure, and keeps all else about it.
    #[doc(hidden)]
    pub fn set_work(
        &mut self,
        path: &str,
        work: impl FnMut(&C, &Run<'_>) -> Result<(), BoxError> + Send + 'static,
    ) -> Result<(), Error> {
        if let EntryKind::Job(job) = &mut self.entry_mut(path)?.0 {
            job.closure.set_work(work);
        }
        Ok(())
    }

    /// The paths that jobs have named in a `before`.
    #[doc(hidden)]
    pub fn held_back(&self) -> impl Iterator<Item = &str> {
        let orders = self.walk().flat_map(|(_, entry)| entry.orders());
        orders.filter(|order| matches!(order, NamedOrder::Before(_))).map(NamedOrder::target)
    }

    /// Puts these entries of the group at `path` in the order given, in the places that they had
    /// between them. Names that the group lacks are ignored. Returns whether any entry moved.
    #[doc(hidden)]
    pub fn reorder(&mut self, path: &str, names: &[&str]) -> Result<bool, Error> {
        let group = self.group_mut(path)?;
        let mut ranks = Vec::from_iter(names.iter().filter_map(|it| group.children.rank_of(it)));
        if ranks.is_sorted() {
            return Ok(false);
        }
        let mut group = group.clone();
        let moved = Vec::from_iter(ranks.iter().map(|&rank| group.children.swap(rank, None)));
        ranks.sort_unstable();
        for (rank, entry) in ranks.into_iter().zip(moved) {
            group.children.swap(rank, entry);
        }
        self.replace(path, group).map(|_| true)
    }

    pub(crate) fn root(&self) -> &Entry<C> {
        &self.root
    }

    /// Puts `new` at `rank` if it fits there, and returns what stood there.
    fn put(&mut self, parent: &str, rank: Rank, new: Entry<C>) -> Result<Option<Entry<C>>, Error> {
        let path = join(parent, new.name());
        if self.group_mut(parent)?.children.rank_of(new.name()).is_some_and(|other| other != rank) {
            return Err(Error::DuplicatePath { path });
        }
        let enclosing = ancestors(parent).filter_map(|path| self.get(path)?.condition_kind());
        check_shape(
            &new,
            parent,
            enclosing.filter(|&kind| kind == ConditionKind::RepeatWhile).count(),
        )?;

        let old = self.swap(parent, rank, Some(new));
        // No other entry has moved, so only orders with the new or the old entry can be wrong.
        let checked = self
            .check_inserted(parent, path)
            .and_then(|()| old.iter().try_for_each(|old| self.check_orders_against(parent, old)));
        if let Err(error) = checked {
            self.swap(parent, rank, old);
            return Err(error);
        }
        Ok(old)
    }

    /// Puts `new` at `rank` unchecked, and returns what was there. Every change of the tree's shape
    /// goes through here, and swapping the result back undoes it.
    fn swap(&mut self, parent: &str, rank: Rank, new: Option<Entry<C>>) -> Option<Entry<C>> {
        let old = self.group_mut(parent).ok()?.children.swap(rank, None);
        for (path, entry) in old.iter().flat_map(|old| old.walk(parent)) {
            self.count -= 1;
            for order in entry.orders() {
                let Some(orders) = self.named.get_mut(order.target()) else { continue };
                orders.remove(&order.reversed(&path));
                if orders.is_empty() {
                    self.named.remove(order.target());
                }
            }
        }
        for (path, entry) in new.iter().flat_map(|new| new.walk(parent)) {
            self.count += 1;
            for order in entry.orders() {
                let orders = self.named.entry(order.target().to_owned()).or_default();
                orders.insert(order.reversed(&path));
            }
        }
        self.group_mut(parent).ok()?.children.swap(rank, new);
        old
    }

    fn check_inserted(&self, parent: &str, path: String) -> Result<(), Error> {
        if self.count > MAX_JOBS {
            return Err(Error::TooManyJobs { path, count: self.count });
        }
        for (path, entry) in self.get(&path).into_iter().flat_map(|new| new.walk(parent)) {
            entry.orders().iter().try_for_each(|order| self.check_order(&path, order))?;
        }
        Ok(())
    }

    /// Checks the orders that remaining jobs have against `old`, which has gone from `parent`.
    fn check_orders_against(&self, parent: &str, old: &Entry<C>) -> Result<(), Error> {
        for (path, _) in old.walk(parent) {
            for order in self.named.get(&path).into_iter().flatten() {
                if self.get(&path).is_none() {
                    return Err(Error::StillNamed { path, by: order.target().to_owned() });
                }
                self.check_order(&path, order)?;
            }
        }
        Ok(())
    }

    fn check_order(&self, path: &str, order: &NamedOrder) -> Result<(), Error> {
        let (first, second) = match order {
            NamedOrder::After(target) => (&**target, path),
            NamedOrder::Before(target) => (path, &**target),
        };
        let (early, late) = (self.position(first)?, self.position(second)?);
        if early >= late || late.starts_with(&early) {
            return Err(Error::Cycle { first: first.to_owned(), second: second.to_owned() });
        }
        Ok(())
    }

    /// The entry's rank in each enclosing group. Positions compare as the serial order does.
    fn position(&self, path: &str) -> Result<Vec<Rank>, Error> {
        let mut entry = &self.root;
        let step = |name| {
            let children = &entry.as_group()?.children;
            entry = children.get(name)?;
            children.rank_of(name)
        };
        path.split('/').map(step).collect::<Option<_>>().ok_or_else(|| unknown(path))
    }

    /// The group that holds `path`, and the rank there.
    fn locate<'p>(&self, path: &'p str) -> Result<(&'p str, Rank), Error> {
        let rank = self.position(path)?.pop().ok_or_else(|| unknown(path))?;
        Ok((path.rsplit_once('/').map_or("", |(parent, _)| parent), rank))
    }

    fn entry_mut(&mut self, path: &str) -> Result<&mut Entry<C>, Error> {
        let found = names(path).try_fold(&mut self.root, |entry, name| match &mut entry.0 {
            EntryKind::Group(group) => group.children.get_mut(name),
            EntryKind::Job(_) => None,
        });
        found.ok_or_else(|| unknown(path))
    }

    fn group_mut(&mut self, path: &str) -> Result<&mut Group<C>, Error> {
        match &mut self.entry_mut(path)?.0 {
            EntryKind::Group(group) => Ok(group),
            EntryKind::Job(_) => Err(Error::NotAGroup { path: path.to_owned() }),
        }
    }
}

fn check_shape<C>(entry: &Entry<C>, parent: &str, repeats: usize) -> Result<(), Error> {
    let name = entry.name();
    if name.is_empty() || name.contains('/') {
        return Err(Error::BadName { name: name.to_owned() });
    }
    let path = join(parent, name);
    let repeats = repeats + usize::from(entry.condition_kind() == Some(ConditionKind::RepeatWhile));
    if names(&path).count() > MAX_DEPTH || repeats > MAX_REPEAT_DEPTH {
        return Err(Error::TooDeep { path });
    }
    if let Some(name) = entry.as_group().and_then(|group| group.duplicate.as_ref()) {
        return Err(Error::DuplicatePath { path: join(&path, name) });
    }
    entry.children().try_for_each(|child| check_shape(child, &path, repeats))
}

fn names(path: &str) -> impl Iterator<Item = &str> {
    path.split('/').filter(move |_| !path.is_empty())
}

/// `a`, `a/b` and `a/b/c`, for `a/b/c`.
fn ancestors(path: &str) -> impl Iterator<Item = &str> {
    path.match_indices('/').map(|(end, _)| &path[..end]).chain([path])
}

fn unknown(path: &str) -> Error {
    Error::UnknownPath { path: path.to_owned() }
}

impl<C> Default for Plan<C> {
    fn default() -> Self {
        Self::new()
    }
}

impl<C> Clone for Plan<C> {
    fn clone(&self) -> Self {
        Self { root: self.root.clone(), count: self.count, named: self.named.clone() }
    }
}

/// The tree, one entry to a line.
impl<C> fmt::Display for Plan<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (path, entry) in self.walk() {
            write!(f, "{:1$}", "", 2 * path.matches('/').count())?;
            f.write_str(&on_one_line(entry.name()))?;
            let notes = [
                (entry.condition_kind() == Some(ConditionKind::RunIf), "conditional"),
                (entry.condition_kind() == Some(ConditionKind::RepeatWhile), "repeats"),
                (entry.as_job().is_some_and(|job| job.on_main_thread), "main thread"),
                (!entry.is_enabled(), "disabled"),
            ];
            for (_, note) in notes.iter().filter(|(applies, _)| *applies) {
                write!(f, " [{note}]")?;
            }
            writeln!(f)?;
        }
        Ok(())
    }
}

impl<C> fmt::Debug for Plan<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.root.children()).finish()
    }
}

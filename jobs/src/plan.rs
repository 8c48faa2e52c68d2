//! The editable tree of jobs. Every edit is checked, so every plan compiles.

use std::fmt;

use crate::group::{Kind, Rule, join};
use crate::job::Edge;
use crate::{Access, Entry, Error, Group, MAX_DEPTH, MAX_REPEAT_DEPTH};

/// Where an entry goes. A path is names joined by `/`, and the empty path is the top level.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
pub struct Plan<C> {
    root: Entry<C>,
}

impl<C> Plan<C> {
    /// A plan with no jobs.
    pub fn new() -> Self {
        Self { root: Group::new("").into() }
    }

    /// The entry at `path`.
    pub fn get(&self, path: &str) -> Option<&Entry<C>> {
        names(path).try_fold(&self.root, |entry, name| entry.as_group()?.entries.get(name))
    }

    /// Every job and group with its path, in serial order.
    pub fn walk(&self) -> impl Iterator<Item = (String, &Entry<C>)> {
        self.root.walk("").skip(1)
    }

    /// Adds a job or group.
    pub fn insert(&mut self, place: Place<'_>, entry: impl Into<Entry<C>>) -> Result<(), Error> {
        let (parent, index) = match place {
            Place::Before(path) => self.locate(path)?,
            Place::After(path) => self.locate(path).map(|(parent, index)| (parent, index + 1))?,
            Place::Start(path) => (path, 0),
            Place::End(path) => (path, self.group_mut(path)?.entries.len()),
        };
        self.insert_at(parent, index, entry.into())
    }

    /// Takes out the entry at `path`, with all below it.
    pub fn remove(&mut self, path: &str) -> Result<Entry<C>, Error> {
        self.exchange(path, None)
    }

    /// Puts `entry` in the place of the one at `path`, and returns that one.
    pub fn replace(&mut self, path: &str, entry: impl Into<Entry<C>>) -> Result<Entry<C>, Error> {
        self.exchange(path, Some(entry.into()))
    }

    /// Switches an entry on or off. While off it does nothing, but still orders other jobs.
    pub fn set_enabled(&mut self, path: &str, enabled: bool) -> Result<(), Error> {
        match &mut self.entry_mut(path)?.0 {
            Kind::Job(job) => job.enabled = enabled,
            Kind::Group(group) => group.enabled = enabled,
        }
        Ok(())
    }

    /// Declares more access for the job at `path`, or for a group's condition.
    pub fn widen(&mut self, path: &str, more: &Access) -> Result<(), Error> {
        let access = match &mut self.entry_mut(path)?.0 {
            Kind::Job(job) => Some(&mut job.access),
            Kind::Group(group) => group.condition.as_mut().map(|(_, test)| &mut test.access),
        };
        if let Some(access) = access {
            access.include(more);
        }
        Ok(())
    }

    pub(crate) fn root(&self) -> &Entry<C> {
        &self.root
    }

    fn insert_at(&mut self, parent: &str, index: usize, entry: Entry<C>) -> Result<(), Error> {
        let name = entry.name().to_owned();
        let path = join(parent, &name);
        if self.group_mut(parent)?.entries.contains_key(&name) {
            return Err(Error::DuplicatePath { path });
        }
        let enclosing = ancestors(parent).filter_map(|path| self.get(path)?.rule());
        check_shape(&entry, parent, enclosing.filter(|&rule| rule == Rule::RepeatWhile).count())?;

        self.group_mut(parent)?.entries.shift_insert(index, name, entry);
        // An insertion reorders nothing, so only the newcomers' own edges can be wrong.
        let checked = self.get(&path).map_or(Ok(()), |entry| self.check_edges(entry.walk(parent)));
        if checked.is_err() {
            self.group_mut(parent)?.entries.shift_remove_index(index);
        }
        checked
    }

    fn exchange(&mut self, path: &str, new: Option<Entry<C>>) -> Result<Entry<C>, Error> {
        let (parent, index) = self.locate(path)?;
        let mut edited = self.clone();
        let removed = edited.group_mut(parent)?.entries.shift_remove_index(index);
        if let Some(new) = new {
            edited.insert_at(parent, index, new)?;
        }
        for named in edited.walk() {
            let by = named.0.clone();
            edited.check_edges([named].into_iter()).map_err(|error| match error {
                Error::UnknownPath { path } => Error::StillNamed { path, by },
                other => other,
            })?;
        }
        *self = edited;
        removed.map(|(_, entry)| entry).ok_or_else(|| unknown(path))
    }

    fn check_edges<'a>(
        &'a self,
        entries: impl Iterator<Item = (String, &'a Entry<C>)>,
    ) -> Result<(), Error> {
        for (path, entry) in entries {
            for edge in entry.as_job().into_iter().flat_map(|job| &job.edges) {
                let (first, second) = match edge {
                    Edge::After(target) => (target, &path),
                    Edge::Before(target) => (&path, target),
                };
                let (early, late) = (self.position(first)?, self.position(second)?);
                if early >= late || late.starts_with(&early) {
                    return Err(Error::Cycle { first: first.clone(), second: second.clone() });
                }
            }
        }
        Ok(())
    }

    /// The index in each enclosing group, which compares as the serial order does.
    fn position(&self, path: &str) -> Result<Vec<usize>, Error> {
        let mut entry = &self.root;
        let step = |name| {
            let (index, _, child) = entry.as_group()?.entries.get_full(name)?;
            entry = child;
            Some(index)
        };
        path.split('/').map(step).collect::<Option<_>>().ok_or_else(|| unknown(path))
    }

    /// The group that holds `path`, and the index there.
    fn locate<'p>(&self, path: &'p str) -> Result<(&'p str, usize), Error> {
        let index = self.position(path)?.pop().ok_or_else(|| unknown(path))?;
        Ok((path.rsplit_once('/').map_or("", |(parent, _)| parent), index))
    }

    fn entry_mut(&mut self, path: &str) -> Result<&mut Entry<C>, Error> {
        let found = names(path).try_fold(&mut self.root, |entry, name| match &mut entry.0 {
            Kind::Group(group) => group.entries.get_mut(name),
            Kind::Job(_) => None,
        });
        found.ok_or_else(|| unknown(path))
    }

    fn group_mut(&mut self, path: &str) -> Result<&mut Group<C>, Error> {
        match &mut self.entry_mut(path)?.0 {
            Kind::Group(group) => Ok(group),
            Kind::Job(_) => Err(Error::NotAGroup { path: path.to_owned() }),
        }
    }
}

fn check_shape<C>(entry: &Entry<C>, parent: &str, repeats: usize) -> Result<(), Error> {
    let name = entry.name();
    if name.is_empty() || name.contains('/') {
        return Err(Error::BadName { name: name.to_owned() });
    }
    let path = join(parent, name);
    let repeats = repeats + usize::from(entry.rule() == Some(Rule::RepeatWhile));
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

/// `text` with its control characters escaped.
pub(crate) fn on_one_line(text: &str) -> String {
    let shown = |letter: char| match letter.is_control() {
        true => letter.escape_default().to_string(),
        false => letter.to_string(),
    };
    text.chars().map(shown).collect()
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
        Self { root: self.root.clone() }
    }
}

/// The tree, one entry to a line.
impl<C> fmt::Display for Plan<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (path, entry) in self.walk() {
            write!(f, "{:1$}", "", 2 * path.matches('/').count())?;
            f.write_str(&on_one_line(entry.name()))?;
            let notes = [
                (entry.rule() == Some(Rule::RunIf), "conditional"),
                (entry.rule() == Some(Rule::RepeatWhile), "repeats"),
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

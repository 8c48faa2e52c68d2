//! What a job touches, which is all that the graph knows about it.

use std::any::{TypeId, type_name};
use std::fmt;

use indexmap::IndexMap;

/// The name of something that jobs share. It carries no data.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Key {
    type_id: Option<TypeId>,
    name: &'static str,
    number: Option<u64>,
}

impl Key {
    /// The key of a type, such as a resource or an ECS component.
    pub fn of<T: ?Sized + 'static>() -> Self {
        Self { type_id: Some(TypeId::of::<T>()), name: type_name::<T>(), number: None }
    }

    /// A key that equals every other of this name.
    pub const fn named(name: &'static str) -> Self {
        Self { type_id: None, name, number: None }
    }

    /// One of a family of keys, for things that are only known at run time.
    #[must_use]
    pub const fn numbered(self, number: u64) -> Self {
        Self { number: Some(number), ..self }
    }
}

/// Types print without their module paths.
impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.type_id.is_some() {
            for path in self.name.split_inclusive(['<', '>', '(', ')', '[', ']', ',', ' ', '&']) {
                f.write_str(path.rsplit_once("::").map_or(path, |(_, last)| last))?;
            }
        } else {
            f.write_str(self.name)?;
        }
        self.number.map_or(Ok(()), |number| write!(f, " {number}"))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mode {
    Read,
    Append,
    Write,
}

impl Mode {
    pub(crate) fn shares_with(self, other: Self) -> bool {
        self == other && self != Self::Write
    }
}

/// A set of keys, each read, appended to or written.
///
/// Readers of a key overlap each other, and so do appenders. Every other pair conflicts.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Access(IndexMap<Key, Mode>);

impl Access {
    /// Touches nothing.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a read.
    pub fn read(&mut self, key: Key) -> &mut Self {
        self.add(key, Mode::Read)
    }

    /// Adds a write.
    pub fn write(&mut self, key: Key) -> &mut Self {
        self.add(key, Mode::Write)
    }

    /// Adds an append. [`Run::turn`](crate::Run::turn) puts what was appended in serial order.
    pub fn append(&mut self, key: Key) -> &mut Self {
        self.add(key, Mode::Append)
    }

    /// Adds all that `other` touches.
    pub fn include(&mut self, other: &Self) -> &mut Self {
        other.iter().fold(self, |access, (key, mode)| access.add(key, mode))
    }

    /// Every key, however it is touched.
    pub fn keys(&self) -> impl Iterator<Item = Key> {
        self.0.keys().copied()
    }

    /// Whether a job with this access may do all that `other` does.
    #[doc(hidden)]
    pub fn covers(&self, other: &Self) -> bool {
        other.iter().all(|(key, mode)| {
            self.0.get(&key).is_some_and(|&held| held == mode || held == Mode::Write)
        })
    }

    /// A key that keeps the two from overlapping, if there is one.
    pub fn conflict(&self, other: &Self) -> Option<Key> {
        let clashes = |key, mode| self.0.get(&key).is_some_and(|held| !held.shares_with(mode));
        other.iter().find(|&(key, mode)| clashes(key, mode)).map(|(key, _)| key)
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (Key, Mode)> {
        self.0.iter().map(|(&key, &mode)| (key, mode))
    }

    fn add(&mut self, key: Key, mode: Mode) -> &mut Self {
        let held = self.0.entry(key).or_insert(mode);
        // Reading and appending together conflict with everyone, as a write does.
        if *held != mode {
            *held = Mode::Write;
        }
        self
    }
}

//! The names of the things that jobs share.

use std::any::{TypeId, type_name};
use std::fmt;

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

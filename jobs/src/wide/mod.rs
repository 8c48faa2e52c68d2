//! Parallel work inside one job, with results that do not depend on the number of workers.

mod groups;
mod merge;
mod meter;
mod radix;
mod scratch;
mod sorter;
mod split;
mod workers;

pub use groups::Groups;
pub(crate) use meter::{Account, Meter};
pub use radix::{SortKey, SortList};
pub use scratch::Scratch;
pub use sorter::Sorter;
pub use split::Split;
pub use workers::Workers;

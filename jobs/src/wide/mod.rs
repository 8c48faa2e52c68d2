//! Parallel work inside one job, with results that do not depend on the number of workers.

mod account;
mod bins;
mod merge;
mod radix;
mod scratch;
mod sorter;
mod split;
mod workers;

pub(crate) use account::Account;
pub use bins::Bins;
pub use radix::{SortKey, SortList};
pub use scratch::Scratch;
pub use sorter::Sorter;
pub use split::Split;
pub use workers::Workers;

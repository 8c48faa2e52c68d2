//! Parallel work inside one job, with results that do not depend on the number of workers.

mod account;
mod bins;
mod random;
mod scratch;
mod sort;
mod split;
mod workers;

pub(crate) use account::Account;
pub use bins::Bins;
pub use random::Random;
pub use scratch::Scratch;
pub use sort::{SortKey, SortList, Sorter};
pub use split::Split;
pub use workers::Workers;

//! A job or group on its way into the loop, or out of it.

use frameweave_jobs::Key;

use crate::error::Error;
use crate::schedule::resources::Resources;

/// A [`Job`](crate::Job), a [`Group`](crate::Group), or whatever was taken out of a loop.
#[derive(Debug)]
pub struct Entry {
    pub(crate) entry: frameweave_jobs::Entry<Resources>,
    pub(crate) checks: Checks,
}

/// What a part of the loop brings with it, to be checked when it is inserted.
#[derive(Debug, Default)]
pub(crate) struct Checks {
    pub(crate) resources: Vec<Key>,
    pub(crate) fault: Option<Error>,
}

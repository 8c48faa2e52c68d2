//! Running users' code.

pub(crate) mod behaviour;
pub(crate) mod director;
pub(crate) mod dispatch;
pub(crate) mod remote;
pub(crate) mod switch;

//! `viewer`, on files that the tests write.

mod broken;
mod file;
mod nodes;
mod pixels;

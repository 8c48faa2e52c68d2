//! `viewer`, on files that the tests write.

mod broken;
mod command;
mod exporters;
mod file;
mod library;
mod nodes;
mod pixels;

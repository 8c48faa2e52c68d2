//! Compiles `src/plugins/` in a crate of its own, where only the public API can be reached.

#![allow(dead_code, unreachable_pub, unused_imports, reason = "nothing here is called or exported")]

use frameweave::*;

#[path = "../../src/plugins/mod.rs"]
mod plugins;

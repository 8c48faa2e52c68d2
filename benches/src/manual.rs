//! The Rust in the README and in `docs/`, as doctests. They are here because this crate is never
//! packaged, and so may include files from outside its folder.

#[doc = include_str!("../../README.md")]
struct Readme;

#[doc = include_str!("../../docs/snapshots.md")]
struct Snapshots;

#[doc = include_str!("../../docs/materials.md")]
struct Materials;

#[doc = include_str!("../../docs/plugins.md")]
struct Plugins;

#[doc = include_str!("../../docs/physics.md")]
struct Physics;

#[doc = include_str!("../../docs/sound.md")]
struct Sound;

#[doc = include_str!("../../docs/guide.md")]
struct Guide;

#[doc = include_str!("../../docs/drawing.md")]
struct Drawing;

#[doc = include_str!("../../docs/overlay.md")]
struct Overlay;

#[doc = include_str!("../../docs/profiling.md")]
struct Profiling;

#[doc = include_str!("../../docs/tuning.md")]
struct Tuning;

#[doc = include_str!("../../docs/determinism.md")]
struct Determinism;

#[doc = include_str!("../../docs/replay.md")]
struct Replay;

#[doc = include_str!("../../docs/from-other-engines.md")]
struct FromOtherEngines;

#[doc = include_str!("../../docs/windows.md")]
struct Windows;

#[doc = include_str!("../../docs/job-graph.md")]
struct JobGraph;

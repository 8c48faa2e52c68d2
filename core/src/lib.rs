//! Write the frame as an ordered loop; it runs on every core, with the same result bit for bit.
//!
//! An [`App`] holds a [`Scene`], typed resources and a loop of jobs in seven [`Phase`]s. Give
//! nodes a [`Behaviour`], or add jobs whose parameters say what they touch. Jobs that touch
//! different things overlap, and the result is always that of running them in order.
//!
//! ```
//! use frameweave::prelude::*;
//! use std::time::Duration;
//!
//! struct Drift(Vec2);
//!
//! impl Behaviour for Drift {
//!     fn update(&mut self, node: &mut NodeMut, frame: &Frame) {
//!         node.set_position(node.position() + self.0 * frame.time().delta());
//!     }
//! }
//!
//! let mut app = App::new();
//! let node = app.scene_mut().spawn().behaviour(Drift(Vec2::new(8.0, 0.0))).id();
//! app.step(Duration::from_millis(250))?;
//! assert_eq!(app.scene().world(node)?.translation.x, 2.0);
//! # Ok::<(), Error>(())
//! ```

mod app;
mod background;
mod batches;
mod behaviour;
mod callback;
mod camera;
mod check;
mod columns;
mod commands;
mod compiler;
mod debug_lines;
mod default_loop;
mod director;
mod dispatch;
mod edits;
mod engine;
mod entry;
mod error;
mod event_reader;
mod events;
mod hash;
mod hooks;
mod id;
mod input;
mod job;
mod labels;
mod lanes;
mod limits;
mod loop_entry;
mod mailbox;
mod main_loop;
mod mode;
mod observe;
mod outbox;
#[cfg(feature = "overlay")]
pub mod overlay;
mod pacing;
mod param;
mod phase;
mod probes;
pub mod profile;
mod remote;
mod replay;
mod resources;
mod scene;
mod shape;
mod signature;
mod stack;
mod stats;
#[cfg(feature = "gpu")]
mod submit;
mod switch;
mod task;
mod time;
mod timers;
mod transform;
mod visit;
#[cfg(feature = "window")]
mod window;
mod window_settings;

#[cfg(feature = "gpu")]
pub use frameweave_render::raw;
pub use glam;
pub use prelude::*;

/// Everything that a program needs, for one `use`.
pub mod prelude {
    pub use frameweave_jobs::{
        Groups, MAX_WORKERS, Place, Random, Scratch, Sorter, Timing, Workers,
    };
    pub use frameweave_render::{
        Align, Backend, Blend, Color, Filter, FontId, Fonts, Geometry, Image, Label, Light, MeshId,
        Meshes, TextureId, Textures,
    };
    pub use glam::{Affine3A, Quat, UVec2, Vec2, Vec3};

    pub use crate::app::{App, AppHandle};
    pub use crate::background::{Tasks, TextureLoaded};
    pub use crate::batches::Batches;
    pub use crate::behaviour::{Behaviour, Columns, Frame, NodeMut, Reads};
    pub use crate::camera::{Camera, Mask, Projection, Ray, Rect, Viewport};
    pub use crate::check::DeterminismCheck;
    pub use crate::columns::{
        Behaviours, BehavioursMut, Column, ColumnMut, GlobalZ, NodeColumn, Worlds,
    };
    pub use crate::commands::Commands;
    pub use crate::debug_lines::DebugLines;
    pub use crate::director::{Director, Status};
    pub use crate::edits::{DirectorEdit, EditFn};
    pub use crate::error::{Error, Result};
    pub use crate::event_reader::Events;
    pub use crate::events::{
        AfterDraw, AfterUpdate, AfterVisit, BeforeUpdate, Event, ListenerId, Pointer, PointerId,
        Priority,
    };
    pub use crate::hash::StateHasher;
    pub use crate::id::NodeId;
    pub use crate::input::{Button, Control, Input, InputEvent, Key, PointerPhase, Touch};
    pub use crate::loop_entry::Entry;
    pub use crate::main_loop::{Group, Job, Loop};
    pub use crate::pacing::Clock;
    pub use crate::param::{Read, Write};
    pub use crate::phase::Phase;
    pub use crate::remote::Remote;
    pub use crate::replay::Recording;
    pub use crate::scene::{CameraId, NodeEdit, Scene, Style};
    pub use crate::shape::{Instance, Mesh, Shape, Sprite};
    pub use crate::signature::{ConditionFn, FinishFn, JobFn, ListenerFn, Params, PostFn};
    pub use crate::stats::Stats;
    pub use crate::task::Task;
    pub use crate::time::Time;
    pub use crate::timers::{Timer, TimerId};
    pub use crate::transform::Transform;
    #[cfg(feature = "window")]
    pub use crate::window::Window;
    pub use crate::window_settings::{Cursor, WindowSettings};
}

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
#[cfg(doctest)]
mod compile_fail;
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

pub use app::{App, AppHandle};
pub use background::{Tasks, TextureLoaded};
pub use batches::Batches;
pub use behaviour::{Behaviour, Columns, Frame, NodeMut, Reads};
pub use camera::{Camera, Mask, Projection, Ray, Rect, Viewport};
pub use check::DeterminismCheck;
pub use columns::{
    Behaviours, BehavioursMut, Column, ColumnMut, GlobalZ, NodeColumn, WorldTransforms,
};
pub use commands::Commands;
pub use debug_lines::DebugLines;
pub use director::{Director, Status};
pub use edits::{DirectorEdit, EditFn};
pub use error::{Error, Result};
pub use event_reader::Events;
pub use events::{
    AfterDraw, AfterUpdate, AfterVisit, BeforeUpdate, Event, ListenerId, Pointer, PointerId,
    Priority,
};
pub use frameweave_jobs::{Bins, MAX_WORKERS, Place, Random, Scratch, Sorter, Timing, Workers};
pub use frameweave_jobs::{BoxError, Error as JobsError, Outcome, SortKey, Split};
pub use frameweave_render::Error as RenderError;
#[cfg(feature = "gpu")]
pub use frameweave_render::raw;
pub use frameweave_render::{
    Align, Backend, Blend, Color, Filter, FontId, Fonts, Geometry, Image, Label, Light, MeshId,
    Meshes, TextureId, Textures,
};
pub use glam;
#[doc(no_inline)]
pub use glam::{Affine3A, Quat, UVec2, Vec2, Vec3};
pub use hash::StateHasher;
pub use id::NodeId;
pub use input::{Button, Control, Input, InputEvent, Key, PointerPhase, Touch};
pub use loop_entry::Entry;
pub use main_loop::{Group, Job, Loop};
pub use pacing::Clock;
pub use param::{Read, Write};
pub use phase::Phase;
pub use remote::Remote;
pub use replay::Recording;
pub use scene::{CameraId, NodeEdit, Scene, Style};
pub use shape::{Instance, Mesh, Shape, Sprite};
pub use signature::{ConditionFn, FinishFn, JobFn, ListenerFn, Params, PostFn};
pub use stats::Stats;
pub use task::Task;
pub use time::Time;
pub use timers::{Timer, TimerId};
pub use transform::Transform;
#[cfg(feature = "window")]
pub use window::Window;
pub use window_settings::{Cursor, WindowSettings};

/// What most programs need, for one `use`.
pub mod prelude {
    #[cfg(feature = "window")]
    #[doc(no_inline)]
    pub use crate::Window;
    #[doc(no_inline)]
    pub use crate::{
        Affine3A, AfterDraw, AfterUpdate, AfterVisit, Align, App, AppHandle, Backend, Batches,
        BeforeUpdate, Behaviour, Behaviours, BehavioursMut, Bins, Blend, Button, Camera, CameraId,
        Clock, Color, Column, ColumnMut, Columns, Commands, Cursor, DebugLines, DeterminismCheck,
        Director, DirectorEdit, Error, Event, Events, Filter, FontId, Fonts, Frame, Geometry,
        GlobalZ, Group, Image, Input, InputEvent, Instance, Job, Key, Label, Light, ListenerId,
        Loop, Mask, Mesh, MeshId, Meshes, NodeEdit, NodeId, NodeMut, Phase, Place, Pointer,
        PointerId, PointerPhase, Priority, Projection, Quat, Random, Ray, Read, Reads, Recording,
        Rect, Remote, Result, Scene, Scratch, Shape, Sorter, Sprite, Stats, Status, Style, Task,
        Tasks, TextureId, TextureLoaded, Textures, Time, Timer, TimerId, Touch, Transform, UVec2,
        Vec2, Vec3, Viewport, WindowSettings, Workers, WorldTransforms, Write,
    };
}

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
mod draw;
mod error;
mod events;
mod id;
mod input;
mod limits;
mod scene;
mod schedule;
mod time;
mod tools;
mod update;
#[cfg(feature = "window")]
mod window;

pub use app::hash::StateHasher;
pub use app::replay::Recording;
pub use app::window_settings::{Cursor, WindowSettings};
pub use app::{App, AppHandle};
pub use draw::debug_lines::DebugLines;
pub use draw::stats::Stats;
pub use error::{Error, Result};
pub use events::reader::Events;
pub use events::{
    AfterDraw, AfterUpdate, AfterVisit, BeforeUpdate, Event, ListenerFn, ListenerId, Pointer,
    PointerId, Priority,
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
pub use id::NodeId;
pub use input::{Button, Control, Input, InputEvent, Key, PointerPhase, Touch};
pub use scene::camera::{Camera, Mask, Projection, Ray, Rect, Viewport};
pub use scene::columns::{Columns, GlobalZ, NodeColumn};
pub use scene::commands::Commands;
pub use scene::drawable::batches::Batches;
pub use scene::drawable::{Instance, Mesh, Shape, Sprite};
pub use scene::params::{Column, ColumnMut, WorldTransforms};
pub use scene::transform::Transform;
pub use scene::{CameraId, NodeEdit, Scene, Style};
pub use schedule::job::Entry;
pub use schedule::main_loop::{Group, Job, Loop};
pub use schedule::param::{Read, Write};
pub use schedule::phase::Phase;
pub use schedule::signature::{ConditionFn, FinishFn, JobFn, Params, PostFn};
pub use time::clock::Time;
pub use time::pacing::Clock;
pub use time::timers::{Timer, TimerId};
pub use tools::check::DeterminismCheck;
#[cfg(feature = "overlay")]
pub use tools::overlay;
pub use tools::profile;
pub use update::behaviour::{Behaviour, Behaviours, BehavioursMut, Frame, NodeMut, Reads};
pub use update::director::{Director, Status};
pub use update::remote::Remote;
pub use update::remote::edits::{DirectorEdit, EditFn};
pub use update::remote::task::Task;
pub use update::remote::tasks::{Tasks, TextureLoaded};
#[cfg(feature = "window")]
pub use window::Window;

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

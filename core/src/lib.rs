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

#![cfg_attr(not(test), warn(clippy::disallowed_methods))]

mod app;
mod draw;
mod error;
mod events;
mod id;
mod input;
mod limits;
mod plugins;
mod scene;
mod schedule;
mod time;
mod tools;
mod update;
#[cfg(feature = "window")]
mod window;

#[cfg(feature = "net")]
pub use app::net::Link;
pub use app::{App, AppHandle, Cursor, Plugin, Recording, Save, Snapshot, WindowSettings};
pub use draw::{DebugLines, Stats};
pub use error::{Error, Result};
pub use events::{
    AfterDraw, AfterUpdate, AfterVisit, BeforeUpdate, Event, Events, ListenerFn, ListenerId,
    Pointer, PointerId, Priority,
};
pub use frameweave_jobs::{Bins, MAX_WORKERS, Place, Random, Scratch, Sorter, Timing, Workers};
pub use frameweave_jobs::{BoxError, Error as JobsError, Outcome, SortKey, Split};
pub use frameweave_render::Error as RenderError;
pub use frameweave_render::math;
#[cfg(feature = "gpu")]
pub use frameweave_render::raw;
pub use frameweave_render::{
    Align, Backend, Blend, Color, Effect, EffectId, Effects, Filter, FontId, Fonts, Geometry,
    Image, Label, Light, MaterialId, Materials, MeshId, Meshes, Target, TextureId, Textures, Wrap,
};
pub use glam;
#[doc(no_inline)]
pub use glam::{Affine3A, Quat, UVec2, Vec2, Vec3, Vec4};
pub use id::{NodeId, SceneId};
pub use input::{
    Button, Control, Gamepad, Input, InputEvent, Key, PadAxis, PadButton, PlayerInput, Players,
    PointerPhase, Touch,
};
#[cfg(feature = "gltf")]
pub use plugins::model;
#[cfg(feature = "physics")]
pub use plugins::physics;
#[cfg(feature = "sound")]
pub use plugins::sound;
pub use plugins::{Flipbook, effects, tween};
pub use scene::{
    Batches, Camera, CameraId, Cameras, Change, Column, ColumnMut, Columns, Commands, Despawned,
    GlobalZ, Inbox, Instance, Mask, Mesh, NodeBuilder, NodeColumn, NodeEdit, Projection, Ray, Rect,
    Saveable, Scene, Scenes, Shape, Sprite, StateHasher, StepTask, Style, Transform, Viewport,
    WorldTransforms,
};
pub use schedule::{
    ConditionFn, Entry, FinishFn, Group, Job, JobFn, Loop, Params, Phase, PostFn, Read, Write,
};
pub use time::{Clock, Time, Timer, TimerId};
pub use tools::DeterminismCheck;
#[cfg(feature = "overlay")]
pub use tools::overlay;
pub use tools::profile;
pub use update::{
    Behaviour, Behaviours, BehavioursMut, Director, DirectorEdit, EditFn, Feed, Frame, NodeMut,
    Query, Reads, Remote, Status, Task, Tasks, Term, TextureLoaded, Uses, Without,
};
#[cfg(feature = "window")]
pub use window::{Interrupts, Window};

/// What most programs need, for one `use`.
pub mod prelude {
    #[cfg(feature = "window")]
    #[doc(no_inline)]
    pub use crate::Window;
    #[doc(no_inline)]
    pub use crate::{
        Affine3A, AfterDraw, AfterUpdate, AfterVisit, Align, App, AppHandle, Backend, Batches,
        BeforeUpdate, Behaviour, Behaviours, BehavioursMut, Bins, Blend, Button, Camera, CameraId,
        Cameras, Change, Clock, Color, Column, ColumnMut, Columns, Commands, Cursor, DebugLines,
        Despawned, DeterminismCheck, Director, DirectorEdit, Effect, Effects, Error, Event, Events,
        Feed, Filter, FontId, Fonts, Frame, Geometry, GlobalZ, Group, Image, Inbox, Input,
        InputEvent, Instance, Job, Key, Label, Light, ListenerId, Loop, Mask, MaterialId,
        Materials, Mesh, MeshId, Meshes, NodeBuilder, NodeEdit, NodeId, NodeMut, PadAxis,
        PadButton, Phase, Place, Players, Pointer, PointerId, PointerPhase, Priority, Projection,
        Quat, Query, Random, Ray, Read, Reads, Recording, Rect, Remote, Result, Scene, Scratch,
        Shape, Sorter, Sprite, Stats, Status, StepTask, Style, Task, Tasks, TextureId,
        TextureLoaded, Textures, Time, Timer, TimerId, Touch, Transform, UVec2, Uses, Vec2, Vec3,
        Vec4, Viewport, WindowSettings, Without, Workers, WorldTransforms, Wrap, Write,
    };
}

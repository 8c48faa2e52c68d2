//! Moving, turning, scaling, tinting and fading nodes over time, as cocos2d-x's actions do.
//!
//! An [`Action`] says what to do. A [`Tween`] plays one on its node in game time, and a [`StepTween`]
//! in fixed steps. Both are behaviours that hold only data.
//!
//! ```
//! use frameweave::prelude::*;
//! use frameweave::tween::{Action, Ease, StepTween};
//!
//! let rise = Action::move_by(Vec2::Y * 80.0, 0.5).ease(Ease::QuadOut);
//! let fall = Action::move_to(Vec2::ZERO, 0.5).ease(Ease::QuadIn);
//! let hops = rise.then(fall).with(Action::turn_by(1.0, 1.0)).repeat(3).then(Action::despawn());
//!
//! let mut app = App::new();
//! app.scene_mut().spawn().behaviour(StepTween::new(hops));
//! app.run_fixed_steps(150)?;
//! assert!(app.scene().is_empty());
//! # Ok::<(), Error>(())
//! ```

mod action;
mod change;
mod ease;
mod playing;

use serde::{Deserialize, Serialize};

use crate::{App, Behaviour, Columns, Frame, NodeId, NodeMut, Plugin, Result};
pub use action::Action;
pub use ease::Ease;
use playing::Playing;

const TOUCHES: Columns = Columns::TRANSFORM.union(Columns::APPEARANCE);

/// The plugin that puts tweens in the hashes, snapshots and saves. They play without it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tweens;

impl Plugin for Tweens {
    const NAME: &str = "tweens";

    fn add_to(self, app: &mut App) -> Result<()> {
        app.register_behaviour::<Tween>("frameweave tween")?;
        app.register_behaviour::<StepTween>("frameweave step tween")?;
        app.register_event::<Signal>("frameweave signal")
    }
}

/// The event that [`Action::signal`] sends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Signal {
    /// The node that plays the action.
    pub node: NodeId,
    /// The number that the action was given.
    pub number: u32,
}

/// Plays an action once a frame, in game time. A new one takes the place of the node's last.
///
/// It follows the frame rate. So in a game that is rolled back or played over a network, keep it to
/// cosmetic nodes.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Tween(Playing);

/// Plays an action in fixed steps, with one result at any frame rate. Make its node
/// [interpolated](crate::NodeEdit::interpolated) to draw it smoothly.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct StepTween(Playing);

impl Tween {
    /// Starts at the action's beginning.
    pub fn new(action: Action) -> Self {
        Self(Playing::new(action))
    }

    /// Whether the whole action has been played.
    pub fn is_finished(&self) -> bool {
        self.0.is_finished()
    }
}

impl StepTween {
    /// Starts at the action's beginning.
    pub fn new(action: Action) -> Self {
        Self(Playing::new(action))
    }

    /// Whether the whole action has been played.
    pub fn is_finished(&self) -> bool {
        self.0.is_finished()
    }
}

impl Behaviour for Tween {
    const TOUCHES: Columns = TOUCHES;

    #[inline(always)]
    fn update(&mut self, node: &mut NodeMut, frame: &Frame) {
        self.0.advance(node, frame);
    }
}

impl Behaviour for StepTween {
    const TOUCHES: Columns = TOUCHES;

    #[inline(always)]
    fn fixed_update(&mut self, node: &mut NodeMut, frame: &Frame) {
        self.0.advance(node, frame);
    }
}

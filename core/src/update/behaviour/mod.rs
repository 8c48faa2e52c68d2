//! Per-node state and code, run in parallel buckets.

mod attach;
mod bucket;
mod cost;
mod feed;
mod frame;
mod fusion;
mod node;
mod params;
mod scheduler;
mod uses;

use crate::scene::Columns;

pub(crate) use attach::type_of as behaviour_type_of;
pub use feed::Feed;
pub use frame::Frame;
use frame::Method;
pub(crate) use fusion::fuse_buckets;
pub use node::NodeMut;
pub use params::{Behaviours, BehavioursMut};
pub(crate) use scheduler::Scheduler;
pub use uses::{Reads, Uses};

/// State on a node, with code that runs each frame or each fixed step.
///
/// All behaviours of one type form a bucket, which runs in parallel chunks. A behaviour changes
/// its own state, its own node and that node's other behaviours. It can read those of any node, and
/// defers anything else through [`Frame::commands`].
///
/// One that is added during a frame gets `update` and `late_update` from the next frame, and
/// `fixed_update` from the next step.
///
/// ```
/// # use frameweave::prelude::*;
/// # use std::time::Duration;
/// # let mut app = App::new();
/// struct Fuse(f32);
///
/// impl Behaviour for Fuse {
///     fn update(&mut self, node: &mut NodeMut, frame: &Frame) {
///         self.0 -= frame.time().delta();
///         if self.0 <= 0.0 {
///             frame.commands().despawn(node.id());
///         }
///     }
/// }
///
/// app.scene_mut().spawn().behaviour(Fuse(0.1));
/// app.step(Duration::from_millis(250))?;
/// assert!(app.scene().is_empty());
/// # Ok::<(), Error>(())
/// ```
pub trait Behaviour: Send + Sync + 'static {
    /// Lower runs first. Equal priorities run in the order in which the scene first used their
    /// types.
    const PRIORITY: i32 = 0;

    /// The columns that it uses through [`NodeMut`]. Buckets with none in common overlap.
    const TOUCHES: Columns = Columns::ALL;

    /// Whether it is only for the eye, like an animation. The [step hash](crate::App::step_hash)
    /// then leaves it out, and it can come and go at the frame's rate. On a node that is not
    /// [cosmetic](crate::Scene::spawn_cosmetic), it can change only the looks and other such types.
    const COSMETIC: bool = false;

    /// Declares the resources, other behaviours and messages that it uses.
    fn uses(_uses: &mut Uses) {}

    /// The earlier form of [`uses`](Self::uses), for resources alone.
    fn reads(_reads: &mut Reads) {}

    /// Runs in each fixed step.
    fn fixed_update(&mut self, _node: &mut NodeMut<'_>, frame: &Frame<'_>) {
        frame.note_empty_default::<Self>(Method::FixedUpdate);
    }

    /// Runs once a frame.
    fn update(&mut self, _node: &mut NodeMut<'_>, frame: &Frame<'_>) {
        frame.note_empty_default::<Self>(Method::Update);
    }

    /// Runs once a frame, after every `update`.
    fn late_update(&mut self, _node: &mut NodeMut<'_>, frame: &Frame<'_>) {
        frame.note_empty_default::<Self>(Method::LateUpdate);
    }
}

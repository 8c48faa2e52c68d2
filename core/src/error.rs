//! What can go wrong.

use std::panic::Location;
use std::path::PathBuf;
use std::time::Duration;

use frameweave_jobs::{BoxError, Key, MAX_WORKERS};

use crate::id::NodeId;
use crate::limits::{MAX_FIRINGS, MAX_INSTANCES, MAX_NODES};

/// A result whose error is, by default, this crate's.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A refused call or a failed frame. The app can go on after either.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message documents its variant and fields")]
pub enum Error {
    /// A job panicked or failed, an edit of the loop was refused, or workers could not start.
    #[error(transparent)]
    Jobs(#[from] frameweave_jobs::Error),
    /// An image or the GPU failed.
    #[error(transparent)]
    Render(#[from] frameweave_render::Error),
    #[error("cannot run in a window: {cause}")]
    Window { cause: String },
    #[error("the app is in use: a frame cannot start inside another, or while data is borrowed")]
    Reentrant,
    #[error("the app behind this handle has been dropped")]
    AppDropped,
    #[error("there is no resource `{resource}`; add it first with `App::insert`")]
    MissingResource { resource: Key },
    #[error("job `{job}` asks for `{resource}` twice, and one of them writes; ask for it once")]
    ConflictingParameters { job: String, resource: Key },
    #[error("{node} has been despawned, or never was in this scene")]
    StaleNode { node: NodeId },
    #[error("{node} cannot go under {parent}, which is itself or one of its descendants")]
    ParentCycle { node: NodeId, parent: NodeId },
    #[error("a node was not spawned: a scene holds at most {MAX_NODES} nodes")]
    TooManyNodes,
    #[error(
        "{node} cannot keep its place: it or its new parent is scaled to nothing, or not finite"
    )]
    FlatTransform { node: NodeId },
    #[error("that camera has been removed, or never was in this scene")]
    StaleCamera,
    #[error("{node} is not a batch; make it one with `NodeEdit::batch`")]
    NotABatch { node: NodeId },
    #[error("{count} instances and glyphs are too many; a scene holds {MAX_INSTANCES}")]
    TooManyInstances { count: usize },
    #[error("{what} cannot be {value}; it must be from {least} to {most}")]
    OutOfRange { what: &'static str, value: f64, least: f64, most: f64 },
    #[error("the frame cannot do without `{path}`; it must stay in the loop, enabled")]
    EssentialJob { path: &'static str },
    #[error("the closure added at {added_at} failed: {cause}")]
    Callback { added_at: &'static Location<'static>, cause: BoxError },
    #[error("the edit `{edit}` was refused: {cause}")]
    Edit { edit: &'static str, cause: String },
    #[error("cannot record to `{}`: {cause}", path.display())]
    Record { path: PathBuf, cause: String },
    #[error("cannot replay `{}`: {cause}", path.display())]
    Replay { path: PathBuf, cause: String },
    #[error(
        "the replay differs at frame {frame}: its hash is {replayed:016x}, not {recorded:016x}"
    )]
    ReplayDiffers { frame: u64, recorded: u64, replayed: u64 },
    #[error("the app is recording or replaying, so it can only run whole frames of that one file")]
    TapeInUse,
    #[error("the serial and the parallel run part at frame {frame}: {cause}")]
    NotDeterministic { frame: u64, job: Option<String>, cause: String },
    #[error("a background task was still running after {waited:?}; check a replay instead")]
    EndlessTask { waited: Duration },
    #[error("the code that hashes a resource or behaviour panicked: {message}")]
    HashCode { message: String },
    #[error("a scene's code panicked: {message}")]
    SceneCode { message: String },
    #[error("a scene could not be built: {cause}")]
    SceneBuilder { cause: BoxError },
    #[error("a timer with an interval of {interval:?} was due over {MAX_FIRINGS} times in a frame")]
    TimerTooFast { interval: Duration },
    #[error("one event led to over {limit} others; its listeners must stop sending")]
    EndlessEvents { limit: usize },
    #[error("FRAMEWEAVE_WORKERS is {value:?}; it must be a number from 1 to {MAX_WORKERS}")]
    WorkersVariable { value: String },
    #[error("the app stopped or ended while it was being tuned; it must run throughout")]
    TuningCutShort,
    #[error("nothing is drawing; call `App::render_offscreen` or run in a window first")]
    NoRenderer,
}

pub(crate) fn within(what: &'static str, value: f64, least: f64, most: f64) -> Result<f64> {
    if (least..=most).contains(&value) {
        Ok(value)
    } else {
        Err(Error::OutOfRange { what, value, least, most })
    }
}

//! The error type of every refused call and failed frame.

use std::fmt;
use std::panic::Location;
use std::path::PathBuf;
use std::time::Duration;

use frameweave_jobs::{BoxError, MAX_WORKERS};

use crate::id::NodeId;
use crate::limits::{MAX_FIRINGS, MAX_INSTANCES, MAX_NODES};

/// A result whose error is, by default, this crate's.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A refused call or a failed frame. The app can go on after either.
#[derive(thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message shows what its fields mean")]
pub enum Error {
    /// A job panicked or failed, an edit of the loop was refused, or workers could not start.
    #[error(transparent)]
    Jobs(#[from] frameweave_jobs::Error),
    /// An image or the GPU failed.
    #[error(transparent)]
    Render(#[from] frameweave_render::Error),
    /// A window could not be opened, or its options are out of range.
    #[error("cannot run in a window: {cause}")]
    Window { cause: String },
    /// The app was called from inside its own frame.
    #[error("the app is in use: a frame cannot start inside another, or while data is borrowed")]
    Reentrant,
    /// An [`AppHandle`](crate::AppHandle) has outlived its app.
    #[error("the app behind this handle has been dropped")]
    AppDropped,
    /// A job or a call named a type that was never inserted.
    #[error("there is no resource `{resource}`; insert it first, and if in a scene, run a frame")]
    MissingResource { resource: String },
    /// One parameter of a closure writes what another uses.
    #[error(
        "`{job}` cannot take both `{first}` and `{second}`, which conflict over `{data}`{}",
        advice(first, second)
    )]
    ConflictingParameters { job: String, first: String, second: String, data: String },
    /// A [`Query`](crate::Query) would borrow something twice, once to change it.
    #[error("`{query}` in `{job}` names `{data}` twice; name it once, as `&mut {data}`")]
    AliasedQuery { job: String, query: String, data: String },
    /// What a behaviour declares in [`uses`](crate::Behaviour::uses) conflicts with what it changes.
    #[error("`{behaviour}::uses` is refused: {cause}")]
    ConflictingUses { behaviour: String, cause: String },
    /// [`Scene::behaviour`](crate::Scene::behaviour) was called during a frame.
    #[error(
        "`Scene::behaviour` is for use between frames; a job takes `Query<&{behaviour}>`, and a behaviour declares `uses.any::<{behaviour}>()`"
    )]
    BehavioursInUse { behaviour: String },
    /// A closure that is called only now and then from outside the frame asked for a feed.
    #[error(
        "a posted closure, edit's handler or task has no feeds; take `Despawned` or `Feed` in a job, timer or listener"
    )]
    FeedOutsideLoop,
    /// The loop refused a job that a scene added.
    #[error("a scene's job `{job}` was dropped: {cause}")]
    SceneJob { job: String, cause: Box<Error> },
    /// The node has been despawned, or is not in this scene.
    #[error(
        "{node} has been despawned, or is in another scene than the top one, or in another app"
    )]
    StaleNode { node: NodeId },
    /// A node was to become its own ancestor.
    #[error("{node} cannot go under {parent}, which is itself or one of its descendants")]
    ParentCycle { node: NodeId, parent: NodeId },
    /// A simulated node was to go under a cosmetic one.
    #[error(
        "{node} cannot go under {parent}, since the simulation would depend on that; spawn it as cosmetic, or give it a simulated parent"
    )]
    CosmeticParent { node: NodeId, parent: NodeId },
    /// The scene is full.
    #[error("a node was not spawned: a scene holds at most {MAX_NODES} nodes")]
    TooManyNodes,
    /// No local transform would keep a node where it is.
    #[error(
        "{node} cannot keep its place: it or its new parent is scaled to nothing, or not finite"
    )]
    FlatTransform { node: NodeId },
    /// The camera has been removed, or is not in this scene.
    #[error("that camera has been removed, or never was in this scene")]
    StaleCamera,
    /// Instances were given to a plain node.
    #[error("{node} is not a batch; make it one with `NodeEdit::batch`")]
    NotABatch { node: NodeId },
    /// The scene's batches and labels are too large.
    #[error("{count} instances and glyphs are too many; a scene holds {MAX_INSTANCES}")]
    TooManyInstances { count: usize },
    /// A setting is outside its limits.
    #[error("{what} cannot be {value}; it must be from {least} to {most}")]
    OutOfRange { what: &'static str, value: f64, least: f64, most: f64 },
    /// An edit of the loop would have stopped a job that the frame needs.
    #[error("the frame cannot do without `{path}`; it must stay in the loop, enabled")]
    EssentialJob { path: &'static str },
    /// A timer, listener, posted closure or edit's handler failed or panicked.
    #[error("the closure added at {added_at} failed: {cause}")]
    Callback { added_at: &'static Location<'static>, cause: BoxError },
    /// A type of edit could not be added, or a value not sent.
    #[error("the edit `{edit}` was refused: {cause}")]
    Edit { edit: &'static str, cause: String },
    /// A recording could not be written.
    #[error("cannot record to `{}`: {cause}", path.display())]
    Record { path: PathBuf, cause: String },
    /// A recording is missing, damaged, too new or not of this app.
    #[error("cannot replay `{}`: {cause}", path.display())]
    Replay { path: PathBuf, cause: String },
    /// A replayed frame's hash differs from the recorded one.
    #[error(
        "the replay differs at frame {frame}: its hash is {replayed:016x}, not {recorded:016x}"
    )]
    ReplayDiffers { frame: u64, recorded: u64, replayed: u64 },
    /// The call cannot be made while recording or replaying.
    #[error("the app is recording or replaying, so it can only run whole frames of that one file")]
    RecordingInUse,
    /// A [`DeterminismCheck`](crate::DeterminismCheck) found a difference.
    #[error("the serial and the parallel run part at frame {frame}: {cause}")]
    NotDeterministic { frame: u64, job: Option<String>, cause: String },
    /// A determinism check or a bench gave up waiting for a task.
    #[error("a background task was still running after {waited:?}; check or time a replay instead")]
    EndlessTask { waited: Duration },
    /// A user's part of the state hash panicked.
    #[error("the code that hashes a resource or behaviour panicked: {message}")]
    HashCode { message: String },
    /// A scene's builder or hook panicked, or one of its values panicked while being dropped.
    #[error("a scene's code panicked: {message}")]
    SceneCode { message: String },
    /// The closure that fills a new scene returned an error.
    #[error("a scene could not be built: {cause}")]
    SceneBuilder { cause: BoxError },
    /// A timer's interval is far shorter than a frame.
    #[error("a timer with an interval of {interval:?} was due over {MAX_FIRINGS} times in a frame")]
    TimerTooFast { interval: Duration },
    /// Listeners keep answering events with more.
    #[error("one event led to over {limit} others; its listeners must stop sending")]
    EndlessEvents { limit: usize },
    /// `FRAMEWEAVE_WORKERS` does not hold a valid number of workers.
    #[error(
        "FRAMEWEAVE_WORKERS is {value:?}; it must be `auto` or a number from 1 to {MAX_WORKERS}"
    )]
    WorkersVariable { value: String },
    /// `FRAMEWEAVE_REPORT`, `FRAMEWEAVE_TRACE` or `FRAMEWEAVE_SERIAL` holds a value that cannot be used.
    #[error("{name} is {value:?}; {cause}")]
    Variable { name: &'static str, value: String, cause: String },
    /// A [`Tuner`](crate::profile::Tuner) or [`Bench`](crate::profile::Bench) could not run its
    /// frames.
    #[error("the app stopped or ended while it was being tuned or timed; it must run throughout")]
    TuningCutShort,
    /// A screenshot was asked of an app that draws nothing.
    #[error("nothing is drawing; call `App::render_offscreen` or run in a window first")]
    NoRenderer,
    /// A behaviour asked the scene for a local transform while its own bucket could be writing it.
    #[error(
        "`Scene::transform` cannot be read by a behaviour whose `TOUCHES` has `Columns::TRANSFORM`; \
         leave that out, or use `NodeMut::transform` for its own node and `Frame::world` for others"
    )]
    TransformsInUse,
    /// A value panicked as the engine dropped it, or a [`Clock`](crate::Clock) or
    /// [`Behaviour::reads`](crate::Behaviour::reads) panicked. The rest of the frame ran.
    #[error("{code} panicked: {message}")]
    UserCode { code: String, message: String },
    /// A behaviour asked the scene for a value of a column that its own bucket could be writing.
    #[error(
        "`Scene::{getter}` cannot be read by a behaviour whose `TOUCHES` has `Columns::{columns}`; \
         leave that out, or read its own node through `NodeMut`"
    )]
    ColumnInUse { getter: &'static str, columns: &'static str },
    /// A timer's interval and delay are on different clocks.
    #[error(
        "a timer cannot count both time and fixed steps; use `delay` with `every` or `once`, and \
         `delay_steps` with `every_steps` or `after_steps`"
    )]
    MixedTimer,
    /// The [`StepTask`](crate::StepTask) whose output was due had panicked.
    #[error("the task `{task}` panicked: {message}")]
    TaskPanicked { task: String, message: String },
    /// A resource that every app starts with was to be removed.
    #[error("`{resource}` is the engine's own resource; only those that you insert can be removed")]
    BuiltInResource { resource: String },
    /// A resource that only a scene has was to be removed from the app.
    #[error("`{resource}` was inserted in a scene, not in the app; it goes when that scene ends")]
    SceneResource { resource: String },
    /// A resource was to be removed that a job or condition cannot run without.
    #[error(
        "`{resource}` cannot be removed while `{job}` requires it; remove that job from the loop \
         or end its scene first, or have it take the resource in an `Option`"
    )]
    ResourceInUse { resource: String, job: String },
    /// Two rounds of a [`Bench`](crate::profile::Bench) ended in different states.
    #[error(
        "`{name}` is not deterministic: hash {found:016x} ({mode}), not {expected:016x}; `DeterminismCheck` can find the cause"
    )]
    HashesDiffer { name: String, mode: String, found: u64, expected: u64 },
    /// A type, function or scene could not be registered for snapshots.
    #[error("cannot register {name:?}: {cause}")]
    Register { name: String, cause: String },
    /// The app has state that a snapshot would leave out. Each cause names some, and says what to do.
    #[error("cannot take a snapshot:\n- {}", .causes.join("\n- "))]
    NotCaptured { causes: Vec<String> },
    /// Something is under way that a snapshot cannot hold. One can be taken in a later frame.
    #[error("cannot take a snapshot while {cause}")]
    SnapshotNotNow { cause: String },
    /// A snapshot was refused. The app is as it was.
    #[error("cannot go back to step {step}: {cause}")]
    Restore { step: u64, cause: String },
    /// A save file could not be written. Any older one is as it was.
    #[error("cannot save `{}`: {cause}", path.display())]
    Save { path: PathBuf, cause: String },
    /// A save file was refused. The app is as it was.
    #[error("cannot load `{}`: {cause}", path.display())]
    Load { path: PathBuf, cause: String },
    /// [`App::check_rollback`](crate::App::check_rollback) ran a step again with another result.
    #[error(
        "step {step} left {parts} different when it was run again; something that steps read is \
         marked cosmetic, or is changed outside fixed steps"
    )]
    RollbackDiffers { step: u64, parts: String },
    /// A player's input does not come back from JSON as its type.
    #[error("a player's input must come back from JSON as it was, and so hold no NaN: {cause}")]
    PlayerInput { cause: String },
    /// Two connected apps have different states. They are no longer connected.
    #[error("the two players are out of step: after step {step}, they differ in {parts}")]
    Desync { step: u64, parts: String },
    /// A connection could not be made, or has ended. The app can go on alone.
    #[error("cannot play over the network: {cause}")]
    Network { cause: String },
    /// A [`Plugin`](crate::Plugin) was refused, or failed.
    #[error("cannot add the plugin {name:?}: {cause}")]
    Plugin { name: &'static str, cause: BoxError },
    /// A sound's file or samples were refused.
    #[error("cannot read a sound: {cause}")]
    Sound { cause: String },
    /// A glTF or GLB file was refused.
    #[error("cannot open the model {}: {cause}", path.display())]
    Model { path: PathBuf, cause: String },
}

/// Prints the message, because a `main` that returns an error prints it with `Debug`.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// Returns `value` if it lies from `least` to `most`, and otherwise an error that names `what`.
pub(crate) fn within(what: &'static str, value: f64, least: f64, most: f64) -> Result<f64> {
    if (least..=most).contains(&value) {
        Ok(value)
    } else {
        Err(Error::OutOfRange { what, value, least, most })
    }
}

/// What to write in place of two conflicting parameters, where the choice is not plain.
fn advice(first: &str, second: &str) -> &'static str {
    let either = |name| first.starts_with(name) || second.starts_with(name);
    if either("Write<Scene>") {
        "; take `Commands` in place of `Write<Scene>`, or reach the rest through the scene"
    } else if either("Query") && either("Read<Scene>") {
        "; name what you read in the `Query`, or take `WorldTransforms`"
    } else if either("Query") {
        "; join them in one `Query`, with `Option` for what some nodes lack, or use two jobs"
    } else {
        ""
    }
}

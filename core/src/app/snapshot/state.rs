//! What a snapshot holds. Users' types and functions appear by their registered names.
//!
//! The fields' order is that of a save file, so it changes only with the file's version.

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::events::{Places, Priority};
use crate::id::{AppTag, NodeId, SceneId};
use crate::scene::{Change, SavedMessages, SavedNodes, Values};
use crate::time::{SavedCountdown, SavedTime};

/// All that decides an app's later fixed steps. See [`App::snapshot`](crate::App::snapshot).
///
/// Clones are cheap, and snapshots of one app share whatever has not changed between them.
#[derive(Clone)]
pub struct Snapshot {
    pub(super) state: Arc<State>,
    pub(super) app: AppTag,
}

impl Snapshot {
    /// The number of the last fixed step before it.
    pub fn step(&self) -> u64 {
        self.state.time.step
    }

    pub(super) fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.state, &other.state)
    }
}

impl fmt::Debug for Snapshot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Snapshot").field("step", &self.step()).finish_non_exhaustive()
    }
}

/// `Nodes` is `FileNodes` while it is fresh from a file and unchecked.
#[derive(Serialize, Deserialize)]
pub(super) struct State<Nodes = SavedNodes> {
    /// Bottom first.
    pub(super) scenes: Vec<(SavedScene, Nodes)>,
    pub(super) app: SavedApp,
    pub(super) time: SavedTime,
}

#[derive(Serialize, Deserialize)]
pub(super) struct SavedApp {
    pub(super) last_scene: SceneId,
    /// How many scenes stay at the next switch.
    pub(super) kept_scenes: usize,
    pub(super) callbacks: SavedCallbacks,
    pub(super) resources: Vec<SavedResource>,
    /// The delivered events of each type that steps may still read.
    pub(super) events: Vec<(String, Values, Places)>,
    /// The events that wait for their delivery, each perhaps for one node.
    pub(super) sent: Vec<(String, Values, Option<NodeId>)>,
    /// What each feed of a job in `FixedUpdate` has yet to tell.
    pub(super) feeds: Vec<(String, Vec<Change>)>,
    /// The paths in `FixedUpdate` that are switched off.
    pub(super) disabled: Vec<String>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct SavedScene {
    pub(super) id: SceneId,
    pub(super) name: Option<String>,
    pub(super) is_transparent: bool,
    pub(super) callbacks: SavedCallbacks,
    pub(super) messages: Vec<(String, SavedMessages)>,
    #[serde(skip)]
    pub(super) serial: Option<u64>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct SavedResource {
    pub(super) name: String,
    pub(super) owner: Option<SceneId>,
    /// Whether its scene has asked for it, and gets it with its next frame.
    pub(super) is_requested: bool,
    pub(super) value: Values,
}

/// The timers, tasks and listeners of one scene, or of the app, each sorted by serial.
#[derive(Serialize, Deserialize)]
pub(super) struct SavedCallbacks {
    pub(super) last_timer: u64,
    pub(super) timers: Vec<(SavedCountdown, SavedAction)>,
    pub(super) last_listener: u64,
    pub(super) listeners: Vec<(u64, Priority, String)>,
}

#[derive(Serialize, Deserialize)]
pub(super) enum SavedAction {
    Call(String),
    Task(String, Values),
}

//! The frame as a tree that users read and edit.

use std::collections::{HashMap, HashSet};
use std::fmt;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::Arc;

use frameweave_jobs::{Error as JobsError, Key, Place, Plan};

use super::bind::Binding;
use super::job::{Checks, Entry};

use super::phase::Phase;
use super::resources::{AnyValue, Resources};
use crate::error::{Error, Result};

type PlanEntry = frameweave_jobs::Entry<Resources>;

/// The resource that holds the frame's jobs, in serial order. It prints as a tree.
///
/// A path is names joined by `/`, such as `Update/timers`. An edit reads back at once and runs from
/// the next frame. A refused edit leaves the loop as it was. The jobs of behaviours and scenes are
/// put back if they go missing, so disable those rather than remove them. A clone shares the
/// jobs' closures.
///
/// ```
/// # use frameweave::prelude::*;
/// let mut app = App::new();
/// let mut main_loop = app.get_mut::<Loop>()?;
/// main_loop.insert(Place::After("Initialization/time"), Job::new("poll network", || {}))?;
/// assert!(main_loop.contains("Initialization/poll network"));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Loop {
    pub(crate) plan: Plan<Resources>,
    /// The resources that exist in the app. `None` until an app has run this loop, and no job is
    /// refused for a missing resource until then.
    pub(crate) available: Option<HashSet<Key>>,
    /// The paths that each call of `add_unit` added, by the unit's name.
    units: HashMap<String, Vec<String>>,
    /// The last compiled version of the loop. A clone keeps it, so an app can tell whether a loop
    /// that was assigned to it is the one that it has compiled.
    version: Version,
    /// Whether the loop differs from that version, other than by `toggled`.
    pub(crate) is_edited: bool,
    /// Whether one of those edits was in `FixedUpdate`.
    is_edited_in_steps: bool,
    /// The paths that have been switched on or off since that version, and not back.
    toggled: HashSet<String>,
    /// The shared state of the parameters that have been added, until the app has looked at it.
    pub(crate) new_state: Vec<AnyValue>,
    landmarks: &'static Landmarks,
}

// Released programs may rely on these. Only `new_state` lacks them, and the loop never looks inside it.
impl UnwindSafe for Loop {}
impl RefUnwindSafe for Loop {}

/// Names one compiled state of a loop. Only its own clones are the same version. The resource of
/// this type is the version that the app's graphs are made from.
#[derive(Clone, Debug, Default)]
pub(crate) struct Version(Arc<()>);

/// The paths of the built-in jobs that the loop treats specially.
#[derive(Debug, Default)]
pub(crate) struct Landmarks {
    /// The jobs that must stay in the loop, enabled.
    pub(crate) essential: Vec<String>,
    /// For each phase, the first built-in job that must see the work of users' jobs. Those are
    /// added before it.
    pub(crate) after_users: Vec<String>,
}

impl Loop {
    pub(crate) fn new(plan: Plan<Resources>, landmarks: &'static Landmarks) -> Self {
        let (units, version, toggled) = Default::default();
        Self {
            plan,
            available: None,
            units,
            version,
            is_edited: true,
            is_edited_in_steps: true,
            toggled,
            new_state: Vec::new(),
            landmarks,
        }
    }

    /// Whether there is a job or group at `path`.
    pub fn contains(&self, path: &str) -> bool {
        self.plan.get(path).is_some()
    }

    /// The path of every job and group, in serial order.
    pub fn paths(&self) -> impl Iterator<Item = String> {
        self.plan.walk().map(|(path, _)| path)
    }

    /// Adds a job or group to a phase, after those added to it before.
    pub fn add(&mut self, phase: Phase, entry: impl Into<Entry>) -> Result<()> {
        self.insert(self.place_for(phase), entry)
    }

    /// Adds a job or group. Its resources must exist already.
    pub fn insert(&mut self, place: Place<'_>, entry: impl Into<Entry>) -> Result<()> {
        let entry = self.admit(entry.into())?;
        self.plan.insert(place, entry)?;
        self.is_edited = true;
        if let Place::Before(path) | Place::After(path) | Place::Start(path) | Place::End(path) =
            place
        {
            self.is_edited_in_steps |= is_in_steps(path);
        }
        Ok(())
    }

    /// Takes out the job or group at `path`.
    pub fn remove(&mut self, path: &str) -> Result<Entry> {
        self.edit_at(path, |plan| plan.remove(path)).map(with_checks)
    }

    /// Puts `entry` in the place of the one at `path`, and returns that one.
    pub fn replace(&mut self, path: &str, entry: impl Into<Entry>) -> Result<Entry> {
        let entry = self.admit(entry.into())?;
        self.edit_at(path, |plan| plan.replace(path, entry)).map(with_checks)
    }

    /// Whether the job or group at `path` is switched on. A group around it may still be off.
    pub fn is_enabled(&self, path: &str) -> Result<bool> {
        let unknown = || JobsError::UnknownPath { path: path.to_owned() };
        Ok(self.plan.get(path).ok_or_else(unknown)?.is_enabled())
    }

    /// Switches a job or group on or off. While off, it still orders the jobs around it.
    pub fn set_enabled(&mut self, path: &str, enabled: bool) -> Result<()> {
        if self.plan.get(path).is_some_and(|entry| entry.is_enabled() == enabled) {
            return Ok(());
        }
        if let Some(essential) = self.essential_within(path) {
            return Err(Error::EssentialJob { path: essential });
        }
        self.plan.set_enabled(path, enabled)?;
        if !self.toggled.remove(path) {
            self.toggled.insert(path.to_owned());
        }
        Ok(())
    }

    /// Becomes `other`, and returns the paths of the jobs that this drops.
    pub fn set(&mut self, mut other: Loop) -> Result<Vec<String>> {
        other.available.clone_from(&self.available);
        other.plan.walk().try_for_each(|(_, entry)| other.require(resources_of(entry)))?;
        let is_dropped = |(path, entry): &(String, &PlanEntry)| {
            !entry.is_group() && !other.contains(path) && !path.contains("/buckets/")
        };
        let dropped = self.plan.walk().filter(is_dropped).map(|(path, _)| path).collect();
        self.edit_copy(|edited| {
            *edited = other;
            Ok(dropped)
        })
    }

    /// Makes a library's insertions as one: all of them, or on an error none. It copies the loop
    /// to do so. A [`Plugin`](crate::Plugin) is a unit that also adds resources and listeners.
    pub fn add_unit(
        &mut self,
        name: &str,
        add: impl FnOnce(&mut Loop) -> Result<()>,
    ) -> Result<()> {
        self.edit_copy(|edited| {
            let before = edited.open_unit(name)?;
            add(edited)?;
            edited.close_unit(name, &before);
            Ok(())
        })
    }

    pub(crate) fn has_unit(&self, name: &str) -> bool {
        self.units.contains_key(name)
    }

    /// Takes the name, and returns the paths that are not the unit's.
    pub(crate) fn open_unit(&mut self, name: &str) -> Result<HashSet<String>> {
        if self.has_unit(name) {
            return Err(JobsError::DuplicatePath { path: name.to_owned() }.into());
        }
        self.units.insert(name.to_owned(), Vec::new());
        Ok(self.paths().collect())
    }

    pub(crate) fn close_unit(&mut self, name: &str, before: &HashSet<String>) {
        let added = self.paths().filter(|path| !before.contains(path)).collect();
        self.units.insert(name.to_owned(), added);
    }

    /// Takes out all that [`add_unit`](Self::add_unit) added under `name`.
    pub fn remove_unit(&mut self, name: &str) -> Result<()> {
        let unknown = || JobsError::UnknownPath { path: name.to_owned() };
        let paths = self.units.get(name).ok_or_else(unknown)?;
        if !self.plan.remove_all(paths.iter().map(String::as_str))?.is_empty() {
            self.is_edited = true;
            self.is_edited_in_steps |= paths.iter().any(|path| is_in_steps(path));
        }
        self.units.remove(name);
        Ok(())
    }

    /// Sets `is_edited` if the loop differs in any way from the version `compiled`.
    pub(crate) fn compare_with(&mut self, compiled: &Version) {
        self.is_edited |= !self.toggled.is_empty() || !Arc::ptr_eq(&self.version.0, &compiled.0);
    }

    /// Whether a fixed step may run other jobs than in the version `compiled`.
    pub(crate) fn differs_in_steps(&self, compiled: &Version) -> bool {
        self.is_edited_in_steps
            || self.toggled.iter().any(|path| is_in_steps(path))
            || !Arc::ptr_eq(&self.version.0, &compiled.0)
    }

    /// Makes the loop as it stands a new version.
    pub(crate) fn new_version(&mut self) -> Version {
        (self.version, self.is_edited, self.is_edited_in_steps) = Default::default();
        self.toggled.clear();
        self.version.clone()
    }

    /// Where the next job that a user adds to `phase` goes.
    pub(crate) fn place_for(&self, phase: Phase) -> Place<'static> {
        let mut followers = self.landmarks.after_users.iter();
        let follower = followers.find(|path| with_its_groups(path)[1] == phase.name());
        let follower = follower.filter(|path| self.contains(path));
        follower.map_or(Place::End(phase.name()), |path| Place::Before(path))
    }

    fn essential(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.landmarks.essential.iter().map(String::as_str)
    }

    /// The first essential job that is at `path`, or in the group there.
    fn essential_within(&self, path: &str) -> Option<&'static str> {
        self.essential().find(|essential| with_its_groups(essential).contains(&path))
    }

    /// Makes an edit at `path`. The plan undoes an edit that it refuses itself, so the loop is
    /// copied only if the edit could stop an essential job.
    fn edit_at<T>(
        &mut self,
        path: &str,
        edit: impl FnOnce(&mut Plan<Resources>) -> Result<T, JobsError>,
    ) -> Result<T> {
        let outcome = match self.essential_within(path) {
            Some(_) => self.edit_copy(|edited| Ok(edit(&mut edited.plan)?))?,
            None => edit(&mut self.plan)?,
        };
        self.is_edited = true;
        self.is_edited_in_steps |= is_in_steps(path);
        Ok(outcome)
    }

    /// Edits a copy of the loop. The copy replaces the loop only if the edit succeeds and every
    /// essential job still runs.
    fn edit_copy<T>(&mut self, edit: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let mut edited = self.clone();
        let result = edit(&mut edited)?;
        let is_enabled = |path| edited.plan.get(path).is_some_and(PlanEntry::is_enabled);
        for path in self.essential() {
            if !with_its_groups(path).into_iter().all(is_enabled) {
                return Err(Error::EssentialJob { path });
            }
        }
        *self = edited;
        Ok(result)
    }

    /// Checks a job or group that is about to be inserted, and unwraps it for the plan.
    pub(crate) fn admit(&mut self, entry: Entry) -> Result<PlanEntry> {
        let (state, Entry { entry, checks }) = (Vec::from_iter(entry.shared_state()), entry);
        checks.fault.map_or(Ok(()), Err)?;
        self.require(checks.resources.iter().copied())?;

        self.new_state.extend(state);
        Ok(entry)
    }

    fn require(&self, mut resources: impl Iterator<Item = Key>) -> Result<()> {
        let is_missing = |key: &Key| self.available.as_ref().is_some_and(|all| !all.contains(key));
        resources
            .find(is_missing)
            .map_or(Ok(()), |key| Err(Error::MissingResource { resource: key.to_string() }))
    }
}

/// Wraps a job or group that was taken out, so that it is checked again if it is put back.
fn with_checks(entry: PlanEntry) -> Entry {
    let resources = entry.walk("").flat_map(|(_, entry)| resources_of(entry)).collect();
    Entry { entry, checks: Checks { resources, fault: None } }
}

/// The resources that a user's job or condition cannot run without.
fn resources_of(entry: &PlanEntry) -> impl Iterator<Item = Key> {
    entry.tag::<Binding>().into_iter().flat_map(|binding| binding.required.iter().copied())
}

/// For a job that stands directly in a phase: the paths of the top level, the phase and the job.
/// Removing or disabling any of the three stops the job.
fn with_its_groups(path: &str) -> [&str; 3] {
    ["", path.split_once('/').map_or(path, |(phase, _)| phase), path]
}

fn is_in_steps(path: &str) -> bool {
    with_its_groups(path)[1] == Phase::FixedUpdate.name()
}

impl fmt::Display for Loop {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.plan.fmt(f)
    }
}

/// Tells the loop which resources exist, so that it can refuse a job that lacks one.
pub(crate) fn list_resources(resources: &mut Resources) {
    let keys = resources.keys().collect();
    resources.built_in::<Loop>().available = Some(keys);
}

//! The seven parts of the frame, and where in each a user's job goes.

use frameweave_jobs::{Place, Plan};

use crate::schedule::resources::Resources;

/// A part of the frame. Phases are no barriers: a job waits only for those it conflicts with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Phase {
    /// After time and input are fixed for the frame.
    Initialization,
    /// After posted closures and input events.
    EarlyUpdate,
    /// In each fixed step, after its behaviours.
    FixedUpdate,
    /// After the fixed steps.
    PreUpdate,
    /// After the behaviours' `update`, and before the timers.
    Update,
    /// After the behaviours' `late_update`.
    PreLateUpdate,
    /// After the last transform update. A job that only reads the scene overlaps the visit.
    PostLateUpdate,
}

impl Phase {
    /// Where a user's job goes: before the built-in that should see its work, if that is there.
    pub(crate) fn place(self, plan: &Plan<Resources>) -> Place<'static> {
        let (group, built_in) = match self {
            Self::Initialization => ("Initialization", None),
            Self::EarlyUpdate => ("EarlyUpdate", None),
            Self::FixedUpdate => ("FixedUpdate", Some("FixedUpdate/apply changes")),
            Self::PreUpdate => ("PreUpdate", None),
            Self::Update => ("Update", Some("Update/timers")),
            Self::PreLateUpdate => ("PreLateUpdate", None),
            Self::PostLateUpdate => ("PostLateUpdate", Some("PostLateUpdate/visit")),
        };
        built_in.filter(|path| plan.get(path).is_some()).map_or(Place::End(group), Place::Before)
    }
}

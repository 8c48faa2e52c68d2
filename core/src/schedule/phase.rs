//! The seven parts of the frame.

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
    /// The name of its group in the loop.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Initialization => "Initialization",
            Self::EarlyUpdate => "EarlyUpdate",
            Self::FixedUpdate => "FixedUpdate",
            Self::PreUpdate => "PreUpdate",
            Self::Update => "Update",
            Self::PreLateUpdate => "PreLateUpdate",
            Self::PostLateUpdate => "PostLateUpdate",
        }
    }
}

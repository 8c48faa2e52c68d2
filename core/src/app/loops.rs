//! The loops that an app runs, all taken from the list in `frame.rs`.

use std::sync::LazyLock;

use frameweave_jobs::Plan;

use super::built_in::{Role, paths_after_users, paths_with, plan_of};
use super::frame::{closing, frame};
use crate::schedule::{Landmarks, Loop, Phase, Resources};

static LANDMARKS: LazyLock<Landmarks> = LazyLock::new(|| Landmarks {
    essential: paths_with(Role::Essential, frame()),
    after_users: paths_after_users(frame()),
});
static WITH_FIXED_STEPS: LazyLock<Vec<String>> =
    LazyLock::new(|| paths_with(Role::WithFixedSteps, frame()));

/// The loop that an app starts with.
impl Default for Loop {
    fn default() -> Self {
        Self::new(plan_of(frame()), &LANDMARKS)
    }
}

pub(super) fn closing_loop() -> Plan<Resources> {
    plan_of([closing()])
}

/// Draws the scenes as they stand, for a new target.
#[cfg(feature = "gpu")]
pub(super) fn redraw_loop() -> Plan<Resources> {
    use super::built_in::{group, lines_in};

    let lines = lines_in(frame()).into_iter().map(|(_, line)| line);
    plan_of([group("Redraw", lines.filter(|line| line.has(Role::Redraws)).collect::<Vec<_>>())])
}

/// Whether the job or group at `path` runs under `App::run_fixed_steps`.
pub(super) fn runs_with_fixed_steps(path: &str) -> bool {
    let is_it_or_in_it = |job: &String| job == path || phase_of(job) == path;
    phase_of(path) == Phase::FixedUpdate.name() || WITH_FIXED_STEPS.iter().any(is_it_or_in_it)
}

fn phase_of(path: &str) -> &str {
    path.split_once('/').map_or(path, |(phase, _)| phase)
}

//! The words in which `frame.rs` writes the frame, and the plans that are made from that one list.

use frameweave_jobs::{Condition, Entry, Group, Place, Plan};

use crate::schedule::{GraphJob, Phase, Resources};

/// One line of the frame: a job, a group of further lines, or the place for users' jobs.
pub(super) struct Line {
    kind: Kind,
    roles: Vec<Role>,
}

enum Kind {
    Job(GraphJob),
    Group(Group<Resources>, Vec<Line>),
    UsersJobs,
}

/// What sets a built-in job apart from the others.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    /// Users cannot remove or disable it, since requests would pile up for ever.
    Essential,
    /// It also runs under [`App::run_fixed_steps`](crate::App::run_fixed_steps).
    WithFixedSteps,
    /// It also runs when an app that has ended is drawn once more.
    Redraws,
}

pub(super) fn any_thread(job: GraphJob) -> Line {
    Line::new(Kind::Job(job))
}

pub(super) fn main_thread(job: GraphJob) -> Line {
    any_thread(job.pinned())
}

pub(super) fn group(name: &str, lines: impl Into<Vec<Line>>) -> Line {
    Line::new(Kind::Group(Group::new(name), lines.into()))
}

pub(super) fn phase(phase: Phase, lines: impl Into<Vec<Line>>) -> Line {
    group(phase.name(), lines)
}

/// Marks where [`Loop::add`](crate::Loop::add) puts a job of this phase.
pub(super) fn users_jobs() -> Line {
    Line::new(Kind::UsersJobs)
}

impl Line {
    pub(super) fn role(mut self, role: Role) -> Self {
        self.roles.push(role);
        self
    }

    /// Gives a job the advice that a report ends with if the job limits scaling. Users cannot share
    /// out a built-in job, so the general advice would be of no use.
    pub(super) fn remedy(self, remedy: &'static str) -> Self {
        let Kind::Job(job) = self.kind else { panic!("only a job has a remedy") };
        Self { kind: Kind::Job(job.remedy(remedy)), ..self }
    }

    pub(super) fn has(&self, role: Role) -> bool {
        self.roles.contains(&role)
    }

    pub(super) fn run_if(self, test: Condition<Resources>) -> Self {
        self.map_group(|group| group.run_if(test))
    }

    pub(super) fn repeat_while(self, test: Condition<Resources>) -> Self {
        self.map_group(|group| group.repeat_while(test))
    }

    fn new(kind: Kind) -> Self {
        Self { kind, roles: Vec::new() }
    }

    fn map_group(self, change: impl FnOnce(Group<Resources>) -> Group<Resources>) -> Self {
        let Kind::Group(group, lines) = self.kind else { panic!("only a group has a condition") };
        Self { kind: Kind::Group(change(group), lines), ..self }
    }

    fn into_entry(self) -> Option<Entry<Resources>> {
        match self.kind {
            Kind::Job(job) => Some(job.into()),
            Kind::Group(group, lines) => {
                Some(lines.into_iter().filter_map(Self::into_entry).fold(group, Group::with).into())
            }
            Kind::UsersJobs => None,
        }
    }
}

pub(super) fn plan_of(phases: impl IntoIterator<Item = Line>) -> Plan<Resources> {
    let mut plan = Plan::new();
    for phase in phases.into_iter().filter_map(Line::into_entry) {
        plan.insert(Place::End(""), phase).expect("the built-in loops are valid");
    }
    plan
}

/// The lines that stand directly in each of `phases`, each with its phase's name.
pub(super) fn lines_in(phases: impl IntoIterator<Item = Line>) -> Vec<(String, Line)> {
    let mut all = Vec::new();
    for phase in phases {
        let Kind::Group(phase, lines) = phase.kind else { continue };
        let phase = Entry::from(phase);
        all.extend(lines.into_iter().map(|line| (phase.name().to_owned(), line)));
    }
    all
}

/// The paths of the lines that have `role`.
pub(super) fn paths_with(role: Role, phases: impl IntoIterator<Item = Line>) -> Vec<String> {
    lines_in(phases).into_iter().filter(|(_, line)| line.has(role)).filter_map(path_of).collect()
}

/// The path of the line straight after `users_jobs()`, in each phase that has one.
pub(super) fn paths_after_users(phases: impl IntoIterator<Item = Line>) -> Vec<String> {
    let (mut lines, mut paths) = (lines_in(phases).into_iter().peekable(), Vec::new());
    while let Some((phase, line)) = lines.next() {
        if matches!(line.kind, Kind::UsersJobs) {
            paths.extend(lines.next_if(|(other, _)| *other == phase).and_then(path_of));
        }
    }
    paths
}

fn path_of((phase, line): (String, Line)) -> Option<String> {
    line.into_entry().map(|entry| format!("{phase}/{}", entry.name()))
}

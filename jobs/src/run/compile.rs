//! Compiles a plan: walks the serial order, and adds an edge for each conflict of access.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::mem;

use super::countdown::Countdown;
use super::vertex::{Role, Vertex};
use crate::measure::profile::{WAIT_COLOR, phase_color};
use crate::plan::{AccessKind, ConditionKind, EntryKind, NamedOrder, join};
use crate::{Access, Condition, Entry, Key, Plan};

/// The key that stands for an `after` or `before`. Each path that is named gets its own number.
const NAMED_ORDER: Key = Key::named("named order");

/// The key as it is displayed. A named order's number is internal, and so is dropped.
pub(super) fn shown(key: Key) -> Key {
    if key.numbered(0) == NAMED_ORDER.numbered(0) { NAMED_ORDER } else { key }
}

/// When readers follow this many appenders, or the reverse, a junction goes between the two sets.
/// That takes n + m edges rather than n × m.
const JUNCTION_FROM: usize = 16;

pub(super) struct Dependency {
    pub(super) from: u32,
    pub(super) to: u32,
    /// The key that the two conflict over, or `None` for an edge that a group adds.
    pub(super) cause: Option<Key>,
}

/// The two latest sets of vertices that touched one key. Members of a set may overlap.
struct KeyUsers {
    kind: AccessKind,
    current: Vec<u32>,
    previous: Vec<u32>,
}

/// The whole plan, or the body of a repeating group. No edge crosses its border.
#[derive(Default)]
struct Scope {
    head: Option<u32>,
    users: HashMap<Key, KeyUsers>,
    members: Vec<u32>,
}

/// What an entry inherits from the groups around it.
#[derive(Clone)]
struct Inherited {
    path: String,
    gate: Option<u32>,
    enabled: bool,
    named: Access,
}

struct Compiler<C> {
    vertices: Vec<Vertex<C>>,
    dependencies: Vec<Dependency>,
    /// Named orders as access, by path: the target appends to a key that the job naming it reads.
    named: HashMap<String, Access>,
    /// The position of the top-level entry that is being added.
    phase: usize,
}

/// Returns the vertices, the ones that wait for nothing, and the reason for each edge.
pub(super) fn compile<C>(plan: &Plan<C>) -> (Vec<Vertex<C>>, Vec<u32>, Vec<Dependency>) {
    let named = named_orders(plan);
    let mut compiler = Compiler { vertices: Vec::new(), dependencies: Vec::new(), named, phase: 0 };
    let mut scope = Scope::default();
    let top = Inherited { path: String::new(), gate: None, enabled: true, named: Access::new() };
    compiler.add(plan.root(), &top, &mut scope);
    let roots = compiler.close(scope, Role::Finish, "");
    compiler.rank_successors();
    (compiler.vertices, roots, compiler.dependencies)
}

fn named_orders<C>(plan: &Plan<C>) -> HashMap<String, Access> {
    let mut named = HashMap::<String, Access>::new();
    // All jobs that name one path share a key. With a key each, n jobs that name a group of m
    // would make n × m edges.
    let mut keys = HashMap::new();
    for (path, entry) in plan.walk() {
        for target in entry.orders().iter().map(NamedOrder::target) {
            let fresh = NAMED_ORDER.numbered(keys.len() as u64);
            let key = *keys.entry(target).or_insert(fresh);
            named.entry(path.clone()).or_default().read(key);
            named.entry(target.to_owned()).or_default().append(key);
        }
    }
    named
}

impl<C> Compiler<C> {
    fn add(&mut self, entry: &Entry<C>, outer: &Inherited, scope: &mut Scope) {
        let mut inherited = Inherited { path: join(&outer.path, entry.name()), ..outer.clone() };
        inherited.enabled &= entry.is_enabled();
        if let Some(named) = self.named.get(&inherited.path) {
            inherited.named.include(named);
        }
        let condition = match &entry.0 {
            EntryKind::Job(job) => {
                let role = if inherited.enabled { Role::Job(job.clone()) } else { Role::Junction };
                self.place(role, self.own_access(entry, &inherited.path), &inherited, scope);
                return;
            }
            EntryKind::Group(group) => group.condition.as_ref().filter(|_| inherited.enabled),
        };
        match condition {
            Some((ConditionKind::RepeatWhile, test)) => {
                return self.add_loop(entry, test, &inherited, scope);
            }
            Some((ConditionKind::RunIf, test)) => {
                let gate = Role::Gate { test: test.clone(), open: Default::default() };
                let access = self.own_access(entry, &inherited.path);
                inherited.gate = Some(self.place(gate, access, &inherited, scope));
            }
            None => {}
        }
        for child in entry.children() {
            self.add(child, &inherited, scope);
            self.phase += usize::from(inherited.path.is_empty());
        }
    }

    fn add_loop(
        &mut self,
        group: &Entry<C>,
        test: &Condition<C>,
        inherited: &Inherited,
        scope: &mut Scope,
    ) {
        let mut access = Access::new();
        let parent = inherited.path.rsplit_once('/').map_or("", |(parent, _)| parent);
        for (path, entry) in group.walk(parent) {
            access.include(&self.own_access(entry, &path));
        }
        let head = self.place(Role::Junction, access, inherited, scope);

        let mut inner = Scope { head: Some(head), ..Scope::default() };
        let inside = Inherited { gate: None, named: Access::new(), ..inherited.clone() };
        group.children().for_each(|child| self.add(child, &inside, &mut inner));
        let body = self.close(inner, Role::LoopTail, &inherited.path);
        let tail = self.vertices.len() as u32 - 1;
        self.vertices[tail as usize].successors.push(head);
        let (round, marks) = Default::default();
        self.vertices[head as usize].role =
            Role::LoopHead { test: test.clone(), body, tail, round, marks };
    }

    fn own_access(&self, entry: &Entry<C>, path: &str) -> Access {
        let mut access = entry.access().cloned().unwrap_or_default();
        let closure = match &entry.0 {
            EntryKind::Job(job) => Some(job.closure.key()),
            EntryKind::Group(group) => group.condition.as_ref().map(|(_, test)| test.closure.key()),
        };
        if let Some(closure) = closure {
            access.write(closure);
        }
        if let Some(named) = self.named.get(path) {
            access.include(named);
        }
        access
    }

    /// Adds a vertex, with an edge from each earlier vertex that it conflicts with.
    fn place(
        &mut self,
        role: Role<C>,
        mut access: Access,
        at: &Inherited,
        scope: &mut Scope,
    ) -> u32 {
        access.include(&at.named);
        for (key, kind) in access.iter() {
            self.begin_use(key, kind, scope);
        }
        let vertex = self.push(role, &at.path, at.gate, scope);
        for key in access.keys() {
            if let Some(users) = scope.users.get_mut(&key) {
                users.previous.iter().for_each(|&from| self.link(from, vertex, Some(key)));
                users.current.push(vertex);
            }
        }
        if let Some(gate) = at.gate {
            self.link(gate, vertex, None);
        }
        vertex
    }

    /// Leaves in `previous` what a new user of `key` has to wait for.
    fn begin_use(&mut self, key: Key, kind: AccessKind, scope: &mut Scope) {
        let fresh = KeyUsers { kind, current: Vec::new(), previous: Vec::new() };
        let mut users = scope.users.remove(&key).unwrap_or(fresh);
        if !users.kind.shares_with(kind) {
            users.previous = mem::take(&mut users.current);
            users.kind = kind;
            if kind != AccessKind::Write && users.previous.len() >= JUNCTION_FROM {
                let junction = self.push(Role::Junction, "", None, scope);
                users.previous.drain(..).for_each(|from| self.link(from, junction, Some(key)));
                users.previous.push(junction);
            }
        }
        scope.users.insert(key, users);
    }

    fn push(&mut self, role: Role<C>, path: &str, gate: Option<u32>, scope: &mut Scope) -> u32 {
        let vertex = self.vertices.len() as u32;
        scope.members.push(vertex);
        let waits = matches!(&role, Role::Job(job) if job.waits);
        self.vertices.push(Vertex {
            role,
            path: path.to_owned(),
            color: if waits { WAIT_COLOR } else { phase_color(self.phase) },
            successors: Vec::new(),
            gate,
            head: scope.head,
            countdown: Countdown::new(),
            meter: Default::default(),
        });
        vertex
    }

    fn link(&mut self, from: u32, to: u32, cause: Option<Key>) {
        self.dependencies.push(Dependency { from, to, cause });
        // All edges into a vertex are added together, so a duplicate can only be the last.
        let successors = &mut self.vertices[from as usize].successors;
        if successors.last() != Some(&to) {
            successors.push(to);
            self.vertices[to as usize].countdown.expect_one_more();
        }
    }

    /// Ends a scope with a vertex that follows all of it. Returns the members that start it.
    fn close(&mut self, mut scope: Scope, role: Role<C>, path: &str) -> Vec<u32> {
        let end = self.push(role, path, None, &mut scope);
        for &member in &scope.members {
            if member != end && self.vertices[member as usize].successors.is_empty() {
                self.link(member, end, None);
            }
        }
        scope.members.retain(|&member| self.vertices[member as usize].countdown.expects_none());
        scope.members
    }

    /// Sorts each vertex's successors so that the one that starts the longest chain comes first.
    fn rank_successors(&mut self) {
        let mut chain = vec![0; self.vertices.len()];
        for (index, vertex) in self.vertices.iter_mut().enumerate().rev() {
            vertex.successors.sort_by_key(|&successor| Reverse(chain[successor as usize]));
            chain[index] = vertex.successors.first().map_or(0, |&next| chain[next as usize] + 1);
        }
    }
}

//! Deferred changes as data, in the order recorded.

use std::any::TypeId;
use std::collections::VecDeque;
use std::sync::{Mutex, MutexGuard, PoisonError};

use frameweave_render::{Color, Label};
use glam::Vec2;

use crate::id::{NodeId, NodeKind};
use crate::scene::behaviours::{BehaviourType, Origin};
use crate::scene::erased::{AnyQueue, Moved};
use crate::scene::messages::MessageList;
use crate::scene::{Mask, NodeEdit, Rect, Scene, Shape, Transform};

const COMMANDS_AHEAD: usize = 8;

/// A place in `CommandBuffer::targets`.
pub(super) type TargetNumber = u32;

/// A node that commands are about.
#[derive(Clone, Copy)]
pub(super) enum Target {
    Existing(NodeId),
    /// It becomes `Existing` as it is spawned.
    New {
        parent: Parent,
        kind: NodeKind,
    },
}

#[derive(Clone, Copy)]
pub(super) enum Parent {
    None,
    Node(NodeId),
    Target(TargetNumber),
}

enum Command {
    Spawn(TargetNumber),
    Set(TargetNumber, Setting),
    Despawn(NodeId),
    /// Delivers the messages of the outbox with this number.
    Post(usize),
    /// Calls the closure that is next among the values.
    Run(fn(Moved<'_>, &mut Scene)),
    /// What follows was recorded at a later position of the serial order.
    EndOfSegment,
}

/// One call of a setter of [`NodeEdit`]. `Label`, `Text` and `Behaviour` take the next of the
/// buffer's values.
pub(crate) enum Setting {
    At(Vec2),
    Transform(Transform),
    Teleport(Vec2),
    Interpolated(bool),
    Paused(bool),
    Shape(Shape),
    Label,
    Text,
    Batch,
    DrawNothing,
    Mask(Option<Mask>),
    Clip(Option<Rect>),
    Tint(Color),
    Numbers([f32; 4]),
    Visible(bool),
    GlobalZ(f32),
    LocalZ(i32),
    Parent(Option<NodeId>),
    Behaviour(&'static BehaviourType, Origin),
    RemoveBehaviour(TypeId),
}

impl Setting {
    fn apply<'a>(self, node: NodeEdit<'a>, values: &mut AnyQueue) -> NodeEdit<'a> {
        const HAS_VALUE: &str = "a command's value is recorded with it";
        match self {
            Self::At(position) => node.at(position),
            Self::Transform(transform) => node.transform(transform),
            Self::Teleport(position) => node.teleport(position),
            Self::Interpolated(interpolated) => node.interpolated(interpolated),
            Self::Paused(paused) => node.paused(paused),
            Self::Shape(shape) => node.shape(shape),
            Self::Label => node.label(values.pop().expect(HAS_VALUE).take::<Label>()),
            Self::Text => node.text(values.pop().expect(HAS_VALUE).take::<String>()),
            Self::Batch => node.batch(),
            Self::DrawNothing => node.draw_nothing(),
            Self::Mask(mask) => node.mask(mask),
            Self::Clip(rect) => node.clip(rect),
            Self::Numbers(numbers) => node.numbers(numbers.into()),
            Self::Tint(tint) => node.tint(tint),
            Self::Visible(visible) => node.visible(visible),
            Self::GlobalZ(z) => node.global_z(z),
            Self::LocalZ(z) => node.local_z(z),
            Self::Parent(parent) => {
                node.scene.set_parent(node.id, parent).unwrap_or_else(|it| node.scene.refuse(it));
                node
            }
            Self::Behaviour(behaviour_type, origin) => {
                let behaviour = values.pop().expect(HAS_VALUE);
                node.change(|scene, slot| {
                    scene.add_behaviour(slot, behaviour_type, behaviour, origin)
                })
            }
            Self::RemoveBehaviour(id) => {
                node.change(|scene, slot| scene.remove_behaviour(slot, id))
            }
        }
    }
}

/// The messages of one type from one segment. It is used again once they are delivered.
struct Outbox {
    messages: MessageList,
    /// Whether its segment is still being recorded.
    is_open: bool,
}

/// The changes that one job or chunk has recorded.
#[derive(Default)]
pub(super) struct CommandBuffer {
    commands: VecDeque<Command>,
    targets: Vec<Target>,
    values: AnyQueue,
    outboxes: Vec<Outbox>,
    /// How many segments have been begun since it was last empty.
    segments: usize,
}

impl CommandBuffer {
    pub(super) fn begin_segment(&mut self) {
        if self.segments > 0 {
            self.commands.push_back(Command::EndOfSegment);
        }
        self.segments += 1;
        self.outboxes.iter_mut().for_each(|outbox| outbox.is_open = false);
    }

    pub(super) fn add_target(&mut self, target: Target) -> TargetNumber {
        let number = self.targets.len() as TargetNumber;
        self.targets.push(target);
        if let Target::New { .. } = target {
            self.commands.push_back(Command::Spawn(number));
        }
        number
    }

    pub(super) fn target_mut(&mut self, number: TargetNumber) -> &mut Target {
        &mut self.targets[number as usize]
    }

    pub(super) fn set(&mut self, target: TargetNumber, setting: Setting, value: Option<Moved<'_>>) {
        self.commands.push_back(Command::Set(target, setting));
        value.into_iter().for_each(|value| self.values.push(value));
    }

    pub(super) fn despawn(&mut self, node: NodeId) {
        self.commands.push_back(Command::Despawn(node));
    }

    pub(super) fn run(&mut self, closure: Moved<'_>, call: fn(Moved<'_>, &mut Scene)) {
        self.commands.push_back(Command::Run(call));
        self.values.push(closure);
    }

    pub(super) fn post(&mut self, target: NodeId, message: Moved<'_>) {
        let value_type = message.value_type();
        let find = |is_usable: fn(&Outbox) -> bool| {
            self.outboxes
                .iter()
                .position(|it| it.messages.type_id() == value_type.id && is_usable(it))
        };
        let number = find(|it| it.is_open).or_else(|| find(|it| it.messages.is_empty()));
        let number = number.unwrap_or_else(|| {
            self.outboxes.push(Outbox { messages: MessageList::new(value_type), is_open: false });
            self.outboxes.len() - 1
        });
        let outbox = &mut self.outboxes[number];
        if !std::mem::replace(&mut outbox.is_open, true) {
            self.commands.push_back(Command::Post(number));
        }
        outbox.messages.push(target, message);
    }

    pub(super) fn is_large(&self) -> bool {
        self.commands.capacity() > 1024 || !self.outboxes.is_empty()
    }

    pub(super) fn shrink(&mut self) {
        if self.segments == 0 {
            *self = Self::default();
        }
    }

    /// Fetches what the first commands will need. Changes are applied on one thread, and most of
    /// their time would go on waiting for memory.
    pub(super) fn prefetch(&self, scene: &mut Scene) {
        self.commands.iter().take(COMMANDS_AHEAD).for_each(|it| self.prefetch_for(it, scene));
    }

    #[inline]
    fn prefetch_for(&self, command: &Command, scene: &mut Scene) {
        match *command {
            Command::Despawn(node) => scene.prefetch_node(node.index),
            Command::Spawn(target) => {
                if let Target::New { parent: Parent::Node(node), .. } =
                    self.targets[target as usize]
                {
                    scene.prefetch_node(node.index);
                }
            }
            _ => {}
        }
    }

    /// Applies the oldest segment. If a closure panics, the rest stays for the next call.
    pub(super) fn apply_segment(&mut self, scene: &mut Scene) {
        while let Some(command) = self.commands.pop_front() {
            self.commands.get(COMMANDS_AHEAD - 1).inspect(|later| self.prefetch_for(later, scene));
            match command {
                Command::Spawn(target) => {
                    self.targets[target as usize] = Target::Existing(self.spawn(target, scene));
                }
                Command::Set(target, setting) => {
                    setting.apply(NodeEdit { id: self.node_of(target), scene }, &mut self.values);
                }
                Command::Despawn(node) => scene.despawn(node).unwrap_or(()),
                Command::Post(outbox) => scene.messages.append(&mut self.outboxes[outbox].messages),
                Command::Run(call) => self.values.pop().into_iter().for_each(|it| call(it, scene)),
                Command::EndOfSegment => return,
            }
        }
        self.targets.clear();
        self.segments = 0;
    }

    /// Returns an id that names nothing if the parent is gone or the scene is full.
    fn spawn(&self, target: TargetNumber, scene: &mut Scene) -> NodeId {
        let Target::New { parent, kind } = self.targets[target as usize] else {
            unreachable!("a node is spawned once");
        };
        let parent = match parent {
            Parent::None => None,
            Parent::Node(node) => Some(node),
            Parent::Target(target) => Some(self.node_of(target)),
        };
        scene.add(parent, kind).map_err(|error| scene.refuse(error)).unwrap_or(NodeId::NEVER)
    }

    fn node_of(&self, target: TargetNumber) -> NodeId {
        match self.targets[target as usize] {
            Target::Existing(node) => node,
            Target::New { .. } => unreachable!("a node is spawned before it is used"),
        }
    }
}

/// Only one thread records to a buffer at a time, so the lock is as good as free.
#[derive(Default)]
pub(in crate::scene) struct SharedBuffer(Mutex<CommandBuffer>);

impl SharedBuffer {
    /// A buffer with room for a chunk that records now a few commands, and now a few more.
    pub(super) fn roomy() -> Self {
        Self(Mutex::new(CommandBuffer {
            commands: VecDeque::with_capacity(32),
            targets: Vec::with_capacity(16),
            values: AnyQueue::with_capacity(512),
            ..Default::default()
        }))
    }

    /// Locks it even if it is poisoned, since a panic never leaves a buffer half changed.
    pub(super) fn lock(&self) -> MutexGuard<'_, CommandBuffer> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

//! The names that users have given to their types, functions and scenes, and the code that is
//! compiled for each.

use std::any::{Any, TypeId};
use std::collections::HashSet;
use std::sync::Arc;

use frameweave_jobs::{Access, BoxError, Key};
use frameweave_render::Image;

use crate::error::{Error, Result};
use crate::events::{
    AfterDraw, AfterUpdate, AfterVisit, BeforeUpdate, Event, EventHistory, Places, Pointer,
    StepReader,
};
use crate::id::{NodeId, SceneId};
use crate::input::InputEvent;
use crate::scene::{Saveable, SavedMessages, Scene, StartedTask, StoreOps, Values};
use crate::schedule::{Callback, OwnedResource};
use crate::update::TextureLoaded;

pub(super) struct Registry {
    pub(super) behaviours: Table<Arc<StoreOps>>,
    pub(super) resources: Table<ResourceOps>,
    pub(super) events: Table<EventOps>,
    pub(super) messages: Table<MessageOps>,
    pub(super) tasks: Table<TaskOps>,
    pub(super) timers: Table<CallbackOps>,
    pub(super) listeners: Table<CallbackOps>,
    pub(super) scenes: Vec<(String, Box<BuildScene>)>,
    pub(super) migrations: Vec<Migration>,
}

impl Default for Registry {
    fn default() -> Self {
        Self {
            behaviours: Table::of("behaviour"),
            resources: Table::of("resource"),
            events: Table::of("event"),
            messages: Table::of("message"),
            tasks: Table::of("task"),
            timers: Table::of("timer"),
            listeners: Table::of("listener"),
            scenes: Vec::new(),
            migrations: Vec::new(),
        }
    }
}

impl Registry {
    pub(super) fn builder_of(&self, scene: &str) -> Option<&BuildScene> {
        self.scenes.iter().find(|(name, _)| name == scene).map(|(_, build)| &**build)
    }
}

pub(super) type BuildScene = dyn Fn(&mut Scene) -> Result<(), BoxError>;
type Decode = dyn Fn(&Values) -> Result<Values, String>;

/// Reads what older saves hold under a name as today's type.
pub(super) struct Migration {
    pub(super) name: String,
    pub(super) into: TypeId,
    pub(super) decode: Box<Decode>,
}

pub(super) struct ResourceOps {
    pub(super) copy: fn(&dyn Any) -> Values,
    pub(super) overwrite: fn(&Values, &mut dyn Any),
    pub(super) make: fn(&Values, Option<SceneId>) -> OwnedResource,
}

type StepReaders = [(String, StepReader)];

pub(super) struct EventOps {
    pub(super) save: fn(&EventHistory, &StepReaders) -> (Values, Places),
    /// With `None`, the steps get no event so far.
    pub(super) restore: fn(&mut EventHistory, Option<(&Values, &Places)>, &StepReaders),
    pub(super) copy: fn(&dyn Any) -> Values,
    pub(super) send: fn(&mut Scene, &Values, Option<NodeId>),
}

pub(super) struct MessageOps {
    pub(super) save: fn(&Scene) -> Option<SavedMessages>,
    pub(super) restore: fn(&mut Scene, &SavedMessages),
}

pub(super) struct TaskOps {
    pub(super) copy: fn(&dyn Any) -> Values,
    pub(super) start: fn(&Values) -> Arc<dyn StartedTask>,
}

pub(super) struct CallbackOps {
    pub(super) make: Box<dyn Fn() -> Callback>,
    pub(super) access: Access,
    /// For a listener, the type of its `Event`.
    pub(super) event: TypeId,
}

/// All that is registered of one kind.
pub(super) struct Table<Ops> {
    pub(super) kind: &'static str,
    pub(super) all: Vec<Registered<Ops>>,
}

pub(super) struct Registered<Ops> {
    pub(super) name: String,
    pub(super) id: TypeId,
    key: Key,
    /// A function has no values.
    decode: Option<Box<Decode>>,
    pub(super) ops: Ops,
}

impl<Ops> Table<Ops> {
    fn of(kind: &'static str) -> Self {
        Self { kind, all: Vec::new() }
    }

    pub(super) fn add_type<T: Saveable>(&mut self, name: &str, ops: Ops) -> Result<()> {
        self.add::<T>(name, Some(Box::new(|it| it.decode::<T>().map(Values::new))), ops)
    }

    /// Doing it again with the same name changes nothing.
    pub(super) fn add<T: 'static>(
        &mut self,
        name: &str,
        decode: Option<Box<Decode>>,
        ops: Ops,
    ) -> Result<()> {
        let (id, key, kind) = (TypeId::of::<T>(), Key::of::<T>(), self.kind);
        match self.all.iter().find(|old| old.name == name || old.id == id) {
            Some(old) if old.name == name && old.id == id => {}
            Some(Registered { name: taken, key, .. }) => {
                let cause = format!("the {kind} `{key}` is registered as {taken:?} already");
                return Err(Error::Register { name: name.into(), cause });
            }
            None => self.all.push(Registered { name: name.into(), id, key, decode, ops }),
        }
        Ok(())
    }

    pub(super) fn of_type(&self, id: TypeId) -> Option<&Registered<Ops>> {
        self.all.iter().find(|it| it.id == id)
    }

    /// Looks up a name from a snapshot, or one that `resolve` has returned.
    pub(super) fn named(&self, name: &str) -> &Registered<Ops> {
        self.all.iter().find(|it| it.name == name).expect("nothing is ever unregistered")
    }

    /// Looks up a name from a file, and decodes the `values` that came with it.
    pub(super) fn resolve(
        &self,
        name: &str,
        values: Option<&mut Values>,
        migrations: &[Migration],
    ) -> Result<&Registered<Ops>, String> {
        let current =
            self.all.iter().filter(|it| it.name == name).map(|it| (it, it.decode.as_ref()));
        let older = migrations.iter().filter(|it| it.name == name);
        let older = older.filter_map(|it| Some((self.of_type(it.into)?, Some(&it.decode))));
        let kind = self.kind;
        let (found, decode) = current.chain(older).next().ok_or_else(|| {
            format!("it has the {kind} {name:?}, which this program has not registered")
        })?;
        if let Some((values, decode)) = values.zip(decode) {
            *values = decode(values).map_err(|cause| {
                format!(
                    "its {kind} {name:?} does not fit `{}`: {cause}; a type that has changed needs \
                     a new name and `App::migrate`",
                    found.key
                )
            })?;
        }
        Ok(found)
    }
}

/// The resource that lists the types which snapshots leave alone.
pub(crate) struct CosmeticTypes(HashSet<TypeId>);

impl CosmeticTypes {
    pub(crate) fn add<T: 'static>(&mut self) {
        self.0.extend([TypeId::of::<T>(), TypeId::of::<Event<T>>()]);
    }

    pub(crate) fn has(&self, id: TypeId) -> bool {
        self.0.contains(&id)
    }
}

/// It starts with what the engine itself sends or adds from outside the simulation.
impl Default for CosmeticTypes {
    fn default() -> Self {
        let mut types = Self(HashSet::new());
        types.add::<InputEvent>();
        types.add::<Pointer>();
        types.add::<BeforeUpdate>();
        types.add::<AfterUpdate>();
        types.add::<AfterVisit>();
        types.add::<AfterDraw>();
        types.add::<TextureLoaded>();
        types.add::<frameweave_render::Result<Image>>();
        types.add::<frameweave_jobs::Timeline>();
        types
    }
}

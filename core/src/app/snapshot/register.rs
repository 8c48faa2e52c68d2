//! The methods of `App` that name users' types and functions.

use std::any::{Any, TypeId};

use frameweave_jobs::Outcome;
use serde::de::DeserializeOwned;

use super::registry::{
    CallbackOps, CosmeticTypes, EventOps, MessageOps, Migration, ResourceOps, TaskOps,
};
use crate::app::App;
use crate::app::hash::UserParts;
use crate::error::{Error, Result};
use crate::events::{Event, EventHistory, ListenerFn, Places};
use crate::scene::{
    Saveable, Scene, StepTask, StoreOps, Values, listener_callback, started, timer_callback,
};
use crate::schedule::{Callback, JobFn, OwnedResource, Params, check, needs_of};
use crate::update::{Behaviour, behaviour_type_of};

impl App {
    /// Adds the behaviours of type `B` to both hashes, to snapshots and to save files. Saves know
    /// the type by `name`, so keep that when you rename it.
    ///
    /// ```
    /// # use frameweave::prelude::*;
    /// #[derive(Clone, serde::Serialize, serde::Deserialize)]
    /// struct Fuel(f32);
    /// impl Behaviour for Fuel {}
    ///
    /// let mut app = App::new();
    /// app.register_behaviour::<Fuel>("fuel")?;
    /// let ship = app.scene_mut().spawn().behaviour(Fuel(1.0)).id();
    /// let snapshot = app.snapshot()?;
    /// app.scene_mut().despawn(ship)?;
    /// app.restore(&snapshot)?;
    /// assert_eq!(app.scene().behaviour::<Fuel>(ship)?.unwrap().0, 1.0);
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for each `register_` method: if the type has another name, or the name another type.
    #[track_caller]
    pub fn register_behaviour<B: Behaviour + Saveable>(&mut self, name: &str) -> Result<()> {
        if B::COSMETIC {
            return Err(refusal(name, "it is `COSMETIC`, so snapshots leave it alone"));
        }
        let (engine, ops) = (
            &mut *self.cell.enter()?,
            StoreOps::of::<B>(name, const { &behaviour_type_of::<B>() }),
        );
        engine.snapshots.registry.behaviours.add_type::<B>(name, ops.into())?;
        let parts = engine.resources.built_in::<UserParts>();
        parts.register(|it| it.add_behaviour(|value: &B, hasher| hasher.write_serialized(value)));
        Ok(())
    }

    /// As [`register_behaviour`](Self::register_behaviour), for the app's and the scenes' resources
    /// of type `T`.
    pub fn register_resource<T: Saveable>(&mut self, name: &str) -> Result<()> {
        let ops = ResourceOps {
            copy: copy::<T>,
            overwrite: |saved, value| {
                value.downcast_mut::<T>().into_iter().for_each(|it| it.clone_from(only(saved)));
            },
            make: |saved, owner| OwnedResource::new(only::<T>(saved).clone(), owner),
        };
        let engine = &mut *self.cell.enter()?;
        engine.snapshots.registry.resources.add_type::<T>(name, ops)?;
        let parts = engine.resources.built_in::<UserParts>();
        parts.register(|it| it.add_resource(|value: &T, hasher| hasher.write_serialized(value)));
        Ok(())
    }

    /// As [`register_behaviour`](Self::register_behaviour), for events that a job of `FixedUpdate`
    /// reads, or that can wait for their delivery between frames.
    pub fn register_event<E: Saveable>(&mut self, name: &str) -> Result<()> {
        let ops = EventOps {
            save: |history, readers| {
                let (events, places) = history.save::<E>(readers);
                (Values::new(events.to_vec()), places)
            },
            restore: |history, saved, readers| match saved {
                Some((events, places)) => history.restore::<E>(events.as_slice(), places, readers),
                None => history.restore::<E>(&[], &Places::default(), readers),
            },
            copy: copy::<E>,
            send: |scene, saved, only_for| match only_for {
                Some(node) => scene.send_to(node, only::<E>(saved).clone()),
                None => scene.send(only::<E>(saved).clone()),
            },
        };
        let engine = &mut *self.cell.enter()?;
        engine.snapshots.registry.events.add_type::<E>(name, ops)?;
        engine.resources.built_in::<EventHistory>().keep_last_step_of::<E>();
        engine.resources.built_in::<UserParts>().register(UserParts::add_event::<E>);
        Ok(())
    }

    /// As [`register_behaviour`](Self::register_behaviour), for messages to nodes.
    pub fn register_message<M: Saveable>(&mut self, name: &str) -> Result<()> {
        let ops = MessageOps {
            save: |scene| scene.messages.save::<M>(),
            restore: |scene, saved| scene.messages.restore::<M>(saved),
        };
        let engine = &mut *self.cell.enter()?;
        engine.snapshots.registry.messages.add_type::<M>(name, ops)?;
        engine.resources.built_in::<UserParts>().register(UserParts::add_message::<M>);
        Ok(())
    }

    /// Adds the tasks of type `T` to snapshots and saves. A restore runs them again.
    pub fn register_task<T: StepTask + Saveable>(&mut self, name: &str) -> Result<()> {
        let ops = TaskOps { copy: copy::<T>, start: |saved| started(only::<T>(saved).clone()) };
        self.cell.enter()?.snapshots.registry.tasks.add_type::<T>(name, ops)
    }

    /// Adds the timers that count steps and call `function` to snapshots and saves.
    ///
    /// # Errors
    ///
    /// Also if it has captured anything, or reads `Events` or a feed. That would be state of its own.
    #[track_caller]
    pub fn register_timer<P: Params, F: JobFn<P> + Copy + Send>(
        &mut self,
        name: &str,
        function: F,
    ) -> Result<()> {
        let make = move || timer_callback(function, P::State::default());
        let ops = callback_ops::<P, F>(name, TypeId::of::<()>(), make)?;
        self.cell.enter()?.snapshots.registry.timers.add::<F>(name, None, ops)
    }

    /// As [`register_timer`](Self::register_timer), for the listeners that call `function`.
    #[track_caller]
    pub fn register_listener<E: 'static, P: Params, F: ListenerFn<E, P> + Copy>(
        &mut self,
        name: &str,
        function: F,
    ) -> Result<()> {
        let make = move || listener_callback(function, P::State::default());
        let ops = callback_ops::<P, F>(name, TypeId::of::<Event<E>>(), make)?;
        self.cell.enter()?.snapshots.registry.listeners.add::<F>(name, None, ops)
    }

    /// Says how to build a scene that has [this name](Scene::set_name), when a restore or a load
    /// needs one that the stack lacks. The scene's jobs, cameras and cosmetic nodes come from
    /// `build`, and its simulated state is then overwritten.
    pub fn register_scene<O: Outcome>(
        &mut self,
        name: &str,
        build: impl Fn(&mut Scene) -> O + 'static,
    ) -> Result<()> {
        let scenes = &mut self.cell.enter()?.snapshots.registry.scenes;
        if scenes.iter().any(|(other, _)| other == name) {
            return Err(refusal(name, "another scene has that name"));
        }
        scenes.push((name.into(), Box::new(move |scene| build(scene).into_result())));
        Ok(())
    }

    /// Lets older saves load after a type has changed. What they hold under `old_name` is read as
    /// `Old`, and converted. Register `New` under another name.
    pub fn migrate<Old: DeserializeOwned, New: Saveable>(
        &mut self,
        old_name: &str,
        convert: impl Fn(Old) -> New + 'static,
    ) {
        let decode = Box::new(move |old: &Values| {
            Ok(Values::new(old.decode()?.into_iter().map(&convert).collect()))
        });
        let migration = Migration { name: old_name.into(), into: TypeId::of::<New>(), decode };
        self.engine().snapshots.registry.migrations.push(migration);
    }

    /// Has snapshots leave a type alone, because no fixed step depends on what it holds between
    /// steps. It may be a resource, a message, an event with its listeners, or the result of a
    /// background task. A constant, or working memory that each step fills anew, counts too.
    pub fn mark_cosmetic<T: 'static>(&mut self) {
        self.engine().resources.built_in::<CosmeticTypes>().add::<T>();
    }
}

fn copy<T: Saveable>(value: &dyn Any) -> Values {
    Values::new(Vec::from_iter(value.downcast_ref::<T>().cloned()))
}

fn only<T: 'static>(values: &Values) -> &T {
    &values.as_slice()[0]
}

#[track_caller]
fn callback_ops<P: Params, F>(
    name: &str,
    event: TypeId,
    make: impl Fn() -> Callback + 'static,
) -> Result<CallbackOps> {
    check::<P>(name)?;
    if size_of::<F>() > 0 {
        return Err(refusal(
            name,
            "it has captured something; keep that in a resource or on a node",
        ));
    } else if !P::shared(&P::State::default()).is_empty() {
        return Err(refusal(name, "it reads `Events` or a feed; do that in a job"));
    }
    let location = std::panic::Location::caller();
    let make = Box::new(move || {
        let mut callback = make();
        callback.location = location;
        callback
    });
    Ok(CallbackOps { make, access: needs_of::<P>().access, event })
}

fn refusal(name: &str, cause: &str) -> Error {
    Error::Register { name: name.into(), cause: cause.into() }
}

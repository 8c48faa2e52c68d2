//! Taking a resource out of an app, unless the engine or a job cannot do without it.

use frameweave_jobs::Key;

use super::App;
use super::engine::Engine;
use crate::error::{Error, Result};
use crate::id::SceneId;
use crate::scene::Stack;
use crate::schedule::{Binding, Loop, Read, Resources, list_resources};

impl App {
    /// Takes out the resource that [`insert`](Self::insert) added.
    ///
    /// A value from [`Scene::insert`](crate::Scene::insert) is left alone, and ends with its scene.
    /// A behaviour, timer or listener that needs the resource fails each frame in which it runs
    /// without it.
    ///
    /// # Errors
    ///
    /// If the app has no such value, if it is one of the engine's own, or if a job or condition in
    /// the loop requires it, even a disabled one. A scene's job may rely on the scene's own value.
    ///
    /// ```
    /// # use frameweave::prelude::*;
    /// # let mut app = App::new();
    /// struct Loading(u32);
    ///
    /// app.insert(Loading(0));
    /// app.add_job(Phase::Update, "load", |mut loading: Write<Loading>| loading.0 += 1)?;
    /// app.tick()?;
    /// assert!(app.remove::<Loading>().is_err());
    ///
    /// app.get_mut::<Loop>()?.remove("Update/load")?;
    /// assert_eq!(app.remove::<Loading>()?.0, 1);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn remove<T: Send + Sync + 'static>(&mut self) -> Result<T> {
        let Engine { resources, built_in_resources, input_source, .. } = &mut *self.cell.enter()?;
        if built_in_resources.contains(&Key::of::<T>()) {
            return Err(Error::BuiltInResource { resource: Key::of::<T>().to_string() });
        }
        check_removal::<T>(resources)?;
        let value = resources.remove::<T>()?;
        input_source.bypass("a resource removed between frames");
        list_resources(resources);
        Ok(value)
    }
}

fn check_removal<T: 'static>(resources: &Resources) -> Result<()> {
    let (key, stack) = (Key::of::<T>(), Read::<Stack>::from(resources)?);
    let resource = key.to_string();
    // The jobs and values of a scene that has ended are still here until the next frame starts.
    let has_ended = |scene: SceneId| stack.ended.contains(&scene);
    let lowest_scene = resources.owners_of::<T>().flatten().find(|&scene| !has_ended(scene));
    if !resources.owners_of::<T>().any(|owner| owner.is_none()) {
        return Err(match lowest_scene {
            Some(_) => Error::SceneResource { resource },
            None => Error::MissingResource { resource },
        });
    }
    // Ids grow up the stack, and a scene's value outlasts the scenes above it.
    let does_without = |scene| has_ended(scene) || lowest_scene.is_some_and(|it| it <= scene);
    for (job, entry) in Read::<Loop>::from(resources)?.plan.walk() {
        if let Some(Binding { required, gate, .. }) = entry.tag()
            && required.contains(&key)
            && !gate.as_ref().and_then(|gate| gate.scene()).is_some_and(does_without)
        {
            return Err(Error::ResourceInUse { resource, job });
        }
    }
    Ok(())
}

//! Units of the loop that bring their own resources and listeners.

use std::collections::HashSet;

use super::App;
use crate::error::{Error, Result};
use crate::scene::Scene;
use crate::schedule::{Loop, OwnedResource, list_resources};

/// A library's resources, jobs, listeners and snapshot types, for [`App::add_plugin`].
///
/// ```
/// # use frameweave::prelude::*;
/// use frameweave::Plugin;
///
/// struct Wind(f32);
///
/// impl Plugin for Wind {
///     const NAME: &str = "wind";
///
///     fn add_to(self, app: &mut App) -> Result<()> {
///         app.insert(self);
///         app.add_job(Phase::FixedUpdate, "calm down", |mut wind: Write<Wind>| wind.0 *= 0.5)
///     }
/// }
///
/// let mut app = App::new();
/// app.add_plugin(Wind(8.0))?;
/// app.run_fixed_steps(2)?;
/// assert_eq!(app.get::<Wind>()?.0, 2.0);
/// assert!(app.add_plugin(Wind(1.0)).is_err());
/// # Ok::<(), Error>(())
/// ```
pub trait Plugin {
    /// The name of its [unit](Loop::add_unit). [`Loop::remove_unit`] takes its jobs out again.
    const NAME: &str;

    /// The names of the plugins or units that must have been added before it.
    const NEEDS: &[&str] = &[];

    /// Adds all that it brings, with the app's usual methods.
    fn add_to(self, app: &mut App) -> Result<()>;
}

impl App {
    /// Adds a plugin at once. So in each phase, and at each priority, its jobs and listeners come after
    /// those added before this call, and before those added after it.
    ///
    /// # Errors
    ///
    /// If it has been added already, if one that it needs has not, or if it fails. Its jobs, timers,
    /// listeners and new types of resource are then taken out again.
    pub fn add_plugin<P: Plugin>(&mut self, plugin: P) -> Result<()> {
        let refusal = |cause: String| Error::Plugin { name: P::NAME, cause: cause.into() };
        let main_loop = self.get::<Loop>()?.clone();
        if main_loop.has_unit(P::NAME) {
            return Err(refusal("it, or a unit of that name, has been added already".into()));
        }
        if let Some(needed) = P::NEEDS.iter().find(|name| !main_loop.has_unit(name)) {
            return Err(refusal(format!("it needs the plugin {needed:?}; add that first")));
        }
        let resources =
            HashSet::<_>::from_iter(self.engine().resources.all().map(OwnedResource::type_id));
        let serials = self.scene_mut().last_callback_serials();

        let paths = self.get_mut::<Loop>()?.open_unit(P::NAME)?;
        let Err(cause) = plugin.add_to(self) else {
            self.get_mut::<Loop>()?.close_unit(P::NAME, &paths);
            return Ok(());
        };
        self.engine().watched(|engine| {
            *engine.resources.built_in() = main_loop;
            engine.resources.built_in::<Scene>().end_callbacks_after(serials);
            engine
                .resources
                .drop_in_order(|it| it.owner.is_none() && !resources.contains(&it.type_id()));
            list_resources(&mut engine.resources);
        });
        Err(Error::Plugin { name: P::NAME, cause: cause.into() })
    }
}

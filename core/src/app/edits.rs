//! Telling an app which edits it takes.

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::App;
use crate::error::Result;
use crate::schedule::{Params, check};
use crate::update::{EditFn, EditType, Remote, refusal};

const MAX_NAME: usize = 256;

impl App {
    /// Lets [`Remote::send_edit`] send values of type `T`, for `handler` to apply.
    /// Recordings know the type by `name`, so keep that the same from release to release.
    ///
    /// ```
    /// # use frameweave::prelude::*;
    /// #[derive(serde::Serialize, serde::Deserialize)]
    /// struct SetSpeed(f64);
    ///
    /// let mut app = App::new();
    /// app.add_edit("speed", |SetSpeed(speed), mut time: Write<Time>| time.set_scale(speed))?;
    /// app.remote().send_edit(SetSpeed(0.5))?;
    /// app.tick()?;
    /// assert_eq!(app.get::<Time>()?.scale(), 0.5);
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the type or the name is taken, or the name is over 256 bytes long.
    #[track_caller]
    pub fn add_edit<T: Serialize + DeserializeOwned + 'static, P: Params>(
        &mut self,
        name: &str,
        handler: impl EditFn<T, P>,
    ) -> Result<()> {
        if name.len() > MAX_NAME {
            let length = name.len();
            return Err(refusal::<T>(format!(
                "its name has {length} bytes, of at most {MAX_NAME}"
            )));
        }
        check::<P>(name)?;
        let remote = self.get::<Remote>()?.clone();
        let edit_type = EditType::new(name, handler);
        let mut edit_types = remote.edit_types();
        if let Ok(other) = edit_types.of::<T>() {
            return Err(refusal::<T>(format!("it is registered already, as {:?}", other.name)));
        }
        if edit_types.named(name).is_some() {
            return Err(refusal::<T>(format!("another type has the name {name:?}")));
        }
        edit_types.0.push(edit_type);
        Ok(())
    }
}

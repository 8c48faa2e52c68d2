//! Changes from outside the frame that are plain data, so that a recording can hold them.
//!
//! A handler's value is always parsed from JSON, so that a live run and its replay see the same.

use std::any::{TypeId, type_name};
use std::sync::{Arc, Mutex, PoisonError};

use frameweave_jobs::Outcome;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

pub use super::edit_fn::EditFn;
use super::fingerprint::fingerprint;
use crate::error::{Error, Result};
use crate::schedule::{Callback, Params, Write};
use crate::update::director::Director;
use crate::update::dispatch::Dispatch;

/// The most bytes of JSON in one edit.
pub(crate) const MAX_JSON: usize = 1 << 20;

/// The built-in edit, named `director`, with which a panel or another thread steers the
/// [`Director`]. Like the call it stands for, it takes effect in the frame after it is applied.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum DirectorEdit {
    /// As [`Director::pause`].
    Pause,
    /// As [`Director::resume`].
    Resume,
    /// As [`Director::single_step`].
    SingleStep,
    /// As [`Director::set_playing`].
    SetPlaying(bool),
}

impl DirectorEdit {
    fn apply(self, mut director: Write<Director>) {
        match self {
            Self::Pause => director.pause(),
            Self::Resume => director.resume(),
            Self::SingleStep => director.single_step(),
            Self::SetPlaying(playing) => director.set_playing(playing),
        }
    }
}

/// A registered type of edit, with its name in recordings and its handler.
pub(crate) struct EditType {
    type_id: TypeId,
    pub(crate) name: String,
    handler: Mutex<Callback>,
}

impl EditType {
    #[track_caller]
    pub(crate) fn new<T: DeserializeOwned + 'static, P: Params>(
        name: &str,
        mut handler: impl EditFn<T, P>,
    ) -> Arc<Self> {
        let state = P::State::default();
        let handler = Callback::new(Box::new(move |json, from, run| {
            let json = json.downcast_ref::<Box<RawValue>>().ok_or("an edit was not JSON")?;
            let edit = serde_json::from_str(json.get())
                .map_err(|cause| format!("an edit is no `{}`: {cause}", type_name::<T>()))?;
            P::fetch(&state, from, run, |items| handler.call(edit, items).into_result())?
        }));
        Arc::new(Self { type_id: TypeId::of::<T>(), name: name.into(), handler: handler.into() })
    }
}

/// The types of edit that an app takes.
pub(crate) struct EditTypes(pub(crate) Vec<Arc<EditType>>);

impl Default for EditTypes {
    fn default() -> Self {
        Self(vec![EditType::new("director", DirectorEdit::apply)])
    }
}

impl EditTypes {
    pub(crate) fn of<T: 'static>(&self) -> Result<Arc<EditType>> {
        let edit_type = self.0.iter().find(|edit_type| edit_type.type_id == TypeId::of::<T>());
        edit_type.cloned().ok_or_else(|| refusal::<T>("register it first with `App::add_edit`"))
    }

    pub(crate) fn named(&self, name: &str) -> Option<Arc<EditType>> {
        self.0.iter().find(|edit_type| edit_type.name == name).cloned()
    }
}

/// An edit on its way to its handler.
pub(crate) struct Edit {
    pub(crate) edit_type: Arc<EditType>,
    pub(crate) json: Box<RawValue>,
}

impl Edit {
    pub(crate) fn new<T: Serialize + DeserializeOwned>(
        edit_type: Arc<EditType>,
        value: &T,
    ) -> Result<Self> {
        let json = one_line_of_json(value).map_err(refusal::<T>)?;
        let parsed = serde_json::from_str::<T>(json.get()).map_err(|cause| {
            refusal::<T>(format!("it does not read back from JSON, which has no NaN: {cause}"))
        })?;
        let [sent, parsed] = [value, &parsed].map(|it| fingerprint(it).ok());
        if sent != parsed {
            return Err(refusal::<T>(
                "it reads back from JSON as another value; JSON has no NaN or infinity, and cannot \
                 tell `Some(None)` or `Some(())` from `None`",
            ));
        }
        Ok(Self { edit_type, json })
    }

    pub(crate) fn apply(&self, dispatch: &mut Dispatch<'_>) {
        let mut handler = self.edit_type.handler.lock().unwrap_or_else(PoisonError::into_inner);
        dispatch.call(&mut handler, &self.json);
    }
}

pub(crate) fn one_line_of_json(value: &impl Serialize) -> Result<Box<RawValue>, String> {
    let mut json = serde_json::to_string(value).map_err(|cause| cause.to_string())?;
    // Removing line breaks is safe: only a nested `RawValue` can contain them, as white space.
    json.retain(|character| !matches!(character, '\n' | '\r'));
    if json.len() > MAX_JSON {
        return Err(format!("it takes {} bytes as JSON, and {MAX_JSON} is the most", json.len()));
    }
    RawValue::from_string(json).map_err(|cause| cause.to_string())
}

pub(crate) fn refusal<T>(cause: impl Into<String>) -> Error {
    Error::Edit { edit: type_name::<T>(), cause: cause.into() }
}

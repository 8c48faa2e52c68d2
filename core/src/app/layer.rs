//! The hook through which the overlay stands between an app and its user.

use std::cell::Cell;

use super::App;
use crate::error::Result;
use crate::input::InputEvent;
use crate::schedule::Resources;

/// Sees input before the app does, and runs before each frame.
pub(crate) trait Layer {
    /// Whether `event` is kept from the app.
    fn claims(&mut self, event: InputEvent, resources: &mut Resources) -> bool;

    /// Says what the keyboard's layout prints on a key that is about to be pressed.
    #[cfg(feature = "window")]
    fn note_label(&mut self, key: crate::input::Key, label: &str);

    fn update(&mut self, app: &mut App) -> Result<()>;

    /// Removes what it has added to the app's resources.
    fn leave(&mut self, resources: &mut Resources);
}

/// Holds the app's layer. It is empty while the layer runs, so that the layer can use the app.
pub(super) type LayerSlot = Cell<Option<Box<dyn Layer>>>;

impl App {
    pub(crate) fn set_layer(&mut self, layer: Option<Box<dyn Layer>>) {
        if let Some(mut old) = self.layer.replace(layer) {
            old.leave(&mut self.engine().resources);
        }
    }

    pub(super) fn layer_claims(&mut self, event: InputEvent) -> bool {
        self.with_layer(|layer, app| layer.claims(event, &mut app.engine().resources)) == Some(true)
    }

    #[cfg(feature = "window")]
    pub(crate) fn tell_layer_of_label(&mut self, key: crate::input::Key, label: &str) {
        self.with_layer(|layer, _| layer.note_label(key, label));
    }

    pub(super) fn update_layer(&mut self) -> Result<()> {
        drop(self.cell.enter()?);
        self.with_layer(|layer, app| layer.update(app)).unwrap_or(Ok(()))
    }

    fn with_layer<T>(&mut self, work: impl FnOnce(&mut dyn Layer, &mut Self) -> T) -> Option<T> {
        let mut layer = self.layer.take()?;
        let result = work(&mut *layer, self);
        self.layer.set(Some(layer));
        Some(result)
    }
}

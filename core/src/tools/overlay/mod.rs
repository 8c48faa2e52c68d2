//! An egui overlay: a dashboard over the picture, and panels of your own.
//!
//! This module exposes egui's types, so unlike the rest of the API it changes with egui's versions.
//!
//! ```
//! use frameweave::overlay::Overlay;
//! use frameweave::prelude::*;
//!
//! let mut app = App::new();
//! app.set_overlay(Overlay::new().panel("Clock", |ui, app| {
//!     ui.label(format!("frame {}", app.get::<Time>()?.frame()));
//!     Ok(())
//! }));
//! app.tick()?;
//! # Ok::<(), Error>(())
//! ```

mod controls;
mod dashboard;
mod frame_times;
mod lanes;
mod panel;
mod pass;
mod rewind;
mod router;
mod sampler;
mod theme;

use std::fmt;
use std::time::Instant;

pub use egui;
use frameweave_render::raw::{PassPlace, Passes};

use crate::app::layer::Layer;
use crate::schedule::Resources;
use crate::{App, Cursor, InputEvent, Key, Rect, Result, Vec2, Viewport, WindowSettings, profile};
use dashboard::Dashboard;
use panel::Panel;
use pass::OverlayPass;
use router::Router;

/// Statistics, a timeline and controls, drawn over an app that is [given](App::set_overlay) it.
///
/// It runs on the main thread before each frame, paused or not, and changes the app's state only
/// through [edits](crate::Remote::send_edit) and [restores](App::restore), which recordings hold.
#[must_use]
pub struct Overlay {
    context: egui::Context,
    router: Router,
    dashboard: Dashboard,
    panels: Vec<Panel>,
    created: Instant,
}

impl Overlay {
    /// An overlay that starts as one line at the top right, and that F1 hides and shows.
    pub fn new() -> Self {
        let context = egui::Context::default();
        theme::apply(&context);
        Self {
            router: Router::new(context.clone()),
            dashboard: Dashboard::default(),
            panels: Vec::new(),
            created: Instant::now(),
            context,
        }
    }

    /// Sets whether the dashboard starts unfolded.
    pub fn unfolded(mut self, unfolded: bool) -> Self {
        self.dashboard.is_unfolded = unfolded;
        self
    }

    /// Sets whether the overlay starts hidden. While hidden, it takes no input but its key.
    pub fn hidden(mut self, hidden: bool) -> Self {
        self.router.is_hidden = hidden;
        self
    }

    /// Sets the key that hides and shows the overlay. The app never sees it pressed.
    pub fn toggle_key(mut self, key: impl Into<Option<Key>>) -> Self {
        self.router.toggle_key = key.into();
        self
    }

    /// Whether the dashboard starts unfolded.
    pub fn is_unfolded(&self) -> bool {
        self.dashboard.is_unfolded
    }

    /// Whether the overlay starts hidden.
    pub fn is_hidden(&self) -> bool {
        self.router.is_hidden
    }

    /// The key that hides and shows the overlay.
    pub fn get_toggle_key(&self) -> Option<Key> {
        self.router.toggle_key
    }

    /// Adds a window that `show` fills. It reads the app, and sends edits through [`App::remote`].
    ///
    /// An error is shown in the window and the frame goes on. So is a panic, after which `show`
    /// is not called again.
    pub fn panel(
        mut self,
        title: &str,
        show: impl FnMut(&mut egui::Ui, &App) -> Result<()> + 'static,
    ) -> Self {
        self.panels.push(Panel::new(self.panels.len(), title, Box::new(show)));
        self
    }
}

impl Layer for Overlay {
    fn claims(&mut self, event: InputEvent, resources: &mut Resources) -> bool {
        let cursor = resources.built_in::<WindowSettings>().cursor();
        self.router.claims(event, cursor == Cursor::Grabbed)
    }

    #[cfg(feature = "window")]
    fn note_label(&mut self, key: Key, label: &str) {
        match egui::Key::from_name(label) {
            Some(logical) => self.router.layout.insert(key, logical),
            None => self.router.layout.remove(&key),
        };
    }

    /// Runs egui on the input since the last call, and lays out what the next frame draws.
    fn update(&mut self, app: &mut App) -> Result<()> {
        let _zone = profile::zone("overlay");
        let viewport = *app.get::<Viewport>()?;
        let is_visible = !self.router.is_hidden && viewport.pixels.min_element() > 0;
        self.dashboard.observe(&mut app.engine().resources, is_visible);
        ask_for_text_input(&mut app.engine().resources, None);
        if !is_visible {
            with_pass(app, OverlayPass::clear);
            return Ok(());
        }

        let input = self.router.take_input(viewport, self.created.elapsed());
        let mut outcome = Ok(());
        let output = {
            // Holding a borrow of the app makes any attempt by a panel to run a frame, through a
            // handle, fail with an error.
            let _no_frames = app.get::<Viewport>()?;
            self.context.run_ui(input, |ui| {
                outcome = self.dashboard.show(ui.ctx(), app);
                self.panels.iter_mut().for_each(|panel| panel.show(ui.ctx(), app));
            })
        };
        self.router.update_keyboard_focus();
        let scale = output.pixels_per_point;
        let in_pixels = |point: egui::Pos2| Vec2::new(point.x, point.y) * scale;
        let caret = output.platform_output.ime.map(|it| it.cursor_rect);
        let caret = caret.map(|it| Rect::new(in_pixels(it.min), in_pixels(it.max)));
        ask_for_text_input(&mut app.engine().resources, caret);
        let primitives = self.context.tessellate(output.shapes, scale);
        with_pass(app, |pass| pass.set_picture(primitives, scale, output.textures_delta));
        outcome.and(self.dashboard.controls.apply(app)).and(self.dashboard.rewind.apply(app))
    }

    fn leave(&mut self, resources: &mut Resources) {
        self.dashboard.sampler.stop(resources);
        ask_for_text_input(resources, None);
        resources.built_in::<Passes>().remove::<OverlayPass>();
    }
}

impl Default for Overlay {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Overlay {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Overlay").field("panels", &self.panels.len()).finish_non_exhaustive()
    }
}

fn ask_for_text_input(resources: &mut Resources, caret: Option<Rect>) {
    resources.built_in::<WindowSettings>().overlays_text_input = caret;
}

/// Calls `change` on the overlay's render pass, adding the pass if it is missing. This avoids
/// `App::get_mut`, which a recording would count as a change of state.
fn with_pass(app: &mut App, change: impl FnOnce(&mut OverlayPass)) {
    let engine = &mut *app.engine();
    let passes = engine.resources.built_in::<Passes>();
    if passes.get_mut::<OverlayPass>().is_none() {
        passes.insert(PassPlace::Last, OverlayPass::default());
    }
    if let Some(pass) = passes.get_mut() {
        change(pass);
    }
}

impl App {
    /// Draws `overlay` over the following frames in place of any other, and lets it see input
    /// before the app does. `None` takes it away.
    pub fn set_overlay(&mut self, overlay: impl Into<Option<Overlay>>) {
        self.set_layer(overlay.into().map(|overlay| Box::new(overlay) as _));
    }
}

//! The switches for threads, pipelining and pause.

use egui::{Button, Slider, Ui};
use frameweave_jobs::MAX_WORKERS;

use crate::app::core_count;
use crate::{App, Director, DirectorEdit, Result};

pub(super) struct Controls {
    cores: usize,
    /// The slider's worker count, which is restored when serial mode is switched off.
    workers: usize,
    /// A worker count that waits for `apply`, since `show` cannot change the app. 0 is serial mode.
    wanted_workers: Option<usize>,
    wanted_pipelining: Option<bool>,
}

impl Default for Controls {
    fn default() -> Self {
        let cores = core_count();
        Self { cores, workers: cores, wanted_workers: None, wanted_pipelining: None }
    }
}

impl Controls {
    pub(super) fn show(&mut self, ui: &mut Ui, app: &App) -> Result<()> {
        let in_use = app.workers()?;
        let (mut is_serial, mut is_pipelined) = (in_use == 0, app.is_pipelined());
        if !is_serial {
            self.workers = in_use;
        }
        ui.horizontal(|ui| {
            ui.weak("Workers");
            ui.spacing_mut().slider_width = ui.available_width() - 52.0;
            // The slider goes past the core count, so that users can see what oversubscription
            // costs.
            let most = (2 * self.cores).min(MAX_WORKERS).max(self.workers);
            ui.add_enabled(!is_serial, Slider::new(&mut self.workers, 1..=most));
        });

        let is_paused = app.get::<Director>()?.is_paused();
        let mut edit = None;
        ui.horizontal(|ui| {
            ui.checkbox(&mut is_serial, "Serial");
            if ui.checkbox(&mut is_pipelined, "Pipelined").changed() {
                self.wanted_pipelining = Some(is_pipelined);
            }
            ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                let button = |text| Button::new(text).min_size(egui::vec2(60.0, 0.0));
                if ui.add_enabled(is_paused, button("Step")).clicked() {
                    edit = Some(DirectorEdit::SingleStep);
                }
                if ui.add(button(if is_paused { "Resume" } else { "Pause" })).clicked() {
                    edit = Some(if is_paused { DirectorEdit::Resume } else { DirectorEdit::Pause });
                }
            });
        });

        let wanted = if is_serial { 0 } else { self.workers };
        if wanted != in_use {
            self.wanted_workers = Some(wanted);
        }
        // Pausing changes the app's state, so it is sent as an edit, which recordings capture.
        edit.map_or(Ok(()), |edit| app.remote().send_edit(edit))
    }

    /// Applies the requested worker count and pipelining. Neither affects the app's state, so they
    /// need not be sent as edits.
    pub(super) fn apply(&mut self, app: &mut App) -> Result<()> {
        if let Some(pipelined) = self.wanted_pipelining.take() {
            app.set_pipelined(pipelined);
        }
        match self.wanted_workers.take() {
            Some(0) => app.set_serial(),
            Some(count) => app.set_workers(count)?,
            None => {}
        }
        Ok(())
    }
}

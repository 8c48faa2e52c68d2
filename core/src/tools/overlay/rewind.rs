//! The slider that goes back through the recent snapshots.

use egui::{Slider, Ui};

use super::theme::ALERT;
use crate::{App, Director, DirectorEdit, Result, Snapshot, Time};

/// How many snapshots the checkbox has the app keep.
const KEPT: usize = 120;

#[derive(Default)]
pub(super) struct Rewind {
    /// These wait for `apply`, since `show` cannot change the app.
    wanted_count: Option<usize>,
    wanted: Option<Snapshot>,
    /// Why the app refused the last of them.
    refusal: Option<String>,
}

impl Rewind {
    pub(super) fn show(&mut self, ui: &mut Ui, app: &App) -> Result<()> {
        let (recent, step) = (app.recent_snapshots(), app.get::<Time>()?.step());
        let mut has_moved = false;
        ui.horizontal(|ui| {
            let mut is_on = !recent.is_empty();
            if ui.checkbox(&mut is_on, "Rewind").changed() {
                self.wanted_count = Some(if is_on { KEPT } else { 0 });
            }
            let Some(last) = recent.len().checked_sub(1) else { return };
            let mut index = recent.partition_point(|it| it.step() < step).min(last);
            ui.spacing_mut().slider_width = ui.available_width() - 80.0;
            has_moved = ui.add(Slider::new(&mut index, 0..=last).show_value(false)).changed();
            ui.label(format!("step {step}"));
            if has_moved {
                self.wanted = Some(recent[index].clone());
            }
        });
        self.refusal.iter().for_each(|refusal| _ = ui.colored_label(ALERT, refusal));
        if has_moved { app.remote().send_edit(DirectorEdit::Pause) } else { Ok(()) }
    }

    /// It goes back only in a pause, since the next step would drop all later snapshots.
    pub(super) fn apply(&mut self, app: &mut App) -> Result<()> {
        let is_paused = app.get::<Director>()?.is_paused();
        let outcome = match (self.wanted_count.take(), self.wanted.take_if(|_| is_paused)) {
            (None, None) => return Ok(()),
            _ if app.engine().input_source.is_replaying() => {
                Err("a replay cannot be rewound".into())
            }
            (Some(count), _) => app.keep_snapshots(count).map_err(|error| error.to_string()),
            (_, Some(snapshot)) => app.restore(&snapshot).map_err(|error| error.to_string()),
        };
        self.refusal = outcome.err();
        Ok(())
    }
}

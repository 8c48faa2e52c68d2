//! The built-in panel: one line, which unfolds into statistics, graphs and controls.

use egui::{
    Align, Align2, Area, Context, Frame, Id, Layout, RichText, ScrollArea, Sense, Ui, vec2,
};

use super::controls::Controls;
use super::frame_times::FrameTimes;
use super::lanes::TimelineView;
use super::rewind::Rewind;
use super::sampler::Sampler;
use super::theme::ALERT;
use crate::schedule::Resources;
use crate::{App, Director, Result, Stats, Time};

const MARGIN: f32 = 8.0;
const FOLDED_WIDTH: f32 = 190.0;
const WIDTH: f32 = 360.0;

#[derive(Default)]
pub(super) struct Dashboard {
    pub(super) is_unfolded: bool,
    pub(super) controls: Controls,
    pub(super) rewind: Rewind,
    pub(super) sampler: Sampler,
    frame_times: FrameTimes,
    timeline_view: TimelineView,
    last_frame: u64,
}

impl Dashboard {
    /// Records the time and the timeline of the frame that has run since the last call, if any.
    pub(super) fn observe(&mut self, resources: &mut Resources, is_visible: bool) {
        let frame = resources.built_in::<Time>().frame();
        let is_new = std::mem::replace(&mut self.last_frame, frame) != frame;
        if is_new && !resources.mode.paused {
            self.frame_times.push(resources.built_in::<Stats>().frame_time);
        }
        if is_visible && self.is_unfolded {
            self.sampler.sample(resources);
        } else {
            self.sampler.stop(resources);
        }
    }

    pub(super) fn show(&mut self, context: &Context, app: &App) -> Result<()> {
        let area = Area::new(Id::unique("frameweave dashboard")).fade_in(false);
        let area = area.anchor(Align2::RIGHT_TOP, vec2(-MARGIN, MARGIN));
        let frame = Frame::window(&context.global_style()).inner_margin(vec2(MARGIN, MARGIN / 2.0));
        let room = (context.content_rect().height() - 7.0 * MARGIN).max(1.0);
        let shown = area.show(context, |ui| {
            let framed = frame.show(ui, |ui| {
                let is_unfolded = self.is_unfolded;
                ui.set_width(if is_unfolded { WIDTH } else { FOLDED_WIDTH });
                self.headline(ui, app)?;
                if !is_unfolded {
                    return Ok(());
                }
                let scroll = ScrollArea::vertical().min_scrolled_height(room).max_height(room);
                scroll.show(ui, |ui| self.body(ui, app)).inner
            });
            framed.inner
        });
        shown.inner
    }

    fn headline(&mut self, ui: &mut Ui, app: &App) -> Result<()> {
        let (fps, is_paused) = (app.get::<Stats>()?.fps, app.get::<Director>()?.is_paused());
        let [median, p99, longest] = self.frame_times.percentiles();
        let row = ui.horizontal(|ui| {
            let (_, icon) = ui.allocate_exact_size(vec2(10.0, 10.0), Sense::hover());
            egui::collapsing_header::paint_default_icon(ui, self.is_unfolded.into(), &icon);
            if is_paused {
                ui.colored_label(ALERT, "paused");
            } else {
                ui.strong(format!("{fps:.0} fps"));
            }
            ui.label(format!("{median:.1} ms"));
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                if self.is_unfolded {
                    ui.label(small(format!("p99 {p99:.1} ms    longest {longest:.1} ms")));
                } else {
                    self.frame_times.show(ui, vec2(48.0, 14.0), 48);
                }
            });
        });
        let row = ui.interact(row.response.rect, ui.scope_id().with("fold"), Sense::click());
        self.is_unfolded ^= row.clicked();
        Ok(())
    }

    fn body(&mut self, ui: &mut Ui, app: &App) -> Result<()> {
        self.frame_times.show_all(ui, vec2(WIDTH, 48.0));
        statistics(ui, app)?;
        ui.separator();
        self.controls.show(ui, app)?;
        self.rewind.show(ui, app)?;
        if let Some(timeline) = self.sampler.timeline() {
            ui.separator();
            self.sampler.is_hovered = ui.scope(|ui| self.timeline_view.show(ui, timeline)).inner;
        }
        ui.add_space(2.0);
        Ok(())
    }
}

fn statistics(ui: &mut Ui, app: &App) -> Result<()> {
    let Stats { visible, draw_calls, upload_bytes, .. } = *app.get()?;
    let figures = [
        ("frame", app.get::<Time>()?.frame().to_string()),
        ("nodes", app.scene().len().to_string()),
        ("visible", visible.to_string()),
        ("draw calls", draw_calls.to_string()),
        ("uploaded", bytes(upload_bytes)),
    ];
    ui.columns(figures.len(), |columns| {
        for (ui, (name, value)) in columns.iter_mut().zip(figures) {
            ui.spacing_mut().item_spacing.y = 0.0;
            ui.label(small(name));
            ui.label(value);
        }
    });
    Ok(())
}

fn small(text: impl Into<String>) -> RichText {
    RichText::new(text).small().weak()
}

fn bytes(count: usize) -> String {
    match count {
        ..1_000 => format!("{count} B"),
        1_000..1_000_000 => format!("{:.1} kB", count as f64 / 1e3),
        _ => format!("{:.1} MB", count as f64 / 1e6),
    }
}

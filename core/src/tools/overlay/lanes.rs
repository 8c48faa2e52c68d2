//! One frame's timeline: a lane for each thread, with the critical path marked.

use std::cmp::Reverse;
use std::mem::take;

use egui::{Align2, Mesh, Painter, Rangef, Rect, Response, Sense, Stroke, Ui, pos2, remap, vec2};

use super::frame_times::milliseconds;
use super::theme::{self, ALERT, PLOT_FILL, SMALL, TEXT, WEAK_TEXT};
use crate::profile::{Cause, Lane, Span, SpanKind, Timeline};

const NAMES_WIDTH: f32 = 52.0;
const LANE_HEIGHT: f32 = 20.0;
/// The most height that all lanes take together. With many threads, each lane gets thinner.
const MAX_HEIGHT: f32 = 180.0;
const MAX_ZOOM: f32 = 1000.0;
/// How many of the critical path's calls are listed.
const LISTED_CALLS: usize = 3;

pub(super) struct TimelineView {
    /// The part of the frame that is in view, where 0 is its start and 1 is its end.
    view: Rangef,
}

impl Default for TimelineView {
    fn default() -> Self {
        Self { view: Rangef::new(0.0, 1.0) }
    }
}

/// Maps spans to rectangles on the screen.
struct Layout {
    plot: Rect,
    lane_height: f32,
    /// The times at the plot's left and right edges, in milliseconds.
    times: Rangef,
}

impl TimelineView {
    /// Draws the timeline, and returns whether the pointer is over it.
    pub(super) fn show(&mut self, ui: &mut Ui, timeline: &Timeline) -> bool {
        let count = timeline.lanes().count() as f32;
        let lane_height = (MAX_HEIGHT / count).floor().clamp(2.0, LANE_HEIGHT);
        let size = vec2(ui.available_width(), count * lane_height + SMALL.size + 3.0);
        let (rect, response) = ui.allocate_exact_size(size, Sense::click_and_drag());
        let plot = Rect::from_min_size(
            rect.min + vec2(NAMES_WIDTH, 0.0),
            vec2(size.x - NAMES_WIDTH, count * lane_height),
        );
        self.navigate(ui, &response, plot);
        let whole = milliseconds(timeline.elapsed()).max(1e-3);
        let times = Rangef::new(self.view.min * whole, self.view.max * whole);
        let layout = Layout { plot, lane_height, times };

        layout.paint_axes(ui.painter(), timeline, rect.left());
        let painter = ui.painter_at(plot);
        layout.paint_spans(&painter, timeline);
        layout.paint_critical_path(&painter, timeline);
        list_longest(ui, timeline);

        let pointer = response.hover_pos();
        let under = spans(timeline).filter(|span| {
            pointer.is_some_and(|at| layout.rect(span).expand2(vec2(0.5, 1.0)).contains(at))
        });
        if let Some(span) = under.min_by_key(|span| span.end - span.start) {
            painter.rect_stroke(layout.rect(&span), 0.0, (1.0, TEXT), egui::StrokeKind::Inside);
            response.on_hover_ui_at_pointer(|ui| describe(ui, timeline, &span));
        }
        pointer.is_some()
    }

    /// The wheel zooms about the pointer, a drag pans, and a double click shows all.
    fn navigate(&mut self, ui: &Ui, response: &Response, plot: Rect) {
        let (mut start, mut span) = (self.view.min, self.view.span());
        if let Some(at) = response.hover_pos() {
            let scrolled = ui.input_mut(|input| take(&mut input.smooth_scroll_delta.y));
            let zoomed =
                (span * frameweave_render::math::exp(-scrolled / 150.0)).clamp(1.0 / MAX_ZOOM, 1.0);
            start += (span - zoomed) * (at.x - plot.left()) / plot.width();
            span = zoomed;
        }
        start = (start - span * response.drag_delta().x / plot.width()).clamp(0.0, 1.0 - span);
        self.view = Rangef::new(start, start + span);
        if response.double_clicked() {
            *self = Self::default();
        }
    }
}

impl Layout {
    fn row(&self, lane: Lane) -> Rangef {
        let top = self.plot.top() + lane.index() as f32 * self.lane_height;
        Rangef::new(top, top + self.lane_height - (self.lane_height / 10.0).ceil())
    }

    /// The rectangle of `span`. It is at least one point wide, so that short spans stay visible.
    fn rect(&self, span: &Span<'_>) -> Rect {
        let [left, right] = [span.start, span.end]
            .map(|time| remap(milliseconds(time), self.times, self.plot.x_range()));
        Rect::from_x_y_ranges(left..=right.max(left + 1.0), self.row(span.lane))
    }

    fn paint_axes(&self, painter: &Painter, timeline: &Timeline, left: f32) {
        let named_every = (SMALL.size / self.lane_height).ceil() as usize;
        for lane in timeline.lanes() {
            let row = self.row(lane);
            painter.rect_filled(Rect::from_x_y_ranges(self.plot.x_range(), row), 0.0, PLOT_FILL);
            if lane.index() % named_every == 0 {
                painter.text(pos2(left, row.center()), Align2::LEFT_CENTER, lane, SMALL, WEAK_TEXT);
            }
        }
        for (share, align) in
            [(0.0, Align2::LEFT_TOP), (0.5, Align2::CENTER_TOP), (1.0, Align2::RIGHT_TOP)]
        {
            let (at, time) = (self.plot.lerp_inside([share, 1.0]), egui::lerp(self.times, share));
            painter.text(at, align, format!("{time:.2} ms"), SMALL, WEAK_TEXT);
        }
    }

    fn paint_spans(&self, painter: &Painter, timeline: &Timeline) {
        let mut mesh = Mesh::default();
        for span in spans(timeline) {
            let (mut rect, mut color) = (self.rect(&span), theme::color(span.color));
            if span.kind == SpanKind::Chunk {
                // Chunks fill only the bottom of the lane, so that their call shows above them.
                rect.min.y = egui::lerp(rect.y_range(), 0.7).floor();
                color = color.lerp_to_gamma(TEXT, 0.35);
            }
            if rect.width() > 3.0 {
                rect.max.x -= 1.0;
            }
            if rect.intersects(self.plot) {
                mesh.add_colored_rect(rect, color);
            }
        }
        painter.add(mesh);

        for call in timeline.calls().filter(|_| self.lane_height >= LANE_HEIGHT) {
            let room = self.rect(&call).intersect(self.plot).shrink2(vec2(3.0, 0.0));
            if room.width() > 2.0 * SMALL.size {
                let (painter, at) = (painter.with_clip_rect(room), room.min + vec2(0.0, 1.0));
                painter.text(at, Align2::LEFT_TOP, name(call.path), SMALL, TEXT);
            }
        }
    }

    /// Draws a line along the top of each call on the critical path, and a thin one to the next.
    fn paint_critical_path(&self, painter: &Painter, timeline: &Timeline) {
        let mut last = None;
        for (call, _) in timeline.critical_path() {
            let rect = self.rect(&call).translate(vec2(0.0, 1.0));
            painter.hline(rect.x_range(), rect.top(), Stroke::new(2.0, ALERT));
            if let Some(from) = last.replace(rect.right_top()) {
                painter.line_segment([from, rect.left_top()], Stroke::new(0.6, ALERT));
            }
        }
    }
}

fn spans(timeline: &Timeline) -> impl Iterator<Item = Span<'_>> {
    timeline.calls().chain(timeline.chunks())
}

/// The last part of a job's path, without the modules of a type.
fn name(path: &str) -> &str {
    path.rsplit(['/', ':']).next().unwrap_or(path)
}

fn length(span: &Span<'_>) -> String {
    format!("{:.3} ms", milliseconds(span.end - span.start))
}

fn list_longest(ui: &mut Ui, timeline: &Timeline) {
    let calls = timeline.critical_path().map(|(call, _)| call);
    let mut calls: Vec<_> = calls.filter(|call| call.kind != SpanKind::Wait).collect();
    calls.sort_by_key(|call| Reverse(call.end - call.start));
    ui.label(egui::RichText::new("Longest on the critical path").small().color(ALERT));
    ui.spacing_mut().item_spacing.y = 0.0;
    ui.spacing_mut().interact_size.y = SMALL.size + 4.0;
    for call in calls.iter().take(LISTED_CALLS) {
        ui.horizontal(|ui| {
            let (swatch, _) = ui.allocate_exact_size(vec2(8.0, 8.0), Sense::hover());
            ui.painter().rect_filled(swatch, 2.0, theme::color(call.color));
            egui::Sides::new().shrink_left().truncate().show(
                ui,
                |ui| ui.small(call.path),
                |ui| ui.small(length(call)),
            );
        });
    }
}

fn describe(ui: &mut Ui, timeline: &Timeline, span: &Span<'_>) {
    let kind = match span.kind {
        SpanKind::Chunk => "chunk",
        SpanKind::Wait => "wait",
        SpanKind::Condition => "condition",
        _ => "call",
    };
    ui.strong(span.path);
    ui.weak(format!("A {kind} of {} on {}", length(span), span.lane));
    match timeline.critical_path().find(|(call, _)| call == span) {
        Some((_, Cause::Start)) => drop(ui.colored_label(ALERT, "Starts the critical path")),
        Some((_, cause)) => drop(ui.colored_label(ALERT, format!("Critical; waited for {cause}"))),
        None => {}
    }
}

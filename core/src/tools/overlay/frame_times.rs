//! The graph of how long recent frames took.

use std::time::Duration;

use egui::{Align2, Mesh, Rect, Sense, Stroke, Ui, Vec2, pos2};

use super::theme::{ACCENT, ALERT, BORDER, PLOT_FILL, SMALL, WEAK_TEXT};

const FRAMES: usize = 180;
/// A frame that takes more than this many times the median is drawn in the alert colour.
const SLOW: f32 = 1.5;

/// The durations of the most recent frames, in milliseconds.
pub(super) struct FrameTimes {
    /// The durations, newest last. Only the last `len` have been filled.
    all: [f32; FRAMES],
    len: usize,
}

impl Default for FrameTimes {
    fn default() -> Self {
        Self { all: [0.0; FRAMES], len: 0 }
    }
}

impl FrameTimes {
    pub(super) fn push(&mut self, time: Duration) {
        self.all.rotate_left(1);
        self.all[FRAMES - 1] = milliseconds(time);
        self.len = FRAMES.min(self.len + 1);
    }

    /// The median, the 99th percentile and the longest.
    pub(super) fn percentiles(&self) -> [f32; 3] {
        let mut all = self.all;
        let sorted = &mut all[FRAMES - self.len.max(1)..];
        sorted.sort_unstable_by(f32::total_cmp);
        [50, 99, 100].map(|percent| sorted[(sorted.len() * percent).div_ceil(100) - 1])
    }

    /// Draws the newest `count` frames, with a scale if `size` has room for one.
    pub(super) fn show(&self, ui: &mut Ui, size: Vec2, count: usize) {
        let (rect, _) = ui.allocate_exact_size(size, Sense::hover());
        let (painter, [median, ..]) = (ui.painter_at(rect), self.percentiles());
        painter.rect_filled(rect, 2.0, PLOT_FILL);
        // Scales to the median, not the maximum, so that one hitch does not flatten the other bars.
        let top = round_up(2.0 * median);
        let width = rect.width() / count as f32;
        let mut bars = Mesh::default();
        for (age, &time) in self.all.iter().rev().take(count).enumerate() {
            let right = rect.right() - age as f32 * width;
            let height = rect.height() * (time / top).min(1.0);
            let bar = Rect::from_min_max(
                pos2(right - width, rect.bottom() - height),
                pos2(right, rect.bottom()),
            );
            let color =
                if time > SLOW * median { ALERT.lerp_to_gamma(PLOT_FILL, 0.25) } else { ACCENT };
            bars.add_colored_rect(bar, color);
        }
        let has_scale = size.y > 3.0 * SMALL.size;
        if has_scale {
            painter.hline(rect.x_range(), rect.center().y, Stroke::new(1.0, BORDER));
        }
        painter.add(bars);
        if has_scale {
            let label = painter.layout_no_wrap(format!("{top} ms"), SMALL, WEAK_TEXT);
            let place = Align2::LEFT_TOP.align_size_within_rect(label.size(), rect.shrink(2.0));
            painter.rect_filled(place.expand(2.0), 2.0, PLOT_FILL);
            painter.galley(place.min, label, WEAK_TEXT);
        }
    }

    /// Draws all the frames that are kept.
    pub(super) fn show_all(&self, ui: &mut Ui, size: Vec2) {
        self.show(ui, size, FRAMES);
    }
}

pub(super) fn milliseconds(time: Duration) -> f32 {
    time.as_secs_f32() * 1e3
}

/// Rounds up to 1, 2 or 5 times a power of ten, so that the graph's scale seldom changes.
fn round_up(time: f32) -> f32 {
    let steps = (0..6).flat_map(|power| [1, 2, 5].map(|digit| digit * 10_u32.pow(power)));
    steps.map(|tenths| tenths as f32 / 10.0).find(|&step| step >= time).unwrap_or(time)
}

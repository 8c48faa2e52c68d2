//! The overlay's colours and sizes.

use egui::{Color32, Context, FontId, Shadow, Stroke, TextStyle, Theme};

const BACKGROUND: Color32 = Color32::from_rgb(0x16, 0x19, 0x20);
/// The background of graphs.
pub(super) const PLOT_FILL: Color32 = Color32::from_rgb(0x0c, 0x0e, 0x13);
pub(super) const BORDER: Color32 = Color32::from_rgb(0x30, 0x36, 0x44);
pub(super) const WEAK_TEXT: Color32 = Color32::from_rgb(0x8e, 0x98, 0xab);
pub(super) const TEXT: Color32 = Color32::from_rgb(0xe4, 0xe8, 0xf0);
pub(super) const ACCENT: Color32 = Color32::from_rgb(0x4c, 0xa6, 0xe8);
/// Marks the critical path and slow frames. No phase has this colour.
pub(super) const ALERT: Color32 = Color32::from_rgb(0xff, 0xe0, 0x66);

pub(super) const SMALL: FontId = FontId::proportional(11.0);

pub(super) fn apply(context: &Context) {
    context.set_theme(Theme::Dark);
    context.global_style_mut(|style| {
        style.animation_time = 0.0;
        style.interaction.selectable_labels = false;
        style.interaction.tooltip_delay = 0.0;
        style.interaction.show_tooltips_only_when_still = false;
        style.text_styles.insert(TextStyle::Small, SMALL);
        style.text_styles.insert(TextStyle::Heading, FontId::proportional(14.0));
        style.spacing.item_spacing = egui::vec2(8.0, 5.0);

        let visuals = &mut style.visuals;
        (visuals.window_fill, visuals.extreme_bg_color) = (BACKGROUND, PLOT_FILL);
        (visuals.window_stroke, visuals.window_shadow) = (Stroke::new(1.0, BORDER), Shadow::NONE);
        (visuals.slider_trailing_fill, visuals.weak_text_color) = (true, Some(WEAK_TEXT));
        visuals.selection.bg_fill = ACCENT.lerp_to_gamma(BACKGROUND, 0.35);
        let widgets = &mut visuals.widgets;
        (widgets.noninteractive.fg_stroke.color, widgets.inactive.fg_stroke.color) = (TEXT, TEXT);
        (widgets.inactive.bg_fill, widgets.inactive.weak_bg_fill) = (BORDER, BORDER);
        (widgets.noninteractive.bg_stroke.color, widgets.open.weak_bg_fill) = (BORDER, BORDER);
    });
}

/// Converts `0xRRGGBB` to an egui colour.
pub(super) fn color(rgb: u32) -> Color32 {
    let [_, red, green, blue] = rgb.to_be_bytes();
    Color32::from_rgb(red, green, blue)
}

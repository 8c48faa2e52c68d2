//! The overlay's colours and sizes.

use egui::{Color32, Context, FontId, Shadow, Stroke, TextStyle, Theme};

const PAPER: Color32 = Color32::from_rgb(0x16, 0x19, 0x20);
/// Behind graphs.
pub(super) const WELL: Color32 = Color32::from_rgb(0x0c, 0x0e, 0x13);
pub(super) const RULE: Color32 = Color32::from_rgb(0x30, 0x36, 0x44);
pub(super) const FAINT: Color32 = Color32::from_rgb(0x8e, 0x98, 0xab);
pub(super) const INK: Color32 = Color32::from_rgb(0xe4, 0xe8, 0xf0);
pub(super) const ACCENT: Color32 = Color32::from_rgb(0x4c, 0xa6, 0xe8);
/// The critical path and slow frames. No phase has this colour.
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
        (visuals.window_fill, visuals.extreme_bg_color) = (PAPER, WELL);
        (visuals.window_stroke, visuals.window_shadow) = (Stroke::new(1.0, RULE), Shadow::NONE);
        (visuals.slider_trailing_fill, visuals.weak_text_color) = (true, Some(FAINT));
        visuals.selection.bg_fill = ACCENT.lerp_to_gamma(PAPER, 0.35);
        let widgets = &mut visuals.widgets;
        (widgets.noninteractive.fg_stroke.color, widgets.inactive.fg_stroke.color) = (INK, INK);
        (widgets.inactive.bg_fill, widgets.inactive.weak_bg_fill) = (RULE, RULE);
        (widgets.noninteractive.bg_stroke.color, widgets.open.weak_bg_fill) = (RULE, RULE);
    });
}

/// From `0xRRGGBB`.
pub(super) fn color(rgb: u32) -> Color32 {
    let [_, red, green, blue] = rgb.to_be_bytes();
    Color32::from_rgb(red, green, blue)
}

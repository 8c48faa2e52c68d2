//! An app with an overlay, whose widgets are found as a screen reader finds them.

use std::sync::{Arc, Mutex};

use egui::accesskit::{Node, Rect, Role};
use frameweave::overlay::{Overlay, egui};
use frameweave::prelude::*;

use crate::apps::run;

pub(super) const LEFT_DOWN: InputEvent = InputEvent::Button { button: Button::Left, pressed: true };
pub(super) const LEFT_UP: InputEvent = InputEvent::Button { button: Button::Left, pressed: false };
/// A pixel that no panel covers.
pub(super) const BESIDE: Vec2 = Vec2::new(640.0, 700.0);
/// Enough frames for egui to measure a new window, and for an edit to take effect and show.
const SETTLE: usize = 4;

/// The widgets of egui's last pass.
#[derive(Clone, Default)]
struct Widgets(Arc<Mutex<Vec<Node>>>);

impl egui::Plugin for Widgets {
    fn debug_name(&self) -> &'static str {
        "widgets"
    }

    fn output_hook(&mut self, _: &egui::Context, output: &mut egui::FullOutput) {
        let tree = output.platform_output.accesskit_update.take();
        let nodes = tree.into_iter().flat_map(|tree| tree.nodes);
        *self.0.lock().unwrap() = nodes.map(|(_, node)| node).collect();
    }
}

pub(super) struct Desk {
    pub(super) app: App,
    widgets: Widgets,
}

impl Desk {
    pub(super) fn new(mut app: App, overlay: Overlay) -> Self {
        let widgets = Widgets::default();
        let mut plugin = Some(widgets.clone());
        app.set_overlay(overlay.panel("Reader", move |ui, _| {
            if let Some(plugin) = plugin.take() {
                ui.ctx().enable_accesskit();
                ui.ctx().add_plugin(plugin);
            }
            Ok(())
        }));
        run(&mut app, SETTLE);
        Self { app, widgets }
    }

    /// Runs a frame with `events`, and returns those that reached the scene.
    pub(super) fn send(&mut self, events: impl IntoIterator<Item = InputEvent>) -> Vec<InputEvent> {
        events.into_iter().for_each(|event| self.app.send_input(event));
        run(&mut self.app, 1);
        self.app.get::<Input>().unwrap().events().to_vec()
    }

    #[track_caller]
    pub(super) fn click(&mut self, text: &str) {
        self.click_at(self.find(text));
    }

    pub(super) fn click_at(&mut self, pixel: Vec2) {
        self.send([InputEvent::CursorMoved(pixel), LEFT_DOWN]);
        self.send([LEFT_UP]);
        run(&mut self.app, SETTLE);
    }

    pub(super) fn shows(&self, text: &str) -> bool {
        self.bounds(says(text)).is_some()
    }

    /// The middle of the widget that says `text`.
    #[track_caller]
    pub(super) fn find(&self, text: &str) -> Vec2 {
        let Some(bounds) = self.bounds(says(text)) else { panic!("nothing says {text:?}") };
        self.pixel((bounds.x0 + bounds.x1) / 2.0, (bounds.y0 + bounds.y1) / 2.0)
    }

    /// The left end of the slider that goes from `least`.
    pub(super) fn slider_start(&self, least: f64) -> Vec2 {
        let is_it =
            |node: &Node| node.role() == Role::Slider && node.min_numeric_value() == Some(least);
        let bounds = self.bounds(is_it).expect("there is no such slider");
        self.pixel(bounds.x0 + 2.0, (bounds.y0 + bounds.y1) / 2.0)
    }

    fn bounds(&self, is_wanted: impl Fn(&Node) -> bool) -> Option<Rect> {
        self.widgets.0.lock().unwrap().iter().filter(|node| is_wanted(node)).find_map(Node::bounds)
    }

    fn pixel(&self, x: f64, y: f64) -> Vec2 {
        Vec2::new(x as f32, y as f32) * self.app.get::<Viewport>().unwrap().scale()
    }
}

fn says(text: &str) -> impl Fn(&Node) -> bool {
    move |node| node.role() != Role::TextRun && node.label().or(node.value()) == Some(text)
}

//! The main camera. It tours the walls until the player first touches a control.

use frameweave::math;
use frameweave::prelude::*;

use super::minimap::Pointed;
use super::reticle;
use crate::scenes::demos::siege::map::{Layout, Map};

const FURTHEST: f32 = 0.125;
const NEAREST: f32 = 3.0;
/// In logical pixels a second.
const PAN_SPEED: f32 = 900.0;
/// In notches of the wheel a second.
const ZOOM_SPEED: f32 = 8.0;
/// In units a second.
const TOUR_SPEED: f32 = 50.0;

/// The resource that says what the main camera shows.
pub(super) struct View {
    pub(super) centre: Vec2,
    pub(super) zoom: f32,
    is_touring: bool,
}

impl View {
    /// The scale at which a label keeps its size on the screen, up to the `most` at which it does
    /// not hide the battle.
    pub(super) fn label_scale(&self, most: f32) -> Vec3 {
        Vec3::splat(self.zoom.recip().min(most))
    }

    fn tour(&mut self, layout: Layout, time: &Time) {
        let seconds = time.elapsed().as_secs_f32();
        let ahead = tour_stop(layout, seconds);
        self.centre = self.centre.lerp(ahead, time.delta().min(1.0));
        self.zoom = 0.9 * math::exp(0.5 * math::sin(seconds / 6.0));
    }

    fn pan_and_zoom(&mut self, input: &Input, pointed: Pointed, seconds: f32, scale: f32) {
        let either = |keys: [Key; 2]| f32::from(keys.into_iter().any(|key| input.held(key)));
        let keys = Vec2::new(
            either([Key::ArrowRight, Key::D]) - either([Key::ArrowLeft, Key::A]),
            either([Key::ArrowUp, Key::W]) - either([Key::ArrowDown, Key::S]),
        );
        let keys = input.gamepads().fold(keys, |sum, pad| sum + pad.left_stick());
        self.centre += keys * PAN_SPEED * seconds / self.zoom;
        if input.held(Button::Middle) {
            self.centre += input.motion() * Vec2::new(-1.0, 1.0) / (self.zoom * scale);
        }

        let notches = input.gamepads().map(|pad| pad.right_stick().y * ZOOM_SPEED * seconds);
        let zoom = (self.zoom * math::powf(1.2, input.wheel().y + notches.sum::<f32>()))
            .clamp(FURTHEST, NEAREST);
        match pointed {
            // The point under the cursor stays there.
            Pointed::Field(at) => self.centre += (at - self.centre) * (1.0 - self.zoom / zoom),
            Pointed::Minimap(at) if input.held(Button::Left) => self.centre = at,
            Pointed::Minimap(_) | Pointed::Nothing => {}
        }
        self.zoom = zoom;
    }
}

/// The point of the tour after this long. It starts in front of the first breach.
fn tour_stop(layout: Layout, seconds: f32) -> Vec2 {
    let start = 1.3 / layout.lanes().count() as f32;
    let wall = layout.along_walls((start + seconds * TOUR_SPEED / (8.0 * layout.wall())).fract());
    wall + layout.lane_near(wall).outward * 110.0
}

pub(super) fn install(app: &mut App, map: &Map) {
    app.insert(View { centre: tour_stop(map.layout, 0.0), zoom: 0.9, is_touring: true });
    app.scene_mut().camera_mut().background = Color::hex(0x141c18);
}

pub(super) fn steer(
    (time, input, viewport): (Read<Time>, Read<Input>, Read<Viewport>),
    map: Read<Map>,
    pointed: Read<Pointed>,
    mut view: Write<View>,
    mut cameras: Cameras,
) {
    let is_deliberate = |event: &InputEvent| {
        matches!(event, InputEvent::Key { .. } | InputEvent::Button { .. } | InputEvent::Wheel(_))
    };
    view.is_touring &= !input.events().iter().any(is_deliberate) && !reticle::is_pad_used(&input);
    if view.is_touring {
        view.tour(map.layout, &time);
    } else {
        let seconds = time.unscaled_delta().as_secs_f32().min(0.1);
        view.pan_and_zoom(&input, *pointed, seconds, viewport.scale());
    }
    let slack = (map.layout.edge() - viewport.logical_size() / (2.0 * view.zoom)).max(Vec2::ZERO);
    view.centre = view.centre.clamp(-slack, slack);
    let camera = cameras.main_mut();
    (camera.position, camera.zoom) = (view.centre.extend(0.0), view.zoom);
}

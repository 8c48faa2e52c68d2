//! A camera that circles a point, by itself or under the mouse.

use frameweave::math;
use frameweave::prelude::*;

pub(crate) const CONTROLS: &str =
    "drag to orbit; right-drag to pan; wheel zooms; Space stops or starts the drift; Escape quits";

/// The vertical field of view, in radians.
const FIELD_OF_VIEW: f32 = 0.7;
/// How fast the camera circles by itself, in radians a second.
const DRIFT: f32 = 0.06;
/// How far a drag over the view's whole height turns the camera, in radians.
const DRAG: f32 = 3.0;

/// Steers the main camera.
pub(crate) struct Orbit {
    target: Vec3,
    /// The radius of the sphere around the target that fills the view at zoom 1.
    radius: f32,
    zoom: f32,
    yaw: f32,
    /// How far the camera looks down, in radians.
    pitch: f32,
    drifts: bool,
}

impl Orbit {
    /// Frames a sphere from the +z side, looking down by `pitch` radians.
    pub(crate) fn around(target: Vec3, radius: f32, pitch: f32) -> Self {
        Self { target, radius, zoom: 1.0, yaw: 0.0, pitch, drifts: true }
    }

    /// Replaces the main camera, and adds the jobs that steer it. The camera moves in
    /// `PreLateUpdate/camera`.
    pub(crate) fn install(self, app: &mut App, background: Color) -> Result<()> {
        let mut camera = Camera::perspective(FIELD_OF_VIEW);
        (camera.background, camera.msaa) = (background, true);
        *app.scene_mut().camera_mut() = camera;
        app.insert(self);
        app.add_job(Phase::PreUpdate, "controls", control)?;
        app.add_job(Phase::PreLateUpdate, "camera", aim_camera)
    }

    /// The point that the camera looks at.
    pub(crate) fn target(&self) -> Vec3 {
        self.target
    }

    /// The camera's rotation about the vertical axis.
    pub(crate) fn heading(&self) -> Quat {
        math::quat_from_rotation_y(self.yaw)
    }

    fn rotation(&self) -> Quat {
        math::quat_mul(self.heading(), math::quat_from_rotation_x(-self.pitch))
    }
}

fn control(
    input: Read<Input>,
    time: Read<Time>,
    viewport: Read<Viewport>,
    mut orbit: Write<Orbit>,
    mut director: Write<Director>,
) {
    let drag = input.motion() / viewport.size().y.max(1.0);
    if input.held(Button::Left) {
        orbit.yaw -= drag.x * DRAG;
        orbit.pitch = (orbit.pitch + drag.y * DRAG).clamp(-1.5, 1.5);
    } else if input.held(Button::Right) {
        let aside = Vec3::new(-drag.x, drag.y, 0.0) * 2.0 * orbit.radius / orbit.zoom;
        orbit.target = orbit.target + math::quat_mul_vec3(orbit.rotation(), aside);
    } else if orbit.drifts {
        orbit.yaw = (orbit.yaw + DRIFT * time.delta()) % std::f32::consts::TAU;
    }
    orbit.zoom = (orbit.zoom * math::powf(1.15, input.wheel().y)).clamp(0.05, 1000.0);
    orbit.drifts ^= input.just_pressed(Key::Space);
    if input.just_pressed(Key::Escape) {
        director.end();
    }
}

/// Places the camera so that the sphere fits a view of any shape, and scales the depth range to the
/// sphere.
fn aim_camera(orbit: Read<Orbit>, viewport: Read<Viewport>, mut scene: Write<Scene>) {
    let size = viewport.size().max(Vec2::ONE);
    let half_angle = math::atan(math::tan(FIELD_OF_VIEW / 2.0) * size.min_element() / size.y);
    let distance = orbit.radius / math::sin(half_angle) / orbit.zoom;
    let camera = scene.camera_mut();
    camera.rotation = orbit.rotation();
    camera.position = orbit.target + math::quat_mul_vec3(camera.rotation, Vec3::Z) * distance;
    (camera.near, camera.far) = (distance / 1000.0, distance + orbit.radius * 100.0);
}

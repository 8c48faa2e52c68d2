//! Fitting the arena and its text to a view of any size and pixel density.

use frameweave::prelude::*;

use crate::setup::HALF_VIEW;

/// Logical pixels to a unit, with the whole arena in sight.
fn zoom(viewport: Viewport) -> f32 {
    (viewport.logical_size().max(Vec2::ONE) / (HALF_VIEW * 2.0)).min_element()
}

/// Keeps the main camera on the arena, and on nothing beyond it.
struct Framing(Viewport);

impl Framing {
    fn aim(camera: &mut Camera, viewport: Viewport) {
        camera.zoom = zoom(viewport);
        let reach = HALF_VIEW * camera.zoom / viewport.logical_size().max(Vec2::ONE);
        camera.area = Rect::new(0.5 - reach, 0.5 + reach);
    }
}

impl Behaviour for Framing {
    const TOUCHES: Columns = Columns::NONE;

    fn reads(reads: &mut Reads) {
        reads.add::<Viewport>();
    }

    fn late_update(&mut self, _: &mut NodeMut, frame: &Frame) {
        let viewport = *frame.get::<Viewport>();
        if std::mem::replace(&mut self.0, viewport) != viewport {
            frame.commands().edit(move |scene| Self::aim(scene.camera_mut(), viewport));
        }
    }
}

/// Gives a scene one camera for the arena and one for captions.
pub(super) fn frame(scene: &mut Scene, viewport: Viewport) {
    Framing::aim(scene.camera_mut(), viewport);
    scene.spawn().behaviour(Framing(viewport));
    let mut screen = Camera::screen();
    screen.anchor = Vec2::splat(0.5);
    scene.add_camera(screen);
}

/// Text over the arena. It is set anew for each size of view, since a zoom would blur it.
#[derive(Clone)]
pub(super) struct Caption {
    label: Label,
    /// In the arena's units, as is `place`.
    size: f32,
    place: Vec2,
    set_for: Option<Viewport>,
}

impl Caption {
    pub(super) fn new(label: Label, size: f32, place: Vec2) -> Self {
        Self { label, size, place, set_for: None }
    }

    pub(super) fn spawn(mut self, scene: &mut Scene, viewport: Viewport) -> NodeEdit<'_> {
        let (label, position) = self.set(viewport);
        scene.spawn().mask(Mask::SCREEN).at(position).label(label).behaviour(self)
    }

    /// Its label, and a position on a corner of a pixel.
    fn set(&mut self, viewport: Viewport) -> (Label, Vec2) {
        self.set_for = Some(viewport);
        let (zoom, centre) = (zoom(viewport), viewport.size() / 2.0);
        let pixel = (centre + self.place * zoom * viewport.scale()).round();
        (self.label.clone().size(self.size * zoom), (pixel - centre) / viewport.scale())
    }
}

impl Behaviour for Caption {
    const TOUCHES: Columns = Columns::NONE;

    fn reads(reads: &mut Reads) {
        reads.add::<Viewport>();
    }

    fn late_update(&mut self, node: &mut NodeMut, frame: &Frame) {
        let viewport = *frame.get::<Viewport>();
        if self.set_for != Some(viewport) {
            let (label, position) = self.set(viewport);
            frame.commands().edit_node(node.id(), move |node| {
                node.at(position).label(label);
            });
        }
    }
}

//! Makes up the edits.

use frameweave::prelude::*;

use super::edits::{Edit, Figure, LAYERS, Property};
use super::reference::Reference;

pub(super) struct Script {
    pub(super) history: Vec<Edit>,
    pub(super) reference: Reference,
    random: Random,
    texture: TextureId,
    cube: MeshId,
    velocity: Vec3,
}

impl Script {
    pub(super) fn new(seed: u64, texture: TextureId, cube: MeshId) -> Self {
        let (history, mut reference) = (Vec::new(), Reference::default());
        reference.cameras.push(Camera::default());
        let (random, velocity) = (Random::new(seed, 0), Vec3::ZERO);
        let mut script = Self { history, reference, random, texture, cube, velocity };
        let mut deep = Camera::perspective(1.0);
        (deep.position.z, deep.far, deep.area.min) = (70.0, 120.0, Vec2::splat(0.5));
        deep.look_at(Vec3::new(10.0, 20.0, 0.0), Vec3::Y);
        script.make(Edit::AddCamera(deep));
        script.make(Edit::AddCamera(Camera::screen()));
        script
    }

    pub(super) fn spawn(&mut self) {
        let parent = (self.below(3) == 0 && !self.reference.living.is_empty()).then(|| self.node());
        self.make(Edit::Spawn(parent));
        let node = self.reference.nodes.len() - 1;
        let (transform, figure) = (self.transform(node), self.figure(node));
        self.make(Edit::Set(node, Property::Transform(transform)));
        self.make(Edit::Set(node, Property::Figure(figure)));
        match self.below(8) {
            0 | 1 => self.restyle(node),
            2 => self.make(Edit::Set(node, Property::LocalZ(-1))),
            _ => {}
        }
    }

    /// The cameras slide for the first 70 frames, and then do anything. Stretches of frames leave
    /// the tree alone, or all nodes, since such edits make the visit forget what it knew.
    pub(super) fn advance(&mut self, frame: usize) {
        for _ in 0..[0, 6, 1, 30][frame / 5 % 4] {
            let node = self.node();
            match self.below(if frame % 10 == 9 { 8 } else { 4 }) {
                0..4 => self.restyle(node),
                _ => self.rearrange(node),
            }
        }
        if frame.is_multiple_of(23) {
            self.velocity = self.vector(1.5).with_z(0.1);
        }
        for index in 0..self.reference.cameras.len() {
            let mut camera = self.reference.cameras[index];
            camera.position += self.velocity * [1.0, 0.3, 0.0, 1.0][frame / 9 % 4];
            if frame >= 70 && self.below(4) == 0 {
                self.disturb(&mut camera, index);
            }
            self.make(Edit::SetCamera(index, camera));
        }
        match (frame, self.reference.cameras[0]) {
            (90 | 130, mut inset) => {
                (inset.area.max, inset.mask) = (Vec2::splat(0.25), Mask::ALL);
                self.make(Edit::AddCamera(inset));
            }
            (110, _) => self.make(Edit::RemoveCamera(2)),
            _ => {}
        }
    }

    fn disturb(&mut self, camera: &mut Camera, index: usize) {
        match self.below(9) {
            0 | 1 => camera.position = self.vector(60.0).with_z(camera.position.z),
            2 | 3 => camera.zoom = self.random.range(0.6..1.5),
            4 | 5 => camera.rotation *= Quat::from_scaled_axis(self.vector(0.2)),
            6 => camera.mask = Mask::WORLD.union(LAYERS[self.below(3)]),
            7 if index > 0 => camera.enabled = !camera.enabled,
            _ => camera.order = self.below(2) as i32,
        }
    }

    fn rearrange(&mut self, node: usize) {
        let (parent, z) = ((self.below(2) == 0).then(|| self.node()), self.below(3) as i32 - 1);
        let is_new = parent != self.reference.nodes[node].parent;
        match self.below(4) {
            0 => self.make(Edit::Despawn(node)),
            1 if is_new && !self.reference.is_within(parent, node) => {
                self.make(Edit::Reparent(node, parent));
            }
            2 => self.make(Edit::Set(node, Property::LocalZ(z))),
            _ => (0..3).for_each(|_| self.spawn()),
        }
    }

    fn restyle(&mut self, node: usize) {
        let is_cube = matches!(self.reference.nodes[node].figure, Some(Figure::Cube(..)));
        let property = match self.below(16) {
            _ if self.reference.nodes[node].instances.is_some() && self.below(2) == 0 => {
                self.fill()
            }
            0 if !is_cube => Property::Label(self.below(1000).to_string()),
            1 => {
                self.make(Edit::Set(node, Property::Batch));
                self.fill()
            }
            2 => Property::Nothing,
            3 => Property::Visible(self.below(2) == 0),
            4 | 5 => Property::Tint(self.color().with_alpha([1.0, 0.6][self.below(2)])),
            6 | 7 => Property::Layer(self.below(4).checked_sub(1)),
            8 => {
                let rect = Rect::new(self.vector(3.0).truncate(), self.vector(3.0).truncate());
                Property::Clip((self.below(4) > 0).then_some(rect))
            }
            9 | 10 => Property::GlobalZ(self.below(5) as f32 - 2.0),
            11 => Property::Figure(self.figure(node)),
            12 if self.below(4) == 0 => {
                Property::Transform(Transform { translation: Vec3::NAN, ..Transform::IDENTITY })
            }
            _ => Property::Transform(self.transform(node)),
        };
        self.make(Edit::Set(node, property));
    }

    fn fill(&mut self) -> Property {
        let count = [0, 3, 3, 20][self.below(4)];
        Property::Fill((0..count).map(|_| self.vector(4.0)).collect())
    }

    fn transform(&mut self, node: usize) -> Transform {
        let is_root = self.reference.nodes[node].parent.is_none();
        let (reach, scale) =
            if is_root { (Vec3::new(150.0, 150.0, 20.0), 3.0) } else { (Vec3::ONE, 1.0) };
        let mirror = Vec3::new(if self.below(4) == 0 { -1.0 } else { 1.0 }, 1.0, 1.0);
        Transform {
            translation: self.vector(1.0) * reach,
            rotation: Quat::from_scaled_axis(self.vector(1.0)),
            scale: (self.vector(0.2) + 1.0) * mirror * scale,
        }
    }

    fn figure(&mut self, node: usize) -> Figure {
        let (texture, color) = ([TextureId::WHITE, self.texture][self.below(2)], self.color());
        let blend = [Blend::Alpha, Blend::Additive, Blend::Opaque, Blend::Cutout][self.below(4)];
        if self.below(4) == 0 && !self.reference.nodes[node].has_label {
            return Figure::Cube(Mesh::new(self.cube).texture(texture).color(color), blend);
        }
        // Neighbours of one size take a path of their own through the visit.
        let spread = [0.0, 0.0, 0.5][self.below(3)];
        let size = self.vector(1.0).truncate() * spread + 1.2;
        let blend = if blend == Blend::Additive { blend } else { Blend::Alpha };
        Figure::Sprite(Sprite::new(texture, size).color(color).blend(blend), size)
    }

    fn make(&mut self, edit: Edit) {
        self.reference.apply(&edit);
        self.history.push(edit);
    }

    fn node(&mut self) -> usize {
        let index = self.below(self.reference.living.len());
        self.reference.living[index]
    }

    fn color(&mut self) -> Color {
        Color::hsv(self.random.range(0.0..1.0), 0.5, 1.0)
    }

    fn vector(&mut self, most: f32) -> Vec3 {
        Vec3::from([(); 3].map(|()| self.random.range(-most..most)))
    }

    fn below(&mut self, count: usize) -> usize {
        self.random.below(count)
    }
}

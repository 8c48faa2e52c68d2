//! A renderer with a view whose units are pixels, from the bottom left.

use frameweave_jobs::Workers;
use frameweave_render::raw::Passes;
use frameweave_render::{
    Backend, Blend, Color, DrawList, Filter, Fonts, Image, Look, Material, Meshes, Packet, Quad,
    Renderer, TextureId, Textures, View,
};
use glam::{Mat4, UVec2, Vec3};

/// A row of this many pixels needs padding when it is read back.
pub(crate) const SIDE: u32 = 20;
pub(crate) const RED: [u8; 4] = [255, 0, 0, 255];
pub(crate) const GREEN: [u8; 4] = [0, 255, 0, 255];
pub(crate) const BLUE: [u8; 4] = [0, 0, 255, 255];
pub(crate) const BLACK: [u8; 4] = [0, 0, 0, 255];

pub(crate) struct Stage {
    pub(crate) renderer: Renderer,
    pub(crate) packet: Packet,
    pub(crate) textures: Textures,
    pub(crate) meshes: Meshes,
    pub(crate) fonts: Fonts,
    pub(crate) passes: Passes,
    /// One for each view.
    lists: Vec<DrawList>,
    materials: Vec<Material>,
}

pub(crate) fn renderer(backend: Backend) -> Renderer {
    Renderer::headless(backend, UVec2::splat(SIDE)).unwrap()
}

pub(crate) fn square(left: f32, bottom: f32, side: f32) -> Quad {
    Quad { x: Vec3::X * side, y: Vec3::Y * side, origin: Vec3::new(left, bottom, 0.5) }
}

pub(crate) fn whole_view() -> Quad {
    square(0.0, 0.0, SIDE as f32)
}

pub(crate) fn tinted(color: Color) -> Look {
    Look { color, region: [0; 4] }
}

/// Compares colours with some tolerance, because devices round the sRGB curve differently.
#[track_caller]
pub(crate) fn assert_near(found: [u8; 4], wanted: [u8; 4]) {
    assert!(
        found.iter().zip(wanted).all(|(a, b)| a.abs_diff(b) <= 2),
        "{found:?} is not {wanted:?}"
    );
}

impl Stage {
    /// A stage with its first frame begun.
    pub(crate) fn new(backend: Backend) -> Self {
        let (renderer, mut packet) = (renderer(backend), Packet::default());
        renderer.attach(&mut packet);
        assert!(packet.begin());
        let mut stage = Self {
            renderer,
            packet,
            textures: Textures::default(),
            meshes: Meshes::default(),
            fonts: Fonts::default(),
            passes: Passes::default(),
            lists: vec![],
            materials: vec![],
        };
        stage.add_view().background = Color::BLACK;
        stage
    }

    /// Adds a view that sees z from -50, far, to 50, near.
    pub(crate) fn add_view(&mut self) -> &mut View {
        let (mut view, scale) = (View::default(), 2.0 / SIDE as f32);
        view.view_projection = Mat4::from_translation(Vec3::new(-1.0, -1.0, 0.5))
            * Mat4::from_scale(Vec3::new(scale, scale, 0.01));
        self.lists.push(DrawList::default());
        self.packet.views.push_mut(view)
    }

    pub(crate) fn texture(&mut self, width: u32, pixels: &[[u8; 4]]) -> TextureId {
        let image = Image::from_rgba(width, pixels.len() as u32 / width, pixels.concat());
        self.textures.add(image.unwrap())
    }

    pub(crate) fn set(&mut self, slot: u32, quad: Quad, look: Look, texture: TextureId) {
        self.place(slot, quad, look, Material::sprite(texture, Blend::Alpha, Filter::Linear));
    }

    pub(crate) fn place(&mut self, slot: u32, quad: Quad, look: Look, material: Material) {
        self.packet.slots = self.packet.slots.max(slot + 1);
        self.materials.resize(self.packet.slots as usize, Material::default());
        self.materials[slot as usize] = material;
        self.packet.write(|writer| {
            writer.quads(slot, &[quad]);
            writer.looks(slot, &[look]);
        });
    }

    pub(crate) fn order(&mut self, slots: &[u32]) {
        self.order_in(0, slots);
    }

    pub(crate) fn order_in(&mut self, view: usize, slots: &[u32]) {
        self.lists[view].fill(Workers::SERIAL, slots.len(), |range, list| {
            range.for_each(|index| list.push(index as f32, slots[index]));
        });
    }

    pub(crate) fn finish(&mut self) {
        for (view, list) in self.lists.iter_mut().enumerate() {
            list.finish(Workers::SERIAL, &self.materials, &mut self.packet, view);
        }
    }

    pub(crate) fn submit(&mut self) -> frameweave_render::Result<()> {
        self.finish();
        self.renderer.upload(&mut self.textures)?;
        self.renderer.upload_meshes(&mut self.meshes)?;
        self.renderer.upload_glyphs(&mut self.fonts)?;
        self.renderer.submit(std::slice::from_mut(&mut self.packet), &mut self.passes)
    }

    pub(crate) fn screenshot(&mut self) -> frameweave_render::Result<Image> {
        let packets = std::slice::from_ref(&self.packet);
        self.renderer.screenshot(&mut self.textures, packets, &mut self.passes)
    }

    /// Ends the frame, takes its picture and begins the next.
    pub(crate) fn shoot(&mut self) -> Image {
        self.submit().unwrap();
        let image = self.screenshot().unwrap();
        assert!(!self.packet.begin());
        image
    }
}

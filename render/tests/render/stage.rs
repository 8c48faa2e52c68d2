//! A renderer with a view whose units are pixels, from the bottom left.

use frameweave_jobs::Workers;
use frameweave_render::{
    Backend, Color, DrawList, Image, Look, Packet, Quad, Renderer, TextureId, Textures,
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
    pub(crate) list: DrawList,
    shown: Vec<TextureId>,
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

impl Stage {
    /// A stage with its first frame begun.
    pub(crate) fn new(backend: Backend) -> Self {
        let (renderer, mut packet) = (renderer(backend), Packet::default());
        renderer.attach(&mut packet);
        let scale = 2.0 / SIDE as f32;
        packet.view_projection = Mat4::from_translation(Vec3::new(-1.0, -1.0, 0.0))
            * Mat4::from_scale(Vec3::new(scale, scale, 1.0));
        assert!(packet.begin());
        Self {
            renderer,
            packet,
            textures: Textures::default(),
            list: DrawList::default(),
            shown: vec![],
        }
    }

    pub(crate) fn texture(&mut self, width: u32, pixels: &[[u8; 4]]) -> TextureId {
        let image = Image::from_rgba(width, pixels.len() as u32 / width, pixels.concat());
        self.textures.add(image.unwrap())
    }

    pub(crate) fn set(&mut self, slot: u32, quad: Quad, look: Look, texture: TextureId) {
        self.packet.slots = self.packet.slots.max(slot + 1);
        self.shown.resize(self.packet.slots as usize, TextureId::WHITE);
        self.shown[slot as usize] = texture;
        self.packet.write(|writer| {
            writer.quads(slot, &[quad]);
            writer.looks(slot, &[look]);
        });
    }

    pub(crate) fn order(&mut self, slots: &[u32]) {
        self.list.fill(Workers::SERIAL, slots.len(), |range, list| {
            range.for_each(|index| list.push(index as f32, slots[index]));
        });
    }

    pub(crate) fn finish(&mut self) {
        self.list.finish(Workers::SERIAL, &self.shown, &mut self.packet);
    }

    pub(crate) fn submit(&mut self) -> frameweave_render::Result<()> {
        self.finish();
        self.renderer.upload(&mut self.textures)?;
        self.renderer.submit(std::slice::from_mut(&mut self.packet))
    }

    /// Ends the frame, takes its picture and begins the next.
    pub(crate) fn shoot(&mut self) -> Image {
        self.submit().unwrap();
        let image = self
            .renderer
            .screenshot(&mut self.textures, std::slice::from_ref(&self.packet))
            .unwrap();
        assert!(!self.packet.begin());
        image
    }
}

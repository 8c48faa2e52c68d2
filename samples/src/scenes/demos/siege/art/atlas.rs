//! Packs pictures into one texture, in rows.

use frameweave::prelude::*;

use super::canvas::Canvas;

const WIDTH: u32 = 1024;

pub(super) struct Atlas {
    texture: TextureId,
    /// The image so far. It grows downwards.
    bytes: Vec<u8>,
    /// The top left corner of the next picture.
    next: UVec2,
}

impl Atlas {
    /// Makes a texture of the pictures that `fill` adds, and returns what `fill` does.
    pub(super) fn pack<T>(textures: &mut Textures, fill: impl FnOnce(&mut Self) -> T) -> Result<T> {
        let mut atlas = Self { texture: textures.reserve(), bytes: Vec::new(), next: UVec2::ZERO };
        let sprites = fill(&mut atlas);
        textures.replace(atlas.texture, Image::from_rgba(WIDTH, atlas.height(), atlas.bytes)?)?;
        Ok(sprites)
    }

    /// Adds a picture, and returns the sprite that shows it with its origin on the node.
    pub(super) fn add(&mut self, canvas: Canvas) -> Sprite {
        if self.next.x + canvas.size.x > WIDTH {
            self.next = UVec2::new(0, self.height());
        }
        let corner = self.next;
        self.next.x += canvas.size.x;
        let offset = |x: u32, y: u32| 4 * (y * WIDTH + x) as usize;
        self.bytes.resize(offset(0, self.height().max(corner.y + canvas.size.y)), 0);
        for y in 0..canvas.size.y {
            let row = &mut self.bytes[offset(corner.x, corner.y + y)..];
            row.iter_mut().zip(canvas.row(y)).for_each(|(byte, value)| *byte = value);
        }
        let size = canvas.bounds.size();
        Sprite::new(self.texture, size)
            .region(corner, canvas.size)
            .anchor(-canvas.bounds.min / size)
    }

    /// Adds the frames of an animation, or the variants of a picture.
    pub(super) fn add_all<const N: usize>(
        &mut self,
        paint: impl Fn(usize) -> Canvas,
    ) -> [Sprite; N] {
        std::array::from_fn(|index| self.add(paint(index)))
    }

    fn height(&self) -> u32 {
        self.bytes.len() as u32 / (4 * WIDTH)
    }
}

//! Animation from a sheet of sprites.

use std::sync::Arc;

use crate::{Behaviour, Columns, Frame, NodeMut, Sprite, UVec2};

/// A cosmetic behaviour that shows one sprite after another, in game time. Clones share their frames.
///
/// ```
/// # use frameweave::prelude::*;
/// # let (mut app, sheet) = (App::new(), TextureId::WHITE);
/// let first = Sprite::new(sheet, Vec2::splat(32.0)).region(UVec2::ZERO, UVec2::splat(16));
/// app.scene_mut().spawn().behaviour(frameweave::Flipbook::of_sheet(first, 4, 8, 12.0));
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Flipbook {
    frames: Arc<[Sprite]>,
    frames_a_second: f32,
    repeats: bool,
    /// In frames from the start.
    position: f32,
}

impl Flipbook {
    /// Plays these frames over and over. A rate that is not a positive number stays on the first.
    pub fn new(frames: impl Into<Arc<[Sprite]>>, frames_a_second: f32) -> Self {
        let frames_a_second = if frames_a_second > 0.0 { frames_a_second.min(1e6) } else { 0.0 };
        Self { frames: frames.into(), frames_a_second, repeats: true, position: 0.0 }
    }

    /// As [`new`](Self::new), with `count` regions like that of `first`, which lie in rows of `columns`.
    pub fn of_sheet(first: Sprite, columns: u16, count: u16, frames_a_second: f32) -> Self {
        let ((corner, size), columns) =
            (first.get_region().unwrap_or_default(), u32::from(columns.max(1)));
        let frame = |index| {
            first.region(corner + size * UVec2::new(index % columns, index / columns), size)
        };
        Self::new(Vec::from_iter((0..count.into()).map(frame)), frames_a_second)
    }

    /// Stops on the last frame.
    pub fn once(self) -> Self {
        Self { repeats: false, ..self }
    }

    /// Whether it plays [`once`](Self::once), and has shown its last frame for that frame's time.
    pub fn is_finished(&self) -> bool {
        !self.repeats && self.position >= self.frames.len() as f32
    }
}

impl Behaviour for Flipbook {
    const COSMETIC: bool = true;
    const TOUCHES: Columns = Columns::APPEARANCE;

    fn update(&mut self, node: &mut NodeMut, frame: &Frame) {
        let Some(last) = self.frames.last() else { return };
        node.set_sprite(*self.frames.get(self.position as usize).unwrap_or(last));
        let (position, count) =
            (self.position + frame.time().delta() * self.frames_a_second, self.frames.len() as f32);
        self.position = if self.repeats { position % count } else { position.min(count) };
    }
}

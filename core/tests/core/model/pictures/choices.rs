//! Named random choices, of which one can be made differently.

use std::hash::{DefaultHasher, Hash, Hasher};

use frameweave::prelude::*;

#[derive(Clone)]
pub(super) struct Choices {
    seed: u64,
    /// The choice that comes out differently than the seed alone would have it.
    varied: Option<&'static str>,
    /// The names of the choices that have been made.
    pub(super) made: Vec<&'static str>,
}

impl Choices {
    pub(super) fn new(seed: u64, varied: Option<&'static str>) -> Self {
        Self { seed, varied, made: Vec::new() }
    }

    /// Any of `options`.
    pub(super) fn any<T: Clone>(&mut self, name: &'static str, options: &[T]) -> T {
        let index = self.random(name, 0).below(options.len());
        self.vary(name, options, index)
    }

    /// The first of `options`, unless this choice is varied. The others may hide the rest.
    pub(super) fn first<T: Clone>(&mut self, name: &'static str, options: &[T]) -> T {
        self.vary(name, options, 0)
    }

    pub(super) fn flag(&mut self, name: &'static str) -> bool {
        self.any(name, &[false, true])
    }

    pub(super) fn color(&mut self, name: &'static str) -> Color {
        let pale = Color::hex(0x80c0ff);
        self.any(name, &[Color::WHITE, Color::hex(0xffc040), pale, pale.with_alpha(0.7)])
    }

    /// A few pixels from the origin. Some differ only in x, and some only in y.
    pub(super) fn offset(&mut self, name: &'static str) -> Vec2 {
        self.any(name, &[Vec2::ZERO, Vec2::X * 3.0, Vec2::Y * 3.0, Vec2::splat(3.0)])
    }

    fn vary<T: Clone>(&mut self, name: &'static str, options: &[T], mut index: usize) -> T {
        self.made.push(name);
        if self.varied == Some(name) {
            index += 1 + self.random(name, 1).below(options.len() - 1);
        }
        options[index % options.len()].clone()
    }

    fn random(&self, name: &str, stream: u64) -> Random {
        let mut hasher = DefaultHasher::new();
        (name, stream).hash(&mut hasher);
        Random::new(self.seed, hasher.finish())
    }
}

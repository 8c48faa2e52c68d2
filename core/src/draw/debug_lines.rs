//! Lines that show for one frame.

use std::sync::{Mutex, PoisonError};

use frameweave_render::{Color, Line};
use glam::Vec3;

use crate::scene::StateHasher;

/// The resource through which any job draws lines in the world, one pixel wide, over all else.
///
/// It takes only a [`Read`](crate::Read), so jobs that add lines overlap, and so may the chunks of
/// one job. The top scene's cameras that see [`Mask::WORLD`](crate::Mask::WORLD) draw them once.
#[derive(Debug, Default)]
pub struct DebugLines(Mutex<Vec<Line>>);

impl DebugLines {
    /// The most lines in a frame. Further ones are left out.
    pub const MAX: usize = 1 << 20;

    /// Adds a line, unless an end is not finite.
    pub fn add(&self, from: Vec3, to: Vec3, color: Color) {
        let mut lines = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if lines.len() < Self::MAX && from.is_finite() && to.is_finite() {
            lines.push(Line::new(from, to, color));
        }
    }

    /// Hands the lines to a packet. They are sorted, so that where two cross, the picture does not
    /// depend on which job added its line first.
    pub(crate) fn move_to(&mut self, drawn: &mut Vec<Line>) {
        drawn.append(self.0.get_mut().unwrap_or_else(PoisonError::into_inner));
        drawn.sort_unstable_by(|a, b| bytemuck::bytes_of(a).cmp(bytemuck::bytes_of(b)));
    }

    /// The lines that wait for the next visit.
    pub(crate) fn hash_waiting(&self) -> u64 {
        let lines = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        StateHasher::digest_unordered(lines.iter().map(bytemuck::bytes_of))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_past_the_limit_are_left_out() {
        let lines = DebugLines::default();
        (0..=DebugLines::MAX).for_each(|_| lines.add(Vec3::ZERO, Vec3::X, Color::RED));
        assert_eq!(lines.0.into_inner().unwrap().len(), DebugLines::MAX);
    }
}

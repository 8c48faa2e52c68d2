//! Lines that show for one frame.

use std::sync::{Mutex, PoisonError};

use frameweave_jobs::Position;
use frameweave_render::{Color, Line};
use glam::Vec3;

use crate::scene::StateHasher;

/// How many of the latest sources are searched for that of a new line. One that is not found is
/// listed again, which costs only memory.
const RECENT_SOURCES: usize = 32;

/// The resource through which any job draws lines in the world, one pixel wide, over all else.
///
/// It takes only a [`Read`](crate::Read), so jobs that add lines overlap, and so may the chunks of
/// one job. The top scene's cameras that see [`Mask::WORLD`](crate::Mask::WORLD) draw them once.
#[derive(Debug, Default)]
pub struct DebugLines(Mutex<Added>);

#[derive(Debug, Default)]
struct Added {
    /// Each with the index of its source.
    lines: Vec<(u32, Line)>,
    /// Where in the serial order lines were added. `None` is outside any job.
    sources: Vec<Option<Position>>,
}

impl DebugLines {
    /// The most lines in a frame. Further ones, in serial order, are left out.
    pub const MAX: usize = 1 << 20;

    /// Adds a line, unless an end is not finite.
    pub fn add(&self, from: Vec3, to: Vec3, color: Color) {
        if from.is_finite() && to.is_finite() {
            let (source, line) = (Position::current(), Line::new(from, to, color));
            self.0.lock().unwrap_or_else(PoisonError::into_inner).add(source, line);
        }
    }

    /// Hands the lines to a packet. They are sorted, so that where two cross, the picture does not
    /// depend on which job added its line first.
    pub(crate) fn move_to(&mut self, drawn: &mut Vec<Line>) {
        let added = self.0.get_mut().unwrap_or_else(PoisonError::into_inner);
        added.cut_to_limit();
        added.sources.clear();
        drawn.extend(added.lines.drain(..).map(|(_, line)| line));
        drawn.sort_unstable_by(|a, b| bytemuck::bytes_of(a).cmp(bytemuck::bytes_of(b)));
    }

    /// The lines that wait for the next visit.
    pub(crate) fn hash_waiting(&self) -> u64 {
        let mut added = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        added.cut_to_limit();
        StateHasher::digest_unordered(added.lines.iter().map(|(_, line)| bytemuck::bytes_of(line)))
    }
}

impl Added {
    /// Takes lines past the limit too, since they may be earlier in serial order than those here.
    fn add(&mut self, source: Option<Position>, line: Line) {
        let recent = self.sources.iter().rev().take(RECENT_SOURCES).position(|it| *it == source);
        if recent.is_none() {
            self.sources.push(source);
        }
        self.lines.push(((self.sources.len() - 1 - recent.unwrap_or(0)) as u32, line));
        if self.lines.len() == 2 * DebugLines::MAX {
            self.cut_to_limit();
        }
    }

    /// Keeps the lines that come first in serial order, and only their sources.
    fn cut_to_limit(&mut self) {
        if self.lines.len() > DebugLines::MAX {
            let sources = std::mem::take(&mut self.sources);
            self.lines.sort_by_key(|&(source, _)| &sources[source as usize]);
            self.lines.truncate(DebugLines::MAX);
            for (source, _) in &mut self.lines {
                if self.sources.last() != Some(&sources[*source as usize]) {
                    self.sources.push(sources[*source as usize].clone());
                }
                *source = self.sources.len() as u32 - 1;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_past_the_limit_are_left_out() {
        let (mut lines, mut drawn) = (DebugLines::default(), Vec::new());
        (0..=DebugLines::MAX).for_each(|_| lines.add(Vec3::ZERO, Vec3::X, Color::RED));
        lines.move_to(&mut drawn);
        assert_eq!(drawn.len(), DebugLines::MAX);
    }
}

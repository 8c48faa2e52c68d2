//! Recovery for a window's surface that gives no frame.

use glam::UVec2;

use crate::{Error, Result};

/// A surface that is still lost after this many rebuilds in a row is not coming back.
const MAX_REBUILDS: u32 = 100;

/// A surface's answer when asked for a frame.
pub(super) enum Acquired<F> {
    Frame(F),
    /// A frame that can be shown, though the surface no longer suits its window.
    Suboptimal(F),
    /// A timeout, or an occluded window.
    Unavailable,
    Outdated,
    Lost,
}

/// The calls that can repair a surface.
pub(super) trait SwapChain {
    type Frame;

    /// Replaces the surface with one that is not configured.
    fn rebuild(&mut self) -> Result<()>;
    /// Configures the surface, and returns whether it accepted the size.
    fn configure(&mut self, size: UVec2) -> Result<bool>;
    /// Asks for the next frame. It is only called while the surface is configured.
    fn next(&mut self) -> Result<Acquired<Self::Frame>>;
}

/// The repairs that a surface needs before its next frame.
#[derive(Debug, Default)]
pub(super) struct Recovery {
    configured: Option<UVec2>,
    is_lost: bool,
    /// The rebuilds since the last frame that was acquired.
    rebuilds: u32,
    /// Whether the surface was still suboptimal after it was configured anew, as in a window larger
    /// than the device's limit. It is then used as it is.
    stays_suboptimal: bool,
}

impl Recovery {
    pub(super) fn mark_outdated(&mut self) {
        self.configured = None;
    }

    pub(super) fn mark_lost(&mut self) {
        (self.configured, self.is_lost) = (None, true);
    }

    /// A frame of `size`, or `None` if this one is to be skipped.
    pub(super) fn acquire<C: SwapChain>(
        &mut self,
        chain: &mut C,
        size: UVec2,
    ) -> Result<Option<C::Frame>> {
        // A second try lets a repaired surface give this frame. If the window is still changing,
        // the next frame tries again.
        for _ in 0..2 {
            if self.is_lost {
                self.rebuild(chain)?;
            }
            let must_configure = self.configured.take() != Some(size);
            if must_configure && !chain.configure(size)? {
                self.mark_lost();
                continue;
            }
            self.configured = Some(size);
            let frame = match chain.next()? {
                Acquired::Frame(frame) => {
                    self.stays_suboptimal = false;
                    frame
                }
                Acquired::Suboptimal(frame) => {
                    self.stays_suboptimal |= must_configure;
                    self.configured.take_if(|_| !self.stays_suboptimal);
                    frame
                }
                Acquired::Unavailable => break,
                Acquired::Outdated => {
                    self.mark_outdated();
                    continue;
                }
                Acquired::Lost => {
                    self.mark_lost();
                    continue;
                }
            };
            self.rebuilds = 0;
            return Ok(Some(frame));
        }
        Ok(None)
    }

    fn rebuild(&mut self, chain: &mut impl SwapChain) -> Result<()> {
        if self.rebuilds == MAX_REBUILDS {
            let cause = format!("its surface is still lost after {MAX_REBUILDS} rebuilds");
            return Err(Error::Surface { cause });
        }
        self.rebuilds += 1;
        chain.rebuild()?;
        self.is_lost = false;
        Ok(())
    }
}

#[cfg(test)]
mod tests;

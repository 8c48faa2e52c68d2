//! What the renderer knows of a window.

use std::fmt::{self, Debug};
use std::sync::Arc;

use wgpu::rwh::{HasDisplayHandle, HasWindowHandle};

pub(crate) trait Window: wgpu::DisplayAndWindowHandle + Debug + Send + Sync {}
impl<W: wgpu::DisplayAndWindowHandle + Debug + Send + Sync> Window for W {}

pub(crate) trait Display: HasDisplayHandle + Debug + Send + Sync {}
impl<D: HasDisplayHandle + Debug + Send + Sync> Display for D {}

/// A window to draw to, by `raw-window-handle` 0.6's handles.
#[derive(Clone)]
pub struct WindowHandles {
    pub(crate) window: Arc<dyn Window>,
    pub(crate) display: Arc<dyn Display>,
    pub(crate) before_present: Arc<dyn Fn() + Send + Sync>,
}

impl WindowHandles {
    /// The window stands for its display too.
    pub fn new<W>(window: Arc<W>) -> Self
    where
        W: HasWindowHandle + HasDisplayHandle + Debug + Send + Sync + 'static,
    {
        Self { window: window.clone(), display: window, before_present: Arc::new(|| {}) }
    }

    /// Names the display apart from the window. Every GPU object keeps the display alive, and one
    /// that a user's pass holds would otherwise keep the window on the screen.
    #[must_use]
    pub fn display(self, display: impl HasDisplayHandle + Debug + Send + Sync + 'static) -> Self {
        Self { display: Arc::new(display), ..self }
    }

    /// Has `notify` called just before each frame is shown.
    #[must_use]
    pub fn before_present(self, notify: impl Fn() + Send + Sync + 'static) -> Self {
        Self { before_present: Arc::new(notify), ..self }
    }
}

impl Debug for WindowHandles {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.window.fmt(f)
    }
}

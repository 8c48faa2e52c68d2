//! What a program asks of its window.

use glam::UVec2;

use crate::error::{Error, Result};
use crate::scene::Rect;

/// The largest texture that every device takes.
const MAX_SIDE: u32 = 8192;

/// How the mouse cursor behaves. It is held only while the window has the focus.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Cursor {
    /// Shown, and free to leave.
    #[default]
    Visible,
    /// Not shown over the window, and free to leave.
    Hidden,
    /// Shown, and kept inside the window. macOS cannot do that, and leaves it free.
    Confined,
    /// Hidden and held, for looking around. [`Input::cursor`](crate::Input::cursor) follows the
    /// mouse past the view's edges, so [`Input::motion`](crate::Input::motion) never stops.
    Grabbed,
}

/// The resource that holds what is asked of the window, which follows it before each frame.
///
/// With no window it has no effect, so the same jobs run headless. The desktop and the user have
/// the last word: [`Viewport`](crate::Viewport) has the size that came of it.
#[derive(Clone, Debug)]
pub struct WindowSettings {
    title: String,
    size: Option<UVec2>,
    /// The number of calls to `set_size`. The window follows this count, since a program may ask
    /// for the same size again after the user has resized it.
    pub(crate) resizes: u64,
    fullscreen: bool,
    vsync: bool,
    cursor: Cursor,
    text_input: Option<Rect>,
    /// What the overlay asks for, which goes before the program's.
    #[cfg(any(feature = "window", feature = "overlay"))]
    pub(crate) overlays_text_input: Option<Rect>,
}

impl WindowSettings {
    /// The text of the title bar.
    pub fn title(&self) -> &str {
        &self.title
    }

    /// Sets the text of the title bar, which must not hold a NUL.
    pub fn set_title(&mut self, title: &str) -> Result<()> {
        if title.contains('\0') {
            return Err(Error::Window {
                cause: format!("the title {title:?} must not hold a NUL"),
            });
        }
        title.clone_into(&mut self.title);
        Ok(())
    }

    /// The size last asked for, in pixels. With none, a window opens at 1280×720 logical pixels.
    pub fn size(&self) -> Option<UVec2> {
        self.size
    }

    /// Asks for a view of 1 to 8192 pixels a side, whatever the display's density. In fullscreen,
    /// the request waits until that ends.
    pub fn set_size(&mut self, size: UVec2) -> Result<()> {
        let UVec2 { x, y } = size;
        if x.min(y) == 0 || x.max(y) > MAX_SIDE {
            let cause = format!("the size is {x}x{y}; a side must be from 1 to {MAX_SIDE}");
            return Err(Error::Window { cause });
        }
        (self.size, self.resizes) = (Some(size), self.resizes + 1);
        Ok(())
    }

    /// Whether the window is to fill its monitor.
    pub fn is_fullscreen(&self) -> bool {
        self.fullscreen
    }

    /// Fills the monitor with a borderless window, in the desktop's video mode.
    pub fn set_fullscreen(&mut self, fullscreen: bool) {
        self.fullscreen = fullscreen;
    }

    /// Whether frames wait for the display. They do by default.
    pub fn has_vsync(&self) -> bool {
        self.vsync
    }

    /// Without vsync, frames run as fast as the frame limit allows, and may tear.
    pub fn set_vsync(&mut self, vsync: bool) {
        self.vsync = vsync;
    }

    /// How the cursor is to behave.
    pub fn cursor(&self) -> Cursor {
        self.cursor
    }

    /// Shows, hides or holds the cursor.
    pub fn set_cursor(&mut self, cursor: Cursor) {
        self.cursor = cursor;
    }

    /// Where text is being entered, if anywhere.
    pub fn text_input(&self) -> Option<Rect> {
        self.text_input
    }

    /// Switches the system's input method on for a text field, or off with `None`. Its window of
    /// candidates opens beside `area`, in pixels from the view's top left.
    ///
    /// It is off by default, since it takes keys away from a game while it composes.
    pub fn set_text_input(&mut self, area: impl Into<Option<Rect>>) {
        self.text_input = area.into();
    }
}

impl Default for WindowSettings {
    fn default() -> Self {
        Self {
            title: "Frameweave".into(),
            size: None,
            resizes: 0,
            fullscreen: false,
            vsync: true,
            cursor: Cursor::Visible,
            text_input: None,
            #[cfg(any(feature = "window", feature = "overlay"))]
            overlays_text_input: None,
        }
    }
}

//! An open window. Its events only record what changed, and the changes are applied once a frame.

use std::mem::{replace, take};
use std::sync::Arc;
use std::time::{Duration, Instant};

use frameweave_render::{Backend, Renderer, WindowHandles};
use glam::{UVec2, Vec2};
use winit::dpi::{LogicalSize, PhysicalPosition, PhysicalSize, Size};
use winit::event::{Ime, KeyEvent, WindowEvent};
use winit::event_loop::ActiveEventLoop;
use winit::window::{Fullscreen, Window as OsWindow, WindowId};

use super::desktop::Desktop;
use super::keyboard::{self, Keyboard};
use super::mouse::Mouse;
use super::{failure, translate};
use crate::draw::Gpu;
use crate::{App, Cursor, Rect, Result, Viewport, WindowSettings};

const DEFAULT_SIZE: LogicalSize<u32> = LogicalSize::new(1280, 720);
const UNKNOWN_MONITOR_FPS: f64 = 60.0;
/// The backstop is a timer that limits the frame rate where vsync does not block. It runs this much
/// faster than the monitor, so that vsync sets the pace wherever it works.
const BACKSTOP_MARGIN: f64 = 1.02;
/// Windows rounds a rate down to a whole number, so the backstop is at least this much faster too.
const BACKSTOP_HERTZ: f64 = 1.2;
/// How often to ask for the monitor's rate unprompted. No event reports a new mode, and on Wayland
/// none reports a move.
const MONITOR_INTERVAL: Duration = Duration::from_millis(500);
/// How often to poll the window state that no event reports. On X11 each query is a round trip.
const POLL_INTERVAL: Duration = Duration::from_millis(100);

pub(super) struct OpenWindow {
    pub(super) window: Arc<OsWindow>,
    desktop: Desktop,
    pub(super) mouse: Mouse,
    keyboard: Keyboard,
    text_input: Option<Rect>,
    /// The settings that the window has been given.
    applied: WindowSettings,
    /// The last size that was not empty.
    size: UVec2,
    scale: f64,
    /// The app has not been given the current size and scale yet.
    is_resized: bool,
    /// When to read the refresh rate again, since the window may be on another monitor.
    next_monitor: Instant,
    hertz: Option<f64>,
    is_empty: bool,
    is_occluded: bool,
    is_minimised: bool,
    pub(super) is_focused: bool,
    next_poll: Instant,
}

impl OpenWindow {
    pub(super) fn new(event_loop: &ActiveEventLoop, settings: &WindowSettings) -> Result<Self> {
        let attributes = OsWindow::default_attributes()
            .with_title(settings.title())
            .with_inner_size(settings.size().map_or(DEFAULT_SIZE.into(), physical))
            .with_fullscreen(fullscreen(settings));
        let window = Arc::new(event_loop.create_window(attributes).map_err(failure)?);
        let size = pixels(window.inner_size());
        let desktop = Desktop::of(event_loop);
        Ok(Self {
            desktop,
            mouse: Mouse::default(),
            keyboard: Keyboard { desktop, modifiers: Default::default() },
            text_input: None,
            applied: settings.clone(),
            size: size.max(UVec2::ONE),
            scale: window.scale_factor(),
            is_resized: true,
            next_monitor: Instant::now(),
            hertz: None,
            is_empty: size.min_element() == 0,
            is_occluded: false,
            is_minimised: false,
            is_focused: window.has_focus(),
            next_poll: Instant::now(),
            window,
        })
    }

    pub(super) fn id(&self) -> WindowId {
        self.window.id()
    }

    /// Gives `app` a renderer for this window, and resets its clock so that the next delta is 0.
    pub(super) fn attach(
        &mut self,
        app: &mut App,
        event_loop: &ActiveEventLoop,
        backend: Backend,
    ) -> Result<()> {
        let window = self.window.clone();
        let handles = WindowHandles::new(window.clone())
            .display(event_loop.owned_display_handle())
            .before_present(move || window.pre_present_notify());
        app.attach(Renderer::for_handles(handles, backend, self.size)?);
        app.get_mut::<Gpu>()?.is_in_window = true;
        app.engine().pacer.reset();
        self.is_resized = true;
        Ok(())
    }

    /// Gives the app the input that `event` carries. Returns whether that asks to close the window.
    pub(super) fn pass_on(&mut self, event: &WindowEvent, app: &mut App) -> bool {
        let input =
            translate::input_event(event, self.scale).filter(|&it| self.mouse.filter_event(it));
        let press = match event {
            WindowEvent::KeyboardInput { event, is_synthetic: false, .. } => Some(event),
            WindowEvent::Ime(event) => {
                keyboard::composed(event, |input| app.send_input(input));
                None
            }
            _ => None,
        };
        let press = press.filter(|event| event.state.is_pressed());
        let label = press.and_then(|KeyEvent { logical_key, .. }| logical_key.to_text());
        #[cfg(feature = "overlay")]
        if let (Some(crate::InputEvent::Key { key, .. }), Some(label)) = (input, label) {
            app.tell_layer_of_label(key, label);
        }
        let typed =
            self.keyboard.typed(press.and_then(|it| it.text.as_deref()).unwrap_or_default());
        input.into_iter().chain(typed).for_each(|input| app.send_input(input));
        label.is_some_and(|label| self.keyboard.quits(label))
    }

    pub(super) fn record_event(&mut self, event: &mut WindowEvent) {
        match event {
            WindowEvent::ModifiersChanged(modifiers) => self.keyboard.modifiers = modifiers.state(),
            WindowEvent::Resized(size) => self.record_size(*size),
            WindowEvent::ScaleFactorChanged { scale_factor, inner_size_writer } => {
                (self.scale, self.is_resized, self.next_monitor) =
                    (*scale_factor, true, Instant::now());
                // Keeps the size in pixels that the app asked for; by default winit would keep the
                // logical size. The request can fail only once the event has been handled.
                if self.applied.size().is_some() && !self.applied.is_fullscreen() {
                    let _ = inner_size_writer.request_inner_size(self.size.to_array().into());
                }
            }
            // Some systems forget the place of the candidates until the input method is on.
            WindowEvent::Ime(Ime::Enabled) => {
                self.text_input = self.text_input.map(|_| Rect::new(Vec2::ZERO, Vec2::ZERO))
            }
            WindowEvent::Moved(_) => self.next_monitor = Instant::now(),
            WindowEvent::Occluded(is_occluded) => {
                (self.is_occluded, self.next_poll) = (*is_occluded, Instant::now());
            }
            WindowEvent::Focused(is_focused) => {
                (self.is_focused, self.next_poll) = (*is_focused, Instant::now());
            }
            _ => {}
        }
    }

    /// Brings the window and the app up to date with each other. It `is_unanswered` if the compositor
    /// has stopped asking for frames.
    pub(super) fn prepare_frame(&mut self, app: &mut App, is_unanswered: bool) -> Result<()> {
        self.apply_settings(&*app.get::<WindowSettings>()?);
        self.poll(app);
        let is_hidden = is_unanswered || self.is_empty || self.is_occluded || self.is_minimised;
        if let Some(renderer) = &mut app.get_mut::<Gpu>()?.renderer {
            renderer.set_hidden(is_hidden);
            renderer.set_vsync(self.applied.has_vsync());
        }
        if take(&mut self.is_resized) {
            app.set_viewport(Viewport::new(self.size, self.scale.clamp(0.0625, 16.0) as f32)?)?;
        }
        self.update_pacing(app, is_hidden)
    }

    /// Records a new size, unless it is zero. Windows reports zero for a minimised window, and the
    /// app's jobs have no use for that.
    fn record_size(&mut self, size: PhysicalSize<u32>) {
        self.is_empty = size.width == 0 || size.height == 0;
        if !self.is_empty {
            (self.size, self.is_resized, self.next_monitor) = (pixels(size), true, Instant::now());
        }
    }

    fn set_text_input(&mut self, area: Option<Rect>) {
        let area = area.filter(|area| area.min.is_finite() && area.max.is_finite());
        let before = replace(&mut self.text_input, area);
        if before.is_some() != area.is_some() {
            self.window.set_ime_allowed(area.is_some());
        }
        if let Some(Rect { min, max }) = area.filter(|_| before != area) {
            let [min, max] = [min, max].map(|corner| corner.as_uvec2().min(self.size));
            let size = physical(max.saturating_sub(min));
            self.window.set_ime_cursor_area(PhysicalPosition::new(min.x, min.y), size);
        }
    }

    fn apply_settings(&mut self, wanted: &WindowSettings) {
        self.set_text_input(wanted.overlays_text_input.or(wanted.text_input()));
        let applied = &mut self.applied;
        if wanted.title() != applied.title() && applied.set_title(wanted.title()).is_ok() {
            self.window.set_title(wanted.title());
        }
        if wanted.is_fullscreen() != applied.is_fullscreen() {
            applied.set_fullscreen(wanted.is_fullscreen());
            self.window.set_fullscreen(fullscreen(wanted));
        }
        if wanted.cursor() != applied.cursor() {
            applied.set_cursor(wanted.cursor());
            self.next_poll = Instant::now();
        }
        applied.set_vsync(wanted.has_vsync());
        let wants_resize = (wanted.size(), wanted.resizes) != (applied.size(), applied.resizes);
        if wants_resize && !wanted.is_fullscreen() {
            *applied = wanted.clone();
            // If the system grants the size at once, it may send no `Resized` event.
            if let Some(size) = wanted.size()
                && let Some(size) = self.window.request_inner_size(physical(size))
            {
                self.record_size(size);
            }
        }
    }

    fn poll(&mut self, app: &mut App) {
        let now = Instant::now();
        if now < self.next_poll {
            return;
        }
        self.next_poll = now + POLL_INTERVAL;
        self.is_minimised = self.window.is_minimized() == Some(true);
        // Releases the cursor while unfocused. On X11 a grab outlasts the focus, and would keep the
        // mouse from other windows.
        let cursor = match self.applied.cursor() {
            Cursor::Confined | Cursor::Grabbed if !self.is_focused => Cursor::Visible,
            cursor => cursor,
        };
        self.mouse.set_cursor(&self.window, (self.desktop, cursor), |input| app.send_input(input));
    }

    fn update_pacing(&mut self, app: &mut App, is_hidden: bool) -> Result<()> {
        let now = Instant::now();
        if now >= self.next_monitor {
            let rate = self.window.current_monitor().and_then(|it| it.refresh_rate_millihertz());
            let hertz = rate.map(|rate| f64::from(rate) / 1000.0);
            // A Wayland window is on no monitor until its first frame, or while it is hidden.
            self.hertz = hertz.filter(|hertz| (1.0..1e6).contains(hertz)).or(self.hertz);
            self.next_monitor =
                now + if self.hertz.is_some() { MONITOR_INTERVAL } else { POLL_INTERVAL };
        }
        let has_vsync = self.applied.has_vsync();
        let fps = self
            .hertz
            .map_or(UNKNOWN_MONITOR_FPS, |it| (it * BACKSTOP_MARGIN).max(it + BACKSTOP_HERTZ));
        let backstop = (has_vsync || is_hidden).then(|| Duration::from_secs_f64(fps.recip()));
        app.engine().pacer.backstop = backstop;
        // The app gets the refresh rate only while vsync sets the pace. Frames that the backstop or
        // the user's frame limit paces do not line up with the display.
        let keeps_cadence = has_vsync && !is_hidden && app.engine().pacer.limit.is_none();
        app.set_refresh_rate(self.hertz.filter(|_| keeps_cadence))
    }
}

fn fullscreen(settings: &WindowSettings) -> Option<Fullscreen> {
    settings.is_fullscreen().then_some(Fullscreen::Borderless(None))
}

fn physical(size: UVec2) -> Size {
    PhysicalSize::new(size.x, size.y).into()
}

fn pixels(size: PhysicalSize<u32>) -> UVec2 {
    UVec2::new(size.width, size.height)
}

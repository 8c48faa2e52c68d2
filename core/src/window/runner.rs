//! The event loop that steps an app.

use std::cell::Cell;
use std::sync::Arc;
use std::time::{Duration, Instant};

use frameweave_jobs::contain_panic;
use frameweave_render::Renderer;
use glam::UVec2;
use winit::application::ApplicationHandler;
use winit::dpi::PhysicalSize;
use winit::error::EventLoopError;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::platform::run_on_demand::EventLoopExtRunOnDemand;
use winit::window::{Window as OsWindow, WindowId};

use super::interrupt::Interrupts;
use super::{Window, failure, translate};
use crate::{App, Director, Result, Status};

const UNKNOWN_MONITOR_FPS: f64 = 60.0;
/// A backstop runs a little fast, so that vsync sets the pace wherever it works.
const BACKSTOP_MARGIN: f64 = 1.02;

thread_local! {
    /// winit makes one event loop per process, so it is kept for the next run.
    static IDLE_LOOP: Cell<Option<EventLoop<()>>> = const { Cell::new(None) };
}

impl App {
    /// Runs in a default [`Window`] until the app ends. See [`run_with`](Self::run_with).
    pub fn run(&mut self) -> Result<()> {
        self.run_with(Window::new(), |_, _| {})
    }

    /// Runs in `window` until [`Director::end`], the close button or Ctrl-C ends the app.
    ///
    /// `after_frame` gets the time that each frame took, without the limiter's wait. A second
    /// Ctrl-C ends the process at once.
    ///
    /// # Errors
    ///
    /// If there is no display or adapter, an option is out of range, this is not the process's
    /// main thread, or a frame fails.
    pub fn run_with(
        &mut self,
        window: Window,
        after_frame: impl FnMut(&mut App, Duration),
    ) -> Result<()> {
        window.check()?;
        let mut event_loop = IDLE_LOOP.take().map_or_else(connect, Ok)?;
        let _interrupts = Interrupts::send_to(event_loop.create_proxy());
        let mut runner = Runner {
            app: self,
            options: window,
            after_frame,
            open: None,
            ending: false,
            result: Ok(()),
        };
        let ran = event_loop.run_app_on_demand(&mut runner);
        IDLE_LOOP.set(Some(event_loop));
        runner.result.and(ran.map_err(|cause| failure(format!("the display was lost: {cause}"))))
    }
}

fn connect() -> Result<EventLoop<()>> {
    // winit panics off the main thread, and when a library that it loads is missing.
    contain_panic(EventLoop::new).map_err(failure)?.map_err(|error| match error {
        EventLoopError::RecreationAttempt => {
            failure("the process's one event loop is in use, or failed to start earlier")
        }
        error => {
            // winit puts its own source path before the cause.
            let text = error.to_string();
            let cause = text.split_once(": ").map_or(&*text, |(_, cause)| cause);
            let cause = cause.trim_end_matches('.');
            failure(format!("no display is available ({cause}); use a desktop, or run headless"))
        }
    })
}

struct Runner<'a, F> {
    app: &'a mut App,
    options: Window,
    after_frame: F,
    open: Option<Open>,
    ending: bool,
    result: Result<()>,
}

struct Open {
    window: Arc<OsWindow>,
    due: Instant,
    /// Whether the window may be on another monitor.
    moved: bool,
    /// The last size reported since the last frame.
    resized: Option<UVec2>,
}

impl Open {
    fn follow_monitor(&self, app: &mut App) -> Result<()> {
        let rate = self.window.current_monitor().and_then(|it| it.refresh_rate_millihertz());
        let hertz = rate.map(|rate| f64::from(rate) / 1000.0).filter(|hz| (1.0..1e6).contains(hz));
        let backstop = hertz.map_or(UNKNOWN_MONITOR_FPS, |hertz| hertz * BACKSTOP_MARGIN);
        app.engine().pacer.backstop = Some(Duration::from_secs_f64(backstop.recip()));
        // Under a limit of the user's, frames do not keep the display's cadence.
        let is_limited = app.engine().pacer.limit.is_some();
        app.set_refresh_rate(hertz.filter(|_| !is_limited))
    }
}

impl<F: FnMut(&mut App, Duration)> Runner<'_, F> {
    fn open_window(&mut self, event_loop: &ActiveEventLoop) -> Result<Status> {
        let Window { ref title, size, backend, fps } = self.options;
        let attributes = OsWindow::default_attributes()
            .with_title(title)
            .with_inner_size(PhysicalSize::new(size.x, size.y));
        let window = Arc::new(event_loop.create_window(attributes).map_err(failure)?);
        let size = pixels(window.inner_size());
        self.app.attach(Renderer::for_window(window.clone(), backend, size)?);
        if fps.is_some() {
            self.app.set_frame_limit(fps)?;
        }
        self.app.engine().pacer.reset();
        self.open = Some(Open { window, due: Instant::now(), moved: true, resized: Some(size) });
        Ok(Status::Running)
    }

    /// Runs a frame if one is due. The event loop does the waiting, so input is fresh.
    fn run_due_frame(&mut self, event_loop: &ActiveEventLoop) -> Result<Status> {
        let Some(open) = &mut self.open else { return Ok(Status::Running) };
        let now = Instant::now();
        if self.ending {
            self.app.get_mut::<Director>()?.end();
        } else if now < open.due {
            return Ok(Status::Running);
        }
        if std::mem::take(&mut open.moved) {
            open.follow_monitor(self.app)?;
        }
        if let Some(size) = open.resized.take() {
            self.app.set_viewport(crate::Viewport::new(size, 1.0)?)?;
        }
        let status = if self.ending { self.app.step(Duration::ZERO) } else { self.app.tick() }?;
        if status != Status::Ended {
            (self.after_frame)(self.app, now.elapsed());
        }
        let wait = self.app.engine().pacer.wait();
        open.due = Instant::now() + wait;
        event_loop.set_control_flow(ControlFlow::WaitUntil(open.due));
        Ok(status)
    }

    fn exit_if_over(&mut self, event_loop: &ActiveEventLoop, status: Result<Status>) {
        if matches!(status, Ok(Status::Ended) | Err(_)) {
            self.result = status.map(drop);
            event_loop.exit();
        }
    }
}

impl<F: FnMut(&mut App, Duration)> ApplicationHandler for Runner<'_, F> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if self.open.is_none() {
            let status = self.open_window(event_loop);
            self.exit_if_over(event_loop, status);
        }
    }

    fn window_event(&mut self, _: &ActiveEventLoop, id: WindowId, event: WindowEvent) {
        // An earlier run's window may still have events on the way.
        let Some(open) = self.open.as_mut().filter(|open| open.window.id() == id) else { return };
        match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => self.ending = true,
            WindowEvent::Resized(size) => {
                open.resized = Some(pixels(size));
                open.moved = true;
            }
            WindowEvent::Moved(_) => open.moved = true,
            event => {
                if let Some(input) = translate::input_event(&event) {
                    self.app.send_input(input);
                }
                translate::text(&event).for_each(|input| self.app.send_input(input));
            }
        }
    }

    fn user_event(&mut self, _: &ActiveEventLoop, _interrupt: ()) {
        self.ending = true;
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        if !event_loop.exiting() {
            let status = self.run_due_frame(event_loop);
            self.exit_if_over(event_loop, status);
        }
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        // The renderer's surface would keep the window on the screen.
        if self.open.take().is_some() {
            self.app.detach();
            let pacer = &mut self.app.engine().pacer;
            (pacer.backstop, pacer.refresh) = (None, None);
        }
    }
}

fn pixels(size: PhysicalSize<u32>) -> UVec2 {
    UVec2::new(size.width, size.height)
}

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
use super::limiter::Limiter;
use super::{Window, failure, translate};
use crate::{App, Director, Result, Status};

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
    limiter: Limiter,
    /// The last size reported since the last frame.
    resized: Option<UVec2>,
}

impl Open {
    fn follow_monitor(&mut self, fps: Option<f64>) {
        let monitor = self.window.current_monitor();
        self.limiter.set_rate(fps, monitor.and_then(|monitor| monitor.refresh_rate_millihertz()));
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
        let open = Open { window, limiter: Limiter::new(Instant::now()), resized: Some(size) };
        self.open.insert(open).follow_monitor(fps);
        Ok(Status::Running)
    }

    /// Runs a frame if one is due. The event loop does the waiting, so input is fresh.
    fn run_due_frame(&mut self, event_loop: &ActiveEventLoop) -> Result<Status> {
        let Some(open) = &mut self.open else { return Ok(Status::Running) };
        let now = Instant::now();
        if self.ending {
            self.app.get_mut::<Director>()?.end();
        } else if now < open.limiter.due() {
            return Ok(Status::Running);
        }
        let delta = open.limiter.start_frame(now);
        event_loop.set_control_flow(ControlFlow::WaitUntil(open.limiter.due()));
        if let Some(size) = open.resized.take() {
            self.app.resize(size);
        }
        let status = self.app.step(delta)?;
        if status == Status::Running {
            (self.after_frame)(self.app, now.elapsed());
        }
        Ok(status)
    }

    fn exit_unless_running(&mut self, event_loop: &ActiveEventLoop, status: Result<Status>) {
        if !matches!(status, Ok(Status::Running)) {
            self.result = status.map(drop);
            event_loop.exit();
        }
    }
}

impl<F: FnMut(&mut App, Duration)> ApplicationHandler for Runner<'_, F> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if self.open.is_none() {
            let status = self.open_window(event_loop);
            self.exit_unless_running(event_loop, status);
        }
    }

    fn window_event(&mut self, _: &ActiveEventLoop, id: WindowId, event: WindowEvent) {
        // An earlier run's window may still have events on the way.
        let Some(open) = self.open.as_mut().filter(|open| open.window.id() == id) else { return };
        match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => self.ending = true,
            WindowEvent::Resized(size) => {
                open.resized = Some(pixels(size));
                open.follow_monitor(self.options.fps);
            }
            WindowEvent::Moved(_) => open.follow_monitor(self.options.fps),
            event => {
                if let Some(input) = translate::input_event(&event) {
                    self.app.send_input(input);
                }
            }
        }
    }

    fn user_event(&mut self, _: &ActiveEventLoop, _interrupt: ()) {
        self.ending = true;
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        if !event_loop.exiting() {
            let status = self.run_due_frame(event_loop);
            self.exit_unless_running(event_loop, status);
        }
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        // The renderer's surface would keep the window on the screen.
        if self.open.take().is_some() {
            self.app.detach();
        }
    }
}

fn pixels(size: PhysicalSize<u32>) -> UVec2 {
    UVec2::new(size.width, size.height)
}

//! The event loop that steps an app.

use std::cell::Cell;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use frameweave_jobs::contain_panic;
use glam::DVec2;
use winit::application::ApplicationHandler;
use winit::error::EventLoopError;
use winit::event::{DeviceEvent, DeviceId, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::platform::run_on_demand::EventLoopExtRunOnDemand;
use winit::window::WindowId;

use super::interrupt::Interrupts;
use super::open::OpenWindow;
use super::{Window, failure, translate};
use crate::{App, Director, InputEvent, Result, Status, WindowSettings};

/// The longest wait between two reads of the flag of [`Window::end_when`].
const END_FLAG_POLL: Duration = Duration::from_millis(100);

thread_local! {
    /// The event loop between runs. winit allows one per process, so it is kept for the next run.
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
    /// main thread, a frame fails, or a lost device cannot be replaced.
    pub fn run_with(
        &mut self,
        window: Window,
        after_frame: impl FnMut(&mut App, Duration),
    ) -> Result<()> {
        let settings = window.applied_to(self.get::<WindowSettings>()?.clone())?;
        *self.get_mut()? = settings;
        let mut event_loop = IDLE_LOOP.take().map_or_else(create_event_loop, Ok)?;
        let _interrupts = Interrupts::send_to(event_loop.create_proxy());
        let mut runner = Runner {
            app: self,
            options: window,
            after_frame,
            open: None,
            due: None,
            is_ending: false,
            result: Ok(()),
        };
        let ran = event_loop.run_app_on_demand(&mut runner);
        IDLE_LOOP.set(Some(event_loop));
        runner.result.and(ran.map_err(|cause| failure(format!("the display was lost: {cause}"))))
    }
}

fn create_event_loop() -> Result<EventLoop<()>> {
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
    open: Option<OpenWindow>,
    /// When the next frame starts. `None` while the system has the app suspended.
    due: Option<Instant>,
    is_ending: bool,
    result: Result<()>,
}

impl<F: FnMut(&mut App, Duration)> Runner<'_, F> {
    /// Opens the window if it is not open yet, and gives the app a new renderer for it.
    fn resume(&mut self, event_loop: &ActiveEventLoop) -> Result<Status> {
        let open = match &mut self.open {
            Some(open) => open,
            none => none.insert(OpenWindow::new(event_loop, &*self.app.get()?)?),
        };
        open.attach(self.app, self.options.backend)?;
        if let Some(fps) = self.options.fps.take() {
            self.app.set_frame_limit(Some(fps))?;
        }
        self.due = Some(Instant::now());
        Ok(Status::Running)
    }

    /// Runs a frame if one is due. The wait between frames is left to the event loop, which keeps
    /// collecting input until the frame starts.
    fn run_due_frame(&mut self) -> Result<Status> {
        // Relaxed: the flag guards no other data.
        self.is_ending |=
            self.options.end_flag.as_ref().is_some_and(|it| it.load(Ordering::Relaxed));
        // The last frame must not touch the window, which may already be destroyed.
        if self.is_ending {
            self.app.get_mut::<Director>()?.end();
            return self.app.step(Duration::ZERO);
        }
        let now = Instant::now();
        let is_due = self.due.is_some_and(|due| due <= now);
        let Some(open) = self.open.as_mut().filter(|_| is_due) else { return Ok(Status::Running) };
        open.prepare_frame(self.app)?;
        let status = self.app.tick()?;
        if status != Status::Ended {
            (self.after_frame)(self.app, now.elapsed());
        }
        self.due = Some(Instant::now() + self.app.engine().watched(|engine| engine.pacer.wait()));
        Ok(status)
    }

    fn wait_for_next_frame(&self, event_loop: &ActiveEventLoop) {
        let poll = self.options.end_flag.as_ref().map(|_| Instant::now() + END_FLAG_POLL);
        let wake = self.due.into_iter().chain(poll).min();
        event_loop.set_control_flow(wake.map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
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
        // Some systems send `resumed` twice in a row.
        if self.due.is_none() {
            let status = self.resume(event_loop);
            self.exit_if_over(event_loop, status);
        }
    }

    fn suspended(&mut self, _: &ActiveEventLoop) {
        // Android takes the surface away as soon as this returns.
        self.app.detach();
        self.app.send_input(InputEvent::FocusLost);
        self.due = None;
    }

    fn window_event(&mut self, _: &ActiveEventLoop, id: WindowId, mut event: WindowEvent) {
        // An earlier run's window may still have events on the way.
        let Some(open) = self.open.as_mut().filter(|open| open.id() == id) else { return };
        self.is_ending |= matches!(event, WindowEvent::CloseRequested | WindowEvent::Destroyed);
        open.record_event(&mut event);
        let input = translate::input_event(&event).filter(|&input| open.mouse.filter_event(input));
        input.into_iter().chain(translate::text(&event)).for_each(|it| self.app.send_input(it));
    }

    fn device_event(&mut self, _: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        if let (Some(open), DeviceEvent::MouseMotion { delta }) = (&mut self.open, event)
            && let Some(input) = open.mouse.raw_motion(DVec2::from(delta).as_vec2())
        {
            self.app.send_input(input);
        }
    }

    fn user_event(&mut self, _: &ActiveEventLoop, _interrupt: ()) {
        self.is_ending = true;
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        if !event_loop.exiting() {
            let status = self.run_due_frame();
            self.wait_for_next_frame(event_loop);
            self.exit_if_over(event_loop, status);
        }
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        // Drops the renderer with the window, since its surface would keep the window on screen.
        if self.open.take().is_some() {
            self.app.detach();
            let pacer = &mut self.app.engine().pacer;
            (pacer.backstop, pacer.refresh) = (None, None);
        }
    }
}

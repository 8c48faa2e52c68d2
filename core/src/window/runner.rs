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

use super::alarm::Alarm;
use super::cadence::{Action, Cadence, Wake};
use super::desktop::Desktop;
#[cfg(feature = "gamepad")]
use super::gamepads::Gamepads;
use super::interrupt::{INTERRUPTED, Interrupts};
use super::open::OpenWindow;
use super::{Window, failure};
use crate::draw::Gpu;
use crate::{App, Director, Result, Status, WindowSettings};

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
        let mut first_signal = Some(event_loop.create_proxy());
        let _interrupts = Interrupts::catch(move || {
            // A second signal comes from a user whose frame hangs.
            if first_signal.take().is_none_or(|event_loop| event_loop.send_event(()).is_err()) {
                std::process::exit(INTERRUPTED);
            }
        })
        .inspect_err(|cause| log::warn!("Ctrl-C will end the process at once: {cause}"));
        let mut runner = Runner {
            app: self,
            options: window,
            after_frame,
            cadence: None,
            open: None,
            window: None,
            alarm: None,
            #[cfg(feature = "gamepad")]
            gamepads: Gamepads::default(),
            result: Ok(()),
        };
        let ran = event_loop.run_app_on_demand(&mut runner);
        IDLE_LOOP.set(Some(event_loop));
        runner.result.and(ran.map_err(|cause| failure(format!("the display was lost: {cause}"))))
    }
}

fn create_event_loop() -> Result<EventLoop<()>> {
    let builder = &mut EventLoop::builder();
    // The default menu's Cmd-Q ends the process from inside the loop. Without it, that is a key.
    #[cfg(target_os = "macos")]
    winit::platform::macos::EventLoopBuilderExtMacOS::with_default_menu(builder, false);
    // winit panics off the main thread, and when a library that it loads is missing.
    contain_panic(|| builder.build()).map_err(failure)?.map_err(|error| match error {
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
    /// `None` until the loop has started.
    cadence: Option<Cadence>,
    open: Option<OpenWindow>,
    /// It outlasts `open`, and an earlier run's window may still have events on the way.
    window: Option<WindowId>,
    alarm: Option<Alarm>,
    #[cfg(feature = "gamepad")]
    gamepads: Gamepads,
    result: Result<()>,
}

impl<F: FnMut(&mut App, Duration)> Runner<'_, F> {
    fn open(&mut self, event_loop: &ActiveEventLoop) -> Result<Status> {
        let open = self.open.insert(OpenWindow::new(event_loop, &*self.app.get()?)?);
        self.window = Some(open.id());
        #[cfg(feature = "gamepad")]
        {
            self.gamepads = Gamepads::open(&mut |input| self.app.send_input(input));
        }
        open.attach(self.app, event_loop, self.options.backend)?;
        if Desktop::of(event_loop) == Desktop::Windows {
            self.alarm = Some(Alarm::start(open.window.clone())?);
        }
        self.options.fps.map_or(Ok(()), |fps| self.app.set_frame_limit(Some(fps)))?;
        Ok(Status::Running)
    }

    fn wake(&mut self, event_loop: &ActiveEventLoop, wake: Wake) {
        let status = match self.cadence.as_mut().and_then(|it| it.on(wake, Instant::now())) {
            Some(Action::RunFrame { is_hidden }) => self.run_frame(is_hidden),
            // The last frame must not touch the window, which may already be destroyed.
            Some(Action::EndApp) => self.end_app(),
            Some(Action::Exit) => return event_loop.exit(),
            None => return,
        };
        self.close_if_over(status);
    }

    /// The wait between frames is left to the event loop, which collects input until one starts.
    fn run_frame(&mut self, is_hidden: bool) -> Result<Status> {
        let (Some(open), Some(cadence)) = (&mut self.open, &mut self.cadence) else {
            return Ok(Status::Ended);
        };
        let start = Instant::now();
        #[cfg(feature = "gamepad")]
        self.gamepads.poll(open.is_focused, &mut |input| self.app.send_input(input));
        open.prepare_frame(self.app, is_hidden)?;
        let status = self.app.tick()?;
        if status != Status::Ended {
            (self.after_frame)(self.app, start.elapsed());
        }

        let engine = &mut *self.app.engine();
        let due = Instant::now() + engine.watched(|engine| engine.pacer.wait());
        cadence.after_frame(due, engine.resources.built_in::<WindowSettings>().has_vsync());
        let gpu = engine.resources.built_in::<Gpu>();
        if std::mem::take(&mut gpu.has_new_device) {
            cadence.after_new_device();
        }
        let has_presented = gpu.renderer.as_mut().is_some_and(|it| it.take_presented());
        if has_presented && cadence.after_present(Instant::now()) {
            open.window.request_redraw();
        }
        self.alarm.iter().for_each(|alarm| alarm.set(due));
        Ok(status)
    }

    fn end_app(&mut self) -> Result<Status> {
        self.app.get_mut::<Director>()?.end();
        self.app.step(Duration::ZERO).map(|_| Status::Ended)
    }

    /// Drops the renderer with the window, since its surface would keep the window on screen.
    fn close_if_over(&mut self, status: Result<Status>) {
        if !matches!(status, Ok(Status::Ended) | Err(_)) {
            return;
        }
        self.result = status.map(drop);
        #[cfg(feature = "gamepad")]
        std::mem::take(&mut self.gamepads).close(&mut |input| self.app.send_input(input));
        self.alarm = None;
        if self.open.take().is_some() {
            self.app.detach();
            let pacer = &mut self.app.engine().pacer;
            (pacer.backstop, pacer.refresh) = (None, None);
        }
        self.cadence.iter_mut().for_each(|cadence| cadence.after_end(Instant::now()));
    }
}

impl<F: FnMut(&mut App, Duration)> ApplicationHandler for Runner<'_, F> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        // Some systems send `resumed` twice in a row.
        if self.cadence.is_none() {
            self.cadence = Some(Cadence::new(Desktop::of(event_loop), Instant::now()));
            let status = self.open(event_loop);
            self.close_if_over(status);
            if self.window.is_none() {
                event_loop.exit();
            }
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, id: WindowId, mut event: WindowEvent) {
        if self.window != Some(id) {
            return;
        }
        let quits = self.open.as_mut().is_some_and(|open| {
            open.record_event(&mut event);
            open.pass_on(&event, self.app)
        });
        match event {
            WindowEvent::RedrawRequested => self.wake(event_loop, Wake::Redraw),
            WindowEvent::Destroyed => self.wake(event_loop, Wake::Destroyed),
            _ if quits || event == WindowEvent::CloseRequested => {
                self.wake(event_loop, Wake::Close)
            }
            _ => {}
        }
    }

    fn device_event(&mut self, _: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        if let (Some(open), DeviceEvent::MouseMotion { delta }) = (&mut self.open, event)
            && let Some(input) = open.mouse.raw_motion(DVec2::from(delta).as_vec2())
        {
            self.app.send_input(input);
        }
    }

    fn user_event(&mut self, event_loop: &ActiveEventLoop, _interrupt: ()) {
        self.wake(event_loop, Wake::Close);
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        // Relaxed: the flag guards no other data.
        if self.options.end_flag.as_ref().is_some_and(|it| it.load(Ordering::Relaxed)) {
            self.wake(event_loop, Wake::Close);
        }
        self.wake(event_loop, Wake::Idle);
        let poll = self.options.end_flag.as_ref().map(|_| Instant::now() + END_FLAG_POLL);
        let wake = self.cadence.iter().map(Cadence::deadline).chain(poll).min();
        event_loop.set_control_flow(wake.map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
    }

    fn exiting(&mut self, event_loop: &ActiveEventLoop) {
        self.wake(event_loop, Wake::Exiting);
    }
}

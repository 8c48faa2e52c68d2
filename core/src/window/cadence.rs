//! When the event loop runs a frame, ends the app and exits. It makes no call to the system.

use std::time::{Duration, Instant};

use super::desktop::Desktop;

/// Wayland says that a window is hidden only by not asking for its next frame for this long.
const REDRAW_TIMEOUT: Duration = Duration::from_millis(50);
/// How long to wait for a closed window to go.
const CLOSE_TIMEOUT: Duration = Duration::from_secs(1);

/// What the event loop has just reported.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Wake {
    /// It has no more events. Windows never says so while a window is dragged or resized.
    Idle,
    Redraw,
    /// The close button, Cmd-Q or a signal.
    Close,
    Destroyed,
    /// The loop is over. On macOS the process may end without returning from it.
    Exiting,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Action {
    RunFrame { is_hidden: bool },
    EndApp,
    Exit,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Stage {
    Running,
    Ending,
    /// The window has been dropped. Wayland and Windows destroy it only while the loop runs.
    Closing {
        until: Instant,
    },
}

#[derive(Debug)]
pub(super) struct Cadence {
    desktop: Desktop,
    stage: Stage,
    is_destroyed: bool,
    due: Instant,
    /// On Wayland, when a frame was shown that the compositor has not yet answered. With vsync,
    /// showing another would block until it does, and for a hidden window it never does.
    unanswered_since: Option<Instant>,
    has_vsync: bool,
}

impl Cadence {
    pub(super) fn new(desktop: Desktop, now: Instant) -> Self {
        let (stage, is_destroyed, unanswered_since) = (Stage::Running, false, None);
        Self { desktop, stage, is_destroyed, due: now, unanswered_since, has_vsync: true }
    }

    pub(super) fn on(&mut self, wake: Wake, now: Instant) -> Option<Action> {
        self.is_destroyed |= wake == Wake::Destroyed;
        if wake == Wake::Redraw {
            self.unanswered_since = None;
        } else if wake != Wake::Idle && self.stage == Stage::Running {
            self.stage = Stage::Ending;
        }
        let is_in_a_drag = wake == Wake::Redraw && self.desktop == Desktop::Windows;
        match self.stage {
            Stage::Running if (wake == Wake::Idle || is_in_a_drag) && now >= self.deadline() => {
                let is_hidden = self.unanswered_since.is_some_and(|it| now >= it + REDRAW_TIMEOUT);
                Some(Action::RunFrame { is_hidden })
            }
            Stage::Ending if matches!(wake, Wake::Idle | Wake::Exiting) => Some(Action::EndApp),
            Stage::Closing { until } if self.is_destroyed || now >= until => Some(Action::Exit),
            _ => None,
        }
    }

    /// When to wake at the latest.
    pub(super) fn deadline(&self) -> Instant {
        match (self.stage, self.unanswered_since) {
            (Stage::Closing { until }, _) if !self.is_destroyed => until,
            (Stage::Running, Some(since)) if self.has_vsync => self.due.max(since + REDRAW_TIMEOUT),
            _ => self.due,
        }
    }

    pub(super) fn after_frame(&mut self, next_due: Instant, has_vsync: bool) {
        (self.due, self.has_vsync) = (next_due, has_vsync);
    }

    /// Notes that a frame was shown. Returns whether to ask for a redraw.
    pub(super) fn after_present(&mut self, now: Instant) -> bool {
        if self.desktop == Desktop::Wayland {
            self.unanswered_since.get_or_insert(now);
        }
        self.unanswered_since.is_some()
    }

    /// A lost device may have dropped the frame, which then gets no answer.
    pub(super) fn after_new_device(&mut self) {
        self.unanswered_since = None;
    }

    pub(super) fn after_end(&mut self, now: Instant) {
        (self.stage, self.due) = (Stage::Closing { until: now + CLOSE_TIMEOUT }, now);
    }
}

#[cfg(test)]
mod tests {
    use super::Wake::*;
    use super::*;

    /// Gives each event at its millisecond, to an app whose frames are due 10 ms apart. Returns what
    /// was done, and when.
    fn drive(desktop: Desktop, has_vsync: bool, events: &[(u64, Wake)]) -> String {
        let start = Instant::now();
        let (mut cadence, mut done) = (Cadence::new(desktop, start), Vec::new());
        for &(millisecond, wake) in events {
            let now = start + Duration::from_millis(millisecond);
            let name = match cadence.on(wake, now) {
                Some(Action::RunFrame { is_hidden }) => {
                    cadence.after_frame(now + Duration::from_millis(10), has_vsync);
                    _ = !is_hidden && cadence.after_present(now);
                    if is_hidden { "hidden" } else { "frame" }
                }
                Some(Action::EndApp) => {
                    cadence.after_end(now);
                    "end"
                }
                Some(Action::Exit) => "exit",
                None => continue,
            };
            done.push(format!("{name} {millisecond}"));
        }
        done.join(", ")
    }

    #[test]
    fn on_wayland_frames_wait_for_the_compositor_and_go_on_undrawn_without_it() {
        let events = [
            (0, Idle),
            (12, Idle),
            (16, Redraw),
            (16, Idle),
            (40, Idle),
            (66, Idle),
            (76, Idle),
            (80, Redraw),
            (86, Idle),
        ];
        assert_eq!(
            drive(Desktop::Wayland, true, &events),
            "frame 0, frame 16, hidden 66, hidden 76, frame 86"
        );
        assert_eq!(
            drive(Desktop::Wayland, false, &events),
            "frame 0, frame 12, frame 40, frame 66, frame 76, frame 86"
        );
        assert_eq!(
            drive(Desktop::Wayland, false, &[(0, Idle), (30, Idle), (60, Idle)]),
            "frame 0, frame 30, hidden 60"
        );
        assert_eq!(
            drive(Desktop::X11, true, &[(0, Idle), (12, Idle), (90, Idle)]),
            "frame 0, frame 12, frame 90"
        );
    }

    #[test]
    fn on_windows_frames_go_on_through_a_drag_and_keep_their_rate() {
        let events = [(0, Idle), (4, Redraw), (11, Redraw), (15, Redraw), (22, Redraw), (23, Idle)];
        assert_eq!(drive(Desktop::Windows, true, &events), "frame 0, frame 11, frame 22");
    }

    #[test]
    fn the_loop_exits_once_the_window_is_gone_or_will_not_go() {
        let events = [(0, Idle), (1, Close), (1, Idle), (2, Idle), (3, Destroyed)];
        for desktop in [Desktop::Wayland, Desktop::Windows] {
            assert_eq!(drive(desktop, true, &events), "frame 0, end 1, exit 3");
            assert_eq!(
                drive(desktop, true, &[(1, Close), (1, Idle), (1001, Idle)]),
                "end 1, exit 1001"
            );
        }
        assert_eq!(
            drive(Desktop::X11, true, &[(1, Destroyed), (1, Idle), (2, Idle)]),
            "end 1, exit 2"
        );
    }

    #[test]
    fn on_macos_a_quit_from_the_dock_ends_the_app_before_the_process_ends() {
        let events = [(0, Idle), (5, Destroyed), (5, Exiting)];
        assert_eq!(drive(Desktop::MacOs, true, &events), "frame 0, end 5");
    }
}

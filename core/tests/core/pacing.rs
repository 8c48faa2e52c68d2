//! The limiter, on a simulated clock.

use std::cell::Cell;
use std::rc::Rc;
use std::time::Duration;

use frameweave::prelude::*;

const MS: Duration = Duration::from_millis(1);

/// Always wakes 3 ms late.
struct Late(Rc<Cell<Duration>>);

impl Clock for Late {
    fn now(&self) -> Duration {
        self.0.get()
    }

    fn sleep_until(&self, deadline: Duration) {
        self.0.set(deadline + 3 * MS);
    }
}

#[test]
fn the_limiter_neither_drifts_nor_bursts() {
    let (mut app, now) = (App::new(), Rc::new(Cell::new(7 * MS)));
    app.set_clock(Late(now.clone()));
    assert!(app.set_frame_limit(Some(f64::NAN)).is_err());
    app.set_frame_limit(Some(100.0)).unwrap();
    for _ in 0..=100 {
        app.tick().unwrap();
    }
    assert_eq!(app.get::<Time>().unwrap().elapsed(), 1003 * MS);
    now.set(2000 * MS);
    app.tick().unwrap();
    app.tick().unwrap();
    assert_eq!(now.get(), 2013 * MS);
}

/// Runs a minute on each display in turn, as (reported rate, real rate), with 0.2 ms of jitter.
fn assert_smooth(displays: &[(f64, f64)]) {
    let (mut app, now) = (App::new(), Rc::new(Cell::new(Duration::ZERO)));
    let (mut refresh, random) = (1.0, &mut Random::new(1, 0));
    app.set_serial();
    app.set_clock(Late(now.clone()));
    now.set(Duration::from_secs(1));
    app.tick().unwrap();
    for &(reported, real) in displays {
        app.set_refresh_rate(Some(reported)).unwrap();
        for frame in 0..(60.0 * real) as u32 {
            refresh += 1.0 / real;
            now.set(Duration::from_secs_f64(refresh + f64::from(random.range(-2e-4..2e-4))));
            app.tick().unwrap();
            let periods = f64::from(app.get::<Time>().unwrap().delta()) * real;
            let most = if frame < 100 { 0.17 } else { 0.005 };
            assert!((periods - 1.0).abs() < most, "{periods} periods in frame {frame} at {real}");
        }
        let behind = refresh - 1.0 - app.get::<Time>().unwrap().elapsed().as_secs_f64();
        assert!(behind.abs() < 0.05, "{behind} s behind at {real}");
    }
}

#[test]
fn deltas_settle_on_the_real_period_whatever_rate_a_display_reports() {
    for display in [(59.0, 59.94), (60.0, 59.94), (143.0, 143.86), (144.0, 130.0), (144.0, 144.0)] {
        assert_smooth(&[display]);
    }
}

#[test]
fn deltas_follow_a_window_to_another_monitor() {
    assert_smooth(&[(59.0, 59.94), (144.0, 130.0), (60.0, 60.0)]);
}

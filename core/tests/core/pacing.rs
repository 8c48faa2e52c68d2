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

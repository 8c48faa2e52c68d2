//! Windows that cannot open. One that can needs a process's main thread, so a program of its own.

use frameweave::prelude::*;

#[test]
fn a_bad_option_is_named_before_any_display_is_needed() {
    for (window, cause) in [
        (Window::new().size(UVec2::new(0, 5)), "0x5"),
        (Window::new().size(UVec2::new(9000, 5)), "9000x5"),
        (Window::new().frame_limit(0.0), "rate is 0"),
        (Window::new().frame_limit(f64::NAN), "NaN"),
        (Window::new().title("a\0b"), "NUL"),
        (Window::new().backend(Backend::Noop), "noop"),
    ] {
        let error = App::new().run_with(window, |_, _| {}).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn running_off_the_main_thread_is_an_error() {
    let run = std::thread::spawn(|| App::new().run().unwrap_err().to_string());
    assert!(run.join().unwrap().contains("main thread"));
}

#[test]
fn a_job_that_writes_the_settings_runs_headless_and_a_bad_value_changes_nothing() {
    let mut app = App::new();
    let resize = |mut window: Write<WindowSettings>| {
        window.set_size(UVec2::new(30, 20))?;
        window.set_size(UVec2::new(30, 0))
    };
    app.add_job(Phase::Update, "resize", resize).unwrap();
    let error = app.step(std::time::Duration::ZERO).unwrap_err().to_string();
    assert!(error.contains("30x0"), "{error}");
    assert_eq!(app.get::<WindowSettings>().unwrap().size(), Some(UVec2::new(30, 20)));
    assert_eq!(app.get::<Viewport>().unwrap().size(), Vec2::new(1280.0, 720.0));
}

//! Windows that cannot open. One that can needs a process's main thread, so a program of its own.

use frameweave::prelude::*;

#[test]
fn a_bad_option_is_named_before_any_display_is_needed() {
    for (window, cause) in [
        (Window::new().size(UVec2::new(0, 5)), "0x5"),
        (Window::new().size(UVec2::new(9000, 5)), "9000x5"),
        (Window::new().fps(0.0), "rate is 0"),
        (Window::new().fps(f64::NAN), "NaN"),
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

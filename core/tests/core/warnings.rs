//! Listens to the engine's warnings.

use std::sync::{Arc, Mutex, PoisonError, RwLock};

type Listener = Arc<dyn Fn(&str) + Send + Sync>;

static LISTENER: RwLock<Option<Listener>> = RwLock::new(None);

struct Logger;

impl log::Log for Logger {
    fn enabled(&self, _: &log::Metadata) -> bool {
        true
    }

    fn log(&self, record: &log::Record) {
        let listener = LISTENER.read().unwrap().clone();
        if let Some(listener) = listener {
            listener(&record.args().to_string());
        }
    }

    fn flush(&self) {}
}

/// Runs `test`, calling `listener` at each warning about a non-finite transform.
pub(crate) fn on_non_finite(listener: impl Fn() + Send + Sync + 'static, test: impl FnOnce()) {
    on_warning(
        move |message| {
            if message.contains("finite") {
                listener()
            }
        },
        test,
    );
}

/// Runs `test`, calling `listener` at each warning. The logger is global, so callers take turns.
pub(crate) fn on_warning(listener: impl Fn(&str) + Send + Sync + 'static, test: impl FnOnce()) {
    static TURN: Mutex<()> = Mutex::new(());
    let _turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
    if log::set_logger(&Logger).is_ok() {
        log::set_max_level(log::LevelFilter::Warn);
    }
    *LISTENER.write().unwrap() = Some(Arc::new(listener));
    test();
    *LISTENER.write().unwrap() = None;
}

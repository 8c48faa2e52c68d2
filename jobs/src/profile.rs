//! Marks for the Tracy timeline. Without the `tracy` feature, each compiles to nothing.
//!
//! Jobs and their chunks get zones by themselves. A host marks its frames and names its threads.

use std::panic::Location;

/// Ends a frame on the timeline.
#[inline]
pub fn mark_frame() {
    #[cfg(feature = "tracy")]
    client().frame_mark();
}

/// Names the calling thread on the timeline.
#[inline]
pub fn name_thread(name: &str) {
    #[cfg(feature = "tracy")]
    client().set_thread_name(&name.replace('\0', " "));
    let _ = name;
}

/// A span of the timeline that ends when it drops.
pub(crate) struct Zone {
    #[cfg(feature = "tracy")]
    _span: Option<tracy_client::Span>,
}

impl Zone {
    #[inline]
    pub(crate) fn enter(name: &str, path: &str, location: &Location<'_>) -> Self {
        let _ = (name, path, location);
        Self {
            // A run-time name is copied for each zone, so pay for it only with a viewer.
            #[cfg(feature = "tracy")]
            _span: {
                let client = client();
                tracy_client::Client::is_connected().then(|| {
                    client.clone().span_alloc(Some(name), path, location.file(), location.line(), 0)
                })
            },
        }
    }
}

/// Started on first use and never stopped: any thread may still hold a zone at exit.
#[cfg(feature = "tracy")]
fn client() -> &'static tracy_client::Client {
    static CLIENT: std::sync::OnceLock<tracy_client::Client> = std::sync::OnceLock::new();
    CLIENT.get_or_init(tracy_client::Client::start)
}

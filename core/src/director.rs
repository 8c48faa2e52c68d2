//! Whether the app goes on.

/// The resource that ends the app.
#[derive(Debug, Default)]
pub struct Director {
    is_ending: bool,
}

impl Director {
    /// Lets the running frame finish, and starts no other.
    pub fn end(&mut self) {
        self.is_ending = true;
    }

    pub(crate) fn is_ending(&self) -> bool {
        self.is_ending
    }
}

/// What came of a call to [`App::step`](crate::App::step).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Status {
    /// A frame ran.
    Running,
    /// No frame ran, because [`Director::end`] was called.
    Ended,
}

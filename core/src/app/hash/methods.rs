//! Adding a user's own state to the hash.

use crate::app::App;
use crate::app::hash::{HashPart, StateHasher};
use crate::update::Behaviour;

impl App {
    /// Adds the resource of type `T` to the [state hash](Self::state_hash), whenever it exists.
    /// A second call for one type replaces the first.
    ///
    /// ```
    /// # use frameweave::prelude::*;
    /// use std::hash::Hash;
    ///
    /// #[derive(Hash)]
    /// struct Score(u32);
    /// struct Fuel(f32);
    ///
    /// let mut app = App::new();
    /// app.hash_resource(Score::hash);
    /// app.hash_resource(|fuel: &Fuel, hasher| fuel.0.to_bits().hash(hasher));
    /// ```
    pub fn hash_resource<T: Send + Sync + 'static>(
        &mut self,
        feed: impl Fn(&T, &mut StateHasher) + Send + Sync + 'static,
    ) {
        HashPart::of_resource(feed).add_to(&mut self.engine().resources);
    }

    /// As [`hash_resource`](Self::hash_resource), for the top scene's behaviours of type `B`.
    pub fn hash_behaviour<B: Behaviour>(
        &mut self,
        feed: impl Fn(&B, &mut StateHasher) + Send + Sync + 'static,
    ) {
        HashPart::of_behaviour(feed).add_to(&mut self.engine().resources);
    }
}

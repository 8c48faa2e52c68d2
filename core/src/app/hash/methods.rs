//! The methods of `App` that hash it, and add users' state to the hashes.

use super::{HashKind, UserParts, unhashed_types};
use crate::app::{App, BETWEEN_FRAMES};
use crate::scene::StateHasher;
use crate::update::Behaviour;

impl App {
    /// A hash of what changes the picture or a later frame: every scene with its cameras, the assets,
    /// timers, input and settings, and what [`hash_resource`](Self::hash_resource) and
    /// [`hash_behaviour`](Self::hash_behaviour) have added. It runs on the workers.
    pub fn state_hash(&self) -> u64 {
        self.cell.hash(HashKind::Frame).expect(BETWEEN_FRAMES)
    }

    /// A hash of what later fixed steps depend on: the nodes with their ids, links and transforms,
    /// the time of the last step, and the state that you have added. Nothing of the view or of how
    /// nodes look is in it. If only fixed steps change that state, it is the same wherever frames
    /// fall between them.
    pub fn step_hash(&self) -> u64 {
        self.cell.hash(HashKind::Step).expect(BETWEEN_FRAMES)
    }

    /// The names of your resources and behaviours that hold data, and have not been added to the
    /// hashes. They are sorted.
    pub fn unhashed_types(&self) -> Vec<String> {
        let types = self.cell.shared().and_then(|engine| unhashed_types(&engine.resources));
        types.expect(BETWEEN_FRAMES).into_iter().collect()
    }

    /// Adds the resource of type `T` to both hashes, whenever it exists.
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
    /// app.hash_resource(|fuel: &Fuel, hasher| hasher.write_f32(fuel.0));
    /// ```
    pub fn hash_resource<T: Send + Sync + 'static>(
        &mut self,
        feed: impl Fn(&T, &mut StateHasher) + Send + Sync + 'static,
    ) {
        self.engine().resources.built_in::<UserParts>().add_resource(feed);
    }

    /// As [`hash_resource`](Self::hash_resource), for the behaviours of type `B`.
    pub fn hash_behaviour<B: Behaviour>(
        &mut self,
        feed: impl Fn(&B, &mut StateHasher) + Send + Sync + 'static,
    ) {
        self.engine().resources.built_in::<UserParts>().add_behaviour(feed);
    }
}

//! Rollback and lockstep between two apps, with GGRS.
//!
//! Before each frame, `session.rs` gives GGRS the local input, and serves what it asks for: it goes
//! back to a recent snapshot, and runs sealed steps. Packets pass through a socket of our own
//! (`socket.rs`). Beside GGRS's, they carry the hashes of confirmed steps (`ledger.rs`).

mod ledger;
mod link;
mod session;
mod socket;

use std::time::Duration;

use frameweave_jobs::contain_panic;

use super::App;
use super::engine::Engine;
use super::steps::Call;
use crate::error::{Error, Result};
use crate::input::PlayerInput;
use crate::update::Director;
pub use link::Link;
use session::Session;

/// A session, whatever its type of input.
pub(super) trait Connection {
    /// Runs the steps that are due after `delta`. Returns false once it has reached its last.
    fn advance(&mut self, engine: &mut Engine, delta: Duration) -> Result<bool>;
}

impl App {
    /// Plays with one other app, which is in the same state and connects in turn. Of the two
    /// [`Players<I>`](crate::Players), each app gives the inputs of its own.
    ///
    /// From now on, fixed steps run before each frame, as far as the other app keeps up. A frame
    /// fails with [`Error::Desync`] or [`Error::Network`] if the connection ends, and the app then
    /// goes on alone.
    ///
    /// # Errors
    ///
    /// If the address cannot be bound, the app has not [two players](Self::add_players) of type `I`,
    /// or prediction is on and a [snapshot](Self::snapshot) is refused.
    pub fn connect<I: PlayerInput>(&mut self, link: Link) -> Result<()> {
        self.cell.enter()?.watched(|engine| {
            if engine.connection.is_some() || engine.input_source.is_replaying() {
                return Err(failure("the app is connected already, or is replaying"));
            }
            engine.connection = Some(Box::new(Session::<I>::start(link, engine)?));
            Ok(())
        })
    }

    /// Ends the connection, if there is one, and tells the other app.
    pub fn disconnect(&mut self) -> Result<()> {
        let engine = &mut *self.cell.enter()?;
        engine.connection.take().map_or(Ok(()), |_| engine.call(Call::Drive(None)))
    }
}

impl Engine {
    /// Returns false if it has asked for the app's end.
    pub(super) fn drive_connection(&mut self, delta: Duration) -> Result<bool> {
        let Some(mut connection) = self.connection.take() else { return Ok(true) };
        // GGRS asserts what an honest peer keeps to, which the socket cannot check in full.
        let outcome = contain_panic(|| connection.advance(self, delta)).unwrap_or_else(|message| {
            Err(failure(format!("the other player broke the protocol: {message}")))
        });
        match outcome {
            Ok(true) => self.connection = Some(connection),
            Ok(false) => self.resources.built_in::<Director>().end(),
            Err(_) => self.call(Call::Drive(None))?,
        }
        outcome
    }
}

fn failure(cause: impl ToString) -> Error {
    Error::Network { cause: cause.to_string() }
}

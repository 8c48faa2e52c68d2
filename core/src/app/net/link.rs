//! What users say about a connection.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::time::Duration;

/// The settings of a connection to one other player. See [`App::connect`](crate::App::connect).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct Link {
    pub(super) player: usize,
    pub(super) local: SocketAddr,
    pub(super) peer: SocketAddr,
    pub(super) delay: usize,
    pub(super) predict: usize,
    pub(super) patience: Duration,
    pub(super) steps: Option<u64>,
}

impl Link {
    /// The most steps of [`delay`](Self::delay), and of [`predict`](Self::predict).
    pub const MAX_STEPS: usize = 30;

    /// Plays as `player`, which is 0 or 1, from a UDP `port` on loopback, against `peer`.
    pub fn new(player: usize, port: u16, peer: SocketAddr) -> Self {
        let loopback: IpAddr =
            if peer.is_ipv4() { Ipv4Addr::LOCALHOST.into() } else { Ipv6Addr::LOCALHOST.into() };
        let (local, patience) = (SocketAddr::new(loopback, port), Duration::from_secs(30));
        Self { player, local, peer, delay: 2, predict: 8, patience, steps: None }
    }

    /// Binds this address in place of loopback, to reach another machine.
    pub fn bind(self, address: IpAddr) -> Self {
        Self { local: SocketAddr::new(address, self.local.port()), ..self }
    }

    /// Lets each local input take effect this many steps later, so that it can arrive in time. The
    /// default is 2.
    pub fn delay(self, steps: usize) -> Self {
        Self { delay: steps, ..self }
    }

    /// Runs up to this many steps on a guess of the other player's input, and again if that was
    /// wrong. The default is 8. With 0 it is lockstep: each step waits, and no snapshot is taken.
    pub fn predict(self, steps: usize) -> Self {
        Self { predict: steps, ..self }
    }

    /// Gives up when the other player has been silent for this long. The default is 30 seconds.
    pub fn patience(self, patience: Duration) -> Self {
        Self { patience, ..self }
    }

    /// Ends the app once both players have agreed on this many steps.
    pub fn end_after(self, steps: u64) -> Self {
        Self { steps: Some(steps), ..self }
    }

    /// The local player.
    pub fn player(&self) -> usize {
        self.player
    }

    /// The address that is bound, and the other player's.
    pub fn addresses(&self) -> (SocketAddr, SocketAddr) {
        (self.local, self.peer)
    }

    /// What [`delay`](Self::delay) has set.
    pub fn get_delay(&self) -> usize {
        self.delay
    }

    /// What [`predict`](Self::predict) has set.
    pub fn get_predict(&self) -> usize {
        self.predict
    }

    /// What [`patience`](Self::patience) has set.
    pub fn get_patience(&self) -> Duration {
        self.patience
    }

    /// What [`end_after`](Self::end_after) has set.
    pub fn get_end_after(&self) -> Option<u64> {
        self.steps
    }
}

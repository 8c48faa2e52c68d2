//! `--connect`: a game of `siege` against another process.

use std::net::{IpAddr, SocketAddr};

use clap::Args;
use frameweave::App;
use frameweave_samples::Sample;

use super::{Error, values};

#[derive(Args)]
pub(super) struct Network {
    /// Play `siege` against the process at this address. --frames then counts fixed steps
    #[arg(long, value_name = "IP:PORT", requires_all = ["port", "player"],
        conflicts_with_all = ["replay", "rollback"])]
    connect: Option<SocketAddr>,
    /// This process's UDP port
    #[arg(long, value_name = "N", requires = "connect")]
    port: Option<u16>,
    /// The local address to bind, to reach another machine [default: loopback]
    #[arg(long, value_name = "IP", requires = "connect")]
    bind: Option<IpAddr>,
    /// 0 leads the attackers, and 1 the defenders
    #[arg(long, value_name = "N", requires = "connect", value_parser = values::player)]
    player: Option<usize>,
    /// Steps between an order and its effect, in which it can reach the other player
    #[arg(long, value_name = "N", requires = "connect", default_value_t = 3,
        value_parser = values::link_steps)]
    delay: usize,
    /// Steps that may run on a guess of the other player's orders; 0 is lockstep
    #[arg(long, value_name = "N", requires = "connect", default_value_t = 0,
        value_parser = values::link_steps)]
    predict: usize,
}

impl Network {
    pub(super) fn is_on(&self) -> bool {
        self.connect.is_some()
    }

    pub(super) fn check(&self, sample: &'static Sample) -> Result<(), Error> {
        if self.is_on() && sample.name != "siege" {
            Err(Error::OnePlayer(sample.name))
        } else {
            Ok(())
        }
    }

    /// Connects, if that was asked for. The app ends once both players agree on `steps` steps.
    #[cfg(feature = "net")]
    pub(super) fn start(&self, app: &mut App, steps: Option<u32>) -> Result<(), Error> {
        use frameweave::Link;
        use frameweave_samples::siege;

        use super::console::notice;

        let Self { connect: Some(peer), port: Some(port), player: Some(player), .. } = *self else {
            return Ok(());
        };
        let link = Link::new(player, port, peer).delay(self.delay).predict(self.predict);
        let link = self.bind.map_or(link, |address| link.bind(address));
        siege::connect(app, steps.map_or(link, |steps| link.end_after(steps.into())))?;
        notice!("Playing from {} against {peer}", link.addresses().0);
        Ok(())
    }

    #[cfg(not(feature = "net"))]
    pub(super) fn start(&self, _: &mut App, _: Option<u32>) -> Result<(), Error> {
        if self.is_on() {
            Err(Error::LeftOut { flag: "--connect", feature: "net" })
        } else {
            Ok(())
        }
    }
}

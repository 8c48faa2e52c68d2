//! Serving GGRS's requests between frames.
//!
//! What GGRS calls frame n is the session's step n + 1, which leaves state n + 1.

use std::marker::PhantomData;
use std::time::{Duration, Instant};

use ggrs::{GgrsEvent, GgrsRequest, P2PSession, PlayerType, SessionBuilder, SessionState};

use super::ledger::{Ledger, Status};
use super::socket::Socket;
use super::{Connection, Link, failure};
use crate::app::engine::Engine;
use crate::app::hash::{name_differences, step_shares};
use crate::app::steps::{Call, inputs_as_json};
use crate::error::{Error, Result, within};
use crate::input::{PlayerInput, Players};
use crate::time::Time;

/// A slow machine runs at most this many new steps before a frame.
const MOST_STEPS_A_FRAME: u32 = 4;
/// Lets a delta of one step count as one in spite of rounding.
const SLACK: Duration = Duration::from_micros(1);
/// How often a status that has not changed is sent again.
const REPEAT: Duration = Duration::from_millis(20);
/// The last status is sent this often, as nothing would make up for its loss.
const FAREWELLS: usize = 8;
const MOST_UNSETTLED: usize = 4096;

struct Config<I>(PhantomData<I>);

impl<I: PlayerInput> ggrs::Config for Config<I> {
    type Input = I;
    type InputPredictor = ggrs::PredictRepeatLast;
    /// The snapshots are in the app's ring.
    type State = ();
    type Address = ();
}

pub(super) struct Session<I: PlayerInput> {
    link: Link,
    ggrs: P2PSession<Config<I>>,
    socket: Socket,
    ledger: Ledger,
    /// The number of the app's last step before the session.
    base: u64,
    /// The steps that GGRS has asked for. Those past the link's last are not run.
    steps: u64,
    /// The local input that no step has used yet.
    input: Option<I>,
    carried: Duration,
    last_sent: (Status, Instant),
    /// Since when it has been waiting for the other side: to start, or to end.
    waits_since: Option<Instant>,
    has_peer_left: bool,
}

impl<I: PlayerInput> Session<I> {
    pub(super) fn start(link: Link, engine: &mut Engine) -> Result<Self> {
        within("the player", link.player as f64, 0.0, 1.0)?;
        within("the delay of input", link.delay as f64, 0.0, Link::MAX_STEPS as f64)?;
        within("the steps to predict", link.predict as f64, 0.0, Link::MAX_STEPS as f64)?;
        if engine.resources.find_mut::<Players<I>>().is_none_or(|players| players.count() != 2) {
            return Err(failure(
                "call `App::add_players` first, with this type of input and 2 players",
            ));
        }
        let socket = Socket::bind(link.local, link.peer).map_err(|cause| {
            failure(format!("cannot reach {} from {}: {cause}", link.peer, link.local))
        })?;
        let time = engine.resources.built_in::<Time>();
        let (base, rate) = (time.step(), time.fixed_step().as_secs_f64().recip().ceil() as usize);
        let build = || {
            SessionBuilder::new()
                .with_input_delay(link.delay)
                .with_max_prediction_window(link.predict)
                .with_disconnect_timeout(link.patience.min(Duration::from_secs(86_400)))
                .with_fps(rate)?
                .add_player(PlayerType::Local, link.player)?
                .add_player(PlayerType::Remote(()), 1 - link.player)?
                .start_p2p_session(socket.clone())
        };
        let ggrs = build().map_err(failure)?;
        engine.start()?;
        if link.predict > 0 {
            engine.call(Call::Keep(engine.snapshots.kept.max(link.predict + 2)))?;
        }
        let mut ledger = Ledger::default();
        ledger.record(0, step_shares(&engine.resources, engine.threads.workers())?);
        ledger.confirm(1);
        let (last_sent, waits_since) = ((Status::default(), Instant::now()), None);
        let (steps, input, carried, has_peer_left) = Default::default();
        Ok(Self {
            link,
            ggrs,
            socket,
            ledger,
            base,
            steps,
            input,
            carried,
            last_sent,
            waits_since,
            has_peer_left,
        })
    }

    fn run_due_steps(&mut self, engine: &mut Engine, delta: Duration) -> Result<()> {
        let step = engine.resources.built_in::<Time>().fixed_step();
        // The side that is ahead slows down, or it alone would keep guessing and going back.
        let delta = if self.ggrs.frames_ahead() > 1 { delta / 10 * 9 } else { delta };
        self.carried = self.carried.saturating_add(delta).min(step * MOST_STEPS_A_FRAME);
        while self.carried + SLACK >= step {
            if !self.try_step(engine)? {
                self.carried = step;
                break;
            }
            self.carried = self.carried.saturating_sub(step);
        }
        Ok(())
    }

    /// Returns false if the step must wait for the other player.
    fn try_step(&mut self, engine: &mut Engine) -> Result<bool> {
        let input = match self.input {
            Some(input) => input,
            None => {
                Vec::from_iter(engine.resources.get_mut::<Players<I>>()?.take())[self.link.player]
            }
        };
        self.ggrs.add_local_input(self.link.player, input).map_err(failure)?;
        let (before, last) = (self.steps, self.link.steps.unwrap_or(u64::MAX));
        let requests = self.ggrs.advance_frame().map_err(failure)?;
        self.check_events()?;
        for request in requests {
            match request {
                GgrsRequest::SaveGameState { cell, frame } => cell.save(frame, None, None),
                GgrsRequest::LoadGameState { frame, .. } => {
                    self.steps = frame as u64;
                    if self.steps < last {
                        engine.call(Call::Rewind(self.base + self.steps))?;
                    }
                }
                GgrsRequest::AdvanceFrame { inputs } => {
                    self.steps += 1;
                    if self.steps <= last {
                        engine.call(Call::Step(inputs_as_json(&[inputs[0].0, inputs[1].0])?))?;
                        let parts = step_shares(&engine.resources, engine.threads.workers())?;
                        self.ledger.record(self.steps, parts);
                    }
                }
            }
        }
        let with_both_inputs = (self.ggrs.confirmed_frame() + 1) as u64;
        self.ledger.confirm(with_both_inputs.min(self.steps).min(last) + 1);
        self.input = (self.steps == before).then_some(input);
        Ok(self.steps > before)
    }

    fn check_events(&mut self) -> Result<()> {
        if self.ggrs.events().any(|event| matches!(event, GgrsEvent::Disconnected { .. })) {
            return Err(failure(format!(
                "{} has left, or has been silent for too long",
                self.link.peer
            )));
        }
        Ok(())
    }

    fn receive_statuses(&mut self) -> Result<()> {
        for status in self.socket.take_statuses() {
            if status.player == self.link.player {
                return Err(failure(format!("both sides are player {}", self.link.player)));
            }
            self.has_peer_left |= status.is_leaving;
            self.ledger.receive(status);
        }
        Ok(())
    }

    fn status(&self) -> Status {
        let mut status = self.ledger.status();
        status.player = self.link.player;
        status
    }

    fn send_status(&mut self) {
        let status = self.status();
        if status != self.last_sent.0 || self.last_sent.1.elapsed() >= REPEAT {
            self.socket.send_status(status.clone());
            self.last_sent = (status, Instant::now());
        }
    }

    fn has_waited_in_vain(&mut self) -> bool {
        self.has_peer_left
            || self.waits_since.get_or_insert_with(Instant::now).elapsed() > self.link.patience
    }

    fn desync(&self, state: u64, engine: &Engine) -> Result<Error> {
        let parts = match &self.ledger.peers_parts {
            Some(theirs) => {
                name_differences(&engine.resources, self.ledger.parts_of(state), theirs)?
            }
            None => "a part that the other player has not named".into(),
        };
        Ok(Error::Desync { step: self.base + state, parts })
    }
}

impl<I: PlayerInput> Connection for Session<I> {
    fn advance(&mut self, engine: &mut Engine, delta: Duration) -> Result<bool> {
        self.ggrs.poll_remote_clients();
        self.receive_statuses()?;
        let Ledger { agreed, agreed_by_peer, differing, .. } = self.ledger;
        let (peer, mut goes_on) = (self.link.peer, true);
        if let Some(state) = differing {
            if self.ledger.peers_parts.is_some() || self.has_waited_in_vain() {
                return Err(self.desync(state, engine)?);
            }
        } else if let Some(last) = self.link.steps.filter(|&last| agreed > last) {
            goes_on = agreed_by_peer <= last && !self.has_waited_in_vain();
        } else if self.has_peer_left {
            return Err(failure(format!("{peer} has left")));
        } else if self.ggrs.current_state() == SessionState::Synchronizing {
            if self.has_waited_in_vain() {
                return Err(failure(format!(
                    "{peer} has not answered in {:?}",
                    self.link.patience
                )));
            }
        } else if self.ledger.unsettled() > MOST_UNSETTLED {
            return Err(failure(format!("{peer} does not compare its hashes with ours")));
        } else {
            self.waits_since = None;
            self.check_events()?;
            self.run_due_steps(engine, delta)?;
        }
        self.send_status();
        let step = engine.resources.built_in::<Time>().fixed_step();
        engine.call(Call::Drive(Some(self.carried.div_duration_f32(step))))?;
        Ok(goes_on)
    }
}

impl<I: PlayerInput> Drop for Session<I> {
    fn drop(&mut self) {
        let mut status = self.status();
        status.is_leaving = true;
        (0..FAREWELLS).for_each(|_| self.socket.send_status(status.clone()));
    }
}

//! What each player asks for in a fixed step.

use std::collections::VecDeque;

use serde::Serialize;
use serde::de::DeserializeOwned;

/// The most inputs that wait for one player, as during a pause. Further ones are dropped.
const BACKLOG: usize = 256;

/// A small value that says all that one player does in one fixed step. Its default does nothing.
pub trait PlayerInput:
    Copy + Default + PartialEq + Serialize + DeserializeOwned + Send + Sync + 'static
{
}

impl<I> PlayerInput for I where
    I: Copy + Default + PartialEq + Serialize + DeserializeOwned + Send + Sync + 'static
{
}

/// The resource that gives each fixed step one input for each player. See
/// [`App::add_players`](crate::App::add_players).
///
/// A job of the frame turns keys into inputs, and the steps read nothing else from outside. The
/// engine can then give a step the same inputs again, or get a player's from another machine.
#[derive(Debug)]
pub struct Players<I>(Vec<Player<I>>);

#[derive(Clone, Debug, Default)]
struct Player<I> {
    current: I,
    held: I,
    waiting: VecDeque<I>,
}

impl<I: PlayerInput> Players<I> {
    pub(crate) fn new(count: usize) -> Self {
        Self(vec![Player::default(); count])
    }

    /// The number of players. They are numbered from 0.
    pub fn count(&self) -> usize {
        self.0.len()
    }

    /// A player's input for the running or last step. For no such player, it is the default.
    pub fn input(&self, player: usize) -> I {
        self.0.get(player).map(|player| player.current).unwrap_or_default()
    }

    /// Gives an input to one step, such as an order. Each step takes the oldest that waits.
    pub fn send(&mut self, player: usize, input: I) {
        let player = self.0.get_mut(player).filter(|player| player.waiting.len() < BACKLOG);
        player.into_iter().for_each(|player| player.waiting.push_back(input));
    }

    /// Gives an input to every step for which none has been sent, such as a held direction.
    pub fn hold(&mut self, player: usize, input: I) {
        self.0.get_mut(player).into_iter().for_each(|player| player.held = input);
    }

    /// Takes each player's input for the next step.
    #[cfg(feature = "net")]
    pub(crate) fn take(&mut self) -> impl Iterator<Item = I> {
        self.0.iter_mut().map(Player::take)
    }

    pub(crate) fn begin_step(&mut self) {
        self.0.iter_mut().for_each(|player| player.current = player.take());
    }

    pub(crate) fn inputs(&self) -> Vec<I> {
        self.0.iter().map(|player| player.current).collect()
    }

    pub(crate) fn set_inputs(&mut self, inputs: Vec<I>) {
        self.0.iter_mut().zip(inputs).for_each(|(player, input)| player.current = input);
    }
}

impl<I: Copy> Player<I> {
    fn take(&mut self) -> I {
        self.waiting.pop_front().unwrap_or(self.held)
    }
}

//! What a round sounds like. These jobs only listen to it.

use frameweave::prelude::*;
use frameweave::sound::Cue;

use super::bullets::Side;
use super::collision::Destroyed;
use super::hud::Announce;
use super::screens::Screen;
use super::ship::Ship;
use crate::scenes::demos::synth::{SINE, SQUARE, TRIANGLE, Tape, hertz};
use crate::scenes::setup::HALF_VIEW;

/// The seconds between two sounds of the ship's guns.
const SHOT_INTERVAL: f32 = 0.14;

pub(crate) fn add_sounds(app: &mut App) -> Result<()> {
    let theme = theme().add_to(app)?;
    let music = move |screen: Read<Screen>, commands: Commands| {
        if *screen == Screen::Playing {
            commands.send(Cue::music(theme));
        }
    };
    app.add_job(Phase::Update, "music", music)?;

    let shot = Tape::new(0.1).tone((0.0, 0.1), SQUARE, [1400.0, 500.0], 0.1).add_to(app)?;
    let mut wait = 0.0;
    let guns = move |ships: Query<&Ship>, time: Read<Time>, commands: Commands| {
        wait -= time.delta();
        if let Some(ship) = ships.iter().find(|ship| ship.is_firing && wait <= 0.0) {
            commands.send(Cue::play(shot).pan(0.7 * ship.position.x / HALF_VIEW.x));
            wait = SHOT_INTERVAL;
        }
    };
    app.add_job(Phase::Update, "sound of guns", guns)?;

    let blast =
        Tape::new(0.6).noise((0.0, 0.6), 0.12, 0.3).tone((0.0, 0.4), SINE, [140.0, 40.0], 0.3);
    let rising = |tape: Tape, note: i32| {
        tape.tone((0.1 * note as f32, 0.3), TRIANGLE, [hertz(24 + 4 * note); 2], 0.2)
    };
    let (blast, fanfare) = (blast.add_to(app)?, (0..4).fold(Tape::new(0.6), rising).add_to(app)?);
    let news = move |wrecks: Events<Destroyed>, waves: Events<Announce>, commands: Commands| {
        for wreck in &wrecks {
            let speed = if wreck.side == Side::Player { 0.5 } else { 1.0 };
            commands.send(Cue::play(blast).speed(speed).pan(0.7 * wreck.position.x / HALF_VIEW.x));
        }
        waves.iter().for_each(|_| commands.send(Cue::play(fanfare)));
    };
    app.add_job(Phase::Update, "sound of events", news)
}

/// Four bars, each an arpeggio over its chord's root.
fn theme() -> Tape {
    const NOTE: f32 = 0.11;
    const CHORDS: [[i32; 4]; 4] = [[0, 3, 7, 12], [-4, 0, 3, 8], [-2, 2, 5, 10], [-5, -1, 2, 7]];
    (0..64).fold(Tape::new(64.0 * NOTE), |tape, index| {
        let (chord, start) = (CHORDS[index / 16], index as f32 * NOTE);
        let note = chord[[0, 1, 2, 3, 2, 1, 2, 3][index % 8]];
        let tape = tape.tone((start, 2.0 * NOTE), TRIANGLE, [hertz(note + 12); 2], 0.09);
        match index % 4 {
            0 => tape.tone((start, 3.0 * NOTE), SQUARE, [hertz(chord[0] - 12); 2], 0.16),
            2 => tape.noise((start, 0.05), 0.9, 0.05),
            _ => tape,
        }
    })
}

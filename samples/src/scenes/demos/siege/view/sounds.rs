//! What the battle sounds like from the camera's place.

use frameweave::prelude::*;
use frameweave::sound::Cue;

use super::camera::View;
use crate::scenes::demos::siege::battle::Burst;
use crate::scenes::demos::siege::troops::{Hit, Missile};
use crate::scenes::demos::synth::{SINE, TRIANGLE, Tape, hertz};
use crate::scenes::setup::HALF_VIEW;

/// Hundreds of blows land in each step, so the most that are heard in a second is limited.
const BLOWS_A_SECOND: f32 = 14.0;
const BURSTS_A_FRAME: usize = 2;

pub(crate) fn add_sounds(app: &mut App) -> Result<()> {
    let drums = drums().add_to(app)?;
    let thud =
        Tape::new(0.3).tone((0.0, 0.3), SINE, [110.0, 45.0], 0.25).noise((0.0, 0.15), 0.08, 0.12);
    let roar = Tape::new(0.8).noise((0.0, 0.8), 0.05, 0.22);
    let (thud, roar) = (thud.add_to(app)?, roar.add_to(app)?);
    let bursts = move |bursts: Events<Burst>, view: Read<View>, commands: Commands| {
        commands.send(Cue::music(drums));
        let cues = bursts.iter().filter_map(|&Burst { missile, at }| {
            placed(Cue::play(if missile == Missile::Firepot { roar } else { thud }), at, &view)
        });
        cues.take(BURSTS_A_FRAME).for_each(|cue| commands.send(cue));
    };
    app.add_job(Phase::Update, "sound of bursts", bursts)?;

    // A blade rings with overtones that are no multiples of each other.
    let ring = |tape: Tape, overtone| tape.tone((0.0, 0.16), SINE, [overtone; 2], 0.035);
    let clang = [1480.0, 2210.0, 3570.0].into_iter().fold(Tape::new(0.16), ring);
    let clang = clang.noise((0.0, 0.03), 0.7, 0.1).add_to(app)?;
    let blows = move |struck: Query<(Inbox<Hit>, &Transform)>,
                      view: Read<View>,
                      time: Read<Time>,
                      commands: Commands| {
        let random = &mut Random::new(time.frame(), 0);
        if random.unit() < BLOWS_A_SECOND * time.delta() {
            let cue = Cue::play(clang).speed(random.range(0.7..1.3));
            let cues =
                struck.iter().filter_map(|(_, at)| placed(cue, at.translation.truncate(), &view));
            cues.take(1 + random.below(16)).last().into_iter().for_each(|cue| commands.send(cue));
        }
    };
    app.add_job(Phase::Update, "sound of blows", blows)
}

/// Pans a cue by its place on the screen, and softens it as the camera draws back. What is out of
/// view is not heard.
fn placed(cue: Cue, at: Vec2, view: &View) -> Option<Cue> {
    let offset = (at - view.centre) * view.zoom / HALF_VIEW;
    (offset.abs().max_element() < 1.2)
        .then(|| cue.pan(0.7 * offset.x).volume(view.zoom.clamp(0.3, 1.0)))
}

/// War drums under a slow horn.
fn drums() -> Tape {
    const BEAT: f32 = 0.3;
    (0..32).fold(Tape::new(32.0 * BEAT), |tape, index| {
        let start = index as f32 * BEAT;
        let force = [0.3, 0.0, 0.12, 0.12, 0.22, 0.0, 0.12, 0.0][index % 8];
        let tape = tape.tone((start, 0.35), SINE, [95.0, 55.0], force).noise(
            (start, 0.08),
            0.2,
            force / 4.0,
        );
        match index % 8 {
            0 => tape.tone((start, 9.0 * BEAT), TRIANGLE, [hertz([5, 8, 3, 0][index / 8]); 2], 0.1),
            _ => tape,
        }
    })
}

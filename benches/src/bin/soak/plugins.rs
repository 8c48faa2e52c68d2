//! Bodies, contacts, tweens and sounds that keep coming and going, across scenes and snapshots.

use frameweave::physics::{Body, ColliderBuilder, Contact, Physics, RigidBodyBuilder};
use frameweave::prelude::*;
use frameweave::sound::{Audio, Cue, Sound, SoundId};
use frameweave::tween::{Action, StepTween, Tweens};
use frameweave_samples::FRAME;
use serde::{Deserialize, Serialize};

type Result<T = ()> = frameweave_benches::Result<T>;

const SAMPLE_RATE: u32 = 6000;
/// Four turns divide the frames between two readings of memory, so each reading has as many scenes.
const FRAMES_PER_TURN: u64 = 50;

#[derive(Clone, Serialize, Deserialize)]
struct Knock(SoundId);

fn floor(scene: &mut Scene) {
    scene.set_name("floor");
    scene
        .spawn()
        .behaviour(Body::new(RigidBodyBuilder::fixed(), ColliderBuilder::cuboid(200.0, 10.0)));
}

fn drop_a_ball(time: Read<Time>, commands: Commands) {
    let at = Vec2::new(Random::new(time.step(), 0).range(-80.0..80.0), 40.0);
    let body =
        Body::new(RigidBodyBuilder::dynamic(), ColliderBuilder::ball(6.0)).reports_contacts();
    let life = StepTween::new(Action::fade_to(0.0, 0.6).then(Action::despawn()));
    commands
        .create()
        .at(at)
        .sprite(Sprite::solid(Color::WHITE, 12.0))
        .behaviour(body)
        .behaviour(life);
}

fn knock(_: &Event<Contact>, knock: Read<Knock>, commands: Commands) {
    commands.send(Cue::play(knock.0));
}

pub(crate) struct Rain {
    app: App,
    pub(crate) frames_heard: u64,
}

impl Rain {
    pub(crate) fn new(mut app: App) -> Result<Self> {
        app.add_plugin(Physics::new(100.0))?;
        app.add_plugin(Tweens)?;
        app.add_plugin(Audio::offline(SAMPLE_RATE))?;
        let sound = app.get_mut::<Audio>()?.add(Sound::from_samples(SAMPLE_RATE, [0.01; 500])?);
        app.insert(Knock(sound));
        app.register_resource::<Knock>("knock")?;
        app.register_listener("knock", knock)?;
        app.register_scene("floor", floor)?;
        app.listen(0, knock)?;
        app.add_job(Phase::FixedUpdate, "drop a ball", drop_a_ball)?;
        floor(&mut app.scene_mut());
        Ok(Self { app, frames_heard: 0 })
    }

    pub(crate) fn step(&mut self, frame: u64) -> Result {
        let app = &mut self.app;
        match (frame % FRAMES_PER_TURN, frame / FRAMES_PER_TURN % 4) {
            (0, 0) => app.get_mut::<Director>()?.push(floor),
            (0, 1) => app.get_mut::<Director>()?.pop(),
            (0, 2) => app.get_mut::<Director>()?.replace(floor),
            (40, _) => app.check_rollback(2)?,
            (45, _) => app.check_rollback(0)?,
            _ => {}
        }
        app.step(FRAME)?;
        let mut mixed = [[0.0; 2]; SAMPLE_RATE as usize / 60];
        app.get_mut::<Audio>()?.mix(&mut mixed);
        self.frames_heard += u64::from(mixed[0][0] != 0.0);
        Ok(())
    }
}

//! What the mixer puts out, with no device. Each sound here is one constant level, so a sum tells
//! which are playing.

use frameweave::prelude::*;
use frameweave::sound::{Audio, Cue, Sound, SoundId};

use crate::apps::{STEP, direct, every_mode, run};

const RATE: u32 = 1000;

fn with_levels<const N: usize>(mut app: App, levels: [f32; N]) -> (App, [SoundId; N]) {
    app.add_plugin(Audio::offline(RATE)).unwrap();
    let sounds = levels.map(|level| Sound::from_samples(RATE, [level; 3000]).unwrap());
    let ids = sounds.map(|sound| app.get_mut::<Audio>().unwrap().add(sound));
    (app, ids)
}

/// Runs a frame, mixes 0.3 s, and gives the last samples in thousandths.
fn heard(app: &mut App) -> [i32; 2] {
    run(app, 1);
    let mut frames = [[9.0; 2]; 300];
    app.get_mut::<Audio>().unwrap().mix(&mut frames);
    frames[299].map(|sample| (sample * 1000.0).round() as i32)
}

fn after(app: &mut App, cue: Cue) -> i32 {
    app.scene_mut().send(cue);
    heard(app)[0]
}

fn after_directing(app: &mut App, request: impl FnOnce(&mut Director)) -> i32 {
    direct(app, request);
    heard(app)[0]
}

#[test]
fn a_sound_is_mixed_sample_for_sample_and_then_ends() {
    let (mut app, []) = with_levels(App::new(), []);
    let ramp = Vec::from_iter((1..=50).map(|index| index as f32 / 100.0));
    let sound =
        app.get_mut::<Audio>().unwrap().add(Sound::from_samples(RATE, ramp.clone()).unwrap());
    app.scene_mut().send(Cue::play(sound));
    run(&mut app, 1);
    let mut frames = [[9.0; 2]; 70];
    app.get_mut::<Audio>().unwrap().mix(&mut frames);
    let expected = ramp.into_iter().chain([0.0; 20]).map(|sample| [sample; 2]);
    assert_eq!(frames[..], Vec::from_iter(expected));
}

#[test]
fn volume_pan_speed_repeat_and_stop_do_as_they_say() {
    let (mut app, [tone]) = with_levels(App::new(), [0.2]);
    app.scene_mut().send(Cue::forever(tone).volume(0.5).pan(1.0));
    // The power of both channels goes to one.
    assert_eq!([(); 12].map(|()| heard(&mut app))[11], [0, 141]);
    assert_eq!(after(&mut app, Cue::stop(tone)), 0);
    app.get_mut::<Audio>().unwrap().set_sound_volume(2.0);
    assert_eq!([after(&mut app, Cue::play(tone).speed(6.0)), heard(&mut app)[0]], [400, 0]);
    assert_eq!(after(&mut app, Cue::play(tone).volume(f32::NAN).pan(f32::NAN).speed(f32::NAN)), 0);
}

#[test]
fn music_takes_the_place_of_other_music_but_never_restarts() {
    let (mut app, [first, second]) = with_levels(App::new(), [0.1, 0.4]);
    assert_eq!([(); 2].map(|()| after(&mut app, Cue::music(first))), [100, 100]);
    assert_eq!([(); 3].map(|()| after(&mut app, Cue::music(second)))[2], 400);
    app.get_mut::<Audio>().unwrap().set_music_volume(0.25);
    assert_eq!(after(&mut app, Cue::play(first)), 200);
}

#[test]
fn sounds_wait_in_a_pause_except_the_apps_and_those_of_that_pause() {
    let (mut app, [game, apps, click]) = with_levels(App::new(), [0.1, 0.02, 0.003]);
    app.scene_mut().send(Cue::forever(apps).of_the_app());
    assert_eq!(after(&mut app, Cue::play(game)), 120);
    assert_eq!(after_directing(&mut app, Director::pause), 20);
    assert_eq!(after(&mut app, Cue::forever(click)), 23);
    // This is longer than the sound that waits.
    assert_eq!([(); 12].map(|()| heard(&mut app)[0]), [23; 12]);
    assert_eq!(after_directing(&mut app, Director::resume), 123);
    assert_eq!(after_directing(&mut app, |it| it.set_playing(false)), 20);
}

#[test]
fn sounds_wait_under_another_scene_and_end_with_their_own() {
    let (mut app, [level, menu, apps]) = with_levels(App::new(), [0.1, 0.02, 0.003]);
    app.scene_mut().send(Cue::music(level));
    assert_eq!(after(&mut app, Cue::music(apps).of_the_app()), 103);
    assert_eq!(
        after_directing(&mut app, |it| it.push(move |scene| scene.send(Cue::music(menu)))),
        3
    );
    assert_eq!(heard(&mut app)[0], 23);
    assert_eq!(after_directing(&mut app, Director::pop), 103);
    assert_eq!(after_directing(&mut app, |it| it.restart(|_| {})), 3);
}

#[derive(Clone, serde::Serialize, serde::Deserialize)]
struct Chime(SoundId);

impl Behaviour for Chime {
    fn fixed_update(&mut self, _: &mut NodeMut, frame: &Frame) {
        if frame.time().step() == 3 {
            frame.commands().send(Cue::forever(self.0));
        }
    }
}

#[test]
fn past_the_limit_the_first_cues_in_serial_order_are_heard() {
    for app in every_mode() {
        let (mut app, [early, late]) = with_levels(app, [0.001, -0.001]);
        let sound = |index| if index < Audio::MAX_VOICES { early } else { late };
        app.scene_mut()
            .spawn_many(20_000, |index, node| node.behaviour(Chime(sound(index))))
            .unwrap();
        run(&mut app, 2);
        assert_eq!(heard(&mut app), [128; 2]);
    }
}

#[test]
fn a_step_that_is_run_again_plays_nothing_twice() {
    let (mut app, [tone]) = with_levels(App::new(), [0.1]);
    app.register_behaviour::<Chime>("chime").unwrap();
    app.scene_mut().spawn().behaviour(Chime(tone));
    let start = app.snapshot().unwrap();
    app.check_rollback(4).unwrap();
    assert_eq!([(); 9].map(|()| heard(&mut app)[0])[2..], [100; 7]);
    app.restore(&start).unwrap();
    app.run_fixed_steps(9).unwrap();
    assert_eq!(heard(&mut app)[0], 100);
}

#[test]
fn a_cue_outlasts_a_failed_frame_and_an_unknown_sound_fails_one() {
    let (mut app, [tone]) = with_levels(App::new(), [0.1]);
    app.scene_mut().send(Cue::play(tone));
    let fail =
        |time: Read<Time>, _: Write<Scene>| if time.step() == 1 { Err("no") } else { Ok(()) };
    app.add_job(Phase::Update, "fail", fail).unwrap();
    app.step(STEP).unwrap_err();
    assert_eq!(heard(&mut app)[0], 100);

    app.scene_mut().send(Cue::play(with_levels(App::new(), [0.0; 2]).1[1]));
    assert!(app.step(STEP).unwrap_err().to_string().contains("SoundId(1) has not been added"));
    assert_eq!(heard(&mut app)[0], 100);
}

#[test]
fn a_sound_that_loads_in_the_background_does_not_stand_in_a_snapshots_way() {
    let (mut app, []) = with_levels(App::new(), []);
    let (release, held) = std::sync::mpsc::channel::<()>();
    let load = move |_: &_| {
        _ = held.recv();
        Sound::from_samples(RATE, [0.5; 3000])
    };
    let play = |sound: Result<Sound>, mut audio: Write<Audio>, commands: Commands| {
        sound.map(|sound| commands.send(Cue::play(audio.add(sound))))
    };
    app.get_mut::<Tasks>().unwrap().spawn(load, play).unwrap();
    app.check_rollback(2).unwrap();
    run(&mut app, 5);
    drop(release);
    let first = std::iter::repeat_with(|| heard(&mut app)[0]).find(|&level| level != 0);
    assert_eq!(first, Some(500));
}

//! The sounds that are playing, and how they follow pauses and scenes.

use std::time::Duration;

use kira::sound::PlaybackState;
use kira::sound::static_sound::StaticSoundHandle;
use kira::{Panning, Tween};

use super::cue::{Cue, Kind, decibels};
use super::output::Output;
use super::{Audio, Sound, SoundId};
use crate::{SceneId, Scenes};

const MUSIC_FADE: Duration = Duration::from_millis(500);

#[derive(Default)]
pub(super) struct Voices {
    all: Vec<Voice>,
    /// Whether the app was paused at the end of the last frame.
    in_pause: bool,
}

struct Voice {
    handle: StaticSoundHandle,
    sound: SoundId,
    /// `None` for one of the app.
    scene: Option<SceneId>,
    is_music: bool,
    is_waiting: bool,
    /// Whether it began in the pause that is still going on.
    is_of_this_pause: bool,
}

impl Voices {
    pub(super) fn forget_ended(&mut self) {
        self.all.retain(|voice| voice.handle.state() != PlaybackState::Stopped);
    }

    pub(super) fn obey(&mut self, cue: &Cue, sound: &Sound, top: SceneId, output: &mut Output) {
        let (scene, is_music) = ((!cue.is_of_the_app).then_some(top), cue.kind == Kind::Music);
        let is_its_music = |voice: &Voice| voice.is_music && voice.scene == scene;
        match cue.kind {
            Kind::Stop => return self.stop(Tween::default(), |voice| voice.sound == cue.sound),
            Kind::Music if self.all.iter().any(|it| is_its_music(it) && it.sound == cue.sound) => {
                return;
            }
            Kind::Music => {
                self.stop(Tween { duration: MUSIC_FADE, ..Tween::default() }, is_its_music)
            }
            Kind::Once | Kind::Forever if self.all.len() >= Audio::MAX_VOICES => return,
            Kind::Once | Kind::Forever => {}
        }
        let data = sound.0.volume(decibels(cue.volume)).panning(Panning(cue.pan));
        let data = data.playback_rate(f64::from(cue.speed));
        let data = if cue.kind == Kind::Once { data } else { data.loop_region(..) };
        let track = if is_music { &mut output.music } else { &mut output.effects };
        // A full track is one more way to pass the limit on voices.
        if let Ok(handle) = track.play(data) {
            let (sound, is_of_this_pause) = (cue.sound, self.in_pause);
            self.all.push(Voice {
                handle,
                sound,
                scene,
                is_music,
                is_waiting: false,
                is_of_this_pause,
            });
        }
    }

    pub(super) fn follow(&mut self, is_paused: bool, scenes: &Scenes<'_>) {
        self.in_pause = is_paused;
        self.stop(Tween::default(), |voice| voice.scene.is_some_and(|it| !scenes.contains(it)));
        for voice in &mut self.all {
            voice.is_of_this_pause &= is_paused;
            let is_held = is_paused && !voice.is_of_this_pause;
            let waits = voice.scene.is_some_and(|scene| is_held || scene != scenes.top());
            match (std::mem::replace(&mut voice.is_waiting, waits), waits) {
                (false, true) => voice.handle.pause(Tween::default()),
                (true, false) => voice.handle.resume(Tween::default()),
                _ => {}
            }
        }
    }

    fn stop(&mut self, fade: Tween, which: impl Fn(&Voice) -> bool) {
        self.all.extract_if(.., |voice| which(voice)).for_each(|mut voice| voice.handle.stop(fade));
    }
}

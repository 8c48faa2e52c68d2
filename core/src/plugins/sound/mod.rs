//! Sounds and music, mixed by [kira](https://docs.rs/kira).
//!
//! Send a [`Cue`] from anywhere that can send an event. Events are delivered in serial order, and
//! those of a step that is run again never reach the mixer.
//!
//! ```
//! use frameweave::prelude::*;
//! use frameweave::sound::{Audio, Cue, Sound};
//!
//! let mut app = App::new();
//! app.add_plugin(Audio::offline(8000))?; // `Audio::new()` plays on the default device.
//! let hum = app.get_mut::<Audio>()?.add(Sound::from_samples(8000, [0.5; 800])?);
//! app.add_timer(Timer::after_steps(1), move |commands: Commands| {
//!     commands.send(Cue::play(hum).volume(0.5));
//! })?;
//! app.step(std::time::Duration::from_millis(20))?;
//!
//! let mut heard = [[0.0; 2]; 100];
//! app.get_mut::<Audio>()?.mix(&mut heard);
//! assert!((heard[50][0] - 0.25).abs() < 1e-3);
//! # Ok::<(), Error>(())
//! ```

mod cue;
mod data;
mod output;
mod voices;

use std::fmt;

use crate::{App, Director, Error, Events, Job, Loop, Place, Plugin, Read, Result, Scenes, Write};
pub use cue::Cue;
pub use data::{Sound, SoundId};
use output::Output;
use voices::Voices;

/// The plugin, and the resource that holds the sounds and plays them. Snapshots and hashes leave it
/// alone.
pub struct Audio {
    sounds: Vec<Sound>,
    /// `None` if nothing can be heard.
    output: Option<Output>,
    voices: Voices,
    sound_volume: f32,
    music_volume: f32,
}

impl Audio {
    /// The most sounds that play, or wait in a pause, at once. Further ones, but for music, are left out.
    pub const MAX_VOICES: usize = 128;

    /// Plays on the system's default device. If there is none, it logs one warning and is silent.
    pub fn new() -> Self {
        let warn = |cause: &String| log::warn!("there will be no sound: {cause}");
        Self::with(Output::device().inspect_err(warn).ok())
    }

    /// Opens no device, and plays only into [`mix`](Self::mix), at so many frames a second.
    pub fn offline(sample_rate: u32) -> Self {
        Self::with(Output::offline(sample_rate.max(1)).ok())
    }

    fn with(output: Option<Output>) -> Self {
        let (sounds, voices) = Default::default();
        Self { sounds, output, voices, sound_volume: 1.0, music_volume: 1.0 }
    }

    /// Keeps a sound for as long as the app lasts. Ids count up, so add sounds in the same order
    /// before you load a save that holds some.
    pub fn add(&mut self, sound: Sound) -> SoundId {
        self.sounds.push(sound);
        SoundId(self.sounds.len() as u32 - 1)
    }

    /// Fills `frames` with the next left and right samples if it is [offline](Self::offline), and else
    /// with silence.
    pub fn mix(&mut self, frames: &mut [[f32; 2]]) {
        frames.fill([0.0; 2]);
        self.output.iter_mut().for_each(|output| output.mix(frames.as_flattened_mut()));
    }

    /// The factor on the amplitude of all but music.
    pub fn sound_volume(&self) -> f32 {
        self.sound_volume
    }

    /// Sets that, from 0 to 16. It starts at 1.
    pub fn set_sound_volume(&mut self, volume: f32) {
        self.sound_volume = cue::volume_in_range(volume);
        self.pass_on_volumes();
    }

    /// The factor on the amplitude of [music](Cue::music).
    pub fn music_volume(&self) -> f32 {
        self.music_volume
    }

    /// Sets that, from 0 to 16. It starts at 1.
    pub fn set_music_volume(&mut self, volume: f32) {
        self.music_volume = cue::volume_in_range(volume);
        self.pass_on_volumes();
    }

    fn pass_on_volumes(&mut self) {
        if let Some(Output { effects, music, .. }) = &mut self.output {
            effects.set_volume(cue::decibels(self.sound_volume), kira::Tween::default());
            music.set_volume(cue::decibels(self.music_volume), kira::Tween::default());
        }
    }
}

impl Default for Audio {
    fn default() -> Self {
        Self::new()
    }
}

impl Plugin for Audio {
    const NAME: &str = "sound";

    /// The cues are taken before the scene switch, so that each belongs to the scene that sent it.
    fn add_to(self, app: &mut App) -> Result<()> {
        const SWITCH: &str = "PostLateUpdate/scene switch";
        app.insert(self);
        app.mark_cosmetic::<Self>();
        app.mark_cosmetic::<Cue>();
        app.mark_cosmetic::<Result<Sound, Error>>();
        let mut main_loop = app.get_mut::<Loop>()?;
        main_loop.insert(Place::Before(SWITCH), Job::new("start sounds", start).run_always())?;
        main_loop.insert(Place::After(SWITCH), Job::new("pause sounds", pause).run_always())
    }
}

fn start(cues: Events<Cue>, scenes: Scenes, mut audio: Write<Audio>) -> Result<(), String> {
    let Audio { sounds, output, voices, .. } = &mut *audio;
    let mut outcome = Ok(());
    voices.forget_ended();
    for cue in &cues {
        match (sounds.get(cue.sound.0 as usize), output.as_mut()) {
            (Some(sound), Some(output)) => voices.obey(cue, sound, scenes.top(), output),
            (Some(_), None) => {}
            (None, _) => {
                outcome = Err(format!("{:?} has not been added to this `Audio`", cue.sound))
            }
        }
    }
    outcome
}

fn pause(director: Read<Director>, scenes: Scenes, mut audio: Write<Audio>) {
    audio.voices.follow(director.is_paused() || !director.is_playing(), &scenes);
}

impl fmt::Debug for Audio {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Audio").field("sounds", &self.sounds.len()).finish_non_exhaustive()
    }
}

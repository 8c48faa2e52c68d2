//! Kira's mixer, on a device or on none.

use std::sync::{Mutex, PoisonError};

use kira::backend::{Backend, Renderer};
use kira::track::{TrackBuilder, TrackHandle};
use kira::{AudioManager, AudioManagerSettings, DefaultBackend};

use super::Audio;

pub(super) struct Output {
    pub(super) effects: TrackHandle,
    pub(super) music: TrackHandle,
    /// Behind a lock only so that this is `Sync`.
    mixer: Mutex<Mixer>,
}

enum Mixer {
    Device { _playing: Box<AudioManager<DefaultBackend>> },
    Offline(Box<AudioManager<Offline>>),
}

impl Output {
    pub(super) fn device() -> Result<Self, String> {
        // ALSA would print a line to stderr for each device that it fails to find.
        #[cfg(target_os = "linux")]
        let _ = alsa::Output::local_error_handler();
        let mixer = AudioManager::new(AudioManagerSettings::default());
        let mixer = mixer.map_err(|cause: kira::backend::cpal::Error| cause.to_string())?;
        Self::with_tracks(mixer, |_playing| Mixer::Device { _playing })
    }

    pub(super) fn offline(sample_rate: u32) -> Result<Self, String> {
        let settings = AudioManagerSettings { backend_settings: sample_rate, ..Default::default() };
        Self::with_tracks(AudioManager::new(settings)?, Mixer::Offline)
    }

    fn with_tracks<B: Backend>(
        mut mixer: AudioManager<B>,
        keep: impl FnOnce(Box<AudioManager<B>>) -> Mixer,
    ) -> Result<Self, String> {
        // A sound that fades out keeps its place in the track after its voice is free.
        let track = || TrackBuilder::new().sound_capacity(2 * Audio::MAX_VOICES);
        let mut add = || mixer.add_sub_track(track()).map_err(|cause| cause.to_string());
        Ok(Self { effects: add()?, music: add()?, mixer: Mutex::new(keep(mixer.into())) })
    }

    pub(super) fn mix(&mut self, samples: &mut [f32]) {
        if let Mixer::Offline(mixer) = self.mixer.get_mut().unwrap_or_else(PoisonError::into_inner)
            && let Offline(Some(renderer)) = mixer.backend_mut()
        {
            renderer.on_start_processing();
            renderer.process(samples, 2);
        }
    }
}

/// Keeps the renderer, which a device's backend would give to its thread.
struct Offline(Option<Renderer>);

impl Backend for Offline {
    type Settings = u32;
    type Error = String;

    fn setup(sample_rate: u32, _: usize) -> Result<(Self, u32), String> {
        Ok((Self(None), sample_rate))
    }

    fn start(&mut self, renderer: Renderer) -> Result<(), String> {
        self.0 = Some(renderer);
        Ok(())
    }
}

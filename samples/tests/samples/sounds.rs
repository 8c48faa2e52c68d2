//! `game` and `siege` are heard, and are the same games with sound as without.

use frameweave::prelude::*;
use frameweave::sound::Audio;
use frameweave_samples::{FRAME, Sample};

use crate::build;

#[test]
fn effects_and_music_are_heard_without_clipping_and_change_no_hash() {
    for name in ["game", "siege"] {
        let mut apps = [(); 3].map(|()| build(name, 600));
        for (app, music) in apps.iter_mut().zip([0.0, 1.0]) {
            Sample::named(name).unwrap().add_sound(app, || Audio::offline(6000)).unwrap();
            let mut audio = app.get_mut::<Audio>().unwrap();
            audio.set_music_volume(music);
            audio.set_sound_volume(1.0 - music);
        }
        let mut peaks = [0.0_f32; 2];
        for frame in 0..240 {
            for app in &mut apps {
                if frame == 0 {
                    app.send_input(InputEvent::Key { key: Key::Space, pressed: true });
                }
                app.step(FRAME).unwrap();
            }
            for (app, peak) in apps.iter_mut().zip(&mut peaks) {
                let mut mixed = [[0.0; 2]; 100];
                app.get_mut::<Audio>().unwrap().mix(&mut mixed);
                let heard = mixed.as_flattened().iter().filter(|_| frame > 9);
                *peak = heard.fold(*peak, |peak, sample| peak.max(sample.abs()));
            }
        }
        assert!(peaks.iter().all(|peak| (0.03..1.0).contains(peak)), "{name}: {peaks:?}");
        assert_eq!(apps.each_ref().map(App::state_hash), [apps[2].state_hash(); 3], "{name}");
    }
}

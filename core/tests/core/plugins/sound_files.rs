//! Sound files as programs write them, and damaged ones.

use std::f32::consts::TAU;

use frameweave::prelude::*;
use frameweave::sound::{Audio, Cue, Sound};

use crate::apps::run;

const RATE: u32 = 8000;
/// A quarter of a second of [`tone`], from `oggenc`.
const OGG: &[u8] = include_bytes!("tone.ogg");

/// 200 Hz on the left, and its negative at half the level on the right.
fn tone(index: usize) -> [f32; 2] {
    let sample = 0.5 * (TAU * 200.0 * index as f32 / RATE as f32).sin();
    [sample, -sample / 2.0]
}

fn wav(format: u16, bits: u16, channels: u16, encode: impl Fn(f32) -> Vec<u8>) -> Vec<u8> {
    let samples = (0..2000).flat_map(|index| tone(index).into_iter().cycle().take(channels.into()));
    let chunk =
        |name: &[u8], body: &[u8]| [name, &(body.len() as u32).to_le_bytes(), body].concat();
    let block = channels * bits / 8;
    let rates = [RATE, RATE * u32::from(block)].map(u32::to_le_bytes).concat();
    let [kind, sizes] =
        [[format, channels], [block, bits]].map(|it| it.map(u16::to_le_bytes).concat());
    let chunks = [
        b"WAVE".to_vec(),
        chunk(b"JUNK", &[0; 28]),
        chunk(b"fmt ", &[kind, rates, sizes].concat()),
        chunk(b"data", &Vec::from_iter(samples.flat_map(encode))),
    ];
    chunk(b"RIFF", &chunks.concat())
}

fn pcm16(channels: u16) -> Vec<u8> {
    wav(1, 16, channels, |it| ((it * 32768.0) as i16).to_le_bytes().into())
}

fn played(sound: Sound) -> Vec<[f32; 2]> {
    let (mut app, mut frames) = (App::new(), vec![[0.0; 2]; 2000]);
    app.add_plugin(Audio::offline(RATE)).unwrap();
    let sound = app.get_mut::<Audio>().unwrap().add(sound);
    app.scene_mut().send(Cue::play(sound));
    run(&mut app, 1);
    app.get_mut::<Audio>().unwrap().mix(&mut frames);
    frames
}

#[test]
fn each_format_plays_its_tone() {
    // A program that writes to a pipe cannot go back to fill in the lengths.
    let mut piped = pcm16(2);
    [4, 76].into_iter().for_each(|at| piped[at..at + 4].fill(0xff));
    let files = [
        ("8 bits", wav(1, 8, 2, |it| vec![(it * 128.0 + 128.5) as u8]), 0.01),
        ("16 bits", pcm16(2), 1e-4),
        (
            "24 bits",
            wav(1, 24, 2, |it| ((it * 8_388_608.0) as i32).to_le_bytes()[..3].into()),
            1e-4,
        ),
        ("floats", wav(3, 32, 2, |it| it.to_le_bytes().into()), 1e-4),
        ("mono", pcm16(1), 1e-4),
        ("piped", piped, 1e-4),
        ("Vorbis", OGG.to_vec(), 0.05),
    ];
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes, tolerance) in files {
        std::fs::write(folder.path().join(name), bytes).unwrap();
        let sound = Sound::open(folder.path().join(name)).unwrap();
        assert_eq!(sound.duration().as_millis(), 250, "{name}");
        for (index, frame) in played(sound).into_iter().enumerate().take(1900).skip(100) {
            let expected =
                if name == "mono" { Vec2::splat(tone(index)[0]) } else { tone(index).into() };
            assert!(expected.abs_diff_eq(frame.into(), tolerance), "{name} at {index}: {frame:?}");
        }
    }
}

#[test]
fn a_bad_file_is_refused_with_its_cause() {
    let mut endless = pcm16(2);
    [4, 76].into_iter().zip([0x7e, 0x7d]).for_each(|(at, high)| endless[at + 3] = high);
    let files = [
        (b"ID3 and the rest of an MP3".to_vec(), "WAV or Ogg Vorbis"),
        (Vec::new(), "WAV or Ogg Vorbis"),
        (pcm16(2)[..3000].to_vec(), "not a whole"),
        (pcm16(6), "mono and stereo"),
        (wav(3, 32, 2, |_| f32::NAN.to_le_bytes().into()), "not a finite number"),
        (endless, "over 67108864 frames"),
    ];
    for (bytes, cause) in files {
        let error = Sound::decode(&bytes).expect_err(cause).to_string();
        assert!(error.contains(cause), "{error}");
    }
    assert!(Sound::open("no such.wav").unwrap_err().to_string().contains("`no such.wav`"));
    assert!(Sound::from_samples(0, [0.0]).unwrap_err().to_string().contains("sample rate is 0"));
    assert!(Sound::from_samples(RATE, []).unwrap_err().to_string().contains("no samples"));
}

#[test]
fn a_file_with_a_changed_byte_is_refused_or_plays_finite_samples() {
    for file in [&pcm16(2)[..], OGG] {
        for (at, byte) in (0..90).flat_map(|at| [(at, 0), (at, 0xff)]) {
            let mut bytes = file.to_vec();
            bytes[at] = byte;
            match Sound::decode(&bytes) {
                Ok(sound) => assert!(played(sound).as_flattened().iter().all(|it| it.is_finite())),
                Err(error) => assert!(matches!(error, Error::Sound { .. })),
            }
        }
    }
}

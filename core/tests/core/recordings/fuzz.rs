//! Seeded mutations of a recording. Most get sound checksums, and so reach the parser and player.
//!
//! `FRAMEWEAVE_FUZZ_CASES` sets how many are tried.

use std::panic::catch_unwind;

use serde_json::Value;

use super::damage::{file_of, json_lines, open, sound_file};
use super::*;

const CASES: u64 = 2000;

/// Each takes the place of one word or number.
#[rustfmt::skip]
const TOKENS: &[&str] = &[
    "0", "1", "2", "-1", "-0", "0.0625", "16", "8193", "4294967295", "4294967296",
    "9223372036854775807", "18446744073709551615", "18446744073709551616", "3e38", "-3e38", "1e39",
    "1e999", "1e-45", "true", "false", "null", "[]", "{}", "", "\\ud800", "\\u0000", "\\n", "Pause",
    "SingleStep", "Released", "Moved", "Cancelled", "Right", "Escape", "Wheel", "CursorMoved",
    "frame", "task", "header", "director", "deposit",
];

/// Whole lines, of kinds that the sound file lacks.
const LINES: &[&str] = &[
    "null",
    r#"{"task":1}"#,
    r#"{"input":{"Key":{"key":"Space","pressed":false}}}"#,
    r#"{"input":{"Touch":{"id":3,"phase":"Released","position":[-3e38,3e38]}}}"#,
    r#"{"edit":{"name":"director","value":{"SetPlaying":false}}}"#,
    r#"{"viewport":{"width":0,"height":4294967295,"scale":16.0}}"#,
    r#"{"frame":{"nanos":18446744073709551615,"hash":"0000000000000000"}}"#,
];

#[test]
fn no_mutation_panics_hangs_or_loses_frames_unseen() {
    let cases = std::env::var("FRAMEWEAVE_FUZZ_CASES").map_or(CASES, |it| it.parse().unwrap());
    let (_folder, path) = scratch();
    let try_seed = |seed| {
        let outcome = catch_unwind(|| try_case(&path, &mut Random::new(seed, 0)));
        outcome.unwrap_or_else(|_| panic!("seed {seed} failed"))
    };
    let replayed = (0..cases).filter(|&seed| try_seed(seed)).count() as u64;
    println!("{replayed} of {cases} mutations were replayed, and the rest refused");
    assert!(replayed >= cases / 10, "too few got as far as the player");
}

/// Whether the file got as far as a replay.
fn try_case(path: &Path, random: &mut Random) -> bool {
    let mut lines: Vec<_> = json_lines().map(<[u8]>::to_vec).collect();
    let has_sound_checksums = random.below(5) > 0;
    let file = if has_sound_checksums {
        (0..=random.below(3)).for_each(|_| mutate_lines(&mut lines, random));
        file_of(lines.iter().map(Vec::as_slice))
    } else {
        let mut file = sound_file().into_bytes();
        (0..=random.below(3)).for_each(|_| mutate_bytes(&mut file, random));
        file
    };
    match open(path, file) {
        Ok(recording) => {
            let is_frame = |line: &&Vec<u8>| {
                serde_json::from_slice::<Value>(line).is_ok_and(|it| it.get("frame").is_some())
            };
            let written = lines.iter().filter(is_frame).count() as u64;
            assert!(recording.frames() == written || !has_sound_checksums);
            replay_to_the_end(recording);
            true
        }
        Err(error) => {
            assert!(matches!(error, Error::Replay { .. }), "{error}");
            false
        }
    }
}

fn replay_to_the_end(recording: Recording) {
    if let Err(error) = recording.metadata::<(String, u8)>() {
        assert!(matches!(error, Error::Replay { .. }), "{error}");
    }
    let (mut app, frames) = (ledger_app(0).unwrap(), recording.frames());
    app.replay(recording).unwrap();
    for error in (0..frames).filter_map(|_| app.step(Duration::ZERO).err()) {
        let message = error.to_string();
        assert!(!message.contains("panicked") && !message.contains("did not finish"), "{message}");
    }
    assert_eq!(app.step(Duration::ZERO).unwrap(), Status::Ended);
}

fn mutate_lines(lines: &mut Vec<Vec<u8>>, random: &mut Random) {
    let (one, other) = (random.below(lines.len()), random.below(lines.len()));
    match random.below(10) {
        0 => lines.swap(one, other),
        1 => drop(lines.remove(one)),
        2 => lines.insert(one, lines[other].clone()),
        3 => lines.insert(one, LINES[random.below(LINES.len())].into()),
        4 | 5 => mutate_bytes(&mut lines[one], random),
        _ => replace_a_token(&mut lines[one], random),
    }
}

fn mutate_bytes(bytes: &mut Vec<u8>, random: &mut Random) {
    let start = random.below(bytes.len() + 1);
    let span = start..bytes.len().min(start + random.below(9));
    let new = match random.below(5) {
        0 => return bytes.truncate(start),
        1 => Vec::new(),
        2 => span.clone().map(|_| random.bits() as u8).collect(),
        3 => bytes[span.clone()].repeat(2),
        _ => vec![b"[{\"\\9 \r\n\0"[random.below(9)]; 1 << random.below(16)],
    };
    bytes.splice(span, new);
}

fn replace_a_token(line: &mut Vec<u8>, random: &mut Random) {
    let is_word = |byte: &u8| byte.is_ascii_alphanumeric() || b"-._".contains(byte);
    let mut parts: Vec<_> = line.chunk_by(|a, b| is_word(a) == is_word(b)).collect();
    let mut words: Vec<_> = parts.iter_mut().filter(|part| is_word(&part[0])).collect();
    let chosen = random.below(words.len());
    if let Some(word) = words.get_mut(chosen) {
        **word = TOKENS[random.below(TOKENS.len())].as_bytes();
    }
    *line = parts.concat();
}

//! Fuzzes the reader of save files, with the checksum made right so that damage gets past it.
//! Memory is counted for the whole process, so this is one test in a binary of its own.
//!
//! `FUZZ_CASES` sets the number of files.

mod counting;
#[path = "core/snapshots/village.rs"]
mod village;

use std::path::Path;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use counting::{LIVE_BYTES, PEAK_BYTES};
use frameweave::Save;
use frameweave::prelude::*;

const FIXTURE: &[u8] = include_bytes!("core/snapshots/village-version-1.save");
const TITLE: &[u8] = b"frameweave save 1\n";
const MEMORY_CAP: usize = 16 << 20;
/// A case takes milliseconds, so only a hang gets here.
const TIME_CAP: Duration = Duration::from_secs(60);

/// In MessagePack these are small numbers, nil, and the starts of large numbers and long lists.
const TELLING_BYTES: [u8; 14] =
    [0, 1, 2, 0x7f, 0x90, 0xc0, 0xc3, 0xc6, 0xca, 0xce, 0xcf, 0xdd, 0xdf, 0xff];

fn damaged(random: &mut Random) -> Vec<u8> {
    let mut body = FIXTURE[TITLE.len() + 16..].to_vec();
    for _ in 0..=random.below(3) {
        let (at, from) = (random.below(body.len() - 9), random.below(body.len() - 9));
        match random.below(8) {
            0 | 1 => body[at] = TELLING_BYTES[random.below(TELLING_BYTES.len())],
            2 | 3 => body[at] = body[at].wrapping_add([1, 255][random.below(2)]),
            4 => body[at] ^= 1 << random.below(8),
            5 => body.copy_within(from..from + random.below(9), at),
            6 => body[at..at + 5].copy_from_slice(&[
                0xce + random.below(16) as u8,
                255,
                255,
                255,
                255,
            ]),
            // The largest number that fits, in the next one that is long.
            _ => {
                let long =
                    body[at..body.len() - 9].iter().position(|&it| matches!(it, 0xca..=0xcf));
                let at = at + long.unwrap_or(0);
                let length = [4, 8, 1, 2, 4, 8].get(usize::from(body[at].wrapping_sub(0xca)));
                body[at + 1..][..*length.unwrap_or(&0)].fill(255);
            }
        }
    }
    let header = [body.len() as u64, xxhash_rust::xxh3::xxh3_64(&body)].map(u64::to_le_bytes);
    [TITLE, header.as_flattened(), &body].concat()
}

/// Returns whether the file was accepted. Such a game must then run, and be fit to save again.
fn try_file(path: &Path) -> bool {
    let mut app = village::found(App::new(), 0);
    app.set_serial();
    app.run_fixed_steps(9).unwrap();
    let before = (village::describe(&app), app.state_hash());
    if let Err(error) = Save::open(path).and_then(|save| app.load(&save)) {
        assert!(matches!(error, Error::Load { .. }), "{error}");
        assert_eq!((village::describe(&app), app.state_hash()), before);
        return false;
    }
    for _ in 0..2 {
        // The game's own code may fail on odd values, such as a resource that has gone.
        for outcome in [app.step(Duration::from_millis(20)), app.run_fixed_steps(4)] {
            let message = outcome.err().map(|error| error.to_string()).unwrap_or_default();
            assert!(!message.contains("panic"), "{message}");
        }
        app.get_mut::<Director>().unwrap().pop_to(1);
    }
    let snapshot = app.snapshot().unwrap();
    app.restore(&snapshot).is_ok()
}

#[test]
fn a_damaged_save_is_refused_or_runs_within_caps_on_memory_and_time() {
    let cases = std::env::var("FUZZ_CASES").map_or(1000, |text| text.parse().unwrap());
    let (sender, outcomes) = mpsc::channel();
    let fuzzer = std::thread::spawn(move || {
        let file = tempfile::NamedTempFile::new().unwrap();
        for case in 0..cases {
            std::fs::write(file.path(), damaged(&mut Random::new(case, 0))).unwrap();
            let before = LIVE_BYTES.load(Relaxed);
            PEAK_BYTES.store(before, Relaxed);
            sender.send((try_file(file.path()), PEAK_BYTES.load(Relaxed) - before)).unwrap();
        }
    });
    let mut accepted = 0;
    for case in 0..cases {
        let (is_accepted, peak) = match outcomes.recv_timeout(TIME_CAP) {
            Err(RecvTimeoutError::Timeout) => panic!("case {case} hangs"),
            outcome => outcome.unwrap_or_else(|_| panic!("case {case} failed")),
        };
        assert!(peak < MEMORY_CAP, "case {case} took {peak} bytes");
        accepted += u64::from(is_accepted);
    }
    fuzzer.join().unwrap();
    assert!(
        (cases / 20..cases / 20 * 19).contains(&accepted),
        "too tame: {accepted} were accepted"
    );
}

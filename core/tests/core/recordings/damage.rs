//! Files that were cut short, damaged, saved by an editor, or written by another program.

use std::fs;

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::*;

const FILE: &str = include_str!("version-1.replay");

/// Without the line endings that a checkout may have added.
pub(super) fn sound_file() -> String {
    FILE.replace('\r', "")
}

pub(super) fn open(path: &Path, bytes: impl AsRef<[u8]>) -> Result<Recording> {
    // Some file systems wait for the disk when a file is overwritten.
    let _ = fs::remove_file(path);
    fs::write(path, bytes).unwrap();
    Recording::open(path)
}

/// A file with sound checksums, made as the manual describes.
pub(super) fn file_of<'a>(lines: impl IntoIterator<Item = &'a [u8]>) -> Vec<u8> {
    let (mut file, mut checksum) = (b"frameweave recording 1\n".to_vec(), 1);
    for json in lines {
        checksum = xxh3_64_with_seed(json, checksum);
        file.extend([format!("{checksum:016x} ").as_bytes(), json, b"\n"].concat());
    }
    file
}

pub(super) fn json_lines() -> impl Iterator<Item = &'static [u8]> {
    FILE.lines().skip(1).map(|line| &line.as_bytes()[17..])
}

#[test]
fn a_file_cut_at_any_byte_keeps_its_whole_frames() -> Result<()> {
    let ((_folder, path), file) = (scratch(), sound_file());
    let end_of = |start: usize| start + file[start..].find('\n').unwrap();
    let header_end = end_of(file.find("{\"header\"").unwrap());
    let frame_ends: Vec<_> = file.match_indices("{\"frame\"").map(|(at, _)| end_of(at)).collect();
    for length in 0..=file.len() {
        let opened = open(&path, &file.as_bytes()[..length]);
        if length < header_end {
            assert_fails_with(opened, "cut short");
            continue;
        }
        let whole = frame_ends.iter().filter(|&&end| end <= length).count();
        assert_eq!(opened.as_ref().unwrap().frames(), whole as u64, "at {length} bytes");
        if length % 16 == 0 {
            assert_eq!(replay_in(&mut ledger_app(0)?, opened?)?.len(), whole);
        }
    }
    Ok(())
}

#[test]
fn a_change_to_any_byte_is_refused() {
    let ((_folder, path), mut random) = (scratch(), Random::new(1, 0));
    for at in 0..sound_file().len() {
        let mut file = sound_file().into_bytes();
        file[at] ^= 1 << random.below(8);
        assert_fails_with(open(&path, file), "cannot replay");
    }
}

#[test]
fn lines_that_are_lost_repeated_or_swapped_are_refused_by_number() {
    let ((_folder, path), file) = (scratch(), sound_file());
    let changes: [fn(&mut Vec<&str>); 3] =
        [|all| _ = all.remove(5), |all| all.insert(5, all[4]), |all| all.swap(5, 6)];
    for change in changes {
        let mut lines: Vec<_> = file.split_inclusive('\n').collect();
        change(&mut lines);
        assert_fails_with(open(&path, lines.concat()), "damaged at line 6");
    }
}

#[test]
fn a_line_of_null_is_damage_and_not_the_end() {
    let ((_folder, path), mut lines) = (scratch(), Vec::from_iter(json_lines()));
    assert_eq!(file_of(lines.clone()), sound_file().as_bytes());
    lines[6] = b"null";
    assert_fails_with(open(&path, file_of(lines)), "damaged at line 8");
}

#[test]
fn a_file_saved_with_crlf_and_a_byte_order_mark_still_replays() -> Result<()> {
    let (_folder, path) = scratch();
    let saved = format!("\u{feff}{}\r\n", sound_file().replace('\n', "\r\n"));
    assert_eq!(replay_in(&mut ledger_app(0)?, open(&path, saved)?)?.len(), 12);
    Ok(())
}

#[test]
fn what_is_no_recording_of_this_version_is_refused_with_the_reason() -> Result<()> {
    let ((folder, path), file) = (scratch(), sound_file());
    assert_fails_with(Recording::open(&path), "run.replay");
    assert_fails_with(Recording::open(folder.path()), "not a regular file");
    assert_fails_with(open(&path, b"\x89PNG\r\n"), "not a recording");
    assert_fails_with(open(&path, file.replacen(" 1\n", " 3\n", 1)), "of version 3");
    assert_fails_with(open(&path, file.replacen(" 1\n", " 2\n", 1)), "damaged at line 2");
    assert_fails_with(open(&path, file.clone() + &"0".repeat(2 << 20)), "bytes long");
    assert_fails_with(open(&path, file)?.metadata::<bool>(), "another program's");
    Ok(())
}

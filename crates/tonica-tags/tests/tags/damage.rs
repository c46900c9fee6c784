use std::fs;

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use tonica_tags::{Error, read_key};

use crate::{Scratch, before, names, tag};

/// A fixture with `new` written `distance` bytes after the start of the first `marker`.
fn patched(name: &str, marker: &[u8], distance: usize, new: &[u8]) -> Vec<u8> {
    let mut bytes = before(name);
    let at = distance
        + bytes
            .windows(marker.len())
            .position(|it| it == marker)
            .unwrap();
    bytes[at..at + new.len()].copy_from_slice(new);
    bytes
}

#[test]
fn reading_and_writing_refuse_alike_and_name_the_cause() {
    let behind = |front: &[u8], name| [front, &before(name)].concat();
    let cases = [
        (Vec::new(), "empty"),
        (b"not audio\n".to_vec(), "not audio"),
        (vec![0; 5000], "not audio"),
        (behind(&[b'x'; 2000], "bare.mp3"), "not audio"),
        (behind(b"\x1a\x45\xdf\xa3", "bare.mp3"), "Matroska"),
        (behind(b"PK\x03\x04", "bare.mp3"), "archive"),
        (b"\xff\xf1\x50\x80\x01\x1f\xfc\0".repeat(4), "ADTS"),
        (before("serato.mp3")[..200].to_vec(), "cut off"),
        (patched("serato.mp3", b"ID3", 3, &[5]), "ID3 versions"),
        (
            patched("serato.mp3", b"ID3", 6, &[0xff]),
            "header of its ID3 tag",
        ),
        (patched("serato.mp3", b"POPM", 4, &[0x7f]), "may hold a key"),
        (
            patched("big-endian.mp3", b"TKEY", 9, &[0x80]),
            "compressed or encrypted",
        ),
        (patched("v22.mp3", b"ID3", 5, &[0x40]), "compressed ID3v2.2"),
        (
            patched("appended.mp3", b"ID3", 5, &[0]),
            "header and footer",
        ),
        (
            patched("serato.flac", b"vendor", 6, &[99]),
            "shorter than they claim",
        ),
        (patched("serato.flac", b"vendor", 6, &[0xff; 4]), "65,536"),
        (patched("bare.flac", b"fLaC", 7, &[35]), "no audio follows"),
        (patched("bare.opus", b"vendor", 0, b"V"), "corrupt"),
        (patched("bare.m4a", b"moov", 0, b"free"), "index is missing"),
        (
            patched("bare.m4a", b"stco", 12, &[0x7f]),
            "outside its audio",
        ),
        (patched("dash.m4a", b"tfdt", 0, b"saio"), "encrypted"),
        (patched("fragments.m4a", b"tfra", 16, &[0x7f]), "cut off"),
        (patched("keyed.m4a", b"mdir", 0, b"mdta"), "iTunes"),
        (behind(b"ID3\x03\0\0\0\0\0\0", "bare.m4a"), "in front"),
        (patched("bare.wav", b"data", 4, &[0xff; 4]), "pipe"),
        (
            patched("bare.wav", b"data", 4, &[0; 4]),
            "unfinished recording",
        ),
        (before("bare.aiff")[..100].to_vec(), "cut off"),
    ];
    for (content, cause) in cases {
        let file = Scratch::new("song.mp3", &content);
        let message = read_key(&file.path).expect_err(cause).to_string();
        assert!(message.contains(cause), "{cause}: {message}");
        assert_eq!(tag(&file.path).unwrap_err().to_string(), message);
        assert!(file.content() == content && file.neighbours().is_empty());
    }
}

#[test]
fn a_folder_and_a_missing_file_are_errors() {
    let folder = tempfile::tempdir().unwrap();
    assert!(matches!(tag(folder.path()), Err(Error::NotAFile)));
    assert!(matches!(
        tag(&folder.path().join("absent.mp3")),
        Err(Error::Io(_))
    ));
}

#[test]
fn a_huge_tag_is_refused_unread() {
    let file = Scratch::new("huge.wav", &before("bare.wav"));
    let content = [&file.content()[..], b"id3 ", &(65u32 << 20).to_le_bytes()].concat();
    fs::write(&file.path, &content).unwrap();
    fs::File::options()
        .write(true)
        .open(&file.path)
        .unwrap()
        .set_len(content.len() as u64 + (65 << 20))
        .unwrap();
    assert!(matches!(read_key(&file.path), Err(Error::TooLarge(_))));
}

fn mutate(bytes: &mut Vec<u8>, random: &mut ChaCha8Rng) {
    let at = random.random_range(0..bytes.len());
    let span = at..bytes.len().min(at + random.random_range(1..=8));
    match random.random_range(0..8) {
        0 => bytes.truncate(at + 1),
        1 => drop(bytes.splice(span, [0])),
        2 => drop(bytes.splice(at..at, bytes[span].to_vec())),
        3 => bytes[span].fill(0),
        4 => bytes[span].fill(0xff),
        5 => bytes[at] ^= 1 << random.random_range(0..8),
        _ => bytes[at] = random.random(),
    }
}

#[test]
fn a_mutated_file_is_tagged_or_left_as_it_was() {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let (mut tagged, mut refused) = (0, 0);
    for name in names() {
        let file = Scratch::of(&name);
        for round in 0..40 {
            let mut content = before(&name);
            for _ in 0..random.random_range(1..4) {
                mutate(&mut content, &mut random);
            }
            fs::write(&file.path, &content).unwrap();
            let is_readable = read_key(&file.path).is_ok();
            let outcome = tag(&file.path);
            assert_eq!(
                outcome.is_ok(),
                is_readable,
                "{name}, round {round}: {outcome:?}"
            );
            if is_readable {
                assert_eq!(read_key(&file.path).unwrap().unwrap().text, "F#m");
                tagged += 1;
            } else {
                assert!(file.content() == content, "{name}, round {round}");
                refused += 1;
            }
        }
        assert!(file.neighbours().is_empty());
    }
    assert!(
        tagged > 200 && refused > 200,
        "{tagged} tagged, {refused} refused"
    );
}

use tonica_key::{Key, Notation};
use tonica_tags::{KeyTag, read_key, write_key};

use crate::{Scratch, after, before, names, tag};

/// The text and key of each fixture that has one before tagging.
const EXISTING: [(&str, &str, Option<&str>); 22] = [
    ("appended.mp3", "Bm", Some("B minor")),
    ("big-endian.mp3", "Dm", Some("D minor")),
    ("duplicates.mp3", "Em", Some("E minor")),
    ("gap.mp3", "A#m +50", Some("Bb minor")),
    ("id3-first.flac", "Cm", Some("C minor")),
    ("junk.mp3", "A#m +50", Some("Bb minor")),
    ("keyed.flac", "Am", Some("A minor")),
    ("keyed.m4a", "G# minor", Some("G# minor")),
    ("keyed.opus", "Am", Some("A minor")),
    ("other-fields.mp3", "04B", Some("Ab major")),
    ("serato.aiff", "Am", Some("A minor")),
    ("serato.mp3", "A#m +50", Some("Bb minor")),
    ("serato.wav", "Am", Some("A minor")),
    ("shrinks.opus", "Am", Some("A minor")),
    ("spanning.ogg", "Am", Some("A minor")),
    ("trailers.mp3", "5A", Some("C minor")),
    ("two-tags.mp3", "Gm", Some("G minor")),
    ("v22-unsync.mp3", "C♯m", Some("C# minor")),
    ("v23-unsync.mp3", "C♯m", Some("C# minor")),
    ("v24-plain-sizes.mp3", "o", None),
    ("v24-unsync.mp3", "C♯m", Some("C# minor")),
    ("v24.mp3", "B♭m", Some("Bb minor")),
];

#[test]
fn reads_the_key_that_is_there() {
    for name in names() {
        let found =
            read_key(&Scratch::of(&name).path).unwrap_or_else(|error| panic!("{name}: {error}"));
        let expected = EXISTING.iter().find(|row| row.0 == name);
        assert_eq!(
            found.as_ref().map(|tag| (tag.text.trim_end(), tag.key)),
            expected.map(|(_, text, key)| (*text, key.map(|it| it.parse().unwrap()))),
            "{name}"
        );
    }
}

#[test]
fn writes_exactly_the_expected_bytes() {
    for name in names() {
        let file = Scratch::of(&name);
        tag(&file.path).unwrap_or_else(|error| panic!("{name}: {error}"));
        assert!(file.content() == after(&name), "{name}");
        assert!(file.neighbours().is_empty(), "{name}");
    }
}

#[test]
fn every_notation_reads_back_and_leaves_no_trace_when_overwritten() {
    for name in [
        "bare.mp3",
        "v23-crc.mp3",
        "serato.flac",
        "spanning.ogg",
        "keyed.m4a",
        "odd.wav",
        "serato.aiff",
    ] {
        let file = Scratch::of(name);
        for (notation, key) in Notation::ALL.into_iter().zip(["Eb minor", "C", "E", "Am"]) {
            let key: Key = key.parse().unwrap();
            write_key(&file.path, key, notation).unwrap();
            assert_eq!(
                read_key(&file.path).unwrap(),
                Some(KeyTag {
                    text: key.name(notation),
                    key: Some(key)
                })
            );
        }
        tag(&file.path).unwrap();
        assert!(file.content() == after(name), "{name}");
    }
}

#[test]
fn a_file_with_the_key_is_not_touched() {
    for name in names() {
        let file = Scratch::new(&name, &after(&name));
        let stamp = || {
            (
                same_file::Handle::from_path(&file.path).unwrap(),
                file.path.metadata().unwrap().modified().ok(),
            )
        };
        let at_first = stamp();
        tag(&file.path).unwrap();
        assert_eq!(stamp(), at_first, "{name}");
    }
}

#[test]
fn only_the_first_of_chained_streams_is_renumbered() {
    let file = Scratch::new(
        "chain.opus",
        &[before("shrinks.opus"), before("keyed.opus")].concat(),
    );
    tag(&file.path).unwrap();
    assert!(file.content() == [after("shrinks.opus"), before("keyed.opus")].concat());
}

#[test]
fn a_corrupt_ogg_page_stays_as_corrupt_as_it_was() {
    let corrupt = |mut bytes: Vec<u8>| {
        *bytes.last_mut().unwrap() ^= 1;
        bytes
    };
    let file = Scratch::new("corrupt.opus", &corrupt(before("shrinks.opus")));
    tag(&file.path).unwrap();
    assert!(file.content() == corrupt(after("shrinks.opus")));
}

#[test]
fn audio_that_looks_like_an_id3v1_tag_stays_audio() {
    let at = before("bare.wav").len() - 128;
    let disguise = |bytes: Vec<u8>| [&bytes[..at], b"TAG", &bytes[at + 3..]].concat();
    let file = Scratch::new("a.wav", &disguise(before("bare.wav")));
    tag(&file.path).unwrap();
    assert!(file.content() == disguise(after("bare.wav")));
}

#[test]
fn a_tag_behind_stray_bytes_gets_the_key_and_is_not_hidden() {
    let behind_line_break = |bytes: Vec<u8>| [b"\r\n", &bytes[..]].concat();
    let file = Scratch::new("a.mp3", &behind_line_break(before("v22.mp3")));
    tag(&file.path).unwrap();
    assert!(file.content() == behind_line_break(after("v22.mp3")));
}

#[test]
fn titles_are_carried_into_flac_that_has_other_blocks_but_no_comments() {
    // Puts a block of padding after the last one, which is the `count`th.
    let padded = |mut bytes: Vec<u8>, count: usize| {
        let mut end = 4 + bytes.windows(4).position(|it| it == b"fLaC").unwrap();
        for _ in 0..count {
            bytes[end] &= 0x7f;
            end += 4 + usize::from(u16::from_be_bytes([bytes[end + 2], bytes[end + 3]]));
        }
        [&bytes[..end], &[0x81, 0, 0, 2, 0, 0], &bytes[end..]].concat()
    };
    let file = Scratch::new("a.flac", &padded(before("id3-titles.flac"), 1));
    tag(&file.path).unwrap();
    assert!(file.content() == padded(after("id3-titles.flac"), 2));
}

//! The stated length of a file, and reading a part of it.
#![cfg(feature = "decoders")]

mod common;

use std::io::{Cursor, Read};

use common::*;
use tonica_audio::{Decoder, Error, TimeRange};

fn part(bytes: &[u8], start: f64, end: Option<f64>) -> Decoder {
    let range = TimeRange::new(start, end).unwrap();
    Decoder::from_bytes(bytes).unwrap().with_range(range)
}

#[test]
fn a_part_is_a_slice_of_the_whole() {
    for &(name, rate) in FIXTURES {
        let bytes = fixture(name);
        let whole = decode(&bytes).0.samples;
        let (start, end) = (rate as usize * 3 / 10, rate as usize * 9 / 10);
        let middle = part(&bytes, 0.3, Some(0.9)).read_to_end().unwrap();
        assert!(middle.samples == whole[start..end], "{name}");
        for past_the_end in [None, Some(60.0)] {
            let tail = part(&bytes, 0.3, past_the_end).read_to_end().unwrap();
            assert!(tail.samples == whole[start..], "{name}");
        }
    }
}

#[test]
fn reading_stops_at_the_end_of_the_part() {
    let endless = Cursor::new(wav(1, 8, 1, 8000, &[])).chain(std::io::repeat(192));
    let range = TimeRange::new(100.0, Some(102.0)).unwrap();
    let mut decoder = Decoder::from_reader(endless).unwrap().with_range(range);
    assert_eq!(decoder.read_to_end().unwrap().samples, [0.5; 16_000]);
}

#[test]
fn impossible_parts_are_refused() {
    let bytes = fixture("tone.flac");
    for asked in [1.0, 90.0] {
        let error = part(&bytes, asked, None).read_to_end().unwrap_err();
        let Error::StartPastEnd { start, length } = error else {
            panic!("{error}");
        };
        assert_eq!(start, asked);
        assert!((length - 1.0).abs() < 1e-9);
    }
    let between_samples = part(&bytes, 0.5, Some(0.500_001)).read_to_end();
    assert!(matches!(between_samples, Err(Error::EmptyRange { .. })));
    let backwards = TimeRange::new(2.0, Some(1.0));
    assert!(matches!(backwards, Err(Error::EmptyRange { .. })));
    for time in [-1.0, f64::NAN, f64::INFINITY] {
        let as_start = TimeRange::new(time, None);
        assert!(matches!(as_start, Err(Error::InvalidTime(_))));
        let as_end = TimeRange::new(0.0, Some(time));
        assert!(matches!(as_end, Err(Error::InvalidTime(_))));
    }
}

#[test]
fn the_expected_length_is_known_where_the_container_states_it() {
    let unstated = [
        "mono.aac",
        "stereo.aac",
        "mono.mp3",
        "mp3.wav",
        "tone.mp2",
        "fragments.m4a",
    ];
    for &(name, _) in FIXTURES {
        let expected = part(&fixture(name), 0.0, None).expected_seconds();
        assert_eq!(expected.is_none(), unstated.contains(&name), "{name}");
        if let Some(seconds) = expected {
            // Some containers count the encoder's start-up and padding too.
            assert!((0.999..1.1).contains(&seconds), "{name}: {seconds}");
        }
    }
    let bytes = fixture("tone.flac");
    assert_eq!(part(&bytes, 0.25, Some(0.5)).expected_seconds(), Some(0.25));
    assert_eq!(part(&bytes, 0.25, Some(9.0)).expected_seconds(), Some(0.75));
}

#[test]
fn a_seekable_reader_is_read_from_where_it_stands() {
    for &(name, _) in FIXTURES {
        let mut reader = Cursor::new([fixture("pcm.aiff"), fixture(name)].concat());
        reader.set_position(fixture("pcm.aiff").len() as u64);
        let read = read_all(Decoder::from_seekable(reader)).unwrap();
        assert!(read == decode(&fixture(name)), "{name}");
    }
}

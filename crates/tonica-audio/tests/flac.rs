//! FLAC is read by its frames, whatever its metadata says.
#![cfg(feature = "decoders")]

mod common;

use common::*;
use tonica_audio::Error;

/// The signature and the STREAMINFO block.
const HEAD_BYTES: usize = 42;
const SYNC_CODE: &[u8] = b"\xff\xf8";

#[test]
fn odd_metadata_changes_nothing() {
    let clean = fixture("tone.flac");
    let with_block = |kind: u8, stated_len: u32, body: &[u8]| {
        let header = (u32::from(kind) << 24 | stated_len).to_be_bytes();
        [&clean[..HEAD_BYTES], &header, body, &clean[HEAD_BYTES..]].concat()
    };
    let cases = [
        ("no smallest block size", patched(&clean, 8, &[0; 2])),
        ("no block sizes", patched(&clean, 8, &[0; 4])),
        (
            "frame sizes too small",
            patched(&clean, 12, &[0, 0, 9, 0, 0, 1]),
        ),
        ("no length", patched(&clean, 22, &[0; 4])),
        ("too short a length", patched(&clean, 22, &[0, 0, 0, 9])),
        (
            "a second STREAMINFO",
            with_block(0, 34, &clean[8..HEAD_BYTES]),
        ),
        ("a broken comment", with_block(4, 9, &[0xff; 9])),
        ("a broken cue sheet", with_block(5, 500, &[7; 500])),
        ("a broken picture", with_block(6, 40_000, &[0xff; 40_000])),
        (
            "a picture past the end",
            with_block(6, 99_999, &[0x55; 100]),
        ),
        (
            "a picture longer than stated",
            with_block(6, 10, &[0x55; 100]),
        ),
        (
            "a kept WAV header",
            with_block(2, 44, &wav(1, 16, 1, 8000, &[])),
        ),
        ("junk after the audio", [&clean[..], &[0x55; 300]].concat()),
    ];
    for (name, bytes) in cases {
        assert!(decode(&bytes) == decode(&clean), "{name}");
    }
}

#[test]
fn frames_of_another_rate_are_read_too() {
    let second = fixture("stereo.flac");
    let bytes = [
        &fixture("tone.flac")[..],
        &second[find(&second, SYNC_CODE)..],
    ]
    .concat();
    let mut decoder = file(&bytes).unwrap();
    let mut rates = Vec::new();
    while let Some(chunk) = decoder.next_chunk().unwrap() {
        rates.extend(chunk.samples.iter().map(|_| chunk.sample_rate));
    }
    assert!(rates == [vec![8000; 8000], vec![16_000; 16_000]].concat());
    assert_eq!(decoder.warnings(), []);
    assert!(matches!(
        read_all(file(&bytes)),
        Err(Error::SampleRateChanged { .. })
    ));
}

#[test]
fn a_piece_cut_from_a_stream_gains_no_silence() {
    let clean = fixture("tone.flac");
    let first = find(&clean, SYNC_CODE);
    let third_header = [&clean[first..first + 4], &[2]].concat();
    let piece = [&clean[..first], &clean[find(&clean, &third_header)..]].concat();
    let (audio, warnings) = decode(&piece);
    assert!(audio.samples == decode(&clean).0.samples[2 * 1152..]);
    assert_eq!(warnings, []);
}

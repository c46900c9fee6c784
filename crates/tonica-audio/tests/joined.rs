//! Files that were joined byte for byte are read to the end.
#![cfg(feature = "decoders")]

mod common;

use common::*;
use tonica_audio::Warning;

/// Asserts that the files give the same when joined, with `between` after each, as one by one.
#[track_caller]
fn assert_all_is_read(files: &[&[u8]], between: &[u8], name: &str) {
    let expected: Vec<_> = files
        .iter()
        .flat_map(|file| decode(file).0.samples)
        .collect();
    let (audio, warnings) = decode(&files.join(between));
    assert_eq!(
        (audio.samples.len(), warnings),
        (expected.len(), vec![]),
        "{name}"
    );
    assert!(audio.samples == expected, "{name}");
}

#[test]
fn a_file_joined_to_itself_is_read_each_time() {
    let id3v1 = [&b"TAG"[..], &[b' '; 125]].concat();
    for name in [
        "aac.m4a",
        "adpcm-ima.wav",
        "alac.m4a",
        "alaw-rf64.wav",
        "clusters.mka",
        "mulaw.au",
        "opus.webm",
        "pcm.aiff",
        "pcm.caf",
        "tone.flac",
        "video.mp4",
        "vorbis.ogg",
    ] {
        let bytes = fixture(name);
        for between in [&[][..], &id3v1, b"ID3\x03\0\0\0\0\0\0"] {
            assert_all_is_read(&[&bytes, &bytes, &bytes], between, name);
        }
    }
    let fragments = fixture("fragments.m4a");
    assert_all_is_read(&[&fragments, &fragments], &[], "fragments.m4a");
}

#[test]
fn files_of_different_formats_are_read_one_after_another() {
    let mut files = [
        "alac.m4a",
        "tone.flac",
        "mono.aac",
        "clusters.mka",
        "vorbis.ogg",
    ]
    .map(fixture)
    .to_vec();
    files.insert(2, float_wav(1, 8000, tone(8000, 999)));
    let files: Vec<_> = files.iter().map(Vec::as_slice).collect();
    assert_all_is_read(&files, &[], "six formats");
}

#[test]
fn joined_wav_is_found_behind_chunks_and_without_sizes() {
    let first = wav(1, 8, 1, 8000, &[200; 9001]);
    let second = float_wav(1, 8000, tone(8000, 9000));
    for between in [&b""[..], b"\0", b"\0LIST\x04\0\0\0INFO"] {
        assert_all_is_read(&[&first, &second], between, "with sizes");
    }
    for placeholder in [[0; 4], [0xff; 4]] {
        let piped = patched(&first, 40, &placeholder);
        assert_all_is_read(&[&piped, &second], &[], "without sizes");
    }
}

#[test]
fn a_file_inside_a_chunk_is_not_more_audio() {
    let clean = float_wav(1, 8000, tone(8000, 100));
    let preview = fixture("tone.flac");
    let size = (preview.len() as u32).to_le_bytes();
    assert_eq!(
        decode(&[&clean[..], b"prev", &size, &preview].concat()),
        decode(&clean)
    );
}

#[test]
fn a_joined_file_that_cannot_be_read_gives_a_warning() {
    for name in ["tone.flac", "pcm.aiff", "aac.m4a", "mono.mp3"] {
        let (_, warnings) = decode(&[fixture(name), fixture("ac3.mka")].concat());
        assert!(
            matches!(&warnings[..], [Warning::JoinedFileUnread { cause }] if cause.contains("AC-3")),
            "{name}: {warnings:?}"
        );
    }
}

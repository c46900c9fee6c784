//! Damage keeps its length, so that later times stay right.
#![cfg(feature = "decoders")]

mod common;

use common::*;
use tonica_audio::{MAX_FILL_MINUTES, Warning};
use tonica_format::AdtsHeader;

const CLUSTER: &[u8] = b"\x1f\x43\xb6\x75";

#[test]
fn audio_after_a_hole_keeps_its_time() {
    // Each hole starts at this percentage of the file.
    let holes = [
        ("aac.m4a", 45),
        ("clusters.mka", 10),
        ("clusters.mka", 45),
        ("mono.mp3", 30),
        ("opus.mp4", 30),
        ("stereo.mp3", 30),
        ("stereo.opus", 30),
        ("tone.flac", 3),
        ("tone.flac", 45),
        ("video.mp4", 30),
        ("vorbis.ogg", 82),
    ];
    for (name, percent) in holes {
        let bytes = fixture(name);
        let clean = decode(&bytes).0.samples;
        let hole = vec![0; if name == "vorbis.ogg" { 10 } else { 500 }];
        let (audio, warnings) = decode(&patched(&bytes, bytes.len() * percent / 100, &hole));
        assert!(
            matches!(warnings[..], [Warning::DamagedPackets { .. }]),
            "{name}: {warnings:?}"
        );
        assert_eq!(audio.samples.len(), clean.len(), "{name}");
        let tail = clean.len() * 9 / 10;
        let difference = largest_difference(&audio.samples[tail..], &clean[tail..]);
        assert!(difference < 0.01, "{name}: {difference}");
        assert!(
            audio.samples.windows(100).any(|run| run == [0.0; 100]),
            "{name}"
        );
    }
}

#[test]
fn a_hole_of_one_frame_keeps_its_length() {
    let bytes = fixture("tone.mp2").repeat(3);
    // Layer II frames stand alone, so the decoder itself passes the lost one without a word.
    let (audio, warnings) = decode(&patched(&bytes, 20 * 288, &[0; 4]));
    assert_eq!(audio.samples.len(), decode(&bytes).0.samples.len());
    assert_eq!(warnings, [Warning::DamagedPackets { count: 1 }]);
}

#[test]
fn a_hole_in_adts_is_judged_by_its_size() {
    // One frame over and over has a constant bitrate, for which the size is exact.
    let mut first_frame = fixture("stereo.aac");
    first_frame.truncate(AdtsHeader::parse(&first_frame).unwrap().frame_bytes);
    let bytes = first_frame.repeat(40);
    let hole = vec![0; bytes.len() / 3];
    let (audio, warnings) = decode(&patched(&bytes, bytes.len() / 3, &hole));
    assert_eq!(audio.samples.len(), 40 * 1024);
    assert_eq!(warnings, [Warning::DamagedPackets { count: 1 }]);
}

#[test]
fn a_lost_fragment_keeps_its_length() {
    let bytes = fixture("fragments.m4a");
    let clean = decode(&bytes).0.samples;
    let mut fragments = (0..bytes.len()).filter(|&at| bytes[at..].starts_with(b"moof"));
    for kind_offset in fragments.by_ref().take(3) {
        let (audio, warnings) = decode(&patched(&bytes, kind_offset - 4, &[0; 50]));
        assert_eq!(warnings, [Warning::DamagedPackets { count: 1 }]);
        assert_eq!(audio.samples.len(), clean.len());
        assert!(largest_difference(&audio.samples[14_000..], &clean[14_000..]) < 0.01);
    }
    let zeros_to_the_end = [&bytes[..fragments.next().unwrap() - 4], &[0; 2000]].concat();
    assert_eq!(decode(&zeros_to_the_end).1, [Warning::Truncated]);
}

#[test]
fn garbage_that_decodes_adds_no_time() {
    let bytes = fixture("opus.mp4");
    let clean_len = decode(&bytes).0.samples.len();
    // This byte starts a valid packet of 60 ms, where the index has packets of 20 ms.
    let garbage = [[0; 200], [0x18; 200]].concat();
    let (audio, _) = decode(&patched(&bytes, 2000, &garbage));
    assert_eq!(audio.samples.len(), clean_len);
}

/// The Matroska fixture, then for each time a byte of damage and its first cluster at that time.
fn with_clusters_at(minutes: &[u32]) -> Vec<u8> {
    let mut bytes = fixture("clusters.mka");
    let first = find(&bytes, CLUSTER);
    let second = first + 4 + find(&bytes[first + 4..], CLUSTER);
    let blocks = first + find(&bytes[first..], b"\xe7\x81\x00") + 3;
    let blocks = bytes[blocks..second].to_vec();
    for minute in minutes {
        let milliseconds = (minute * 60_000).to_be_bytes();
        bytes.extend([b"\0", CLUSTER, b"\xff\xe7\x84", &milliseconds, &blocks].concat());
    }
    bytes
}

#[test]
fn false_timestamps_add_a_bounded_silence() {
    let minutes_and_warning = |times: &[u32]| {
        let (audio, warnings) = read_all(file(&with_clusters_at(times))).unwrap();
        (
            audio.samples.len() / (8000 * 60),
            warnings.contains(&Warning::GapLeftOut),
        )
    };
    assert_eq!(minutes_and_warning(&[2]), (2, false));
    assert_eq!(minutes_and_warning(&[60_000]), (0, true));
    let every_minute: Vec<_> = (1..200).collect();
    assert_eq!(
        minutes_and_warning(&every_minute),
        (MAX_FILL_MINUTES as usize, true)
    );
}

#[test]
fn zeros_in_place_of_an_alac_packet_are_damage() {
    let bytes = fixture("alac.m4a");
    let first_size = bytes[find(&bytes, b"stsz") + 16..].first_chunk().unwrap();
    let hole = vec![0; u32::from_be_bytes(*first_size) as usize];
    let (audio, warnings) = decode(&patched(&bytes, find(&bytes, b"mdat") + 4, &hole));
    assert_eq!(audio.samples.len(), decode(&bytes).0.samples.len());
    assert_eq!(warnings, [Warning::DamagedPackets { count: 1 }]);
}

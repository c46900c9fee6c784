//! Sound files of every format give the signal that was put in.
#![cfg(feature = "decoders")]

mod common;

use std::path::Path;

use common::*;
use tonica_audio::{Error, Warning, has_audio_extension, read_mono, write_wav};

#[test]
fn every_fixture_is_one_second_of_the_tone() {
    for &(name, rate) in FIXTURES {
        let (audio, warnings) = decode(&fixture(name));
        assert_eq!((audio.sample_rate, warnings), (rate, vec![]), "{name}");
        // Codecs round up to whole packets, and some add one to start up.
        assert!(
            (rate..rate + 2304).contains(&(audio.samples.len() as u32)),
            "{name}: {}",
            audio.samples.len()
        );
        assert_tone(&audio.samples, rate, name);
    }
}

#[test]
fn encoder_delay_and_padding_are_removed() {
    for name in [
        "stereo.mp3",
        "stereo.opus",
        "vorbis.ogg",
        "tone.flac",
        "alac.m4a",
    ] {
        let (audio, _) = decode(&fixture(name));
        assert_eq!(audio.samples.len(), audio.sample_rate as usize, "{name}");
    }
    for name in [
        "stereo.mp3",
        "stereo.opus",
        "opus.webm",
        "opus.mp4",
        "vorbis.ogg",
    ] {
        let (audio, _) = decode(&fixture(name));
        let expected = tone(audio.sample_rate, 6000);
        assert!(
            largest_difference(&audio.samples[4000..6000], &expected[4000..]) < 0.06,
            "{name}"
        );
    }
}

#[test]
fn every_pcm_width_has_the_same_scale() {
    let expected = tone(8000, 5000);
    let mut files = vec![
        (float_wav(1, 8000, expected.clone()), 0.0),
        (
            wav(
                3,
                64,
                1,
                8000,
                &expected
                    .iter()
                    .flat_map(|&x| f64::from(x).to_le_bytes())
                    .collect::<Vec<_>>(),
            ),
            0.0,
        ),
        (
            wav(
                1,
                8,
                1,
                8000,
                &expected
                    .iter()
                    .map(|x| (x * 128.0 + 128.0) as u8)
                    .collect::<Vec<_>>(),
            ),
            1.0 / 128.0,
        ),
    ];
    for width in [2, 3, 4, 8] {
        let top_bytes = |x: &f32| {
            ((x * i64::MAX as f32) as i64)
                .to_le_bytes()
                .into_iter()
                .skip(8 - width)
        };
        let data: Vec<_> = expected.iter().flat_map(top_bytes).collect();
        files.push((wav(1, 8 * width as u16, 1, 8000, &data), 1.0 / 32768.0));
    }
    for (bytes, step) in files {
        assert!(largest_difference(&decode(&bytes).0.samples, &expected) <= step);
    }
}

#[test]
fn rates_from_8_to_384_khz_are_kept() {
    for rate in [8000, 11_025, 96_000, 384_000] {
        let (audio, _) = decode(&float_wav(1, rate, tone(rate, 9000)));
        assert_eq!((audio.sample_rate, audio.samples), (rate, tone(rate, 9000)));
    }
}

#[test]
fn he_aac_gives_its_core() {
    let mut bytes = fixture("aac.m4a");
    // Low complexity, 16 kHz, mono becomes high efficiency with a core of the same.
    let config = bytes
        .windows(4)
        .position(|bytes| bytes == [0x14, 0x08, 0x56, 0xe5])
        .unwrap();
    bytes[config..config + 4].copy_from_slice(&[0x2c, 0x0a, 0x88, 0x00]);
    assert_eq!(decode(&bytes), decode(&fixture("aac.m4a")));
}

#[test]
fn joined_files_change_rate_and_channels() {
    let joins = [
        ("mono.mp3", "stereo.mp3", [22_050, 44_100]),
        ("stereo.mp3", "mono.mp3", [44_100, 22_050]),
        ("mono.aac", "stereo.aac", [8000, 16_000]),
        ("vorbis.ogg", "stereo.opus", [8000, 48_000]),
        ("tone.flac", "stereo.flac", [8000, 16_000]),
        ("pcm.aiff", "alac.m4a", [4000, 8000]),
        ("alac.m4a", "aac.m4a", [8000, 16_000]),
    ];
    for (first, second, rates) in joins {
        let bytes = [fixture(first), fixture(second)].concat();
        let mut decoder = file(&bytes).unwrap();
        let mut parts = [vec![], vec![]];
        while let Some(chunk) = decoder.next_chunk().unwrap() {
            parts[usize::from(chunk.sample_rate == rates[1])].extend_from_slice(chunk.samples);
        }
        for (samples, rate) in parts.iter().zip(rates) {
            assert!(
                samples.len() as f32 > 0.95 * rate as f32,
                "{first} then {second}"
            );
            assert_tone(samples, rate, first);
        }
        assert!(
            matches!(read_all(file(&bytes)), Err(Error::SampleRateChanged { from, to }) if [from, to] == rates)
        );
    }
}

#[test]
fn a_default_track_that_cannot_be_decoded_gives_way_with_a_warning() {
    let (audio, warnings) = decode(&fixture("ac3-is-default.mka"));
    assert_tone(&audio.samples, 16_000, "the second track");
    assert!(matches!(&warnings[..], [Warning::OtherTrack { cause }] if cause.contains("AC-3")));
}

#[test]
fn ogg_vorbis_is_read_inside_wav_under_each_of_its_tags() {
    let ogg = fixture("vorbis.ogg");
    for tag in [0x674f, 0x6750, 0x6751, 0x676f, 0x6770, 0x6771] {
        let bytes = [&wav(tag, 16, 1, 8000, &ogg)[..], b"smpl\x04\0\0\0loop"].concat();
        assert!(decode(&bytes) == decode(&ogg), "{tag:#x}");
    }
}

#[test]
fn surround_sound_stored_as_pcm_is_named() {
    let swap_bytes = |bytes: &[u8]| -> Vec<u8> {
        bytes
            .chunks(2)
            .flat_map(|pair| [pair[1], pair[0]])
            .collect()
    };
    let dts = fixture("tone.dts");
    // A DTS CD has 14 bits of the stream in each sample, with the sign extended.
    let bits: Vec<_> = dts
        .iter()
        .flat_map(|byte| (0..8).rev().map(move |bit| i16::from(byte >> bit & 1)))
        .collect();
    let frame_bits = 8 * (find(&dts[4..], &dts[..4]) + 4);
    let dts_cd: Vec<_> = bits
        .chunks(frame_bits)
        .flat_map(|frame| frame.chunks_exact(14))
        .map(|word| word.iter().fold(0, |sum, bit| sum << 1 | bit) << 2 >> 2)
        .flat_map(i16::to_le_bytes)
        .collect();
    for (stream, name) in [
        (dts, "DTS"),
        (dts_cd, "DTS"),
        (fixture("ac3.spdif"), "(AC-3)"),
    ] {
        for words in [swap_bytes(&stream), stream] {
            let data = [vec![0; 1_000_000], words].concat();
            let message = read_all(file(&wav(1, 16, 2, 44_100, &data)))
                .unwrap_err()
                .to_string();
            let expected = format!("{name} stored as PCM is not supported; convert");
            assert!(message.contains(&expected), "{message}");
        }
    }
    let nearly_dts = [32_766i16, -32_767]
        .map(i16::to_le_bytes)
        .concat()
        .repeat(5000);
    assert_eq!(
        decode(&wav(1, 16, 2, 44_100, &nearly_dts)).0.samples.len(),
        5000
    );
}

#[test]
fn written_wav_is_rounded_and_clipped() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("out.wav");
    write_wav(
        &path,
        &[0.0, 0.5, -1.0, 7.0, f32::NAN, 0.6 / 32768.0],
        22_050,
    )
    .unwrap();
    let data = [0i16, 16_384, -32_768, 32_767, 0, 1]
        .map(i16::to_le_bytes)
        .concat();
    assert_eq!(std::fs::read(&path).unwrap(), wav(1, 16, 1, 22_050, &data));
    assert_eq!(read_mono(&path).unwrap().samples[..3], [0.0, 0.5, -1.0]);
    assert!(matches!(
        write_wav(&path, &[], 0),
        Err(Error::SampleRate(0))
    ));
}

#[test]
fn extensions_match_in_any_case() {
    assert!(
        ["a.mp3", "b.WAV", "c.d.Flac", "e.wma"]
            .map(Path::new)
            .into_iter()
            .all(has_audio_extension)
    );
    assert!(
        !["cover.jpg", "list.m3u", "mp3", "a.mp3.asd"]
            .map(Path::new)
            .into_iter()
            .any(has_audio_extension)
    );
}

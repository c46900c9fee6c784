//! Wrong headers, stray tags, cut and corrupted files, and what is refused.
#![cfg(feature = "decoders")]

mod common;

use std::io::{Cursor, Read};

use common::*;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use tonica_audio::{Decoder, Error, Warning};

#[test]
fn wrong_wav_sizes_lose_no_audio() {
    let clean = float_wav(1, 8000, tone(8000, 8000));
    let cases = [
        (4, 0, None),
        (4, 100, None),
        (4, u32::MAX, None),
        (40, 0, None),
        (40, 0x7fff_f000, None),
        (40, u32::MAX, None),
        (40, 1001, Some(Warning::LongerThanDeclared)),
        (40, 64_000, Some(Warning::Truncated)),
    ];
    for (offset, size, warning) in cases {
        let expected = (decode(&clean).0, Vec::from_iter(warning));
        assert!(
            decode(&patched(&clean, offset, &u32::to_le_bytes(size))) == expected,
            "{size} at {offset}"
        );
    }
}

#[test]
fn other_chunks_are_not_audio() {
    let clean = float_wav(1, 8000, tone(8000, 100));
    let (start, format, data) = (&clean[..12], &clean[12..36], &clean[36..]);
    let artwork = [&b"id3 \x10\x27\0\0"[..], &[0x55; 10_000]].concat();
    let layouts: [&[&[u8]]; _] = [
        &[start, format, data, &artwork],
        &[start, &artwork, format, data],
        &[start, b"odd \x01\0\0\0x\0", format, data],
        &[start, b"odd \x01\0\0\0x", format, data],
        &[start, format, data, b"\x01\x02 stray bytes"],
    ];
    for parts in layouts {
        assert_eq!(decode(&parts.concat()), decode(&clean));
    }
    assert_eq!(
        read_all(file(&[start, data, format].concat())).unwrap(),
        decode(&clean)
    );
}

#[test]
fn tags_and_padding_before_the_audio_are_skipped() {
    // The tag holds what looks like other audio, as the bytes of a picture can.
    let mut tag = [&b"ID3\x03\0\0\0\x08\0\0"[..], &fixture("tone.mp2")].concat();
    tag.resize(10 + (8 << 14), 0);
    for &(name, _) in FIXTURES {
        assert!(
            decode(&[&tag[..], &fixture(name)].concat()) == decode(&fixture(name)),
            "{name}"
        );
    }
    for name in ["stereo.mp3", "mono.aac", "tone.flac", "vorbis.ogg"] {
        assert!(
            decode(&[&tag[..], &[0; 50_000], &fixture(name)].concat()) == decode(&fixture(name)),
            "{name}"
        );
    }
}

#[test]
fn a_tag_after_the_audio_is_no_damage() {
    for name in [
        "stereo.mp3",
        "mono.mp3",
        "mono.aac",
        "aac.m4a",
        "pcm.aiff",
        "tone.flac",
    ] {
        let tagged = [&fixture(name)[..], b"TAG", &[b' '; 125]].concat();
        assert!(decode(&tagged) == decode(&fixture(name)), "{name}");
    }
}

#[test]
fn a_cut_file_gives_its_start_and_a_warning() {
    let cuts = [
        ("aac.m4a", 70),
        ("alaw-rf64.wav", 70),
        ("mono.aac", 70),
        ("mono.mp3", 70),
        ("mulaw.au", 70),
        ("opus.webm", 45),
        ("pcm.aiff", 70),
        ("pcm.caf", 70),
        ("stereo.mp3", 70),
        ("stereo.opus", 70),
        ("tone.flac", 70),
        ("vorbis.ogg", 95),
    ];
    for (name, percent) in cuts {
        let bytes = fixture(name);
        let (part, warnings) = decode(&bytes[..bytes.len() * percent / 100]);
        assert!(
            decode(&bytes).0.samples.starts_with(&part.samples),
            "{name}"
        );
        assert!(part.samples.len() > part.sample_rate as usize / 4, "{name}");
        assert_eq!(warnings, [Warning::Truncated], "{name}");
    }
}

#[test]
fn decoding_goes_on_after_damage() {
    for name in [
        "stereo.mp3",
        "stereo.aac",
        "aac.m4a",
        "tone.flac",
        "stereo.opus",
    ] {
        let bytes = fixture(name);
        let (audio, warnings) = decode(&patched(&bytes, bytes.len() / 2, &[0xa5; 300]));
        assert!(
            audio.samples.len() > audio.sample_rate as usize * 55 / 100,
            "{name}"
        );
        assert!(
            matches!(warnings[..], [Warning::DamagedPackets { .. }]),
            "{name}: {warnings:?}"
        );
    }
}

#[test]
fn refusals_name_their_cause() {
    let cases = [
        (vec![], "empty"),
        (b"not audio\n".to_vec(), "not audio"),
        (wav(1, 16, 1, 8000, &[]), "no audio"),
        (
            wav(1, 16, 1, 8000, &[])[..30].to_vec(),
            "ends before the audio",
        ),
        (
            fixture("alac.m4a")[..500].to_vec(),
            "ends before the audio or its index",
        ),
        (wav(1, 16, 1, 1, &[0; 8]), "sample rate of 1 Hz"),
        (wav(1, 16, 0, 8000, &[0; 8]), "0 channels"),
        (wav(1, 16, 1000, 8000, &[0; 8]), "1000 channels"),
        (wav(0x31, 0, 1, 8000, &[0; 8]), "GSM"),
        (b"wvpk....".to_vec(), "WavPack is not supported; convert"),
        (fixture("ac3.mka"), "AC-3"),
        (fixture("listed-channels.aac"), "program config element"),
        (
            fixture("ambisonic.opus"),
            "Opus with channel mapping family 2 ",
        ),
        (
            fixture("discrete.opus"),
            "Opus with channel mapping family 255",
        ),
        (
            wav(0x6751, 16, 1, 8000, &fixture("vorbis.ogg")[58..]),
            "without its headers",
        ),
        (wav(0x566f, 16, 1, 8000, &[0; 100]), "Vorbis"),
        (fixture("surround.m4a"), "AAC with more than two channels"),
    ];
    for (bytes, cause) in cases {
        let message = read_all(file(&bytes)).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn endless_input_is_refused() {
    assert!(matches!(
        Decoder::from_reader(std::io::repeat(0)),
        Err(Error::NotAudio)
    ));

    let endless = Cursor::new(wav(1, 8, 1, 1000, &[])).chain(std::io::repeat(128));
    let mut decoder = Decoder::from_reader(endless).unwrap();
    let mut frames = 0;
    let error = loop {
        match decoder.next_chunk() {
            Ok(chunk) => frames += chunk.unwrap().samples.len(),
            Err(error) => break error,
        }
    };
    assert!(matches!(error, Error::TooLong));
    assert_eq!(
        (frames as f64 / 3.6e6).round(),
        f64::from(tonica_audio::MAX_HOURS)
    );
}

#[test]
fn mutated_files_give_finite_samples_or_an_error_that_blames_the_content() {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    for &(name, _) in FIXTURES {
        let clean = fixture(name);
        for round in 0..100 {
            let mut bytes = clean.clone();
            let reach = if round % 2 == 0 { 100 } else { bytes.len() };
            for _ in 0..rng.random_range(1..6) {
                let start = rng.random_range(0..reach - 4);
                let value = [0, 0xff, rng.random()][rng.random_range(0..3)];
                bytes[start..start + rng.random_range(1..=4)].fill(value);
            }
            let decoder = if round % 4 < 2 {
                file(&bytes)
            } else {
                pipe(&bytes)
            };
            match read_all(decoder) {
                Ok((audio, _)) => assert!(audio.samples.iter().all(|sample| sample.is_finite())),
                // Symphonia's CAF reader overflows in debug builds, which shows that a panic is contained.
                Err(Error::DecoderPanicked) => assert_eq!(name, "alac.caf", "round {round}"),
                Err(
                    Error::Damaged(_)
                    | Error::Unsupported(_)
                    | Error::NotAudio
                    | Error::NoAudio
                    | Error::SampleRate(_)
                    | Error::Channels(_)
                    | Error::SampleRateChanged { .. },
                ) => {}
                Err(error) => panic!("{name}, round {round}: {error:?}"),
            }
        }
    }
}

#[test]
fn ogg_is_read_whatever_follows_it() {
    // More than the largest page.
    let zeros = vec![0; 100_000];
    for name in ["vorbis.ogg", "stereo.opus"] {
        let bytes = fixture(name);
        let (clean, _) = decode(&bytes);

        let (padded, warnings) = decode(&[&bytes[..], &zeros].concat());
        assert!(padded == clean, "{name}");
        assert_eq!(warnings, [], "{name}");

        // A download client makes room for the whole file first.
        let start = &bytes[..bytes.len() * 95 / 100];
        let (part, warnings) = decode(&[start, &zeros].concat());
        assert!(part == decode(start).0, "{name}");
        assert!(warnings.contains(&Warning::Truncated), "{name}");

        let more = tone(clean.sample_rate, 30_000);
        let other = float_wav(1, clean.sample_rate, more.clone());
        let (joined, warnings) = decode(&[bytes, other].concat());
        assert!(joined.samples == [clean.samples, more].concat(), "{name}");
        assert_eq!(warnings, [], "{name}");
    }
}

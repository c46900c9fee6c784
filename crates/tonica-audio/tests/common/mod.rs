//! Ways to build and judge the test signal: 440 Hz at amplitude 0.5.
#![allow(dead_code, reason = "each test file uses a part")]

use std::f64::consts::TAU;
use std::io::{Cursor, Write};
use std::path::Path;

use tonica_audio::{Audio, Decoder, Error, Warning};

/// Each fixture that decodes, with its sample rate. `fixtures/make.sh` writes them.
pub const FIXTURES: &[(&str, u32)] = &[
    ("aac.m4a", 16_000),
    ("adpcm-ima.aiff", 4000),
    ("adpcm-ima.wav", 4000),
    ("adpcm-ms.wav", 4000),
    ("alac.caf", 8000),
    ("alac.m4a", 8000),
    ("alaw-rf64.wav", 4000),
    ("clusters.mka", 8000),
    ("discrete.mka", 48_000),
    ("fragments.m4a", 16_000),
    ("listed-channels.m4a", 16_000),
    ("long-packets.opus", 48_000),
    ("mono.aac", 8000),
    ("mono.mp3", 22_050),
    ("mp3.wav", 22_050),
    ("mulaw.au", 4000),
    ("opus.mp4", 48_000),
    ("opus.webm", 48_000),
    ("pcm.aiff", 4000),
    ("pcm.caf", 4000),
    ("quad.opus", 48_000),
    ("second-is-default.m4a", 16_000),
    ("second-is-default.mka", 16_000),
    ("speech.opus", 48_000),
    ("stereo.aac", 16_000),
    ("stereo.flac", 16_000),
    ("stereo.mp3", 44_100),
    ("stereo.opus", 48_000),
    ("tone.flac", 8000),
    ("tone.mp2", 16_000),
    ("video.mkv", 16_000),
    ("video.mp4", 16_000),
    ("vorbis.ogg", 8000),
];

pub fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(
        Path::new(env!("CARGO_MANIFEST_DIR"))
            .join("tests/fixtures")
            .join(name),
    )
    .unwrap()
}

pub fn patched(bytes: &[u8], offset: usize, patch: &[u8]) -> Vec<u8> {
    [&bytes[..offset], patch, &bytes[offset + patch.len()..]].concat()
}

/// The offset of the first `needle` in `bytes`.
pub fn find(bytes: &[u8], needle: &[u8]) -> usize {
    bytes
        .windows(needle.len())
        .position(|window| window == needle)
        .unwrap()
}

pub fn pipe(bytes: &[u8]) -> Result<Decoder, Error> {
    Decoder::from_reader(Cursor::new(bytes.to_vec()))
}

/// Opens the bytes as a file with no extension.
pub fn file(bytes: &[u8]) -> Result<Decoder, Error> {
    let mut file = tempfile::NamedTempFile::new().unwrap();
    file.write_all(bytes).unwrap();
    Decoder::open(file.path())
}

pub fn read_all(decoder: Result<Decoder, Error>) -> Result<(Audio, Vec<Warning>), Error> {
    let mut decoder = decoder?;
    Ok((decoder.read_to_end()?, decoder.warnings().to_vec()))
}

/// Decodes as a file, from memory and as a pipe, which must agree.
#[track_caller]
pub fn decode(bytes: &[u8]) -> (Audio, Vec<Warning>) {
    let from_file = read_all(file(bytes)).unwrap();
    assert!(
        from_file == read_all(pipe(bytes)).unwrap(),
        "a file and a pipe differ"
    );
    assert!(
        from_file == read_all(Decoder::from_bytes(bytes)).unwrap(),
        "a file and its bytes differ"
    );
    from_file
}

pub fn tone(rate: u32, frames: usize) -> Vec<f32> {
    (0..frames)
        .map(|index| (0.5 * (TAU * 440.0 * index as f64 / f64::from(rate)).sin()) as f32)
        .collect()
}

/// Asserts that the middle half is the tone, in any phase, and little else.
#[track_caller]
pub fn assert_tone(samples: &[f32], rate: u32, name: &str) {
    let middle = &samples[samples.len() / 4..samples.len() * 3 / 4];
    let mean = |weight: &dyn Fn(f64, f64) -> f64| {
        let phase = |index| TAU * 440.0 * index as f64 / f64::from(rate);
        let terms = middle
            .iter()
            .enumerate()
            .map(|(index, &sample)| weight(phase(index), sample.into()));
        terms.sum::<f64>() / middle.len() as f64
    };
    let amplitude =
        2.0 * mean(&|phase, x| x * phase.sin()).hypot(mean(&|phase, x| x * phase.cos()));
    let share_of_power = amplitude.powi(2) / 2.0 / mean(&|_, x| x * x);
    assert!(
        (amplitude - 0.5).abs() < 0.04,
        "{name}: amplitude {amplitude}"
    );
    assert!(
        share_of_power > 0.98,
        "{name}: the tone has {share_of_power} of the power"
    );
}

pub fn largest_difference(a: &[f32], b: &[f32]) -> f32 {
    assert_eq!(a.len(), b.len());
    a.iter()
        .zip(b)
        .map(|(a, b)| (a - b).abs())
        .fold(0.0, f32::max)
}

/// A WAV file with a 44-byte header. `tag` is 1 for integers and 3 for floats.
pub fn wav(tag: u16, bits: u16, channels: u16, rate: u32, data: &[u8]) -> Vec<u8> {
    let (block, len) = (bits / 8 * channels, data.len() as u32);
    let parts: [&[u8]; _] = [
        b"RIFF",
        &(36 + len).to_le_bytes(),
        b"WAVEfmt \x10\0\0\0",
        &tag.to_le_bytes(),
        &channels.to_le_bytes(),
        &rate.to_le_bytes(),
        &(rate * u32::from(block)).to_le_bytes(),
        &block.to_le_bytes(),
        &bits.to_le_bytes(),
        b"data",
        &len.to_le_bytes(),
        data,
    ];
    parts.concat()
}

pub fn float_wav(channels: u16, rate: u32, samples: impl IntoIterator<Item = f32>) -> Vec<u8> {
    wav(
        3,
        32,
        channels,
        rate,
        &samples
            .into_iter()
            .flat_map(f32::to_le_bytes)
            .collect::<Vec<_>>(),
    )
}

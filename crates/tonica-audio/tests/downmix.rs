//! How channels become one.
#![cfg(feature = "decoders")]

mod common;

use common::*;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use tonica_audio::{Downmix, Warning};

fn mix<const CHANNELS: usize>(
    signal: &[f32],
    frame: impl Fn(usize, f32) -> [f32; CHANNELS],
) -> Vec<f32> {
    let samples = signal
        .iter()
        .enumerate()
        .flat_map(|(index, &sample)| frame(index, sample));
    decode(&float_wav(CHANNELS as u16, 8000, samples)).0.samples
}

#[test]
fn ordinary_channels_are_averaged() {
    let signal = tone(8000, 20_000);
    let other = |index: usize| (index as f32 * 0.1).sin();
    let mean: Vec<_> = signal
        .iter()
        .enumerate()
        .map(|(index, x)| (x + other(index)) / 2.0)
        .collect();
    assert!(largest_difference(&mix(&signal, |index, x| [x, other(index)]), &mean) < 1e-6);
    assert!(
        largest_difference(
            &mix(&signal, |_, x| [0.0, 0.0, 6.0 * x, 0.0, 0.0, 0.0]),
            &signal
        ) < 1e-6
    );
}

#[test]
fn a_channel_that_is_all_but_silent_inverts_nothing() {
    let signal = tone(8000, 20_000);
    let mono = mix(&signal, |_, x| [-1e-34 * x, 2.0 * x]);
    assert!(largest_difference(&mono, &signal) < 1e-6);
}

#[test]
fn channels_that_cancel_give_the_music_from_the_first_sample() {
    let signal = [vec![0.0; 9000], tone(8000, 20_000)].concat();
    assert_eq!(mix(&signal, |_, x| [x, -x]), signal);
    assert!(largest_difference(&mix(&signal, |_, x| [x, -x, -x, x]), &signal) < 1e-6);
}

#[test]
fn polarity_follows_the_music_without_a_click() {
    let signal = tone(8000, 200_000);
    // Both flips fall on a zero crossing.
    let mono = mix(&signal, |index, x| {
        [
            x,
            if (40_000..120_000).contains(&index) {
                -x
            } else {
                x
            },
        ]
    });
    for settled in [0..40_000, 80_000..120_000, 160_000..200_000] {
        assert_eq!(mono[settled.clone()], signal[settled]);
    }
    let steepest =
        |samples: &[f32]| largest_difference(&samples[1..], &samples[..samples.len() - 1]);
    assert!(steepest(&mono) < 1.01 * steepest(&signal));
}

#[test]
fn invalid_samples_become_silence_and_spare_the_other_channel() {
    let samples = [f32::NAN, 0.5, f32::INFINITY, f32::MAX, 0.25, 0.25];
    let (audio, warnings) = decode(&float_wav(2, 8000, samples));
    assert_eq!(
        (audio.samples, warnings),
        (
            vec![0.25, 0.0, 0.25],
            vec![Warning::InvalidSamples { count: 3 }]
        )
    );
}

#[test]
fn any_cutting_of_the_samples_gives_what_a_file_gives() {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    for channels in [1, 2, 3, 6] {
        // Silence, then a last channel that cancels, agrees and cancels again.
        let mut samples = vec![0i16; 777 * channels];
        for (index, value) in tone(8000, 120_000).into_iter().enumerate() {
            let sample = (value * 30_000.0) as i16;
            samples.extend((1..channels).map(|_| sample + rng.random_range(-99..99)));
            samples.push(if index / 40_000 == 1 { sample } else { -sample });
        }
        let data: Vec<_> = samples.iter().flat_map(|x| x.to_le_bytes()).collect();
        let expected = decode(&wav(1, 16, channels as u16, 8000, &data)).0.samples;

        let mut downmix = Downmix::new(8000, channels).unwrap();
        for longest_chunk in [1, 100, 50_000] {
            let mut mono = Vec::new();
            let mut rest = &samples[..];
            while !rest.is_empty() {
                let len = rng.random_range(0..=longest_chunk).min(rest.len());
                downmix.mix(&rest[..len], |part| mono.extend_from_slice(part));
                rest = &rest[len..];
            }
            assert!(mono == expected, "{channels} channels by {longest_chunk}");
            downmix.reset();
        }
    }
}

use approx::assert_relative_eq;
use tonica_dsp::{Length, Peak, PeakFinder, Stft, StftParams, pitch_shift};

use crate::signals::{chord, noise, peak, tone};

/// The peaks above -40 dB in the middle of a second of sound, as amplitudes.
fn partials(samples: &[f32], rate: u32) -> Vec<Peak> {
    let [window_len, fft_len, hop] = [0.5, 2.0, 0.5].map(Length::Seconds);
    let params = StftParams::builder()
        .window_len(window_len)
        .fft_len(fft_len)
        .hop(hop)
        .build()
        .unwrap();
    let stft = Stft::new(params, rate).unwrap();
    let frames = &stft.process(samples).unwrap().view() / (0.35875 * rate as f32 / 4.0);
    PeakFinder::new(stft.hz_per_bin(), 0.0..=1e5, 0.01)
        .find(&frames.row(1).to_vec())
        .to_vec()
}

fn assert_moves(samples: &[f32], rate: u32, semitones: f32) {
    let shifted = pitch_shift(samples, rate, semitones).unwrap();
    assert_eq!(shifted.len(), samples.len());
    let (before, after) = (partials(samples, rate), partials(&shifted, rate));
    assert_eq!(
        after.len(),
        before.len(),
        "{semitones} at {rate} Hz: {after:?}"
    );
    for (before, after) in before.iter().zip(after) {
        let cents = 1_200.0 * (after.hz / before.hz).log2() - 100.0 * semitones;
        assert!(cents.abs() < 1.0, "{semitones} at {rate} Hz: {cents} cents");
        assert_relative_eq!(after.magnitude, before.magnitude, max_relative = 0.06);
    }
}

#[test]
fn a_tone_lands_within_a_cent_at_its_own_level() {
    for (rate, hz) in [
        (8_000, 1_500.0),
        (22_050, 55.0),
        (44_100, 440.0),
        (48_000, 3_001.0),
    ] {
        for semitones in (-12..=12).map(|it| it as f32).chain([-0.31, 0.02, 7.5]) {
            assert_moves(&tone(hz, rate, 1.0), rate, semitones);
        }
    }
}

#[test]
fn every_partial_of_a_chord_moves_and_none_is_added() {
    let samples = chord(&[48.0, 64.0, 70.0], 4, 22_050, 1.0);
    for semitones in [-12.0, -5.0, -1.0, 1.0, 6.0, 12.0] {
        assert_moves(&samples, 22_050, semitones);
    }
}

#[test]
fn a_note_keeps_its_place_in_time() {
    let samples = [
        vec![0.0; 16_000],
        tone(440.0, 16_000, 0.5),
        vec![0.0; 8_000],
    ]
    .concat();
    for semitones in [-12.0, -3.0, 4.0, 12.0] {
        let energies: Vec<f32> = pitch_shift(&samples, 16_000, semitones)
            .unwrap()
            .iter()
            .map(|x| x * x)
            .collect();
        let total: f32 = energies.iter().sum();
        let centre = energies
            .iter()
            .enumerate()
            .map(|(n, it)| n as f32 * it)
            .sum::<f32>()
            / total;
        assert!((centre - 20_000.0).abs() < 160.0, "{semitones}: {centre}");
        assert!(energies[16_000..24_000].iter().sum::<f32>() > 0.95 * total);
        assert_relative_eq!(total, 4_000.0, max_relative = 0.15);
    }
}

#[test]
fn what_rises_past_the_limit_leaves_no_alias() {
    assert!(
        peak(&pitch_shift(&tone(3_500.0, 8_000, 1.0), 8_000, 5.0).unwrap()[2_000..6_000]) < 1e-3
    );
}

#[test]
fn any_length_runs_and_a_bad_sample_does_not_spread() {
    for (len, rate) in [(0, 8_000), (1, 100), (777, 1_536_000)] {
        assert_eq!(pitch_shift(&noise(len), rate, -12.0).unwrap().len(), len);
    }
    let mut samples = noise(16_000);
    samples[100] = f32::NAN;
    assert!(
        pitch_shift(&samples, 8_000, 2.0).unwrap()[4_000..]
            .iter()
            .all(|it| it.is_finite())
    );
}

#[test]
fn a_shift_out_of_range_is_refused() {
    for semitones in [12.5, f32::NAN] {
        assert!(
            pitch_shift(&[0.0], 8_000, semitones)
                .unwrap_err()
                .to_string()
                .contains("semitones")
        );
    }
}

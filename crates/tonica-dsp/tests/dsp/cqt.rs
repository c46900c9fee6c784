use approx::assert_relative_eq;
use ndarray::Axis;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use tonica_dsp::{Cqt, CqtParams, Error, Hop, Scaling};

use crate::signals::{noise, peak, tone};

/// The cycles in a window at 24 bins per octave.
const QUALITY: f64 = 34.634;

#[test]
fn a_tone_reads_as_its_amplitude_in_its_own_bin_at_any_rate() {
    let params = CqtParams::default_model();
    for rate in [8_000, 11_025, 16_000, 44_100, 48_000, 96_000] {
        let cqt = Cqt::new(params, rate).unwrap();
        for bin in [0, 35, 36, 100, 179, 215, 216, 251] {
            let frames = cqt.process(&tone(params.frequency(bin), rate, 2.4));
            let frame = frames.row(6);
            assert_relative_eq!(frame[bin], 1.0, max_relative = 0.005);
            let far_away = frame
                .iter()
                .enumerate()
                .filter(|(other, _)| other.abs_diff(bin) > 12);
            assert!(
                peak(far_away.map(|(_, value)| value)) < 0.003,
                "{rate} Hz, bin {bin}"
            );
        }
    }
}

#[test]
fn tones_above_the_range_leave_no_aliases() {
    for (params, rate) in [
        (CqtParams::paper(), 44_100),
        (CqtParams::default_model(), 48_000),
    ] {
        let cqt = Cqt::new(
            params
                .to_builder()
                .scaling(Scaling::Amplitude)
                .build()
                .unwrap(),
            rate,
        )
        .unwrap();
        for hz in (5_000..rate / 2).step_by(331) {
            let frames = cqt.process(&tone(hz.into(), rate, 2.0));
            assert!(
                peak(frames.row(5)) < 5e-4,
                "{hz} Hz at {rate} Hz reads {}",
                peak(frames.row(5))
            );
        }
    }
}

#[test]
fn an_impulse_peaks_in_its_own_frame_at_the_windows_height() {
    let params = CqtParams::builder().hop(Hop::Samples(512)).build().unwrap();
    let mut samples = vec![0.0; 100 * 512];
    samples[50 * 512] = 1.0;
    let frames = Cqt::new(params, 22_050).unwrap().process(&samples);
    for (bin, over_time) in frames.columns().into_iter().enumerate() {
        // A Hann window of unit sum has height 2 / len, and the energy scaling multiplies by sqrt(len).
        let window_len = QUALITY * 22_050.0 / params.frequency(bin);
        assert_relative_eq!(
            over_time[50],
            (2.0 / window_len.sqrt()) as f32,
            max_relative = 0.01
        );
        assert_eq!(peak(over_time), over_time[50]);
    }
}

#[test]
fn white_noise_has_the_same_power_in_every_octave() {
    let frames = Cqt::new(CqtParams::paper(), 8_000)
        .unwrap()
        .process(&noise(200 * 8_000));
    for octave in frames.axis_chunks_iter(Axis(1), 24) {
        // The variance is 1/3, and a Hann window's noise bandwidth is 1.5.
        assert_relative_eq!(octave.pow2().mean().unwrap(), 0.5, max_relative = 0.05);
    }
}

#[test]
fn subframes_hear_what_falls_between_the_frames() {
    let mut samples = vec![0.0; 16_000];
    samples[7_200..7_800].copy_from_slice(&tone(3_000.0, 16_000, 1.0)[..600]);
    let heard = |subframes| {
        let params = CqtParams::default_model()
            .to_builder()
            .subframes(subframes)
            .build()
            .unwrap();
        peak(
            Cqt::new(params, 16_000)
                .unwrap()
                .process(&samples)
                .slice_axis(Axis(1), (240..).into()),
        )
    };
    assert!(heard(1) < 1e-3);
    // The burst fills 600 of the 3,200 samples of its hop.
    assert_relative_eq!(heard(32), 600.0 / 3_200.0, max_relative = 0.1);
}

#[test]
fn any_chunking_gives_the_same_frames_within_the_stated_latency() {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    for _ in 0..60 {
        let rate = rng.random_range(8_000..50_000);
        let hop = rng.random_range(20..12_000);
        let per_octave = rng.random_range(6..40);
        let params = CqtParams::builder()
            .lowest_hz(rng.random_range(30.0..100.0))
            .bins_per_octave(per_octave)
            .bins(rng.random_range(1..5 * per_octave))
            .subframes(rng.random_range(1..6))
            .hop(Hop::Samples(hop));
        let cqt = Cqt::new(params.build().unwrap(), rate).unwrap();
        let samples = noise(rng.random_range(0..80_000));
        let whole = cqt.process(&samples);
        assert_eq!(whole.nrows(), 1 + samples.len() / hop as usize);

        let (mut stream, mut values, mut pushed) = (cqt.stream(), Vec::new(), 0);
        let longest = 1 << rng.random_range(1..15);
        while pushed < samples.len() {
            let end = samples.len().min(pushed + rng.random_range(0..=longest));
            stream.push(&samples[pushed..end], |frame| {
                values.extend_from_slice(frame)
            });
            pushed = end;
            let next_centre = (values.len() / whole.ncols()) as u64 * u64::from(hop);
            assert!(next_centre + stream.latency() > pushed as u64);
        }
        stream.finish(|frame| values.extend_from_slice(frame));
        assert_eq!(whole.as_slice().unwrap(), values);
    }
}

#[test]
fn thirty_seconds_give_the_papers_shape_at_any_rate() {
    for rate in [8_000, 11_025, 22_050, 44_100] {
        let frames = Cqt::new(CqtParams::paper(), rate)
            .unwrap()
            .process(&vec![0.0; 30 * rate as usize]);
        assert_eq!(frames.dim(), (151, 144));
    }
}

#[test]
fn bad_settings_are_refused_by_name() {
    let message = |builder: tonica_dsp::CqtBuilder| builder.build().unwrap_err().to_string();
    assert!(message(CqtParams::builder().bins(0)).contains("number of bins is 0"));
    assert!(message(CqtParams::builder().lowest_hz(f64::NAN)).contains("lowest frequency"));
    assert!(message(CqtParams::builder().hop(Hop::Seconds(-1.0))).contains("hop"));
    assert!(matches!(
        Cqt::new(CqtParams::paper(), 0),
        Err(Error::OutOfRange { .. })
    ));
    assert!(matches!(
        Cqt::new(CqtParams::paper(), 4_000),
        Err(Error::AboveNyquist {
            sample_rate: 4_000,
            ..
        })
    ));
}

#[test]
fn the_extremes_of_every_range_run() {
    for (per_octave, filter_scale) in [(1, 0.25), (1, 4.0), (192, 0.25), (192, 4.0)] {
        for hop in [
            Hop::Samples(1),
            Hop::Samples(10_000_000),
            Hop::Seconds(1e-4),
        ] {
            let params = CqtParams::builder()
                .lowest_hz(40.0)
                .bins(3)
                .bins_per_octave(per_octave);
            let params = params
                .filter_scale(filter_scale)
                .hop(hop)
                .subframes(64)
                .build()
                .unwrap();
            let frames = Cqt::new(params, 4_000).unwrap().process(&noise(50));
            assert!(frames.nrows() > 0 && frames.iter().all(|value| value.is_finite()));
        }
    }
}

#[test]
fn a_change_of_rate_keeps_the_pitch_and_the_time() {
    let params = CqtParams::default_model();
    let (mut transform, mut frames) = (tonica_dsp::TransformStream::new(params), Vec::new());
    for rate in [8_000, 8_000, 44_100] {
        let samples = tone(440.0, rate, 2.0);
        transform
            .push(&samples, rate, |time, frame| {
                frames.push((time, frame[4 * 36 + 1]))
            })
            .unwrap();
    }
    assert_eq!(transform.seconds(), 6.0);
    transform.finish(|time, frame| frames.push((time, frame[4 * 36 + 1])));
    assert_eq!(frames.len(), 21 + 11);
    for (index, time) in [(10, 2.0), (26, 5.0)] {
        assert_relative_eq!(frames[index].0, time);
        assert_relative_eq!(frames[index].1, 1.0, max_relative = 0.005);
    }
}

use std::f64::consts::PI;

use approx::{assert_abs_diff_eq, assert_relative_eq};
use tonica_dsp::{Error, Hpcp, HpcpBuilder, HpcpParams, Length, Normalisation, StftParams};

use crate::signals::{chord, noise, peak, tone};

const RATES: [u32; 8] = [
    8_000, 11_025, 16_000, 22_050, 32_000, 44_100, 48_000, 96_000,
];

#[test]
fn a_tone_adds_its_energy_under_a_squared_cosine_at_any_rate() {
    let [window_len, hop] = [0.19, 0.1].map(Length::Seconds);
    let stft = StftParams::builder()
        .window_len(window_len)
        .fft_len(window_len)
        .hop(hop)
        .build()
        .unwrap();
    let raw = HpcpParams::builder().normalisation(Normalisation::None);
    // Without padding, the parabola is a poorer fit.
    for (params, tolerance) in [(raw, 0.005), (raw.stft(stft), 0.05)] {
        for (rate, note) in RATES
            .into_iter()
            .zip([105.0, 60.0, 71.9, 69.2, 84.5, 59.75, 100.1, 64.0])
        {
            let frames = Hpcp::new(params.build().unwrap(), rate)
                .unwrap()
                .process(&chord(&[note], 1, rate, 1.0));
            for (bin, &value) in frames.row(frames.nrows() / 2).iter().enumerate() {
                let distance = (bin as f64 / 3.0 - note + 6.0).rem_euclid(12.0) - 6.0;
                let expected = if distance.abs() < 0.5 {
                    (PI * distance).cos().powi(2)
                } else {
                    0.0
                };
                assert_abs_diff_eq!(value, expected as f32, epsilon = tolerance);
            }
        }
    }
}

#[test]
fn the_preset_gives_nearly_the_same_frames_at_every_rate() {
    let frames = |rate| {
        let samples = chord(&[45.0, 60.0, 64.1, 67.0], 8, rate, 1.0);
        Hpcp::new(HpcpParams::slides(), rate)
            .unwrap()
            .process(&samples)
    };
    let expected = frames(44_100);
    assert_eq!(expected.dim(), (1 + 44_100 / 512, 36));
    for rate in RATES {
        let errors = (frames(rate) - &expected).abs();
        let errors = errors.slice_axis(ndarray::Axis(0), (4..83).into());
        let (worst, mean) = (peak(errors), errors.mean().unwrap());
        assert!(
            worst < 0.05 && mean < 0.001,
            "{rate} Hz: worst {worst}, mean {mean}"
        );
    }
}

#[test]
fn silence_and_tones_outside_the_range_leave_nothing() {
    let raw = HpcpParams::builder()
        .normalisation(Normalisation::None)
        .build()
        .unwrap();
    let hpcp = Hpcp::new(raw, 44_100).unwrap();
    for hz in (4_100..22_000).step_by(997).chain([100]) {
        assert!(
            peak(hpcp.process(&tone(hz.into(), 44_100, 0.3)).row(12)) < 1e-6,
            "{hz} Hz"
        );
    }
    assert_eq!(
        peak(
            &Hpcp::new(HpcpParams::slides(), 8_000)
                .unwrap()
                .process(&[0.0; 999])
        ),
        0.0
    );
}

#[test]
fn each_normalisation_makes_its_own_norm_one() {
    let frame = |normalisation| {
        let params = HpcpParams::builder()
            .normalisation(normalisation)
            .build()
            .unwrap();
        Hpcp::new(params, 8_000)
            .unwrap()
            .process(&noise(2_000))
            .row(10)
            .to_owned()
    };
    assert_eq!(peak(&frame(Normalisation::Max)), 1.0);
    assert_relative_eq!(frame(Normalisation::Sum).sum(), 1.0, epsilon = 1e-5);
    assert_relative_eq!(
        frame(Normalisation::Euclidean).pow2().sum(),
        1.0,
        epsilon = 1e-5
    );
}

#[test]
fn the_extremes_of_every_range_run() {
    for (bins, width, highest_hz) in [
        (12, 1.0, 1e5),
        (13, 12.0, 1e5),
        (360, 12.0, 1.0),
        (360, 0.034, 50.0),
    ] {
        for (rate, len) in [(100, 1), (100, 4_096), (1_536_000, 2), (1_536_000, 4_096)] {
            let stft = StftParams::builder()
                .window_len(Length::Samples(len))
                .build()
                .unwrap();
            let params = HpcpParams::builder()
                .stft(stft)
                .bins(bins)
                .width(width)
                .harmonics(16);
            let params = params
                .lowest_hz(1.0)
                .highest_hz(highest_hz)
                .build()
                .unwrap();
            let frames = Hpcp::new(params, rate).unwrap().process(&noise(1_000));
            assert!(frames.nrows() == 2 && frames.iter().all(|value| (0.0..=1.0).contains(value)));
        }
    }
}

#[test]
fn bad_settings_are_refused_by_name() {
    let message = |builder: HpcpBuilder| builder.build().unwrap_err().to_string();
    assert!(message(HpcpParams::builder().bins(0)).contains("number of bins is 0"));
    assert!(message(HpcpParams::builder().highest_hz(100.0)).contains("highest frequency"));
    assert!(message(HpcpParams::builder().width(0.1)).contains("width"));
    assert!(matches!(
        Hpcp::new(HpcpParams::slides(), 200),
        Err(Error::AboveNyquist { .. })
    ));
}

//! The input of the models.

use std::f64::consts::TAU;

use ndarray::Array2;
use tonica_dsp::{Cqt, CqtParams, HpcpParams};
use tonica_infer::{FeatureStream, FrontEnd};

/// The features of a tone that lies `cents` above A4, when told so.
fn features(cents: f32, amplitude: f32) -> Array2<f32> {
    let (front_end, hz) = (
        FrontEnd::default(),
        440.0 * (f64::from(cents) / 1200.0).exp2(),
    );
    let samples: Vec<f32> = (0..16_000)
        .map(|n| amplitude * (TAU * hz * f64::from(n) / 8e3).sin() as f32)
        .collect();
    front_end.features(
        Cqt::new(CqtParams::default_model(), 8_000)
            .unwrap()
            .process(&samples)
            .view(),
        cents,
    )
}

#[test]
fn a_detuned_or_transposed_tone_is_moved_back_to_its_bin() {
    const A4: usize = 4 * 36 + 1;
    for cents in [0.0, -32.0, 45.0, 217.0, -700.0] {
        let features = features(cents, 1.0);
        let frame = features.row(5);
        assert!(
            frame.iter().all(|&value| value <= frame[A4]),
            "{cents} cents"
        );
        assert!(
            (frame[A4 - 1] - frame[A4 + 1]).abs() < 0.05 * frame[A4],
            "{cents} cents"
        );
    }
}

#[test]
fn the_level_does_not_matter() {
    let difference = features(0.0, 1.0) - features(0.0, 1.0 / 65_536.0);
    assert!(difference.iter().all(|value| value.abs() < 1e-4));
}

#[test]
fn a_widened_transform_moves_real_values_into_range() {
    let front_end = FrontEnd {
        compression: None,
        ..FrontEnd::paper()
    };
    let wide = Array2::from_shape_fn((1, 12 + 144 + 12), |(_, bin)| bin as f32);
    for semitones in -6..=6 {
        let expected = Array2::from_shape_fn((1, 144), |(_, bin)| {
            (12 + bin as i32 + 2 * semitones) as f32
        });
        assert!(
            (front_end.features(wide.view(), 100.0 * semitones as f32) - expected)
                .abs()
                .sum()
                < 1e-2
        );
    }
}

#[test]
fn pitch_classes_are_transposed_round_the_circle() {
    let front_end = FrontEnd {
        transform: HpcpParams::slides().into(),
        compression: Some(3.0),
        peak_reach: 4,
        level_reach: None,
    };
    let frame = Array2::from_shape_fn((1, 36), |(_, bin)| (bin * bin % 7) as f32);
    let plain = front_end.features(frame.view(), 0.0);
    for semitones in -13..=13 {
        let moved = front_end.features(frame.view(), 100.0 * semitones as f32);
        let source = |bin: usize| (bin as i32 + 3 * semitones).rem_euclid(36) as usize;
        assert!(
            (0..36).all(|bin| (moved[[0, bin]] - plain[[0, source(bin)]]).abs() < 1e-4),
            "{semitones}"
        );
    }
}

#[test]
fn frames_one_at_a_time_give_the_features_of_all_at_once() {
    let hpcp = FrontEnd {
        transform: HpcpParams::slides().into(),
        ..FrontEnd::default()
    };
    for plain in [FrontEnd::default(), FrontEnd::paper(), hpcp] {
        for level_reach in [None, Some(0), Some(3), Some(50)] {
            let front_end = FrontEnd {
                level_reach,
                ..plain
            };
            let bins = front_end.axis().unwrap().bins();
            let frames = Array2::from_shape_fn((20, bins), |(frame, bin)| {
                ((bin * bin + frame) % 13 * (1 + frame)) as f32
            });
            // A sliding window that always holds every frame has the level of the whole.
            let mut stream = FeatureStream::new(front_end, 20, 20).unwrap();
            let mut streamed = Vec::new();
            for frame in frames.rows() {
                let features = stream.push(frame.as_slice().unwrap(), -23.0).unwrap();
                streamed.extend_from_slice(features.unwrap_or_default());
            }
            while let Some(features) = stream.flush() {
                streamed.extend_from_slice(features);
            }
            let streamed = Array2::from_shape_vec(frames.dim(), streamed).unwrap();
            let difference = streamed - front_end.features(frames.view(), -23.0);
            assert!(
                difference.iter().all(|value| value.abs() < 1e-4),
                "{front_end:?}"
            );
        }
    }
}

use std::f64::consts::TAU;

use ndarray::Array2;
use tonica_dsp::Cqt;
use tonica_models::FrontEnd;

/// The features of a tone that lies `cents` above A4, when told so.
fn features(cents: f32, amplitude: f32) -> Array2<f32> {
    let (front_end, hz) = (FrontEnd::default(), 440.0 * (f64::from(cents) / 1200.0).exp2());
    let samples: Vec<f32> =
        (0..16_000).map(|n| amplitude * (TAU * hz * f64::from(n) / 8e3).sin() as f32).collect();
    front_end.features(Cqt::new(front_end.cqt, 8_000).unwrap().process(&samples).view(), cents)
}

#[test]
fn a_detuned_or_transposed_tone_is_moved_back_to_its_bin() {
    const A4: usize = 4 * 36 + 1;
    for cents in [0.0, -32.0, 45.0, 217.0, -700.0] {
        let features = features(cents, 1.0);
        let frame = features.row(5);
        assert!(frame.iter().all(|&value| value <= frame[A4]), "{cents} cents");
        assert!((frame[A4 - 1] - frame[A4 + 1]).abs() < 0.02 * frame[A4], "{cents} cents");
    }
}

#[test]
fn the_level_does_not_matter() {
    let difference = features(0.0, 1.0) - features(0.0, 1.0 / 65_536.0);
    assert!(difference.iter().all(|value| value.abs() < 1e-4));
}

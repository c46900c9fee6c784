use approx::assert_abs_diff_eq;
use tonica_dsp::{Cqt, CqtParams, chroma, estimate_tuning};

use crate::signals::tone;

const RATE: u32 = 16_000;

/// C3, G4 and E5.
fn c_major_chord(cents: f32) -> Vec<f32> {
    let [c, g, e] = [48.0, 67.0, 76.0]
        .map(|note: f64| tone(440.0 * ((note - 69.0 + f64::from(cents) / 100.0) / 12.0).exp2(), RATE, 3.0));
    (0..c.len()).map(|n| c[n] + g[n] + e[n]).collect()
}

#[test]
fn tuning_is_found_within_a_few_cents() {
    for params in [CqtParams::paper(), CqtParams::default_model()] {
        let cqt = Cqt::new(params, RATE).unwrap();
        let tolerance = if params.bins_per_octave() == 36 { 2.0 } else { 4.0 };
        for cents in [-47.0, -31.8, -10.0, 0.0, 7.0, 25.0, 40.0] {
            let found = estimate_tuning(cqt.process(&c_major_chord(cents)).view(), &params).unwrap();
            assert_abs_diff_eq!(found, cents, epsilon = tolerance);
        }
    }
}

#[test]
fn silence_has_no_tuning() {
    let params = CqtParams::default_model();
    let frames = Cqt::new(params, RATE).unwrap().process(&[0.0; 8_000]);
    assert_eq!(estimate_tuning(frames.view(), &params), None);
}

#[test]
fn chroma_holds_the_notes_of_a_detuned_chord() {
    let params = CqtParams::default_model();
    for cents in [-45.0, 0.0, 30.0] {
        let frames = Cqt::new(params, RATE).unwrap().process(&c_major_chord(cents));
        for (class, &value) in chroma(frames.view(), &params, cents).row(7).iter().enumerate() {
            let expected = if [0, 4, 7].contains(&class) { 1.0 } else { 0.0 };
            assert_abs_diff_eq!(value, expected, epsilon = 0.08);
        }
    }
}

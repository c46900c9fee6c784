use approx::assert_abs_diff_eq;
use tonica_dsp::{Cqt, CqtParams, Hpcp, HpcpParams, Normalisation, chroma, estimate_tuning};

use crate::signals::chord;

const RATE: u32 = 16_000;

/// C3, G4 and E5.
fn c_major_chord(cents: f32) -> Vec<f32> {
    chord(
        &[48.0, 67.0, 76.0].map(|note| note + f64::from(cents) / 100.0),
        1,
        RATE,
        3.0,
    )
}

#[test]
fn tuning_is_found_within_a_few_cents() {
    for params in [CqtParams::paper(), CqtParams::default_model()] {
        let cqt = Cqt::new(params, RATE).unwrap();
        let tolerance = if params.bins_per_octave() == 36 {
            2.0
        } else {
            4.0
        };
        for cents in [-47.0, -31.8, -10.0, 0.0, 7.0, 25.0, 40.0] {
            let found =
                estimate_tuning(cqt.process(&c_major_chord(cents)).view(), params.axis()).unwrap();
            assert_abs_diff_eq!(found, cents, epsilon = tolerance);
        }
    }
}

#[test]
fn silence_has_no_tuning() {
    let params = CqtParams::default_model();
    let frames = Cqt::new(params, RATE).unwrap().process(&[0.0; 8_000]);
    assert_eq!(estimate_tuning(frames.view(), params.axis()), None);
}

#[test]
fn chroma_holds_the_notes_of_a_detuned_chord() {
    let params = CqtParams::default_model();
    for cents in [-45.0, 0.0, 30.0] {
        let frames = Cqt::new(params, RATE)
            .unwrap()
            .process(&c_major_chord(cents));
        for (class, &value) in chroma(frames.view(), params.axis(), cents)
            .row(7)
            .iter()
            .enumerate()
        {
            let expected = if [0, 4, 7].contains(&class) { 1.0 } else { 0.0 };
            assert_abs_diff_eq!(value, expected, epsilon = 0.08);
        }
    }
}

#[test]
fn hpcp_frames_give_tuning_and_chroma_across_the_octaves_seam() {
    let params = HpcpParams::builder()
        .lowest_hz(100.0)
        .normalisation(Normalisation::None)
        .build()
        .unwrap();
    let hpcp = Hpcp::new(params, RATE).unwrap();
    for cents in [-45.0, -31.8, -10.0, 0.0, 7.0, 25.0] {
        let only_c = hpcp.process(&chord(&[72.0 + f64::from(cents) / 100.0], 1, RATE, 3.0));
        assert_abs_diff_eq!(
            estimate_tuning(only_c.view(), params.axis()).unwrap(),
            cents,
            epsilon = 4.0
        );
        let frames = hpcp.process(&c_major_chord(cents));
        for (class, &value) in chroma(frames.view(), params.axis(), cents)
            .row(100)
            .iter()
            .enumerate()
        {
            let expected = if [0, 4, 7].contains(&class) {
                0.88
            } else {
                0.0
            };
            assert_abs_diff_eq!(value, expected, epsilon = 0.14);
        }
    }
}

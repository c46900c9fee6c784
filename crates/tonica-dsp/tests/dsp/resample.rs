use tonica_dsp::resample;

use crate::signals::{peak, tone};

#[test]
fn a_tone_near_the_new_limit_keeps_its_level_and_timing() {
    for (from, to, hz) in [
        (44_100, 11_025, 4_500.0),
        (48_000, 22_050, 9_000.0),
        (8_000, 44_100, 3_200.0),
    ] {
        let converted = resample(&tone(hz, from, 1.0), from, to).unwrap();
        let expected = tone(hz, to, 1.0);
        assert_eq!(converted.len(), expected.len());
        let error: Vec<f32> = converted
            .iter()
            .zip(&expected)
            .map(|(a, b)| a - b)
            .collect();
        assert!(
            peak(&error[2_000..error.len() - 2_000]) < 2e-3,
            "{from} to {to}: {}",
            peak(&error[2_000..9_000])
        );
    }
}

#[test]
fn a_tone_above_the_new_limit_is_removed() {
    let converted = resample(&tone(6_000.0, 44_100, 1.0), 44_100, 11_025).unwrap();
    assert!(peak(&converted[2_000..9_000]) < 1e-4);
}

#[test]
fn a_rate_of_zero_is_refused() {
    assert!(
        resample(&[0.0], 0, 8_000)
            .unwrap_err()
            .to_string()
            .contains("sample rate is 0")
    );
}

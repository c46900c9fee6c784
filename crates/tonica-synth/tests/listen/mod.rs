//! A textbook key finder that shares nothing with the synthesiser.

use tonica_key::{Key, Mode};

/// Krumhansl and Kessler's probe-tone ratings.
const MAJOR: [f32; 12] = [
    6.35, 2.23, 3.48, 2.33, 4.38, 4.09, 2.52, 5.19, 2.39, 3.66, 2.29, 2.88,
];
const MINOR: [f32; 12] = [
    6.33, 2.68, 3.52, 5.38, 2.60, 3.53, 2.54, 4.75, 3.98, 2.69, 3.34, 3.17,
];

/// Goertzel magnitudes of five octaves from C2, folded, for samples at 16 kHz.
fn chroma(samples: &[f32]) -> [f32; 12] {
    let coefficients: [f32; 60] = std::array::from_fn(|note| {
        2.0 * (std::f32::consts::TAU * 65.406 * (note as f32 / 12.0).exp2() / 16_000.0).cos()
    });
    let mut chroma = [0.0; 12];
    for frame in samples.chunks(3200) {
        let (mut last, mut before) = ([0.0; 60], [0.0; 60]);
        for sample in frame {
            (last, before) = (
                std::array::from_fn(|note| sample + coefficients[note] * last[note] - before[note]),
                last,
            );
        }
        for note in 0..60 {
            let (a, b) = (last[note], before[note]);
            chroma[note % 12] += (a * a + b * b - coefficients[note] * a * b).abs().sqrt();
        }
    }
    chroma
}

/// The key whose profile correlates best with the samples' chroma.
pub fn key(samples: &[f32]) -> Key {
    let chroma = chroma(samples);
    let fit = |key: &Key| {
        let profile = if key.mode == Mode::Major {
            MAJOR
        } else {
            MINOR
        };
        let centred = profile.map(|rating| rating - profile.iter().sum::<f32>() / 12.0);
        let product: f32 = (0..12)
            .map(|degree| centred[degree] * chroma[(key.tonic.index() + degree) % 12])
            .sum();
        product
            / centred
                .iter()
                .map(|rating| rating * rating)
                .sum::<f32>()
                .sqrt()
    };
    Key::ALL
        .into_iter()
        .max_by(|a, b| fit(a).total_cmp(&fit(b)))
        .unwrap()
}

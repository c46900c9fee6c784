//! The values come from `tests/reference/essentia_hpcp.py` at the repository's root.

use approx::{assert_abs_diff_eq, assert_relative_eq};
use ndarray::Array1;
use tonica_dsp::{Hpcp, HpcpParams, Normalisation, PeakFinder, Stft, StftParams};

use crate::signals::{frozen_rows, peak, reference_signal};

const RATE: u32 = 44_100;

#[test]
fn spectral_peaks_match_essentia() {
    let stft = Stft::new(StftParams::slides(), RATE).unwrap();
    // Essentia divides by half the sum of the window.
    let frames = &stft.process(&reference_signal(RATE)).unwrap().view() / (0.35875 * 4_096.0 / 2.0);
    let mut finder = PeakFinder::new(stft.hz_per_bin(), 150.0..=4_000.0, 0.012);
    for row in frozen_rows(include_str!("../data/essentia_peaks.txt")) {
        let ours = finder.find(&frames.row(row[0] as usize).to_vec());
        assert_eq!(ours.len(), row.len() / 2);
        for (ours, theirs) in ours.iter().zip(row[1..].chunks(2)) {
            assert_abs_diff_eq!(ours.hz, theirs[0] as f32, epsilon = 0.1);
            assert_relative_eq!(ours.magnitude, theirs[1] as f32, max_relative = 0.002);
        }
    }
}

#[test]
fn hpcp_matches_essentia() {
    let samples = reference_signal(RATE);
    for row in frozen_rows(include_str!("../data/essentia_hpcp.txt")) {
        let [
            bins,
            lowest,
            highest,
            threshold,
            width,
            harmonics,
            unit_max,
            frame,
            ref from_a @ ..,
        ] = row[..]
        else {
            panic!("a short row")
        };
        let params = HpcpParams::builder()
            .bins(bins as usize)
            .lowest_hz(lowest)
            .highest_hz(highest)
            .peak_threshold(threshold)
            .width(width)
            .harmonics(harmonics as usize)
            .normalisation(if unit_max == 1.0 {
                Normalisation::Max
            } else {
                Normalisation::None
            });
        let ours = Hpcp::new(params.build().unwrap(), RATE)
            .unwrap()
            .process(&samples);
        let from_c = from_a
            .iter()
            .cycle()
            .skip(from_a.len() / 4)
            .take(from_a.len());
        let theirs: Array1<f32> = from_c.map(|&value| value as f32).collect();
        let worst = peak(&(&ours.row(frame as usize) - &theirs)) / peak(&theirs);
        assert!(worst < 0.005, "{bins} bins, frame {frame}: {worst}");
    }
}

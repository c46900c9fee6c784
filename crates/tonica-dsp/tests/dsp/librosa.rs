//! The values come from `tests/reference/librosa_cqt.py` at the repository's root.

use std::f64::consts::TAU;

use ndarray::Array1;
use tonica_dsp::{Cqt, CqtParams, Hop};

use crate::signals::{noise, peak};

fn reference_signal(rate: u32) -> Vec<f32> {
    let sample = |(n, noise): (usize, f32)| {
        let t = n as f64 / f64::from(rate);
        let cycles = [200.0 * t + 100.0 * t * t, 65.4 * t, 110.0 * t, 277.2 * t, 450.0 * t, 1318.5 * t];
        let tones: f64 = cycles.iter().map(|cycles| 0.1 * (TAU * cycles).sin()).sum();
        0.3 * noise + tones as f32 + if n % (rate as usize / 3) == 0 { 2.0 } else { 0.0 }
    };
    noise(4 * rate as usize).into_iter().enumerate().map(sample).collect()
}

fn assert_matches(frozen: &str) {
    let mut rows =
        frozen.lines().map(|line| line.split(' ').map(|n| n.parse().unwrap()).collect::<Vec<f64>>());
    let [rate, hop, lowest, bins, per_octave, frame_count] = rows.next().unwrap()[..] else {
        panic!("header")
    };
    let params = CqtParams::builder()
        .lowest_hz(lowest)
        .bins(bins as usize)
        .bins_per_octave(per_octave as usize)
        .hop(Hop::Samples(hop as u32));
    let ours =
        Cqt::new(params.build().unwrap(), rate as u32).unwrap().process(&reference_signal(rate as u32));
    assert_eq!(ours.dim(), (frame_count as usize, bins as usize));

    for row in rows {
        let theirs: Array1<f32> = row[1..].iter().map(|&value| value as f32).collect();
        let error = &ours.row(row[0] as usize) - &theirs;
        let worst = peak(&error) / peak(&theirs);
        let rms = (error.dot(&error) / theirs.dot(&theirs)).sqrt();
        // Where the signal is cut off, the two libraries' decimation filters ring differently.
        let tolerance = if row[0] == 0.0 || row[0] == frame_count - 1.0 { 0.07 } else { 0.01 };
        assert!(worst < tolerance && rms < tolerance, "frame {}: worst bin {worst}, RMS {rms}", row[0]);
    }
}

#[test]
fn the_papers_front_end_matches_librosa() {
    assert_matches(include_str!("../data/librosa_cqt_paper.txt"));
}

#[test]
fn semitones_with_a_partial_octave_match_librosa() {
    assert_matches(include_str!("../data/librosa_cqt_semitones.txt"));
}

#[test]
fn thirds_of_a_semitone_at_48_khz_match_librosa() {
    assert_matches(include_str!("../data/librosa_cqt_thirds.txt"));
}

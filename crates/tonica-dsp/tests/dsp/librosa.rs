//! The values come from `tests/reference/librosa_*.py` at the repository's root.

use ndarray::Array1;
use tonica_dsp::{Cqt, CqtParams, Hop, Length, Stft, StftParams, Window};

use crate::{
    beats::track,
    signals::{clicks, frozen_rows, peak, reference_signal},
};

fn assert_matches(frozen: &str) {
    let mut rows = frozen_rows(frozen).into_iter();
    let [rate, hop, lowest, bins, per_octave, frame_count] = rows.next().unwrap()[..] else {
        panic!("header")
    };
    let params = CqtParams::builder()
        .lowest_hz(lowest)
        .bins(bins as usize)
        .bins_per_octave(per_octave as usize)
        .hop(Hop::Samples(hop as u32));
    let ours = Cqt::new(params.build().unwrap(), rate as u32)
        .unwrap()
        .process(&reference_signal(rate as u32));
    assert_eq!(ours.dim(), (frame_count as usize, bins as usize));

    for row in rows {
        let theirs: Array1<f32> = row[1..].iter().map(|&value| value as f32).collect();
        let error = &ours.row(row[0] as usize) - &theirs;
        let worst = peak(&error) / peak(&theirs);
        let rms = (error.dot(&error) / theirs.dot(&theirs)).sqrt();
        // Where the signal is cut off, the two libraries' decimation filters ring differently.
        let tolerance = if row[0] == 0.0 || row[0] == frame_count - 1.0 {
            0.07
        } else {
            0.01
        };
        assert!(
            worst < tolerance && rms < tolerance,
            "frame {}: worst bin {worst}, RMS {rms}",
            row[0]
        );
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

#[test]
fn the_stft_matches_librosa_with_every_window_and_padding() {
    use Window::*;
    let windows = [
        BlackmanHarris,
        Hann,
        Hamming,
        Blackman,
        Bartlett,
        Rectangular,
        Kaiser(8.0),
    ];
    let (rows, samples) = (
        frozen_rows(include_str!("../data/librosa_stft.txt")),
        reference_signal(22_050),
    );
    assert_eq!(rows.len(), 4 * windows.len());
    for (case, window) in rows.chunks(4).zip(windows) {
        let [window_len, fft_len, hop] =
            [0, 1, 2].map(|column| Length::Samples(case[0][column] as u32));
        let params = StftParams::builder()
            .window(window)
            .window_len(window_len)
            .fft_len(fft_len)
            .hop(hop);
        let ours = Stft::new(params.build().unwrap(), 22_050)
            .unwrap()
            .process(&samples)
            .unwrap();
        let ours = ours.view();
        assert_eq!(
            ours.dim(),
            (case[0][3] as usize, case[0][1] as usize / 2 + 1)
        );
        for row in &case[1..] {
            let frame = ours.row(row[0] as usize);
            for (&bin, &theirs) in case[0][4..].iter().zip(&row[1..]) {
                let error = (frame[bin as usize] - theirs as f32).abs() / peak(frame);
                assert!(
                    error < 1e-5,
                    "{window:?}, frame {}, bin {bin}: {error}",
                    row[0]
                );
            }
        }
    }
}

#[test]
fn the_beats_of_click_tracks_match_librosa() {
    for row in frozen_rows(include_str!("../data/librosa_beats.txt")) {
        let ours = track(&clicks(row[0], 22_050, 15.0), 22_050);
        // librosa's tempo is a whole number of frames, and its beats come a frame late.
        assert!(
            (ours.tempo.unwrap() / row[1] - 1.0).abs() < 0.02,
            "{:?} and {}",
            ours.tempo,
            row[1]
        );
        assert!(ours.times.len().abs_diff(row[2..].len()) <= 2, "{ours:?}");
        // Its last beat is pulled off the click by the end of the signal.
        for theirs in &row[2..row.len() - 1] {
            assert!(
                ours.times.iter().any(|time| (time - theirs).abs() < 0.05),
                "{theirs} in {ours:?}"
            );
        }
    }
}

use approx::assert_abs_diff_eq;
use ndarray::{Array2, array};
use tonica_dsp::{keep_peaks, log_compress, log_compress_locally, typical_magnitude};

#[test]
fn compression_counts_from_the_typical_magnitude() {
    let mut frames = array![[100.0, 900.0]];
    assert_eq!(typical_magnitude(frames.view()), 400.0);
    log_compress(&mut frames, 4.0);
    assert_abs_diff_eq!(frames[[0, 0]], std::f32::consts::LN_2);
    assert_abs_diff_eq!(frames[[0, 1]], std::f32::consts::LN_10);
}

#[test]
fn a_peak_is_kept_and_the_slope_under_it_is_not() {
    let mut frames = Array2::from_shape_fn((1, 20), |(_, bin)| 30.0 - bin as f32);
    frames[[0, 10]] += 5.0;
    keep_peaks(&mut frames, 2);
    for bin in 2..20 {
        assert_abs_diff_eq!(frames[[0, bin]], if bin == 10 { 4.0 } else { 0.0 });
    }
}

#[test]
fn compression_is_the_logarithm_over_the_whole_range() {
    let frames = Array2::from_shape_fn((1, 4_000), |(_, bin)| 1.01_f32.powi(bin as i32) - 1.0);
    let (mut compressed, gain) = (frames.clone(), 1e9 / typical_magnitude(frames.view()));
    log_compress(&mut compressed, 1e9);
    for (ours, x) in compressed.iter().zip(&frames) {
        approx::assert_relative_eq!(*ours, (1.0 + gain * x).ln(), max_relative = 4e-7);
    }
}

#[test]
fn a_loud_frame_sets_the_level_only_within_the_reach() {
    let mut frames = array![[49.0], [1.0], [1.0], [1.0]];
    log_compress_locally(&mut frames, 1.0, 1);
    // The mean roots are 4, 3, 1 and 1.
    let ratios = array![[49.0 / 16.0], [1.0 / 9.0], [1.0], [1.0]];
    for (ours, ratio) in frames.iter().zip(ratios) {
        assert_abs_diff_eq!(*ours, f32::ln_1p(ratio), epsilon = 1e-6);
    }
}

use approx::{assert_abs_diff_eq, assert_relative_eq};
use tonica_dsp::{Error, Length, PeakFinder, Stft, StftBuilder, StftParams, Window};

use crate::signals::{noise, tone};

fn in_samples(window_len: u32, fft_len: u32, hop: u32) -> StftBuilder {
    let [window_len, fft_len, hop] = [window_len, fft_len, hop].map(Length::Samples);
    StftParams::builder()
        .window_len(window_len)
        .fft_len(fft_len)
        .hop(hop)
}

#[test]
fn a_tone_is_one_peak_at_its_frequency_and_height_at_any_rate() {
    let [window_len, fft_len, hop] = [0.08, 0.25, 0.1].map(Length::Seconds);
    let params = StftParams::builder()
        .window_len(window_len)
        .fft_len(fft_len)
        .hop(hop)
        .build()
        .unwrap();
    for rate in [8_000, 11_025, 44_100, 48_000] {
        let stft = Stft::new(params, rate).unwrap();
        let frames = stft
            .process(&tone(1_234.5, rate, 1.0))
            .unwrap()
            .view()
            .to_owned();
        assert_eq!(frames.dim(), (11, params.bins(rate)));
        let height = 0.35875 * 0.08 * rate as f32 / 2.0;
        let mut finder = PeakFinder::new(stft.hz_per_bin(), 0.0..=1e5, 1e-4 * height);
        let [found] = finder.find(&frames.row(5).to_vec()) else {
            panic!("not one peak at {rate} Hz")
        };
        assert_abs_diff_eq!(found.hz, 1_234.5, epsilon = 0.02);
        assert_relative_eq!(found.magnitude, height, max_relative = 1e-3);
    }
}

#[test]
fn an_impulse_reads_out_the_users_own_window() {
    let stft = Stft::with_window(
        in_samples(1, 24, 1).build().unwrap(),
        8_000,
        &[1.0, 2.0, 3.0, 4.0],
    )
    .unwrap();
    let frames = stft
        .process(&[0.0, 0.0, 1.0, 0.0, 0.0])
        .unwrap()
        .view()
        .to_owned();
    assert_eq!(frames.dim(), (6, 13));
    for (frame, expected) in frames
        .rows()
        .into_iter()
        .zip([0.0, 4.0, 3.0, 2.0, 1.0, 0.0])
    {
        frame.for_each(|&value| assert_abs_diff_eq!(value, expected, epsilon = 1e-5));
    }
}

#[test]
fn white_noise_has_the_windows_power() {
    let params = in_samples(256, 768, 128)
        .window(Window::Hann)
        .build()
        .unwrap();
    let frames = Stft::new(params, 8_000)
        .unwrap()
        .process(&noise(200_000))
        .unwrap()
        .view()
        .to_owned();
    // The variance is 1/3, and the mean square of a Hann window is 3/8.
    assert_relative_eq!(
        frames.pow2().mean().unwrap(),
        256.0 / 8.0,
        max_relative = 0.02
    );
}

#[test]
fn a_flat_top_is_one_peak_and_the_ends_are_none() {
    let mut finder = PeakFinder::new(10.0, 0.0..=100.0, 0.0);
    let found = finder.find(&[9.0, 1.0, 3.0, 3.0, 1.0, 9.0]);
    assert_eq!(found.iter().map(|it| it.hz).collect::<Vec<_>>(), [25.0]);
    assert_eq!(finder.find(&[]), []);
}

#[test]
fn bad_settings_are_refused_by_name() {
    let message = |builder: StftBuilder| builder.build().unwrap_err().to_string();
    assert!(message(in_samples(0, 8, 1)).contains("window length in samples is 0"));
    assert!(message(in_samples(8, 8, 0)).contains("hop"));
    assert!(message(in_samples(9, 8, 1)).contains("9 samples does not fit in an FFT of 8"));
    assert!(message(StftParams::builder().window(Window::Kaiser(f64::NAN))).contains("beta"));

    let one_second = StftParams::builder()
        .window_len(Length::Seconds(1.0))
        .build()
        .unwrap();
    assert!(matches!(
        Stft::new(one_second, 16_000),
        Err(Error::WindowTooLong { .. })
    ));
    let huge = StftParams::builder()
        .fft_len(Length::Seconds(10.0))
        .build()
        .unwrap();
    assert!(
        Stft::new(huge, 192_000)
            .unwrap_err()
            .to_string()
            .contains("FFT length")
    );
    assert!(Stft::with_window(StftParams::slides(), 8_000, &[]).is_err());
    assert!(Stft::new(StftParams::slides(), 0).is_err());
}

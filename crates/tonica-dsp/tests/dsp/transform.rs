use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use tonica_dsp::{Error, Hpcp, HpcpParams, Length, Stft, StftParams, Transform, TransformStream};

use crate::signals::{noise, tone};

#[test]
fn any_chunking_gives_the_frames_of_the_whole_clip() {
    let mut rng = ChaCha8Rng::seed_from_u64(2);
    for _ in 0..60 {
        let (rate, hop) = (
            rng.random_range(8_000..100_000),
            rng.random_range(50..12_000),
        );
        let window_len = rng.random_range(0.0..12.0_f64).exp2() as u32;
        let fft_len = window_len * rng.random_range(1..6) + rng.random_range(0..3);
        let [window_len, fft_len] = [window_len, fft_len].map(Length::Samples);
        let stft = StftParams::builder()
            .window_len(window_len)
            .fft_len(fft_len)
            .hop(Length::Samples(hop));
        let stft = stft.build().unwrap();
        let hpcp = HpcpParams::builder().stft(stft).build().unwrap();
        let samples = noise(rng.random_range(1..30_000));
        for (transform, whole) in [
            (
                Transform::from(stft),
                Stft::new(stft, rate)
                    .unwrap()
                    .process(&samples)
                    .unwrap()
                    .view()
                    .to_owned(),
            ),
            (
                Transform::from(hpcp),
                Hpcp::new(hpcp, rate).unwrap().process(&samples),
            ),
        ] {
            assert_eq!(
                whole.dim(),
                (1 + samples.len() / hop as usize, transform.bins(rate))
            );
            let (mut stream, mut values) = (TransformStream::new(transform), Vec::new());
            for chunk in samples.chunks(rng.random_range(0.0..15.0_f64).exp2() as usize) {
                stream
                    .push(chunk, rate, |_, frame| values.extend_from_slice(frame))
                    .unwrap();
            }
            stream.finish(|_, frame| values.extend_from_slice(frame));
            assert_eq!(whole.as_slice().unwrap(), values);
        }
    }
}

#[test]
fn hpcp_keeps_its_pitch_when_the_rate_changes() {
    let (mut stream, mut at_a) = (TransformStream::new(HpcpParams::slides()), Vec::new());
    for rate in [8_000, 48_000] {
        stream
            .push(&tone(440.0, rate, 1.0), rate, |_, frame| {
                at_a.push(frame[27])
            })
            .unwrap();
    }
    stream.finish(|_, frame| at_a.push(frame[27]));
    assert_eq!(at_a, [1.0; 2 * 87]);
}

#[test]
fn an_stft_refuses_a_rate_that_changes_its_bins() {
    let second_push = |params: StftParams| {
        let mut stream = TransformStream::new(params);
        stream.push(&[0.0; 10], 8_000, |_, _| {}).unwrap();
        stream.push(&[0.0; 10], 16_000, |_, _| {})
    };
    assert_eq!(second_push(StftParams::slides()), Ok(()));
    assert_eq!(
        second_push(
            StftParams::builder()
                .fft_len(Length::Seconds(1.024))
                .build()
                .unwrap()
        ),
        Err(Error::BinsChange {
            sample_rate: 16_000,
            before: 4_097,
            after: 8_193
        })
    );
}

#[cfg(feature = "serde")]
#[test]
fn settings_are_stored_by_name_and_checked_when_read() {
    let stored = r#"{"stft":{"window":"blackman_harris","window_len":{"samples":4096},"fft_len":{"samples":12288},"hop":{"samples":512}}}"#;
    assert_eq!(
        serde_json::to_string(&Transform::from(StftParams::slides())).unwrap(),
        stored
    );
    let error = serde_json::from_str::<Transform>(&stored.replace("12288", "8")).unwrap_err();
    assert!(error.to_string().contains("does not fit"));

    for transform in [
        Transform::from(HpcpParams::slides()),
        tonica_dsp::CqtParams::paper().into(),
    ] {
        let stored = serde_json::to_value(transform).unwrap();
        assert_eq!(
            serde_json::from_value::<Transform>(stored).unwrap(),
            transform
        );
    }
}

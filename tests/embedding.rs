//! What a program that embeds the detector relies on. It needs only the default features.

use std::{fs, io::Cursor, ops::ControlFlow, sync::LazyLock};

use serde_json::{Value, json};
use tonica::{
    Detector, Error, Estimate, Key, Live, NoKey, Stream,
    audio::{Audio, TimeRange, read_mono, write_wav},
    detect::{KeyModel, ModelError, Scores},
    dsp::{CqtParams, StftParams, Transform, ndarray::ArrayView2, resample},
    infer::{Builtin, ModelFile, Network},
};

/// A minor, and E minor from 0:38 to its end at 1:10.
const PIECE_PATH: &str = "examples/piece.ogg";
static PIECE: LazyLock<Audio> = LazyLock::new(|| read_mono(PIECE_PATH).unwrap());

fn key(name: &str) -> Key {
    name.parse().unwrap()
}

fn piece_at(rate: u32) -> Vec<f32> {
    resample(&PIECE.samples, PIECE.sample_rate, rate).unwrap()
}

/// The default network, told to take each frame's level from the frames up to `level_reach` away, and with
/// `tonal_bias` added to its log-odds of a key.
fn altered_default(level_reach: Option<usize>, tonal_bias: f32) -> Detector {
    let file = ModelFile::builtin(Builtin::Equivariant).unwrap();
    let (mut spec, tensors) = file.decode().unwrap();
    spec.front_end.level_reach = level_reach;
    let values = |name: &str, _: &[usize]| {
        let bytes = tensors.tensor(name).unwrap().data().as_chunks().0;
        let mut values: Vec<f32> = bytes.iter().copied().map(f32::from_le_bytes).collect();
        if name == "head.bias" {
            values[2] += tonal_bias;
        }
        Ok(values)
    };
    Detector::with_network(Network::new(spec, values).unwrap())
}

#[test]
fn streams_outlive_their_detector_and_move_to_another_thread() {
    let rate = PIECE.sample_rate;
    let mut live: Live = Detector::new().unwrap().live(rate).unwrap();
    let mut stream: Stream = Detector::new().unwrap().stream(rate).unwrap();
    let keys = std::thread::spawn(move || {
        live.push(&PIECE.samples).unwrap();
        stream.push(&PIECE.samples).unwrap();
        [
            live.current().map(|section| section.key),
            stream.finish().unwrap().key,
        ]
    });
    assert_eq!(
        keys.join().unwrap(),
        [Some(key("E minor")), Some(key("A minor"))]
    );
}

#[test]
fn live_audio_allocates_nothing_once_it_has_been_started() {
    for (rate, level_reach) in [
        (8_000_u32, None),
        (44_100, None),
        (48_000, Some(0)),
        (96_000, Some(5)),
    ] {
        // Silence, hiss that keeps the gate shut, the piece twice, and a sample that is not a number.
        let hiss = (0..30 * rate)
            .map(|n| (n.wrapping_mul(n).wrapping_mul(2_654_435_761_u32) >> 16) as f32 / 1e6);
        let mut samples = [vec![0.0; 1_000], hiss.collect(), piece_at(rate).repeat(2)].concat();
        samples[500_000] = f32::NAN;
        let stereo: Vec<i16> = samples
            .iter()
            .flat_map(|&x| [(x * 3e4) as i16; 2])
            .collect();
        let detector = altered_default(level_reach, 0.0);
        let mut mono_live = detector.live(rate).unwrap();
        let mut stereo_live = detector.live_interleaved(rate, 2).unwrap();

        let counts = allocation_counter::measure(|| {
            let mut rest = &samples[..];
            for size in [128, 1, 8_191, 8_192, 50_000, 777].into_iter().cycle() {
                let Some(chunk) = rest.split_off(..size) else {
                    break;
                };
                mono_live.push(chunk).unwrap();
                std::hint::black_box(mono_live.current());
            }
            for chunk in stereo.chunks(255) {
                stereo_live.push_i16(chunk).unwrap();
                std::hint::black_box(stereo_live.current());
            }
        });
        assert_eq!(counts.count_total, 0, "at {rate} Hz");
        // The changes of key were among what it did.
        assert!(!mono_live.take_finished().is_empty() && !stereo_live.take_finished().is_empty());
    }
}

#[test]
fn live_audio_ends_with_the_sections_of_the_whole_file() {
    let samples = PIECE.samples.repeat(2);
    let detectors = [Detector::new().unwrap(), altered_default(Some(0), 0.0)];
    for detector in detectors {
        let whole = detector
            .detect(&samples, PIECE.sample_rate)
            .unwrap()
            .segments;
        let mut live = detector.live(PIECE.sample_rate).unwrap();
        live.push(&samples).unwrap();
        let live = live.finish().unwrap();
        assert!(
            whole.len() >= 2 && live.len() == whole.len(),
            "{live:?} is not {whole:?}"
        );
        for (live, whole) in live.iter().zip(&whole) {
            // They may be a step apart, because live audio is tuned without the future.
            let is_same = live.key == whole.key && (live.end - whole.end).abs() < 1.0;
            assert!(
                is_same && (live.confidence - whole.confidence).abs() < 0.05,
                "{live:?} is not {whole:?}"
            );
        }
    }
}

#[test]
fn a_model_that_judges_each_step_is_overruled_by_no_rule() {
    let rate = PIECE.sample_rate;
    let quiet = PIECE.samples.iter().map(|sample| sample * 1e-4);
    let fading: Vec<f32> = PIECE.samples.iter().copied().chain(quiet).collect();
    let hiss: Vec<f32> = (0..5 * rate)
        .map(|n| (n.wrapping_mul(n).wrapping_mul(2_654_435_761) >> 16) as f32 - 32_768.0)
        .collect();
    for (level_reach, judges) in [(Some(0), true), (None, false)] {
        // It is sure of a key in anything.
        let detector = altered_default(level_reach, 1e4).keeping_steps();
        assert_eq!(detector.detect(&hiss, rate).unwrap().key.is_some(), judges);
        let steps = detector.detect(&fading, rate).unwrap().steps;
        assert_eq!(
            steps
                .iter()
                .any(|step| step.start > 80.0 && step.tonal == 1.0),
            judges
        );
    }
}

#[test]
fn interleaved_samples_are_mixed_as_a_file_is() {
    // The right channel is in opposite phase, so a plain mean would be silence.
    let rate = PIECE.sample_rate;
    let stereo: Vec<i16> = PIECE
        .samples
        .iter()
        .map(|&x| (x * 2e4) as i16)
        .flat_map(|x| [x, -x])
        .collect();
    let mut wav = Cursor::new(Vec::new());
    let spec = hound::WavSpec {
        channels: 2,
        sample_rate: rate,
        bits_per_sample: 16,
        sample_format: hound::SampleFormat::Int,
    };
    let mut writer = hound::WavWriter::new(&mut wav, spec).unwrap();
    stereo
        .iter()
        .for_each(|&sample| writer.write_sample(sample).unwrap());
    writer.finalize().unwrap();

    let detector = Detector::new().unwrap();
    let from_file = detector.detect_bytes(wav.into_inner()).unwrap();
    assert_eq!(from_file.key, Some(key("A minor")));
    let mut integers = detector.stream_interleaved(rate, 2).unwrap();
    let mut floats = detector.stream_interleaved(rate, 2).unwrap();
    for chunk in stereo.chunks(333) {
        integers.push_i16(chunk).unwrap();
        floats
            .push(&Vec::from_iter(
                chunk.iter().map(|&x| f32::from(x) / 32_768.0),
            ))
            .unwrap();
    }
    assert_eq!(integers.finish().unwrap(), from_file);
    assert_eq!(floats.finish().unwrap(), from_file);
    assert!(matches!(
        detector.live_interleaved(rate, 0),
        Err(Error::Audio(_))
    ));
}

#[test]
fn bytes_and_readers_give_the_estimate_of_the_file() {
    let detector = Detector::new().unwrap();
    let expected = detector.detect_file(PIECE_PATH).unwrap();
    let bytes = fs::read(PIECE_PATH).unwrap();
    assert_eq!(detector.detect_bytes(&bytes[..]).unwrap(), expected);
    assert_eq!(
        detector
            .detect_seekable(Cursor::new(bytes.clone()))
            .unwrap(),
        expected
    );
    assert_eq!(
        detector.detect_reader(Cursor::new(bytes)).unwrap(),
        expected
    );

    let model = fs::read("crates/tonica-infer/weights/equivariant.safetensors").unwrap();
    let from_bytes = Detector::from_model_bytes(&model).unwrap();
    assert_eq!(
        from_bytes.decoding_ahead().detect_file(PIECE_PATH).unwrap(),
        expected
    );
    assert!(matches!(
        Detector::from_model_bytes(&model[..1_000]),
        Err(Error::Model(_))
    ));
}

#[test]
fn a_part_of_a_file_has_the_times_of_the_file() {
    let part = TimeRange::new(42.5, Some(65.0)).unwrap();
    let estimate = Detector::new()
        .unwrap()
        .keeping_steps()
        .within(part)
        .detect_file(PIECE_PATH)
        .unwrap();
    let [section] = estimate.segments[..] else {
        panic!("{estimate:?}")
    };
    assert_eq!(
        (section.start, section.end, section.key),
        (42.5, 65.0, key("E minor"))
    );
    assert_eq!(
        (estimate.start, estimate.duration, estimate.steps[0].start),
        (42.5, 22.5, 42.5)
    );
}

#[test]
fn progress_rises_to_the_length_and_can_cancel() {
    let plain = Detector::new().unwrap();
    for detector in [plain.clone(), plain.decoding_ahead()] {
        let mut fractions = Vec::new();
        let estimate = detector.detect_file_with_progress(PIECE_PATH, |progress| {
            fractions.push(progress.fraction().unwrap());
            ControlFlow::Continue(())
        });
        assert!(estimate.is_ok() && fractions.len() > 10 && fractions.is_sorted());
        assert!(fractions[0] < 0.1 && fractions[fractions.len() - 1] > 0.999);

        let mut calls = 0;
        let cancelled = detector.detect_file_with_progress(PIECE_PATH, |_| {
            calls += 1;
            if calls < 3 {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        });
        assert!(matches!(cancelled, Err(Error::Cancelled)) && calls == 3);
    }
}

#[test]
fn errors_name_the_file() {
    let folder = tempfile::tempdir().unwrap();
    let too_low = folder.path().join("telephone.wav");
    write_wav(&too_low, &[0.5; 4_000], 4_000).unwrap();
    let detector = Detector::new().unwrap();
    for path in [too_low, "Cargo.toml".into(), "missing.mp3".into()] {
        let error = detector.detect_file(&path).unwrap_err();
        assert_eq!(
            error.to_string(),
            format!("{}: {}", path.display(), error.without_path())
        );
    }
    let error = Detector::load("Cargo.toml").unwrap_err();
    assert_eq!(error.to_string(), "Cargo.toml is not a tonica model file");
}

#[test]
fn an_estimate_is_stored_under_the_names_of_the_commands_json() {
    let detector = Detector::new().unwrap();
    let estimate = detector.detect_file(PIECE_PATH).unwrap();
    let stored = serde_json::to_value(&estimate).unwrap();
    let names = |object: &Value| {
        let mut names: Vec<String> = object.as_object().unwrap().keys().cloned().collect();
        names.sort();
        names.join(" ")
    };
    assert_eq!(
        names(&stored),
        "camelot confidence duration key key_share open_key probabilities runner_up segments tuning_cents"
    );
    assert_eq!(
        names(&stored["segments"][1]),
        "confidence end key start tuning_cents"
    );
    assert_eq!([&stored["key"], &stored["camelot"]], ["A minor", "8A"]);

    let read: Estimate = serde_json::from_value(stored.clone()).unwrap();
    assert_eq!(
        (read.key, read.best_guess(), read.segments[1].key),
        (estimate.key, key("A minor"), key("E minor"))
    );
    assert_eq!(serde_json::to_value(&read).unwrap(), stored);

    let short = serde_json::to_value(detector.detect(&[0.0; 80], 8_000).unwrap()).unwrap();
    assert_eq!(
        [&short["key"], &short["reason"]],
        [&json!(null), &json!("too short")]
    );
    assert_eq!(
        serde_json::from_value::<Estimate>(short).unwrap().reason,
        Some(NoKey::TooShort)
    );
}

/// Gives every window the same answer.
#[derive(Debug)]
struct Fixed {
    transform: Transform,
    answer: Option<Scores>,
}

impl KeyModel for Fixed {
    fn transform(&self) -> Transform {
        self.transform
    }

    fn score(&self, _: ArrayView2<f32>, _: f32) -> Result<Scores, ModelError> {
        Ok(self.answer.clone().ok_or("out of order")?)
    }
}

#[test]
fn a_model_of_ones_own_is_used_and_its_faults_are_errors() {
    let detect = |answer| {
        let detector = Detector::with_key_model(Fixed {
            transform: CqtParams::paper().into(),
            answer,
        })?;
        let mut live = detector.live(PIECE.sample_rate)?;
        live.push(&PIECE.samples)?;
        let whole = detector.detect(&PIECE.samples, PIECE.sample_rate)?;
        Ok::<_, Error>([whole.key, live.current().map(|section| section.key)])
    };
    let favourite = key("Eb major");
    let scores = Scores::new(vec![Key::ALL.map(|key| f32::from(key == favourite))]);
    assert_eq!(detect(Some(scores.clone())).unwrap(), [Some(favourite); 2]);
    assert_eq!(
        detect(Some(scores.clone().with_tonal(vec![0.1]))).unwrap(),
        [None; 2]
    );

    assert_eq!(detect(None).unwrap_err().to_string(), "out of order");
    for invalid in [
        Scores::new(Vec::new()),
        Scores::new(vec![[f32::NAN; Key::COUNT]]),
        scores.with_tonal(vec![1.5]),
    ] {
        assert!(matches!(detect(Some(invalid)), Err(Error::InvalidScores)));
    }
    let stft = Fixed {
        transform: StftParams::slides().into(),
        answer: None,
    };
    assert!(matches!(
        Detector::with_key_model(stft),
        Err(Error::Model(_))
    ));
}

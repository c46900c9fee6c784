//! What must hold for the built-in models, on music from the synthesiser's own voices.

use std::{f32::consts::TAU, sync::LazyLock};

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use tonica::{
    Detector, Estimate, NoKey,
    dsp::resample,
    mirex::{Pair, Scorer},
    synth::{Piece, Settings, Studio},
};

const RATE: u32 = 16_000;

static PIECES: LazyLock<Vec<Piece>> = LazyLock::new(|| {
    let settings = Settings::default()
        .with_keyless_share(0.0)
        .and_then(|it| it.with_key_change_share(0.0));
    let (studio, settings) = (Studio::built_in(RATE).unwrap(), settings.unwrap());
    (0..40)
        .map(|seed| studio.generate(&settings, seed))
        .collect()
});

fn detectors() -> impl Iterator<Item = (&'static str, Detector)> {
    ["equivariant", "profile"]
        .into_iter()
        .map(|name| (name, Detector::load(name).unwrap()))
}

fn noise(seconds: u32, seed: u64) -> Vec<f32> {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    (0..seconds * RATE)
        .map(|_| rng.random_range(-0.5..0.5))
        .collect()
}

/// Calls `check` with each piece that a model is clear about. Between two keys that are level, any change
/// at all can tip the answer.
fn for_clear_pieces(mut check: impl FnMut(&str, &Detector, &[f32], &Estimate)) {
    for (name, detector) in detectors() {
        let estimates = PIECES
            .iter()
            .map(|piece| (piece, detector.detect(&piece.samples, RATE).unwrap()));
        let clear: Vec<_> = estimates
            .filter(|(_, estimate)| estimate.confidence > 0.7)
            .collect();
        assert!(
            clear.len() >= PIECES.len() / 2,
            "{name} is clear about only {}",
            clear.len()
        );
        clear
            .iter()
            .for_each(|(piece, estimate)| check(name, &detector, &piece.samples, estimate));
    }
}

/// The rate at which to play a piece for it to sound `cents` higher.
fn rate_for(cents: f32) -> u32 {
    (RATE as f32 * (cents / 1200.0).exp2()).round() as u32
}

#[test]
fn every_model_finds_most_keys() {
    for (name, least) in [
        ("equivariant", 0.85),
        ("profile", 0.75),
        ("krumhansl", 0.6),
        ("om1", 0.7),
        ("om2", 0.7),
        ("om3", 0.7),
        ("transformer", 0.7),
    ] {
        let detector = Detector::load(name).unwrap();
        let pair = |it: &Piece| Pair {
            reference: it.key,
            estimate: detector.detect(&it.samples, RATE).unwrap().key,
        };
        let score = Scorer::default()
            .score(&PIECES.iter().map(pair).collect::<Vec<_>>())
            .unwrap();
        assert!(score >= least, "{name} scores {score}");
    }
}

/// A model hears register too, so a wide shift can tip a close call to another key.
#[test]
fn transposing_a_recording_transposes_the_answer() {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    for (name, detector) in detectors() {
        let mut tipped = 0;
        for piece in PIECES.iter() {
            let original = detector.detect(&piece.samples, RATE).unwrap();
            for _ in 0..3 {
                let semitones = rng.random_range(-5..=6);
                let moved = detector
                    .detect(&piece.samples, rate_for(100.0 * semitones as f32))
                    .unwrap();
                let expected = original.key.map(|key| key.transpose(semitones));
                if moved.key != expected {
                    let chance = expected.map_or(0.0, |key| moved.probabilities[key.index()]);
                    let is_third_of_three = chance >= moved.confidence / 3.0;
                    let is_next = moved.runner_up == expected || is_third_of_three;
                    let is_close = is_next && moved.confidence <= 0.7;
                    assert!(
                        is_close,
                        "{name}, {semitones}: {original:?} became {moved:?}"
                    );
                    tipped += 1;
                }
            }
        }
        assert!(
            tipped <= 3 * PIECES.len() / 15,
            "{name} tipped {tipped} times"
        );
    }
}

#[test]
fn detuning_is_measured_and_changes_no_key() {
    for_clear_pieces(|name, detector, samples, original| {
        for cents in [-32.0, 38.0] {
            let detuned = detector.detect(samples, rate_for(cents)).unwrap();
            assert_eq!(detuned.key, original.key, "{name}, {cents} cents");
            assert!(
                (detuned.tuning_cents - original.tuning_cents - cents).abs() < 8.0,
                "{detuned:?}"
            );
        }
    });
}

#[test]
fn rate_level_and_leading_silence_change_next_to_nothing() {
    for_clear_pieces(|name, detector, samples, original| {
        let after = |lead: Vec<f32>| [lead, samples.to_vec()].concat();
        let variants = [
            (
                "8 kHz",
                resample(samples, RATE, 8_000).unwrap(),
                8_000,
                0.05,
            ),
            (
                "44.1 kHz",
                resample(samples, RATE, 44_100).unwrap(),
                44_100,
                0.02,
            ),
            (
                "-100 dB",
                samples.iter().map(|x| x * 1e-5).collect(),
                RATE,
                1e-4,
            ),
            (
                "16-bit scale",
                samples.iter().map(|x| x * 32_768.0).collect(),
                RATE,
                1e-4,
            ),
            (
                "DC offset",
                samples.iter().map(|x| x + 0.3).collect(),
                RATE,
                0.05,
            ),
            ("silence", after(vec![0.0; 123_457]), RATE, 0.0),
            (
                "dither",
                after(noise(9, 1).iter().map(|x| x * 6e-5).collect()),
                RATE,
                0.1,
            ),
        ];
        for (change, samples, rate, tolerance) in variants {
            let changed = detector.detect(&samples, rate).unwrap();
            assert_eq!(changed.key, original.key, "{name}, {change}");
            let moved = (changed.confidence - original.confidence).abs();
            assert!(
                moved <= tolerance,
                "{name}, {change}: confidence moved by {moved}"
            );
        }
    });
}

#[test]
fn a_tuning_that_wavers_round_a_quarter_tone_gives_one_key() {
    let piece = &PIECES[0].samples;
    for (name, detector) in detectors() {
        let original = detector.detect(piece, RATE).unwrap();
        let played = |cents: f32| {
            resample(
                piece,
                rate_for(cents - original.tuning_cents) / 10 * 10,
                RATE,
            )
            .unwrap()
        };
        let wavering = detector.detect(
            &[played(44.0), played(44.0), played(60.0), played(60.0)].concat(),
            RATE,
        );
        let wavering = wavering.unwrap();
        let semitones = i32::from(wavering.tuning_cents < 0.0);
        assert_eq!(
            wavering.key,
            original.key.map(|key| key.transpose(semitones)),
            "{name}"
        );
        // The confidence may be shared with the key on the other side of the quarter tone, but not lost.
        let chance =
            |semitones| wavering.probabilities[original.best_guess().transpose(semitones).index()];
        assert!(
            wavering.segments.len() == 1 && chance(0) + chance(1) > 0.8 * original.confidence,
            "{name}: {wavering:?}"
        );
    }
}

#[test]
fn silence_noise_and_drums_have_no_key() {
    let hiss = noise(10, 2);
    let beat = |n: usize| {
        let (time, backbeat) = ((n % 8_000) as f32 / RATE as f32, n / 8_000 % 2);
        let kick = (TAU * (45.0 * time - 4.0 * (-30.0 * time).exp())).sin() * (-25.0 * time).exp();
        let hat = 0.3 * (-60.0 * (time % 0.25)).exp();
        kick + hiss[n] * (hat + backbeat as f32 * (-20.0 * time).exp())
    };
    let drums: Vec<f32> = (0..hiss.len()).map(beat).collect();
    for (name, detector) in detectors() {
        let reason = |samples: &[f32]| detector.detect(samples, RATE).unwrap().reason;
        assert_eq!(reason(&[0.0; 80_000]), Some(NoKey::Silent));
        assert_eq!(reason(&[f32::NAN; 80_000]), Some(NoKey::Silent));
        assert_eq!(reason(&[]), Some(NoKey::TooShort));
        assert_eq!(reason(&PIECES[0].samples[..8_000]), Some(NoKey::TooShort));
        assert_eq!(reason(&drums), Some(NoKey::Unpitched), "{name}");
        for seconds in [2, 10, 100] {
            assert_eq!(
                reason(&noise(seconds, 3)),
                Some(NoKey::Unpitched),
                "{name}, {seconds} s"
            );
        }

        let with_intro = detector
            .detect(&[drums.repeat(7), PIECES[0].samples.clone()].concat(), RATE)
            .unwrap();
        assert_eq!(
            with_intro.key,
            detector.detect(&PIECES[0].samples, RATE).unwrap().key,
            "{name}"
        );
    }
}

#[test]
fn any_chunking_gives_the_same_estimate() {
    let mut rng = ChaCha8Rng::seed_from_u64(4);
    let mut samples = [vec![0.0; 5_000], PIECES[1].samples.repeat(3)].concat();
    (samples[70_000], samples[300_000]) = (f32::NAN, f32::INFINITY);
    for (_, detector) in detectors() {
        let (mut stream, mut rest) = (detector.stream(RATE).unwrap(), &samples[..]);
        while let Some(chunk) = rest.split_off(..rng.random_range(1..3_000)) {
            stream.push(chunk).unwrap();
        }
        stream.push(rest).unwrap();
        let estimate = stream.finish().unwrap();
        assert_eq!(estimate, detector.detect(&samples, RATE).unwrap());

        let key = estimate.key.unwrap();
        assert_eq!(
            (estimate.duration, estimate.confidence),
            (72.3125, estimate.probabilities[key.index()])
        );
        assert!(
            (estimate.probabilities.iter().sum::<f32>() - 1.0).abs() < 1e-5
                && estimate.runner_up != Some(key)
        );
    }
}

#[test]
fn the_bundled_piece_has_the_key_that_the_readme_prints() {
    let estimate = Detector::new()
        .unwrap()
        .detect_file("examples/piece.ogg")
        .unwrap();
    assert_eq!(estimate.key, "A minor".parse().ok());
}

#[test]
fn a_rate_too_low_for_the_notes_is_refused_at_once() {
    for rate in [0, 4_000] {
        assert!(matches!(
            Detector::new().unwrap().stream(rate),
            Err(tonica::Error::FrontEnd(_))
        ));
    }
}

#[test]
fn no_model_hears_a_key_in_a_looped_hi_hat() {
    let hats = [&noise(1, 5)[..800], &[0.0; 3_200]].concat().repeat(32);
    for name in Detector::model_names() {
        assert_eq!(
            Detector::load(name)
                .unwrap()
                .detect(&hats, RATE)
                .unwrap()
                .key,
            None,
            "{name}"
        );
    }
}

#[test]
fn no_model_hears_a_key_in_noise_of_any_colour() {
    for name in Detector::model_names() {
        let detector = Detector::load(name).unwrap();
        for (seed, memory) in (0..12).zip([0.0, 0.9, 0.995].into_iter().cycle()) {
            let mut samples = noise(2 + seed as u32 % 4, seed);
            (1..samples.len()).for_each(|n| samples[n] += memory * samples[n - 1]);
            assert_eq!(
                detector.detect(&samples, RATE).unwrap().reason,
                Some(NoKey::Unpitched),
                "{name}, {seed}"
            );
            let mut live = detector.live(RATE).unwrap();
            live.push(&samples).unwrap();
            assert_eq!(
                (live.current(), live.finish().unwrap()),
                (None, Vec::new()),
                "{name}, {seed}"
            );
        }
    }
}

#[test]
fn a_pure_sub_bass_line_is_not_refused() {
    // F1, Ab1, Eb1 and C2, a second each.
    let note = |hz: f32| {
        (0..RATE).map(move |n| {
            let time = n as f32 / RATE as f32;
            (TAU * hz * time).sin() * (200.0 * time).min(2.5 * (1.0 - time)).min(1.0)
        })
    };
    let line: Vec<f32> = [43.65, 43.65, 51.91, 38.89, 43.65, 65.41]
        .into_iter()
        .flat_map(note)
        .collect();
    for (name, detector) in detectors() {
        let estimate = detector.detect(&line.repeat(3), RATE).unwrap();
        assert_eq!(estimate.reason, None, "{name}");
    }
}

#[test]
fn a_jump_in_tuning_past_the_quarter_tone_changes_no_key() {
    let piece = PIECES[0].samples.repeat(4);
    for (name, detector) in detectors() {
        let original = detector.detect(&piece, RATE).unwrap();
        let played = |cents: f32| {
            resample(
                &piece,
                rate_for(cents - original.tuning_cents) / 10 * 10,
                RATE,
            )
            .unwrap()
        };
        let jumping = [played(-33.0), played(33.0)].concat();
        let mut live = detector.live(RATE).unwrap();
        live.push(&jumping).unwrap();
        for sections in [
            detector.detect(&jumping, RATE).unwrap().segments,
            live.finish().unwrap(),
        ] {
            let keys: Vec<_> = sections.iter().map(|section| Some(section.key)).collect();
            assert_eq!(keys, [original.key], "{name}: {sections:?}");
        }
    }
}

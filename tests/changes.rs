//! Key changes, in whole files and live, on music from the synthesiser's own voices.

use tonica::{
    Detail, Detector, Key, Section,
    detect::Locator,
    dsp::pitch_shift,
    synth::{Settings, Studio, Style},
};

const RATE: u32 = 16_000;

/// A pop song whose parts have these lengths in seconds and these transpositions, and its own key.
fn song(parts: &[(usize, i32)]) -> (Vec<f32>, Key) {
    let settings = Settings::default()
        .with_keyless_share(0.0)
        .unwrap()
        .with_key_change_share(0.0)
        .unwrap();
    let piece = Studio::built_in(RATE)
        .unwrap()
        .generate(&settings.with_styles(&[Style::Pop]).unwrap(), 1);
    let part = |&(seconds, semitones): &(usize, i32)| {
        let shifted = pitch_shift(&piece.samples, RATE, semitones as f32).unwrap();
        shifted.into_iter().cycle().take(seconds * RATE as usize)
    };
    (parts.iter().flat_map(part).collect(), piece.key.unwrap())
}

#[track_caller]
fn assert_timeline(sections: &[Section], expected: &[(f64, Key)], tolerance: f64) {
    assert_eq!(sections.len(), expected.len(), "{sections:?}");
    for (section, &(start, key)) in sections.iter().zip(expected) {
        assert!(
            section.key == key && (section.start - start).abs() <= tolerance,
            "{sections:?}"
        );
    }
    assert!(
        sections[0].start == 0.0 && sections.windows(2).all(|pair| pair[0].end == pair[1].start)
    );
}

#[test]
fn changes_are_placed_within_three_seconds_and_the_longest_key_is_the_answer() {
    // The mean of keys a tone either side would be the key between them.
    let (samples, key) = song(&[(30, -2), (50, 2), (35, -2)]);
    let samples = [vec![0.0; 7 * RATE as usize], samples].concat();
    let expected = [
        (0.0, key.transpose(-2)),
        (37.0, key.transpose(2)),
        (87.0, key.transpose(-2)),
    ];
    for model in ["equivariant", "profile", "cnn"] {
        let estimate = Detector::load(model)
            .unwrap()
            .detect(&samples, RATE)
            .unwrap();
        assert_timeline(&estimate.segments, &expected, 3.0);
        assert_eq!(
            (estimate.key, estimate.segments[2].end),
            (Some(key.transpose(-2)), 122.0)
        );
    }
}

#[test]
fn a_steady_song_is_left_whole_across_a_short_silence() {
    let (mut samples, key) = song(&[(100, 0)]);
    samples[40 * RATE as usize..50 * RATE as usize].fill(0.0);
    assert_timeline(
        &Detector::new()
            .unwrap()
            .detect(&samples, RATE)
            .unwrap()
            .segments,
        &[(0.0, key)],
        0.0,
    );
}

#[test]
fn the_locator_finds_a_change_inside_a_clip_with_any_model() {
    let (samples, key) = song(&[(43, 0), (40, 1)]);
    for model in ["equivariant", "transformer"] {
        let detector = Detector::load(model).unwrap().locating(Locator::default());
        let estimate = detector.detect(&samples, RATE).unwrap();
        // The clip that holds the change may be given a third key, which then gets a short section.
        let [first, .., last] = estimate.segments[..] else {
            panic!("{estimate:?}")
        };
        assert_eq!([first.key, last.key], [key, key.transpose(1)]);
        assert!(
            [first.end, last.start]
                .iter()
                .all(|time| (time - 43.0).abs() < 4.0),
            "{estimate:?}"
        );
        assert!(estimate.clips.len() > 2);
    }
    assert!(Locator::new(0, 1.0).is_err() && Locator::new(32, f32::NAN).is_err());
}

#[test]
fn live_audio_is_followed_within_the_stated_delays_however_it_is_cut() {
    let (samples, key) = song(&[(50, 0), (60, 1)]);
    let detector = Detector::new().unwrap();
    let (mut live, mut sections) = (detector.live(RATE).unwrap(), Vec::new());
    assert_eq!(live.current(), None);
    for (second, chunk) in (1..).zip(samples.chunks(RATE as usize)) {
        live.push(chunk).unwrap();
        sections.extend(live.take_finished());
        let current = live.current().map(|section| section.key);
        match second {
            20..=50 => assert_eq!((current, sections.len()), (Some(key), 0), "at {second} s"),
            65.. => assert_eq!(current, Some(key.transpose(1)), "at {second} s"),
            _ => {}
        }
        assert!(second < 50 + 3 + 45 || sections.len() == 1);
    }
    sections.extend(live.finish().unwrap());
    assert_timeline(&sections, &[(0.0, key), (50.0, key.transpose(1))], 3.0);

    let mut at_once = detector.live(RATE).unwrap();
    at_once.push(&samples).unwrap();
    assert_eq!(at_once.finish().unwrap(), sections);
}

#[test]
fn faint_hum_after_the_music_is_not_a_key() {
    let (music, key) = song(&[(30, 0)]);
    let radians = |n: u32| std::f64::consts::TAU * 60.0 * f64::from(n) / f64::from(RATE);
    let hum = (0..100 * RATE).map(|n| {
        (1..8)
            .map(|k| 1e-4 * (radians(k * n).sin() / f64::from(k)) as f32)
            .sum()
    });
    let samples: Vec<f32> = music.into_iter().chain(hum).collect();
    let detector = Detector::new().unwrap();
    for detector in [
        detector.clone(),
        detector.clone().locating(Locator::default()),
    ] {
        let estimate = detector.detect(&samples, RATE).unwrap();
        assert_eq!(estimate.key, Some(key));
        assert_timeline(&estimate.segments, &[(0.0, key)], 0.0);
    }
    let mut live = detector.live(RATE).unwrap();
    live.push(&samples).unwrap();
    assert_timeline(&live.finish().unwrap(), &[(0.0, key)], 0.0);
}

#[test]
fn each_track_of_a_mix_is_heard_at_its_own_tuning() {
    let (music, key) = song(&[(96, 0)]);
    let samples = [0.3, 3.7]
        .map(|semitones| pitch_shift(&music, RATE, semitones).unwrap())
        .concat();
    let detector = Detector::new().unwrap();
    let mut live = detector.live(RATE).unwrap();
    live.push(&samples).unwrap();
    let [decoded, located] = [
        detector.clone(),
        detector.clone().locating(Locator::default()),
    ]
    .map(|detector| detector.detect(&samples, RATE).unwrap().segments);
    for sections in [decoded, located, live.finish().unwrap()] {
        assert_eq!(
            [sections[0].key, sections[sections.len() - 1].key],
            [key, key.transpose(4)],
            "{sections:?}"
        );
    }
}

#[test]
fn a_model_that_scores_whole_windows_places_a_change_within_one() {
    let (samples, key) = song(&[(72, 0), (50, 1)]);
    for (model, window) in [("cnn-gru", 24.0), ("transformer", 12.0)] {
        let estimate = Detector::load(model)
            .unwrap()
            .detect(&samples, RATE)
            .unwrap();
        assert_timeline(
            &estimate.segments,
            &[(0.0, key), (72.0, key.transpose(1))],
            window / 2.0,
        );
    }
}

#[test]
fn fine_detail_finds_a_passing_key_and_leaves_the_key_of_the_whole() {
    let (samples, key) = song(&[(48, 0), (10, -5), (48, 0)]);
    let normal = Detector::new().unwrap();
    let fine = normal.clone().with_detail(Detail::Fine);
    let [normal, fine] = [normal, fine].map(|it| it.detect(&samples, RATE).unwrap());
    assert_timeline(&normal.segments, &[(0.0, key)], 0.0);
    let passing = fine
        .segments
        .iter()
        .find(|it| (it.start..it.end).contains(&53.0));
    assert_eq!(
        passing.map(|it| it.key),
        Some(key.transpose(-5)),
        "{fine:?}"
    );
    assert_eq!(
        (fine.key, fine.probabilities, fine.key_share),
        (normal.key, normal.probabilities, 1.0)
    );
}

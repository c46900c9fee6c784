//! What the default model makes of sound that is not a clean song.

use std::{f32::consts::TAU, sync::LazyLock};

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use tonica::{
    Detector, Estimate, Key, NoKey,
    audio::read_mono,
    dsp::resample,
    synth::{Settings, Studio},
};

const RATE: u32 = 16_000;

/// The part of the bundled piece that is in A minor.
static MUSIC: LazyLock<Vec<f32>> = LazyLock::new(|| {
    let piece = read_mono("examples/piece.ogg").unwrap();
    let mut samples = resample(&piece.samples, piece.sample_rate, RATE).unwrap();
    samples.truncate(36 * RATE as usize);
    samples
});

fn key(name: &str) -> Option<Key> {
    Some(name.parse().unwrap())
}

fn detect(samples: &[f32]) -> Estimate {
    Detector::new().unwrap().detect(samples, RATE).unwrap()
}

/// So many seconds of a function of time.
fn sound(seconds: u32, mut at: impl FnMut(f32) -> f32) -> Vec<f32> {
    (0..seconds * RATE)
        .map(|n| at(n as f32 / RATE as f32))
        .collect()
}

/// A sawtooth with so many partials. Its pitch is a whole number of hertz, so that one second can be repeated.
fn tone(seconds: usize, hertz: u16, partials: u16, gain: f32) -> Vec<f32> {
    let partial =
        |number: u16, time: f32| (TAU * f32::from(number * hertz) * time).sin() / f32::from(number);
    sound(1, |time| {
        (1..=partials)
            .map(|number| gain * partial(number, time))
            .sum()
    })
    .repeat(seconds)
}

fn hum(seconds: usize) -> Vec<f32> {
    tone(seconds, 60, 20, 0.02)
}

/// Speech, drums, applause and noise, 12 s of each. The default recipe draws other seeds.
fn keyless_pieces(count: u64) -> Vec<Vec<f32>> {
    let settings = Settings::default().with_keyless_share(1.0).unwrap();
    let settings = settings.with_seconds(12.0).unwrap();
    let studio = Studio::built_in(RATE).unwrap();
    (0..count)
        .map(|seed| studio.generate(&settings, seed).samples)
        .collect()
}

#[test]
fn hum_and_held_tones_have_no_key() {
    for (name, samples) in [
        ("60 Hz hum", hum(120)),
        ("50 Hz hum", tone(30, 50, 12, 0.02)),
        ("faint sine", tone(15, 440, 1, 1e-4)),
        ("held note", tone(6, 196, 30, 0.2)),
    ] {
        assert_eq!(detect(&samples).reason, Some(NoKey::Unpitched), "{name}");
    }
}

#[test]
fn nine_in_ten_keyless_pieces_are_refused() {
    let pieces = keyless_pieces(60);
    let given_a_key = pieces
        .iter()
        .filter(|samples| detect(samples).key.is_some());
    assert!(given_a_key.count() <= 6);
}

#[test]
fn tuned_toms_get_no_sure_key() {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let drums: [(f32, f32, &[u8]); 4] = [
        (55.0, 25.0, &[0, 8, 10]),
        (170.0, 6.0, &[2, 11]),
        (128.0, 6.0, &[6, 13]),
        (96.0, 6.0, &[15]),
    ];
    let bar = sound(2, |time| {
        let since = |sixteenth: u8| (time - f32::from(sixteenth) / 8.0).rem_euclid(2.0);
        let hat = rng.random_range(-0.4..0.4) * (-90.0 * (time % 0.25)).exp();
        let hits = drums.iter().flat_map(|&(hertz, decay, sixteenths)| {
            let hit = move |age: f32| {
                (-decay * age).exp() * (TAU * hertz * (age - 0.01 * (-30.0 * age).exp())).sin()
            };
            sixteenths
                .iter()
                .map(move |&sixteenth| hit(since(sixteenth)))
        });
        hat + hits.sum::<f32>()
    });
    assert!(detect(&bar.repeat(10)).confidence < 0.3);
}

#[test]
fn what_goes_before_and_after_the_music_does_not_change_the_answer() {
    let alone = detect(&MUSIC);
    assert_eq!(alone.key, key("A minor"));
    let quiet: Vec<f32> = MUSIC.iter().map(|sample| 0.01 * sample).collect();
    for (name, parts) in [
        (
            "noises before",
            [keyless_pieces(15).concat(), MUSIC.clone()],
        ),
        ("hum after", [MUSIC.clone(), hum(120)]),
        ("a loud beep before", [tone(1, 1000, 1, 0.9), quiet]),
    ] {
        let estimate = detect(&parts.concat());
        assert_eq!(estimate.key, alone.key, "{name}");
        assert!(
            (estimate.confidence - alone.confidence).abs() < 0.05,
            "{name}: {estimate:?}"
        );
    }
}

#[test]
fn long_hum_and_silence_are_gaps_in_a_file_and_live() {
    let silence = vec![0.0; 30 * RATE as usize];
    let samples = [&hum(40), &MUSIC[..], &silence, &MUSIC[..], &hum(20)].concat();
    let mut live = Detector::new().unwrap().live(RATE).unwrap();
    live.push(&samples).unwrap();
    let estimate = detect(&samples);
    assert_eq!(estimate.key_share, 1.0);
    for sections in [estimate.segments, live.finish().unwrap()] {
        let edges: Vec<f64> = sections.iter().flat_map(|it| [it.start, it.end]).collect();
        let is_near = |(edge, wanted): (&f64, f64)| (edge - wanted).abs() < 3.0;
        let are_near = edges.iter().zip([40.0, 76.0, 106.0, 142.0]).all(is_near);
        assert!(edges.len() == 4 && are_near, "{sections:?}");
    }
}

#[test]
fn a_pure_sub_bass_line_has_its_key() {
    let note = |hertz: f32| {
        sound(1, |time| {
            (TAU * hertz * time).sin() * (200.0 * time).min(2.5 * (1.0 - time)).min(1.0)
        })
    };
    let [e_flat, f, a_flat, b_flat, c] = [38.89, 43.65, 51.91, 58.27, 65.41];
    let line = [f, f, a_flat, e_flat, f, c, b_flat, a_flat]
        .map(note)
        .concat();
    assert_eq!(detect(&line.repeat(3)).key, key("F minor"));
}

#[test]
fn a_quarter_tone_fits_two_keys() {
    // Played at this rate, it is 49 cents higher.
    let estimate = Detector::new().unwrap().detect(&MUSIC, 16_459).unwrap();
    let mut answers = [estimate.key, estimate.runner_up];
    answers.sort_by_key(|key| key.map(Key::index));
    assert_eq!(answers, [key("A minor"), key("Bb minor")]);
    assert!(estimate.confidence < 0.7, "{estimate:?}");
}

#[test]
fn a_short_cut_and_a_mix_of_many_keys_are_less_sure_than_a_song() {
    let whole = detect(&MUSIC).confidence;
    let cuts: Vec<f32> = MUSIC
        .chunks(2 * RATE as usize)
        .map(|cut| detect(cut).confidence)
        .collect();
    assert!(
        cuts.iter().sum::<f32>() / (cuts.len() as f32) < 0.7 * whole,
        "{cuts:?}"
    );

    // These rates move it by whole semitones, to within a few cents.
    let rates = [
        16_000, 17_000, 18_000, 19_000, 20_200, 15_100, 14_250, 13_450,
    ];
    let mix = detect(
        &rates
            .map(|rate| resample(&MUSIC, rate, RATE).unwrap())
            .concat(),
    );
    assert!(mix.confidence < 0.3 && mix.key_share < 0.2, "{mix:?}");
}

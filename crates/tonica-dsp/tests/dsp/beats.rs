use approx::assert_relative_eq;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use tonica_dsp::{BeatTracker, Beats};

use crate::signals::{chord, clicks, noise};

pub fn track(samples: &[f32], rate: u32) -> Beats {
    let mut tracker = BeatTracker::new();
    tracker.push(samples, rate).unwrap();
    tracker.finish()
}

fn click_times(bpm: f64, start: f64, seconds: f64) -> impl Iterator<Item = f64> {
    let times = (0..).map(move |beat| 0.25 + f64::from(beat) * 60.0 / bpm);
    times
        .take_while(move |time| *time < seconds)
        .map(move |time| start + time)
}

fn assert_times(beats: &Beats, expected: impl Iterator<Item = f64>) {
    let expected: Vec<f64> = expected.collect();
    assert_eq!(beats.times.len(), expected.len(), "{beats:?}");
    assert!(
        beats
            .times
            .iter()
            .zip(expected)
            .all(|(ours, click)| (ours - click).abs() < 0.025),
        "{beats:?}"
    );
}

#[test]
fn clicks_are_found_at_any_tempo_rate_and_level() {
    for (bpm, rate, gain) in [
        (60.0, 8_000, 1.0),
        (87.0, 48_000, 1e-4),
        (120.0, 44_100, 3e4),
        (140.0, 16_000, 1.0),
        (150.0, 11_025, 1.0),
    ] {
        let beats = track(
            &clicks(bpm, rate, 20.0)
                .iter()
                .map(|it| it * gain)
                .collect::<Vec<_>>(),
            rate,
        );
        assert_relative_eq!(beats.tempo.unwrap(), bpm, max_relative = 0.002);
        assert_times(&beats, click_times(bpm, 0.0, 20.0));
    }
}

#[test]
fn noise_silence_and_held_chords_have_no_beat() {
    let mut level = 0.0;
    let rumble = noise(240_000).into_iter().map(|it| {
        level = 0.99 * level + it;
        level
    });
    let sounds = [
        vec![],
        vec![0.0; 80_000],
        noise(100),
        noise(32_000),
        noise(2_400_000),
        rumble.collect(),
        chord(&[60.0, 64.0, 67.0], 1, 8_000, 15.0),
        chord(&[36.0, 40.0, 43.0], 12, 8_000, 15.0),
        [
            vec![0.0; 16_000],
            chord(&[45.0, 48.0, 52.0, 55.0], 8, 8_000, 8.0),
            vec![0.0; 16_000],
        ]
        .concat(),
    ];
    for (index, samples) in sounds.iter().enumerate() {
        assert_eq!(track(samples, 8_000), Beats::default(), "sound {index}");
    }
    assert_eq!(BeatTracker::new().finish(), Beats::default());
    assert_eq!(track(&noise(1_000), 100), Beats::default());
}

#[test]
fn beats_stop_in_a_pause_and_follow_a_change_of_tempo_and_rate() {
    let mut tracker = BeatTracker::new();
    tracker.push(&clicks(100.0, 8_000, 30.0), 8_000).unwrap();
    tracker.push(&[0.0; 80_000], 8_000).unwrap();
    tracker.push(&clicks(132.0, 22_050, 30.0), 22_050).unwrap();
    assert!(tracker.push(&[0.0], 0).is_err());
    assert_times(
        &tracker.finish(),
        click_times(100.0, 0.0, 30.0).chain(click_times(132.0, 40.0, 30.0)),
    );
}

#[test]
fn neither_chunking_nor_a_bad_sample_changes_the_beats() {
    let mut samples = clicks(110.0, 22_050, 10.0);
    let whole = track(&samples, 22_050);
    samples[9_000] = f32::NAN;
    for len in [7, 1_000, 50_001] {
        let mut tracker = BeatTracker::new();
        samples
            .chunks(len)
            .for_each(|chunk| tracker.push(chunk, 22_050).unwrap());
        assert_eq!(tracker.finish(), whole);
    }
}

fn cuts(times: impl Iterator<Item = u32>, beats_per_clip: usize, duration: f64) -> Vec<f64> {
    let beats = Beats {
        tempo: Some(60.0),
        times: times.map(f64::from).collect(),
    };
    beats
        .clips(beats_per_clip, duration, 10.0)
        .iter()
        .map(|clip| clip.end)
        .collect()
}

#[test]
fn clips_are_cut_on_every_nth_beat_without_scraps() {
    assert_eq!(cuts(1..27, 8, 27.5), [9.0, 17.0, 27.5]);
    assert_eq!(cuts(1..30, 8, 30.0), [9.0, 17.0, 25.0, 30.0]);
    assert_eq!(cuts(0..3, 8, 3.0), [3.0]);
}

#[test]
fn clips_have_a_fixed_length_where_there_are_no_beats() {
    assert_eq!(cuts(0..0, 8, 34.0), [10.0, 20.0, 34.0]);
    assert_eq!(
        cuts((21..38).chain(60..69), 8, 76.0),
        [10.0, 21.0, 29.0, 37.0, 47.0, 60.0, 68.0, 76.0]
    );
    assert!(cuts(0..9, 8, 0.0).is_empty());
}

#[test]
fn clips_always_cover_the_duration() {
    let mut rng = ChaCha8Rng::seed_from_u64(3);
    for _ in 0..500 {
        let density = rng.random_range(0.0..1.0);
        let times = (0..200)
            .filter(|_| rng.random_bool(density))
            .map(|it| f64::from(it) / 2.0)
            .collect();
        let fallback = [f64::NAN, -1.0, 2.0, 12.0, f64::INFINITY][rng.random_range(0..5)];
        let duration = rng.random_range(0.01..120.0);
        let clips = Beats { tempo: None, times }.clips(rng.random_range(0..40), duration, fallback);
        assert_eq!(
            (clips[0].start, clips[clips.len() - 1].end),
            (0.0, duration)
        );
        assert!(clips.iter().all(|clip| !clip.is_empty()));
        assert!(clips.windows(2).all(|pair| pair[0].end == pair[1].start));
    }
}

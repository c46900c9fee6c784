//! Measures how long live detection takes to show a change of key, on a dataset with timelines.
//!
//! ```sh
//! cargo run --release --features data --example live_delay segments.csv
//! ```

use std::{env, error::Error, path::Path};

use tonica::{Detector, Key, audio::read_mono, data::Dataset};

/// How often the key is looked at.
const LOOKS_PER_SECOND: u32 = 10;

fn main() -> Result<(), Box<dyn Error>> {
    let dataset = Dataset::open(env::args().nth(1).ok_or("usage: live_delay DATASET")?)?;
    let detector = Detector::new()?;
    // A change that never shows has an infinite wait.
    let mut waits_for_any = Vec::new();
    let mut waits_for_right = Vec::new();
    let mut false_changes = 0;
    let mut seconds = 0.0;
    for timeline in &dataset.timelines {
        let changes = shown_changes(&detector, &timeline.path)?;
        false_changes += changes.len();
        seconds += timeline.segments.last().map_or(0.0, |last| last.end);
        for pair in timeline
            .segments
            .windows(2)
            .filter(|pair| pair[0].key != pair[1].key)
        {
            let new = pair[1];
            let mut during = changes
                .iter()
                .filter(|(time, _)| (new.start..new.end).contains(time));
            let wait = |shown: Option<&(f64, Key)>| {
                shown.map_or(f64::INFINITY, |(time, _)| time - new.start)
            };
            let first = during.clone().next();
            false_changes -= usize::from(first.is_some());
            waits_for_any.push(wait(first));
            waits_for_right.push(wait(during.find(|(_, key)| *key == new.key)));
        }
    }
    for (what, mut waits) in [
        ("a new key", waits_for_any),
        ("the labelled key", waits_for_right),
    ] {
        waits.sort_by(f64::total_cmp);
        let median = waits.get(waits.len() / 2).ok_or("no key changes")?;
        let shown = waits.iter().filter(|wait| wait.is_finite()).count();
        println!(
            "{what}: median wait {median:.1} s; shown for {shown} of {} changes",
            waits.len()
        );
    }
    let hours = seconds / 3600.0;
    println!(
        "{false_changes} other changes in {hours:.2} h, or {:.1} an hour",
        false_changes as f64 / hours
    );
    Ok(())
}

/// The times at which the current key gave way to another, each with the new key.
fn shown_changes(detector: &Detector, path: &Path) -> Result<Vec<(f64, Key)>, Box<dyn Error>> {
    let audio = read_mono(path)?;
    let mut live = detector.live(audio.sample_rate)?;
    let mut shown: Vec<(f64, Key)> = Vec::new();
    for chunk in audio
        .samples
        .chunks((audio.sample_rate / LOOKS_PER_SECOND) as usize)
    {
        live.push(chunk)?;
        let before = shown.last().map(|&(_, key)| key);
        if let Some(now) = live.current().filter(|now| before != Some(now.key)) {
            shown.push((now.end, now.key));
        }
    }
    // The first key is no change.
    Ok(shown.into_iter().skip(1).collect())
}

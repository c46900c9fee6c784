//! The Rust side of `compare.py`: `tonica-peers SAMPLES.f32 RATE JOB ARGUMENT` prepares a job, then runs
//! it once for each line on stdin and answers with the seconds that it took.

use std::{
    error::Error,
    hint::black_box,
    path::Path,
    sync::Mutex,
    time::{Duration, Instant},
};

use tonica::{
    Detector,
    audio::Decoder,
    data::Dataset,
    dsp::{BeatTracker, Cqt, CqtParams, Hop, Hpcp, HpcpParams, Stft, StftParams, pitch_shift},
    train::{Event, Recipe, Sources, Trainer},
};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [path, rate, job, argument] = &arguments[..] else {
        return Err("expected four arguments".into());
    };
    let samples: Vec<f32> = std::fs::read(path)?
        .as_chunks()
        .0
        .iter()
        .map(|&b| f32::from_le_bytes(b))
        .collect();
    let rate: u32 = rate.parse()?;
    let paper = CqtParams::paper();

    match job.as_str() {
        "cqt" => {
            let cqt = Cqt::new(
                paper
                    .to_builder()
                    .hop(Hop::Samples(argument.parse()?))
                    .build()?,
                rate,
            )?;
            serve(|| Ok(cqt.process(&samples)))
        }
        "cqt-rs" => {
            let (lowest, highest) = (
                paper.frequency(0) as f32,
                paper.frequency(paper.bins() - 1) as f32 + 1.0,
            );
            let cqt = cqt_rs::Cqt::new(cqt_rs::CqtParams::new(
                rate,
                lowest,
                highest,
                paper.bins_per_octave(),
            )?);
            let (hop, mut workspace) = (argument.parse()?, cqt.workspace());
            assert_eq!(cqt.process(&samples, hop)?.ncols(), paper.bins());
            serve(|| Ok(cqt.process_with(&mut workspace, &samples, hop)?))
        }
        "stft" => serve(|| Ok(Stft::new(StftParams::slides(), rate)?.process(&samples)?)),
        "hpcp" => serve(|| Ok(Hpcp::new(HpcpParams::slides(), rate)?.process(&samples))),
        "beats" => serve(|| {
            let mut tracker = BeatTracker::new();
            tracker.push(&samples, rate)?;
            Ok(tracker.finish())
        }),
        "shift" => serve(|| Ok(pitch_shift(&samples, rate, argument.parse()?)?)),
        "key" => {
            let detector = Detector::load(argument)?;
            serve(|| Ok(detector.detect(&samples, rate)?))
        }
        "bpm-key" => {
            let config = bpm_key::Config::builder()
                .only([bpm_key::Analysis::Key])
                .build()?;
            serve(|| Ok(bpm_key::analyze(&samples, 1, rate, &config)?))
        }
        "live" => {
            let detector = Detector::new()?;
            serve(|| {
                let mut live = detector.live(rate)?;
                samples.chunks(512).try_for_each(|chunk| live.push(chunk))?;
                Ok(live.finish()?)
            })
        }
        "file" => {
            let detector = Detector::new()?;
            serve(|| Ok(detector.detect_file(argument)?))
        }
        "decode" => serve(|| {
            let mut decoder = Decoder::open(argument)?;
            while black_box(decoder.next_chunk()?).is_some() {}
            Ok(())
        }),
        "om2-step" => answer(|| om2_step(argument.as_ref())),
        _ => Err(format!("unknown job {job}").into()),
    }
}

/// Times the real training loop on the clips of a sheet, with reading and augmenting their features.
fn om2_step(sheet: &Path) -> Result<Duration> {
    let (mut recipe, mut sources) = (
        Recipe::named("paper-om2").ok_or("no such recipe")?,
        Sources::default(),
    );
    (
        recipe.stages[0].steps,
        recipe.stages[0].batch,
        recipe.stages[0].crop_seconds,
    ) = (8, 8, 30.2);
    sources.add_labelled(Dataset::open(sheet)?);
    let (cache, steps) = (
        tempfile::tempdir()?,
        Mutex::new((Instant::now(), Vec::new())),
    );
    let observe = |event: Event| {
        let (last, times) = &mut *steps.lock().expect("no observer panics");
        match event {
            Event::Started { .. } => times.clear(),
            Event::Advanced(1) => times.push(last.elapsed()),
            _ => {}
        }
        *last = Instant::now();
    };
    Trainer::new(recipe, cache.path())?.train(&sources, &observe)?;
    // Most steps have a crop that is shorter than the rest, so the second slowest stands for a full one.
    let (_, mut times) = steps.into_inner()?;
    times.sort();
    Ok(times[times.len() - 2])
}

fn serve<T>(mut job: impl FnMut() -> Result<T>) -> Result<()> {
    answer(|| {
        let start = Instant::now();
        black_box(job()?);
        Ok(start.elapsed())
    })
}

fn answer(mut timed: impl FnMut() -> Result<Duration>) -> Result<()> {
    for _ in std::io::stdin().lines() {
        println!("{}", timed()?.as_secs_f64());
    }
    Ok(())
}

//! Follows the key of audio on standard input as it arrives:
//! `arecord -f cd | cargo run --release --example live`

use std::{error::Error, io};

use tonica::{Detector, Section, audio::Decoder};

fn main() -> Result<(), Box<dyn Error>> {
    let detector = Detector::new()?;
    let mut decoder = Decoder::from_reader(io::stdin())?;
    let first = decoder.next_chunk()?.ok_or("there is no audio")?;
    let mut live = detector.live(first.sample_rate)?;
    live.push(first.samples)?;

    let report = |section: Section| {
        println!(
            "{:.1} to {:.1} s was {}",
            section.start, section.end, section.key
        )
    };
    let mut shown = None;
    while let Some(chunk) = decoder.next_chunk()? {
        live.push(chunk.samples)?;
        live.take_finished().into_iter().for_each(report);
        if let Some(now) = live.current().filter(|now| shown != Some(now.key)) {
            println!("{:.1} s: now in {}", now.end, now.key);
            shown = Some(now.key);
        }
    }
    live.finish()?.into_iter().for_each(report);
    Ok(())
}

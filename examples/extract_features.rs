//! Prints the strongest pitch class of each second of a file:
//! `cargo run --release --example extract_features examples/piece.ogg`

use tonica::{
    PitchClass,
    audio::read_mono,
    dsp::{Cqt, CqtParams, Hop, chroma, estimate_tuning},
};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let audio = read_mono(std::env::args_os().nth(1).ok_or("name an audio file")?)?;

    let params = CqtParams::builder()
        .hop(Hop::Seconds(1.0))
        .subframes(16)
        .build()?;
    let frames = Cqt::new(params, audio.sample_rate)?.process(&audio.samples);
    let cents = estimate_tuning(frames.view(), params.axis()).unwrap_or(0.0);
    println!(
        "{} frames of {} bins, tuned {cents:+.0} cents",
        frames.nrows(),
        frames.ncols()
    );

    for (second, classes) in chroma(frames.view(), params.axis(), cents)
        .rows()
        .into_iter()
        .enumerate()
    {
        let strongest = (0..12)
            .max_by(|&a, &b| classes[a].total_cmp(&classes[b]))
            .unwrap_or(0);
        println!("{second:4} s  {}", PitchClass::new(strongest as i32));
    }
    Ok(())
}

//! Prints the keys of a file over time: `cargo run --release --example timeline -- song.mp3`

use std::{env, error::Error};

use tonica::{Detector, Section};

fn main() -> Result<(), Box<dyn Error>> {
    let path = env::args_os().nth(1).unwrap_or("examples/piece.ogg".into());
    for Section {
        start,
        end,
        key,
        confidence,
        ..
    } in Detector::new()?.detect_file(path)?.segments
    {
        println!(
            "{start:6.1} to {end:6.1} s  {key} ({}), confidence {confidence:.2}",
            key.camelot()
        );
    }
    Ok(())
}

//! Tells the key of every audio file in a folder, on all cores and with progress:
//! `cargo run --release --example folder -- ~/Music`

use std::{
    env,
    error::Error,
    io::{self, Write},
    ops::ControlFlow,
    path::PathBuf,
    thread,
};

use tonica::{
    Detector,
    audio::has_audio_extension,
    detect::{Progress, batch::map_in_order},
};
use walkdir::WalkDir;

fn main() -> Result<(), Box<dyn Error>> {
    let folder = env::args_os().nth(1).unwrap_or("examples".into());
    let mut files = Vec::new();
    for entry in WalkDir::new(folder).sort_by_file_name() {
        let entry = entry?;
        if entry.file_type().is_file() && has_audio_extension(entry.path()) {
            files.push(entry.into_path());
        }
    }

    let detector = Detector::new()?;
    let detect = |file: &PathBuf| {
        // Long mixes take a while, so they say how far they are after every ten minutes of audio.
        let mut next_report = 600.0;
        detector.detect_file_with_progress(file, |progress: Progress| {
            if let Some(fraction) = progress
                .fraction()
                .filter(|_| progress.seconds >= next_report)
            {
                eprintln!("{:3.0}% of {file:?}", 100.0 * fraction);
                next_report += 600.0;
            }
            // `ControlFlow::Break(())` would cancel this file.
            ControlFlow::Continue(())
        })
    };

    let threads = thread::available_parallelism()?.get();
    let mut done = 0;
    map_in_order(&files, threads, detect, |file, result| {
        done += 1;
        let answer = match result.map(|estimate| estimate.key) {
            Ok(Some(key)) => key.to_string(),
            Ok(None) => "no key".to_owned(),
            Err(error) => error.without_path().to_string(),
        };
        writeln!(io::stdout(), "[{done}/{}] {file:?}: {answer}", files.len())
    })?;
    Ok(())
}

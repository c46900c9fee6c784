//! Fits a key profile to labelled audio: `cargo run --release --features data --example fit_profile LABELS.csv`

use tonica::{
    audio::read_mono,
    data::{Dataset, Split},
    detect::ProfileFitter,
};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let labels = std::env::args_os().nth(1).ok_or("name a label sheet")?;
    let mut fitter = ProfileFitter::default();
    for example in Dataset::from_csv(labels)?.examples {
        if let (Some(key), None | Some(Split::Train)) = (example.key, example.split) {
            let audio = read_mono(&example.path)?;
            fitter.add(&audio.samples, audio.sample_rate, key)?;
        }
    }
    // `Detector::with_profile` takes this.
    println!("{:.3?}", fitter.profile());
    Ok(())
}

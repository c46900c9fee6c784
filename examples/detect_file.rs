//! Tells the key of a file: `cargo run --release --example detect_file examples/piece.ogg`

use tonica::Detector;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = std::env::args_os().nth(1).ok_or("name an audio file")?;
    let estimate = Detector::new()?.detect_file(path)?;
    if let Some(key) = estimate.key {
        println!(
            "{key} ({}), right with a chance of {:.0}%",
            key.camelot(),
            100.0 * estimate.confidence
        );
        println!("tuned {:+.0} cents from A = 440 Hz", estimate.tuning_cents);
        println!(
            "mixes with {}",
            key.compatible().map(|key| key.camelot()).join(", ")
        );
    }
    if let Some(reason) = estimate.reason {
        println!("no key: {reason}");
    }
    Ok(())
}

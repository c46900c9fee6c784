//! `tonica detect`: files in, keys out.

mod inputs;
mod report;

use std::{io, path::PathBuf};

use anyhow::{Result, bail, ensure};
use tonica::Notation;

pub use self::report::{Format, Report};
use crate::{
    Usage,
    batch::detect_all,
    options::{DetectorChoice, Jobs, one_of},
};

const EXAMPLES: &str = "\
Examples:
  tonica detect song.mp3
  tonica detect ~/Music --notation camelot --format csv > keys.csv
  find . -name '*.flac' -mtime -7 | tonica detect --files-from - --format json
  ffmpeg -i set.wma -t 60 -f wav - | tonica detect -";

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Audio files, folders to search, or - for audio on standard input
    #[arg(value_name = "PATH", required_unless_present = "files_from")]
    pub paths: Vec<PathBuf>,
    /// A file with one more path on each line, or - for standard input
    #[arg(long, value_name = "LIST")]
    files_from: Option<PathBuf>,
    /// How to print the results
    #[arg(short, long, value_enum, default_value = "text")]
    format: Format,
    /// How to write keys: F# minor, F#m, 11A or 4m
    #[arg(short, long, default_value = "standard", ignore_case = true)]
    #[arg(value_parser = one_of(&Notation::ALL, Notation::name))]
    notation: Notation,
    /// Add the probabilities of all 24 keys to JSON and CSV
    #[arg(long)]
    probabilities: bool,
    #[command(flatten)]
    detector: DetectorChoice,
    #[command(flatten)]
    jobs: Jobs,
}

pub fn run(args: &Args) -> Result<()> {
    if args.probabilities && args.format == Format::Text {
        bail!(Usage::new("--probabilities needs `--format json` or `--format csv`"));
    }
    args.jobs.limit_threads()?;
    let detector = args.detector.load()?;
    let inputs = inputs::gather(&args.paths, args.files_from.as_deref())?;

    let report = Report { format: args.format, notation: args.notation, probabilities: args.probabilities };
    let mut out = io::stdout().lock();
    report.write_header(&mut out)?;
    let mut failures = 0;
    detect_all(&detector, &inputs, args.jobs.count(), |path, outcome| {
        failures += usize::from(outcome.is_err());
        Ok(report.write(&mut out, path, &outcome)?)
    })?;
    ensure!(failures == 0, "{failures} of {} could not be read", inputs.len());
    Ok(())
}

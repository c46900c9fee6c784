//! `tonica features`: exports or draws the features of one file.

mod beats;
mod frames;
mod picture;
mod settings;
mod tables;

use std::path::PathBuf;

use anyhow::{Result, bail};
use clap::ValueEnum;

use self::frames::Frames;
use crate::{
    Usage,
    output::{self, File, Guard, write_file},
};

const EXAMPLES: &str = "\
Examples:
  tonica features cqt song.mp3 -o song.npy
  tonica features hpcp song.mp3 -o song.svg
  tonica features beats song.mp3 -o beats.csv
  tonica features stft song.mp3 -o song.npy --window hann --window-len 2048 --fft-len 2048
  tonica features cqt song.mp3 -o song.csv --lowest-hz 55 --octaves 5 --bins-per-octave 12 --hop 512";

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// What to compute
    kind: Kind,
    /// The audio file
    file: PathBuf,
    /// The file to write: .npy or .csv with a row for each frame, or an .svg drawing
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    #[command(flatten)]
    settings: settings::Settings,
    #[command(flatten)]
    guard: Guard,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Kind {
    /// Constant-Q magnitudes, lowest bin first
    Cqt,
    /// The 12 pitch classes from C, corrected for the recording's tuning
    Chroma,
    /// Short-time Fourier magnitudes
    Stft,
    /// The harmonic pitch class profile: 36 bins from C, from the spectrum's peaks
    Hpcp,
    /// The times of the beats. The tempo is printed
    Beats,
}

pub fn run(args: &Args) -> Result<()> {
    let extension = args
        .output
        .extension()
        .unwrap_or_default()
        .to_ascii_lowercase();
    let holds = match extension.to_str() {
        Some("npy") => output::Kind::FeatureArray,
        Some("csv") => output::Kind::FeatureTable,
        Some("svg") => output::Kind::Drawing,
        _ => bail!(Usage::new(
            "the output's name must end in .npy, .csv or .svg"
        )),
    };
    let write: fn(&mut File, &Frames) -> Result<()> = match (args.kind, holds) {
        (Kind::Beats, output::Kind::FeatureArray) => beats::write_npy,
        (Kind::Beats, output::Kind::FeatureTable) => beats::write_csv,
        (Kind::Beats, _) => beats::write_svg,
        (_, output::Kind::FeatureArray) => tables::write_npy,
        (_, output::Kind::FeatureTable) => tables::write_csv,
        _ => picture::write,
    };
    if args.file.as_os_str() == "-" {
        bail!(Usage::new(
            "features are not read from standard input; name a file"
        ));
    }
    let transform = args.settings.transform(args.kind).map_err(Usage::new)?;
    args.guard.check(&args.output, holds, [&args.file])?;
    let frames = Frames::open(&args.file, transform, args.kind == Kind::Chroma)?;
    write_file(&args.output, |out| write(out, &frames))
}

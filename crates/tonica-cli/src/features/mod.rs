//! `tonica features`: exports or draws the features of one file.

mod frames;
mod picture;
mod tables;

use std::path::PathBuf;

use anyhow::{Result, bail};
use clap::ValueEnum;
use tonica::dsp::{self, CqtParams, Hop};

use self::frames::{Frames, Kind};
use crate::{
    Usage,
    output::{File, check_writable, write_file},
};

const EXAMPLES: &str = "\
Examples:
  tonica features cqt song.mp3 -o song.npy
  tonica features chroma song.mp3 -o song.svg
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
    /// The settings to start from
    #[arg(long, value_enum, default_value = "paper")]
    preset: Preset,
    /// The centre frequency of the first bin
    #[arg(long, value_name = "HZ")]
    lowest_hz: Option<f64>,
    /// The range, in octaves
    #[arg(long, value_name = "N", conflicts_with = "bins")]
    octaves: Option<u8>,
    /// The range, in bins
    #[arg(long, value_name = "N")]
    bins: Option<u16>,
    /// The number of bins in an octave
    #[arg(long, value_name = "N")]
    bins_per_octave: Option<u16>,
    /// The distance between frames, in samples
    #[arg(long, value_name = "SAMPLES", conflicts_with = "hop_seconds")]
    hop: Option<u32>,
    /// The distance between frames, in seconds
    #[arg(long, value_name = "SECONDS")]
    hop_seconds: Option<f64>,
}

#[derive(Debug, Clone, Copy, ValueEnum)]
enum Preset {
    /// Owers and McLeod's: 6 octaves from C1, 24 bins each, 5 frames a second
    Paper,
    /// The default model's: 7 octaves from A0, 36 bins each, 5 frames a second
    Equivariant,
}

pub fn run(args: &Args) -> Result<()> {
    let extension = args.output.extension().unwrap_or_default().to_ascii_lowercase();
    let write: fn(&mut File, &Frames) -> Result<()> = match extension.to_str() {
        Some("npy") => tables::write_npy,
        Some("csv") => tables::write_csv,
        Some("svg") => picture::write,
        _ => bail!(Usage::new("the output's name must end in .npy, .csv or .svg")),
    };
    let frames = Frames { file: &args.file, kind: args.kind, params: args.params().map_err(Usage::new)? };
    check_writable(&args.output, [&args.file])?;
    write_file(&args.output, |out| write(out, &frames))
}

impl Args {
    fn params(&self) -> Result<CqtParams, dsp::Error> {
        let preset = match self.preset {
            Preset::Paper => CqtParams::paper(),
            Preset::Equivariant => CqtParams::default_model(),
        };
        let per_octave = self.bins_per_octave.map_or(preset.bins_per_octave(), usize::from);
        let octaves = self.octaves.map_or(preset.bins() / preset.bins_per_octave(), usize::from);
        preset
            .to_builder()
            .lowest_hz(self.lowest_hz.unwrap_or(preset.frequency(0)))
            .bins_per_octave(per_octave)
            .bins(self.bins.map_or(octaves * per_octave, usize::from))
            .hop(self.hop.map(Hop::Samples).or(self.hop_seconds.map(Hop::Seconds)).unwrap_or(preset.hop()))
            .build()
    }
}

//! `tonica synth`: writes labelled music.

use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use tonica::{
    data::{Dataset, Split},
    synth::{self, MidiSettings, Orchestration, Settings, Studio, Style},
    train::{Job, render},
};

use crate::{
    Usage,
    console::{note, progress_bar, show},
    options::{Jobs, one_of},
    output::{Guard, check_not_inputs},
};

const DEFAULT_COUNT: usize = 100;
const EXAMPLES: &str = "\
Examples:
  tonica synth -o pieces --count 500
  tonica synth -o dance --style house,techno --soundfont FluidR3_GM.sf2
  tonica synth -o excerpts --midi corpus/labels.csv --split train --seconds 24 --count 2000";

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A new or empty folder for the WAV files, labels.csv and segments.csv
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// The number of pieces [default: 100, or each MIDI file once]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    count: Option<u32>,
    /// The length of each piece [default: 24, or the whole MIDI file]
    #[arg(long)]
    seconds: Option<f64>,
    /// The same seed gives the same music
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// A General MIDI SoundFont (SF2 or SF3); may be repeated [default: built-in voices]
    #[arg(long, value_name = "FILE")]
    soundfont: Vec<PathBuf>,
    /// From 16000 to 192000
    #[arg(long, value_name = "HZ", default_value_t = Studio::DEFAULT_SAMPLE_RATE)]
    #[arg(value_parser = clap::value_parser!(u32).range(16_000..=192_000))]
    sample_rate: u32,
    #[command(flatten)]
    jobs: Jobs,
    #[command(flatten)]
    guard: Guard,

    /// Keep to these styles
    #[arg(
        long,
        help_heading = "Generated pieces",
        conflicts_with = "midi",
        value_delimiter = ','
    )]
    #[arg(ignore_case = true, value_parser = one_of(&Style::ALL, Style::name))]
    style: Vec<Style>,
    /// The share of pieces that change key, from 0 to 1 [default: 0.08]
    #[arg(
        long,
        help_heading = "Generated pieces",
        conflicts_with = "midi",
        value_name = "SHARE"
    )]
    key_changes: Option<f64>,
    /// The share of pieces without a key, such as drums and noise, from 0 to 1 [default: 0.04]
    #[arg(
        long,
        help_heading = "Generated pieces",
        conflicts_with = "midi",
        value_name = "SHARE"
    )]
    keyless: Option<f64>,
    /// The share of pieces with a key that are stems, such as loops, bass lines and a cappellas, from 0 to 1 [default: 0]
    #[arg(
        long,
        help_heading = "Generated pieces",
        conflicts_with = "midi",
        value_name = "SHARE"
    )]
    stems: Option<f64>,

    /// Play the MIDI files in this file,key sheet, each in a random key and on random instruments
    #[arg(long, help_heading = "MIDI files", value_name = "LABELS.csv")]
    midi: Option<PathBuf>,
    /// Play only the rows of this split: train, validation or test
    #[arg(long, help_heading = "MIDI files", requires = "midi")]
    split: Option<Split>,
    /// Keep each file's own instruments and key
    #[arg(long, help_heading = "MIDI files", requires = "midi")]
    as_written: bool,
}

pub fn run(args: &Args) -> Result<()> {
    let count = args.count.map(|count| count as usize);
    let jobs: Vec<Job> = match &args.midi {
        Some(labels) => {
            let pieces = args.midi_jobs(labels)?;
            Job::repeated(&pieces)
                .take(count.unwrap_or(pieces.len()))
                .collect()
        }
        None => {
            let settings = args.settings().map_err(Usage::new)?;
            Job::generated(&settings, args.seed)
                .take(count.unwrap_or(DEFAULT_COUNT))
                .collect()
        }
    };
    args.jobs.limit_threads()?;
    let studio = Studio::new(&args.soundfont, args.sample_rate)?;
    args.prepare_folder()?;

    let bar = progress_bar("rendering", jobs.len());
    let labels = render(&studio, &jobs, &args.output, &|event| show(&bar, event))?;
    drop(bar);
    note(format_args!(
        "wrote {} pieces, listed in {}",
        jobs.len(),
        labels.display()
    ));
    Ok(())
}

impl Args {
    /// New pieces among old ones would be a dataset that no sheet describes, so the folder must be empty.
    fn prepare_folder(&self) -> Result<()> {
        if !self.output.exists() {
            return Ok(());
        }
        let name = || self.output.display().to_string();
        let is_empty = self.output.read_dir().with_context(name)?.next().is_none();
        ensure!(
            is_empty || self.guard.force,
            "{} is not empty; choose a new folder, or add --force to replace its sheets and pieces",
            name()
        );
        let sheets = [Dataset::LABELS, Dataset::SEGMENTS].map(|sheet| self.output.join(sheet));
        check_not_inputs(&sheets, crate::dataset::sheets(self.midi.as_slice()))?;
        for sheet in sheets.iter().filter(|sheet| sheet.exists()) {
            fs::remove_file(sheet).with_context(name)?;
        }
        Ok(())
    }

    fn settings(&self) -> Result<Settings, synth::Error> {
        let mut settings = Settings::default();
        if let Some(seconds) = self.seconds {
            settings = settings.with_seconds(seconds)?;
        }
        if !self.style.is_empty() {
            settings = settings.with_styles(&self.style)?;
        }
        if let Some(share) = self.key_changes {
            settings = settings.with_key_change_share(share)?;
        }
        if let Some(share) = self.stems {
            settings = settings.with_stem_share(share)?;
        }
        if let Some(share) = self.keyless {
            settings = settings.with_keyless_share(share)?;
        }
        Ok(settings)
    }

    fn midi_jobs(&self, labels: &Path) -> Result<Vec<Job>> {
        let mut settings = MidiSettings::default();
        if let Some(seconds) = self.seconds {
            settings = settings.with_excerpt(seconds).map_err(Usage::new)?;
        }
        if self.as_written {
            settings = settings
                .with_transposition(0)?
                .with_orchestration(Orchestration::AsWritten);
        }
        let sheet = Dataset::sheet_at(labels).with_context(|| {
            format!(
                "{} holds no labels.csv; give a file,key sheet",
                labels.display()
            )
        })?;
        let mut jobs = Job::midi(&sheet, &settings, self.seed)?;
        jobs.retain(|job| self.split.is_none() || job.split == self.split);
        let place = self
            .split
            .map(|split| format!(" in the split `{split}`"))
            .unwrap_or_default();
        ensure!(
            !jobs.is_empty(),
            "{} lists no file with a key{place}",
            sheet.display()
        );
        Ok(jobs)
    }
}

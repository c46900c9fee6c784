//! `tonica dataset`, and the opening of datasets for every command.

mod balance;
mod stats;

use std::path::PathBuf;

use anyhow::{Result, bail};
use tonica::data::{Dataset, Example};

pub use self::stats::Stats;
use crate::console::note;

pub const HELP: &str = "A file,key sheet, a folder with a labels.csv, a folder of folders named by key, or \
    KIND:DIR for gtzan, giantsteps, giantsteps-mtg, beatport, msd, fmak, isophonics, jams or pop909";
const MOST_NAMED: usize = 20;

#[derive(Debug, clap::Subcommand)]
pub enum Command {
    /// Count the keys and modes of datasets. No audio is needed
    Stats(stats::Args),
    /// Show the transposed copies that would balance the keys. No audio is needed
    Balance(balance::Args),
}

pub fn run(command: &Command) -> Result<()> {
    match command {
        Command::Stats(args) => stats::run(args),
        Command::Balance(args) => balance::run(args),
    }
}

/// Joins the datasets, and tells what their readers left out. Examples whose sheet names no dataset are put
/// under the argument that they came from.
pub fn open(paths: &[PathBuf]) -> Result<Dataset> {
    let mut datasets = Vec::new();
    for path in paths {
        let mut dataset = Dataset::open(path)?;
        for example in &mut dataset.examples {
            example
                .dataset
                .get_or_insert_with(|| path.display().to_string());
        }
        let reasons: Vec<_> = dataset
            .skipped_by_reason()
            .iter()
            .map(|(why, count)| format!("{count} ({why})"))
            .collect();
        if !reasons.is_empty() {
            note(format_args!(
                "note: {}: skipped {}",
                path.display(),
                reasons.join(", ")
            ));
        }
        datasets.push(dataset);
    }
    Ok(Dataset::concat(datasets)?)
}

/// The label sheets among the datasets, which no output may replace.
pub fn sheets(paths: &[PathBuf]) -> impl Iterator<Item = PathBuf> {
    let sheets = paths.iter().filter_map(|path| Dataset::sheet_at(path));
    sheets.flat_map(|sheet| [sheet.with_file_name(Dataset::SEGMENTS), sheet])
}

/// The sheets and the audio of the datasets, which no output may replace.
pub fn files(paths: &[PathBuf], examples: &[Example]) -> impl Iterator<Item = PathBuf> {
    sheets(paths).chain(examples.iter().map(|example| example.path.clone()))
}

/// Names the audio that is missing. Its examples are then an error, unless they may be left out.
pub fn check_audio(dataset: &mut Dataset, skip_missing: bool) -> Result<()> {
    let missing = dataset.missing_audio();
    for example in missing.iter().take(MOST_NAMED) {
        note(format_args!(
            "warning: missing audio: {}",
            example.path.display()
        ));
    }
    if !missing.is_empty() {
        let problem = format!(
            "{} of the {} labelled files are missing",
            missing.len(),
            dataset.examples.len()
        );
        if !skip_missing {
            bail!(
                "{problem} (`tonica dataset stats --list` names them all); mend that, or add --skip-missing"
            );
        }
        note(format_args!("warning: {problem}, and are left out"));
        dataset.examples.retain(|example| example.path.exists());
    }
    Ok(())
}

//! `tonica detect`: files in, keys out.

pub mod inputs;
mod plot;
mod report;
mod resume;
mod timeline;

use std::{
    io::{self, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail, ensure};
use tonica::{Detector, Notation};

pub use self::report::{Format, Report};
use crate::{
    Usage,
    batch::{Input, detect_all},
    options::{Changes, DetectorChoice, Jobs, one_of},
    output::{Guard, Kind},
};

const EXAMPLES: &str = "\
Examples:
  tonica detect song.mp3
  tonica detect ~/Music --notation camelot --format csv > keys.csv
  tonica detect song.mp3 --changes --plot song.svg
  tonica detect ~/Music --resume keys.csv
  find . -name '*.flac' -mtime -7 | tonica detect --files-from - --format json
  ffmpeg -i set.wma -t 60 -f wav - | tonica detect -";

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Audio files, folders to search, or - for audio on standard input
    #[arg(value_name = "PATH", required_unless_present_any = ["files_from", "file"])]
    pub paths: Vec<PathBuf>,
    /// A file with one more path on each line, or - for standard input
    #[arg(long, value_name = "LIST")]
    files_from: Option<PathBuf>,
    /// Print only this file's key, as F#m, or nothing if it has none. The keyfinder plugin of beets calls this
    #[arg(short, long, value_name = "PATH")]
    #[arg(conflicts_with_all = ["paths", "files_from", "format", "resume", "notation", "probabilities", "plot", "changes"])]
    file: Option<PathBuf>,
    /// How to print the results [default: text, or by the name after --resume]
    #[arg(long, value_enum)]
    format: Option<Format>,
    /// Add the results to this file, and skip the files that it already has results for
    #[arg(long, value_name = "RESULTS", conflicts_with = "plot")]
    resume: Option<PathBuf>,
    /// How to write keys: F# minor, F#m, 11A or 4m
    #[arg(short, long, default_value = "standard", ignore_case = true)]
    #[arg(value_parser = one_of(&Notation::ALL, Notation::name))]
    notation: Notation,
    /// Add the probabilities of all 24 keys to JSON and CSV
    #[arg(long)]
    probabilities: bool,
    /// Draw the one file's chroma, key probabilities and segments
    #[arg(long, value_name = "F.svg")]
    plot: Option<PathBuf>,
    #[command(flatten)]
    detector: DetectorChoice,
    #[command(flatten)]
    jobs: Jobs,
    #[command(flatten)]
    changes: Changes,
    #[command(flatten)]
    guard: Guard,
}

pub fn run(args: &Args) -> Result<()> {
    args.jobs.limit_threads()?;
    let mut detector = args.changes.apply(args.detector.load()?)?;
    if let Some(path) = &args.file {
        return print_bare_key(&detector, path, args.jobs.count());
    }
    let mut inputs = inputs::gather(&args.paths, args.files_from.as_deref())?;
    args.check(&inputs)?;
    if args.plot.is_some() {
        detector = detector.keeping_steps();
    }

    let Args {
        notation,
        probabilities,
        ..
    } = *args;
    let report = Report {
        format: args.format(),
        notation,
        probabilities,
        changes: args.changes.wanted,
    };
    let mut out: Box<dyn Write> = match &args.resume {
        Some(results) => Box::new(resume::open(results, args.guard, &report, &mut inputs)?),
        None => {
            report.write_header(&mut io::stdout())?;
            Box::new(io::stdout().lock())
        }
    };
    let mut failures = 0;
    detect_all(&detector, &inputs, args.jobs.count(), |path, outcome| {
        failures += usize::from(outcome.is_err());
        for (svg, estimate) in args.plot.iter().zip(&outcome) {
            plot::write(svg, path, estimate, notation)?;
        }
        // In one write, so that a kill leaves whole records.
        let mut record = Vec::new();
        report.write(&mut record, path, &outcome)?;
        Ok(out.write_all(&record)?)
    })?;
    ensure!(
        failures == 0,
        "{failures} of {} could not be read",
        inputs.len()
    );
    Ok(())
}

fn print_bare_key(detector: &Detector, path: &Path, jobs: usize) -> Result<()> {
    detect_all(
        detector,
        &[Input::File(path.to_owned())],
        jobs,
        |_, outcome| {
            let key = outcome.ok().context("the file could not be read")?.key;
            Ok(key
                .iter()
                .try_for_each(|key| writeln!(io::stdout(), "{}", key.name(Notation::Short)))?)
        },
    )
}

impl Args {
    fn format(&self) -> Format {
        let extension = self
            .resume
            .as_deref()
            .and_then(Path::extension)
            .unwrap_or_default()
            .to_ascii_lowercase();
        self.format.unwrap_or(match extension.to_str() {
            Some("csv") => Format::Csv,
            Some("json" | "jsonl" | "ndjson") => Format::Json,
            _ => Format::Text,
        })
    }

    fn check(&self, inputs: &[Input]) -> Result<()> {
        let has_room =
            self.format() == Format::Json || (self.format() == Format::Csv && !self.changes.wanted);
        if self.probabilities && !has_room {
            bail!(Usage::new(
                "--probabilities needs `--format json`, or `--format csv` without --changes"
            ));
        }
        if self.format() == Format::Lab && inputs.len() > 1 {
            bail!(Usage::new(
                "a .lab file holds one timeline; give one file, or use `--format csv`"
            ));
        }
        let Some(plot) = &self.plot else {
            return Ok(());
        };
        if !matches!(inputs, [Input::File(_)]) {
            bail!(Usage::new(
                "--plot draws one file; give one, and not standard input"
            ));
        }
        if plot
            .extension()
            .is_none_or(|extension| !extension.eq_ignore_ascii_case("svg"))
        {
            bail!(Usage::new("the name after --plot must end in .svg"));
        }
        let read = inputs
            .iter()
            .map(Input::path)
            .chain(self.files_from.as_deref());
        self.guard
            .check(plot, Kind::Drawing, read.chain([self.detector.path()]))
    }
}

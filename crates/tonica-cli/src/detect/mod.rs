//! `tonica detect`: files in, keys out.

pub mod inputs;
mod plot;
mod resume;

use std::{
    io::{self, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail, ensure};
use tonica::{
    Detector, Notation,
    library::{Found, Method},
};

use crate::{
    Usage,
    batch::{Input, detect_all},
    console::note,
    options::{Changes, DetectorChoice, Jobs, Part, one_of},
    output::{Guard, Kind, check_not_inputs},
};
pub use tonica::library::{Format, Report};

const EXAMPLES: &str = "\
Examples:
  tonica detect song.mp3
  tonica detect ~/Music --notation camelot --format csv > keys.csv
  tonica detect song.mp3 --changes --plot song.svg
  tonica detect set.mp3 --start 12:30 --end 16:00
  tonica detect ~/Music --resume keys.csv
  find . -name '*.flac' -mtime -7 | tonica detect --files-from - --format json
  ffmpeg -i set.wma -t 60 -f wav - | tonica detect -";

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Audio files, folders to search, M3U playlists, or - for audio on standard input
    #[arg(value_name = "PATH", required_unless_present_any = ["files_from", "file"])]
    pub paths: Vec<PathBuf>,
    /// A file with one more path on each line, or - for standard input
    #[arg(long, value_name = "LIST")]
    files_from: Option<PathBuf>,
    /// Print only this file's key, as F#m, or nothing if it has none. The keyfinder plugin of beets calls this
    #[arg(short, long, value_name = "PATH")]
    #[arg(conflicts_with_all = ["paths", "files_from", "format", "resume", "notation", "probabilities", "plot", "changes"])]
    file: Option<PathBuf>,
    /// How to print the results; lab is one file's timeline [default: text, or by the name after --resume]
    #[arg(long, value_parser = one_of(Format::ALL, Format::name))]
    format: Option<Format>,
    /// Keep the results in this file current: analyse only what is new or has changed
    #[arg(long, value_name = "RESULTS", conflicts_with = "plot")]
    resume: Option<PathBuf>,
    /// Replace the results that another model or other options made. Keys that you corrected stay
    #[arg(long, alias = "reanalyze", requires = "resume")]
    reanalyse: bool,
    /// How to write keys: F# minor, F#m, 11A, 4m or F#:minor
    #[arg(short, long, default_value = "standard", ignore_case = true)]
    #[arg(value_parser = one_of(&Notation::ALL, Notation::name))]
    notation: Notation,
    /// Add the probabilities of all 24 keys to JSON and CSV
    #[arg(long)]
    probabilities: bool,
    /// Give the probabilities of all 24 keys for each step of about a second, in JSON or CSV
    #[arg(long, conflicts_with_all = ["resume", "file"])]
    steps: bool,
    /// Draw the one file's chroma, key probabilities and segments
    #[arg(long, value_name = "F.svg")]
    plot: Option<PathBuf>,
    #[command(flatten)]
    part: Part,
    #[command(flatten)]
    detector: DetectorChoice,
    #[command(flatten)]
    jobs: Jobs,
    #[command(flatten)]
    guard: Guard,
    #[command(flatten)]
    changes: Changes,
}

pub fn run(args: &Args) -> Result<()> {
    args.jobs.limit_threads()?;
    let detector = args.part.apply(args.detector.load()?)?;
    let mut detector = args.changes.apply(detector)?;
    if let Some(path) = &args.file {
        return print_bare_key(&detector, path, args.jobs.count());
    }
    let report = args.report()?;
    if let Some(results) = &args.resume {
        return args.keep_current(results, report, &detector);
    }
    let inputs = inputs::gather(&args.paths, args.files_from.as_deref())?;
    args.check(&inputs)?;
    if args.plot.is_some() || args.steps {
        detector = detector.keeping_steps();
    }
    if args.plot.is_some() {
        detector = detector.keeping_chroma();
    }

    let mut out = io::stdout().lock();
    report.write_header(&mut out)?;
    let mut failures = 0;
    detect_all(&detector, &inputs, args.jobs.count(), |path, outcome| {
        failures += usize::from(outcome.is_err());
        if let (Some(svg), Ok(estimate)) = (&args.plot, &outcome) {
            plot::write(svg, path, estimate, args.notation)?;
        }
        // In one write, so that a kill leaves whole records.
        let mut record = Vec::new();
        report.write(&mut record, path, &outcome)?;
        out.write_all(&record)?;
        if let Some(hint) = outcome.ok().and_then(|estimate| report.hint(&estimate)) {
            let path = path.display();
            note(format!(
                "note: {path} changes key, and {hint}; see --changes"
            ));
        }
        Ok(())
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
            if let Some(key) = key {
                writeln!(io::stdout(), "{}", key.name(Notation::Short))?;
            }
            Ok(())
        },
    )
}

impl Args {
    fn report(&self) -> Result<Report> {
        let by_name = self.resume.as_deref().map(Format::for_results);
        let mut report = Report::new(self.format.or(by_name).unwrap_or(Format::Text));
        report.notation = self.notation;
        report.probabilities = self.probabilities;
        report.changes = self.changes.wanted;
        report.steps = self.steps;
        let has_room_for_steps = report.format == Format::Json
            || (report.format == Format::Csv && !report.changes && !report.probabilities);
        if report.steps && !has_room_for_steps {
            bail!(Usage::new(
                "--steps needs `--format json`, or `--format csv` without --changes and --probabilities"
            ));
        }
        let has_room =
            report.format == Format::Json || (report.format == Format::Csv && !report.changes);
        if report.probabilities && !has_room {
            bail!(Usage::new(
                "--probabilities needs `--format json`, or `--format csv` without --changes"
            ));
        }
        Ok(report)
    }

    fn keep_current(&self, path: &Path, report: Report, detector: &Detector) -> Result<()> {
        if report.format == Format::Lab || inputs::names_stdin(&self.paths) {
            bail!(Usage::new(
                "--resume takes named files, and the formats text, json and csv"
            ));
        }
        let search = inputs::search(&self.paths, self.files_from.as_deref())?;
        check_not_inputs([path], self.named_files())?;
        // Without --force, audio is refused as a file of another kind, at no cost for each of many files.
        if self.guard.force {
            check_not_inputs([path], search.found.iter().map(Found::path))?;
        }
        self.guard.check_place(path)?;
        let method = self
            .changes
            .describe(Method::of_model(self.detector.path())?);
        let method = self.part.describe(method);
        let results = resume::open(path, report, method, self.guard.force)?;
        resume::update(
            results.reanalysing(self.reanalyse),
            &search,
            detector,
            self.jobs.count(),
        )
    }

    /// What the arguments name to be read.
    fn named_files(&self) -> impl Iterator<Item = &Path> {
        let paths = self.paths.iter().chain(&self.files_from);
        paths.map(PathBuf::as_path).chain([self.detector.path()])
    }

    fn check(&self, inputs: &[Input]) -> Result<()> {
        if self.format == Some(Format::Lab) && inputs.len() > 1 {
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
        let read = inputs.iter().map(Input::path).chain(self.named_files());
        self.guard.check(plot, Kind::Drawing, read)
    }
}

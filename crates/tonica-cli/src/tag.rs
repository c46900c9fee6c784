//! `tonica tag`: writes the key into files' tags.

use std::{
    collections::{HashMap, HashSet},
    io::{self, Write},
    path::{Path, PathBuf},
};

use anyhow::{Result, anyhow, bail, ensure};
use serde_json::json;
use tonica::{
    Notation,
    audio::Warning,
    library::{is_outdated, read_key_sheet},
    tags::{Action, Answer, Outcome, Policy},
};

use crate::{
    Usage,
    batch::{Input, for_batch, in_order, tell_trouble},
    console::{note, path_text, printable},
    detect::inputs::gather,
    interrupt::Interrupt,
    options::{DetectorChoice, Jobs, Part, TableFormat, one_of},
    output::{rounded, write_json_line},
};

const EXAMPLES: &str = "\
Examples:
  tonica tag ~/Music --dry-run
  tonica tag ~/Music
  tonica tag song.mp3 --overwrite --notation camelot
  tonica tag --from keys.csv
  tonica tag ~/Music --renotate --notation camelot

Each line has the file, what was done, the old key, the new key and its confidence. Files that have a key are not
analysed unless --overwrite is given, so a run that was stopped goes on quickly when it is started again.";

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Audio files, playlists, or folders to search
    #[arg(value_name = "PATH", required_unless_present_any = ["files_from", "from"])]
    paths: Vec<PathBuf>,
    /// A file with one more path on each line, or - for standard input
    #[arg(long, value_name = "LIST")]
    files_from: Option<PathBuf>,
    /// Analyse nothing, and write the keys of this CSV sheet into the files that it names
    #[arg(long, value_name = "SHEET", conflicts_with_all = ["paths", "files_from", "model", "start", "end"])]
    from: Option<PathBuf>,
    /// Take only the sheet's keys that you typed or corrected
    #[arg(long, requires = "from", conflicts_with_all = ["paths", "files_from"])]
    only_corrected: bool,
    /// Analyse nothing, and spell the keys that files have in --notation
    #[arg(long, conflicts_with_all = ["from", "overwrite", "min_confidence", "model", "start", "end"])]
    renotate: bool,
    /// Show the old and the new keys, and change nothing
    #[arg(long)]
    dry_run: bool,
    /// Replace the keys that files already have
    #[arg(long)]
    overwrite: bool,
    /// Write no key whose confidence is below this, from 0 to 1
    #[arg(long, value_name = "P", value_parser = chance)]
    #[arg(default_value_t = Policy::default().min_confidence)]
    min_confidence: f32,
    /// How to write keys: F#m (which ID3 asks for), 11A, 4m or F# minor
    #[arg(short, long, default_value = "short", ignore_case = true)]
    #[arg(value_parser = one_of(&Notation::ALL, Notation::name))]
    notation: Notation,
    /// How to print what was done
    #[arg(long, value_enum, default_value = "text")]
    format: TableFormat,
    #[command(flatten)]
    part: Part,
    #[command(flatten)]
    detector: DetectorChoice,
    #[command(flatten)]
    jobs: Jobs,
}

fn chance(text: &str) -> Result<f32, &'static str> {
    let number = text.parse().ok();
    number
        .filter(|number| (0.0..=1.0).contains(number))
        .ok_or("give a number from 0 to 1, such as 0.5")
}

pub fn run(args: &Args) -> Result<()> {
    let mut policy = Policy::default();
    policy.notation = args.notation;
    policy.overwrite = args.overwrite;
    policy.min_confidence = args.min_confidence;
    policy.dry_run = args.dry_run;

    if let Some(sheet) = &args.from {
        return args.tag_from_sheet(sheet, policy);
    }
    let inputs = args.inputs()?;
    if args.renotate {
        return args.tag_all(&inputs, |input, _| Ok(policy.renotate(input.path())?));
    }
    args.jobs.limit_threads()?;
    let detector = args.part.apply(args.detector.load()?)?;
    let detector = for_batch(&detector, &inputs, args.jobs.count());
    args.tag_all(&inputs, |input, warnings| {
        policy.tag(input.path(), || {
            let estimate = input.detect(&detector).map_err(|cause| anyhow!(cause))?;
            *warnings = estimate.warnings;
            Ok(Answer {
                key: estimate.key,
                confidence: Some(estimate.confidence),
            })
        })
    })
}

impl Args {
    fn inputs(&self) -> Result<Vec<Input>> {
        let mut inputs = gather(&self.paths, self.files_from.as_deref())?;
        if inputs.iter().any(|input| matches!(input, Input::Stdin)) {
            bail!(Usage::new("standard input has no tags; name files"));
        }
        // Two threads must not rewrite one file, which a link or a repeated path would lead to.
        let mut seen = HashSet::new();
        inputs.retain(|input| {
            let real_path = input.path().canonicalize();
            real_path.map_or(true, |real_path| seen.insert(real_path))
        });
        Ok(inputs)
    }

    fn tag_from_sheet(&self, path: &Path, policy: Policy) -> Result<()> {
        let mut sheet = read_key_sheet(path)?;
        if self.only_corrected {
            sheet.keys.retain(|row| row.is_corrected());
            if sheet.keys.is_empty() {
                note("note: the sheet has no corrected key");
            }
        } else if sheet.empty_rows > 0 {
            let count = sheet.empty_rows;
            note(format_args!(
                "note: rows left out for an empty key: {count}"
            ));
        }
        let rows: HashMap<_, _> = sheet.keys.iter().map(|row| (&*row.path, row)).collect();
        let paths = sheet.keys.iter().map(|row| row.path.clone());
        let inputs: Vec<_> = paths.map(Input::File).collect();
        self.tag_all(&inputs, |input, _| {
            let row = rows[input.path()];
            policy.tag(&row.path, || {
                ensure!(
                    !is_outdated(row),
                    "the file has changed since it was analysed; run --resume again first"
                );
                Ok(Answer {
                    key: row.key,
                    confidence: row.confidence,
                })
            })
        })
    }

    /// Runs `tag` on every input, and prints what it did. It is given a place for the decoder's warnings.
    fn tag_all(
        &self,
        inputs: &[Input],
        tag: impl Fn(&Input, &mut Vec<Warning>) -> Result<Outcome> + Sync,
    ) -> Result<()> {
        let interrupt = Interrupt::watch()?;
        let work = |input: &Input| {
            let mut warnings = Vec::new();
            let outcome = match input {
                _ if interrupt.has_come() => return None,
                Input::Failed(_, cause) => Err(cause.clone()),
                _ => tag(input, &mut warnings).map_err(|error| error.to_string()),
            };
            Some((outcome, warnings))
        };
        let mut out = io::stdout().lock();
        let mut actions = Vec::new();
        in_order("tagging", inputs, self.jobs.count(), work, |path, done| {
            let Some((outcome, warnings)) = done else {
                return Ok(());
            };
            tell_trouble(path, outcome.as_ref().map(|_| &warnings[..]));
            actions.extend(outcome.iter().map(|outcome| outcome.action));
            match self.print(&mut out, path, &outcome) {
                // The job is the tags and not the list, so it goes on when nobody reads.
                Err(error) if error.kind() == io::ErrorKind::BrokenPipe && !self.dry_run => Ok(()),
                printed => Ok(printed?),
            }
        })?;
        interrupt.obey()?;
        self.sum_up(&actions, inputs.len())
    }

    fn sum_up(&self, actions: &[Action], total: usize) -> Result<()> {
        let count = |action| actions.iter().filter(|&&done| done == action).count();
        let kept = count(Action::Kept) + count(Action::Copied);
        if kept > 0 && !self.renotate {
            let narrower = match self.from {
                Some(_) if !self.only_corrected => {
                    ", and with --only-corrected just by your corrections"
                }
                _ => "",
            };
            note(format_args!(
                "note: {kept} of {total} had a key already; --overwrite replaces it{narrower}"
            ));
        }
        let unsure = count(Action::Unsure);
        if unsure > 0 {
            note(format_args!(
                "note: {unsure} of {total} had too low a confidence to be written; --min-confidence 0 writes them"
            ));
        }
        let failures = total - actions.len();
        ensure!(
            failures == 0,
            "{failures} of {total} could not be tagged, and are as they were"
        );
        Ok(())
    }

    fn print(
        &self,
        out: &mut impl Write,
        path: &Path,
        outcome: &Result<Outcome, String>,
    ) -> io::Result<()> {
        let path = path_text(path);
        let outcome = match (outcome, self.format) {
            (Ok(outcome), _) => outcome,
            // The error is on standard error already.
            (Err(_), TableFormat::Text) => return Ok(()),
            (Err(error), TableFormat::Json) => {
                return write_json_line(out, &json!({"path": path, "error": error}));
            }
        };
        let action = outcome.action.name(self.dry_run);
        let old = outcome.old.as_ref().map(|tag| tag.text.clone());
        let new = outcome.new.map(|key| key.name(self.notation));
        if self.format == TableFormat::Json {
            let confidence = outcome.confidence.map(|chance| rounded(chance, 3));
            let record = json!({
                "path": path, "action": action, "old": old, "new": new, "confidence": confidence
            });
            return write_json_line(out, &record);
        }
        let confidence = outcome
            .confidence
            .map(|chance| format!("{:.0}%", 100.0 * chance));
        let cells = [Some(path), Some(action.to_owned()), old, new, confidence];
        let cells = cells.map(|cell| printable(cell.as_deref().unwrap_or("-")));
        writeln!(out, "{}", cells.join("\t"))
    }
}

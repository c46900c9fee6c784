//! `tonica tag`: writes the key into files' tags.

use std::{
    collections::HashSet,
    io::{self, Write},
    path::{Path, PathBuf},
};

use anyhow::{Result, bail, ensure};
use serde_json::json;
use tonica::{
    Detector, Notation,
    audio::Warning,
    tags::{check_writable, read_key, write_key},
};

use crate::{
    Usage,
    batch::{Input, for_batch, in_order, tell_trouble},
    console::{note, path_text, printable},
    detect::inputs::gather,
    options::{DetectorChoice, Jobs, TableFormat, one_of},
    output::write_json_line,
};

const EXAMPLES: &str = "\
Examples:
  tonica tag ~/Music --dry-run
  tonica tag ~/Music
  tonica tag song.mp3 --overwrite --notation camelot

Each line has the file, what was done, the old key and the new. Files that have a key are not analysed unless
--overwrite is given, so a run that was stopped goes on quickly when it is started again.";

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Audio files, or folders to search
    #[arg(value_name = "PATH", required_unless_present = "files_from")]
    paths: Vec<PathBuf>,
    /// A file with one more path on each line, or - for standard input
    #[arg(long, value_name = "LIST")]
    files_from: Option<PathBuf>,
    /// Show the old and the new keys, and change nothing
    #[arg(long)]
    dry_run: bool,
    /// Replace the keys that files already have
    #[arg(long)]
    overwrite: bool,
    /// How to write keys: F#m (which ID3 asks for), 11A, 4m or F# minor
    #[arg(short, long, default_value = "short", ignore_case = true)]
    #[arg(value_parser = one_of(&Notation::ALL, Notation::name))]
    notation: Notation,
    /// How to print what was done
    #[arg(long, value_enum, default_value = "text")]
    format: TableFormat,
    #[command(flatten)]
    detector: DetectorChoice,
    #[command(flatten)]
    jobs: Jobs,
}

/// What became of one file.
struct Tagged {
    action: &'static str,
    old: Option<String>,
    new: Option<String>,
    warnings: Vec<Warning>,
}

pub fn run(args: &Args) -> Result<()> {
    let mut inputs = gather(&args.paths, args.files_from.as_deref())?;
    if inputs.iter().any(|input| matches!(input, Input::Stdin)) {
        bail!(Usage::new("standard input has no tags; name files"));
    }
    // Two threads must not rewrite one file, which a link or a repeated path would lead to.
    let mut seen = HashSet::new();
    inputs.retain(|input| {
        input
            .path()
            .canonicalize()
            .map_or(true, |real| seen.insert(real))
    });
    args.jobs.limit_threads()?;
    let detector = for_batch(&args.detector.load()?, &inputs, args.jobs.count());

    let (mut failures, mut kept, mut out) = (0, 0, io::stdout().lock());
    in_order(
        "tagging",
        &inputs,
        args.jobs.count(),
        |input| args.tag(input, &detector),
        |path, outcome| {
            tell_trouble(path, outcome.as_ref().map(|tagged| &tagged.warnings[..]));
            failures += usize::from(outcome.is_err());
            kept += usize::from(outcome.as_ref().is_ok_and(|tagged| tagged.action == "kept"));
            match args.write(&mut out, path, &outcome) {
                // The job is the tags and not the list, so it goes on when nobody reads.
                Err(error) if error.kind() == io::ErrorKind::BrokenPipe && !args.dry_run => Ok(()),
                written => Ok(written?),
            }
        },
    )?;
    if kept > 0 {
        note(format_args!(
            "note: {kept} of {} had a key already; --overwrite replaces it",
            inputs.len()
        ));
    }
    ensure!(
        failures == 0,
        "{failures} of {} could not be tagged, and are as they were",
        inputs.len()
    );
    Ok(())
}

impl Args {
    fn tag(&self, input: &Input, detector: &Detector) -> Result<Tagged, String> {
        let old = match input {
            Input::Failed(_, cause) => return Err(cause.clone()),
            _ => read_key(input.path())
                .map_err(|error| error.to_string())?
                .map(|tag| tag.text),
        };
        let keeps = old.is_some() && !self.overwrite;
        // A dry run shows what the model would say even of a file that keeps its key.
        if keeps && !self.dry_run {
            return Ok(Tagged {
                action: "kept",
                old,
                new: None,
                warnings: Vec::new(),
            });
        }
        let estimate = input.detect(detector)?;
        let new = estimate.key.map(|key| key.name(self.notation));
        let action = match estimate.key {
            _ if keeps => "kept",
            None => "no key",
            Some(_) if self.dry_run => {
                check_writable(input.path()).map_err(|error| error.to_string())?;
                "would write"
            }
            Some(key) => {
                write_key(input.path(), key, self.notation).map_err(|error| error.to_string())?;
                "written"
            }
        };
        Ok(Tagged {
            action,
            old,
            new,
            warnings: estimate.warnings,
        })
    }

    fn write(
        &self,
        out: &mut impl Write,
        path: &Path,
        outcome: &Result<Tagged, String>,
    ) -> io::Result<()> {
        let path = path_text(path);
        match (self.format, outcome) {
            (
                TableFormat::Text,
                Ok(Tagged {
                    action, old, new, ..
                }),
            ) => {
                let [old, new] = [old, new].map(|key| printable(key.as_deref().unwrap_or("-")));
                writeln!(out, "{}\t{action}\t{old}\t{new}", printable(&path))
            }
            (TableFormat::Text, Err(_)) => Ok(()),
            (
                TableFormat::Json,
                Ok(Tagged {
                    action, old, new, ..
                }),
            ) => write_json_line(
                out,
                &json!({"path": path, "action": action, "old": old, "new": new}),
            ),
            (TableFormat::Json, Err(error)) => {
                write_json_line(out, &json!({"path": path, "error": error}))
            }
        }
    }
}

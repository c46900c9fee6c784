//! `tonica eval`: scores answers against labels.

mod answers;
pub mod report;
mod scores;
mod table;
mod timelines;

use std::{
    ffi::OsString,
    io::{self, Write},
    path::PathBuf,
};

use anyhow::{Result, bail, ensure};
use clap::ValueEnum;
use tonica::{
    data::{Dataset, Example, Split},
    mirex::{self, Scorer},
};

pub use self::answers::System;
use self::{scores::Scores, timelines::Timelines};
use crate::{
    Usage,
    console::note,
    dataset,
    options::{Changes, DEFAULT_MODEL, Device, Jobs, MODEL_HELP, TableFormat},
    output::{Guard, Kind, create_folder, write_json_line},
};

const EXAMPLES: &str = "\
Examples:
  tonica eval labels.csv
  tonica eval labels.csv --model mine.safetensors --split test --format json
  tonica eval labels.csv --predictions other-tool.csv
  tonica eval labels.csv --against other-tool.csv --save-predictions ours.csv
  tonica eval gtzan:GTZAN giantsteps:GiantSteps -m om1 -m om2 -m om3 --report report
  tonica eval segments.csv --changes";

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[arg(value_name = "DATASET", required = true, help = dataset::HELP)]
    datasets: Vec<PathBuf>,
    #[arg(short, long, help = format!("{MODEL_HELP}; may be repeated [default: {DEFAULT_MODEL}]"))]
    model: Vec<OsString>,
    /// Score the answers in this file,key or file,start,end,key sheet, and read no audio; may be repeated
    #[arg(long, value_name = "CSV")]
    predictions: Vec<PathBuf>,
    /// Compare, file by file, with the answers in this sheet
    #[arg(long, value_name = "CSV")]
    against: Option<PathBuf>,
    /// Keep the answers of the one model in this sheet
    #[arg(long, value_name = "CSV")]
    save_predictions: Option<PathBuf>,
    /// Write tables and figures to this folder, with an index.html
    #[arg(long, value_name = "DIR")]
    report: Option<PathBuf>,
    /// Which fifths earn half a point: both as in MIREX, or above as in mir_eval
    #[arg(long, value_enum, default_value = "both")]
    fifths: Fifths,
    /// Score only the rows of this split: train, validation or test
    #[arg(long)]
    split: Option<Split>,
    /// Leave out the files that are unreadable or have no prediction, and score the rest
    #[arg(long)]
    skip_missing: bool,
    /// How to print the scores
    #[arg(long, value_enum, default_value = "text")]
    format: TableFormat,
    /// Where a neural model runs
    #[arg(long, value_enum, default_value = "cpu")]
    device: Device,
    #[command(flatten)]
    jobs: Jobs,
    #[command(flatten)]
    changes: Changes,
    #[command(flatten)]
    guard: Guard,
}

#[derive(Debug, Clone, Copy, ValueEnum)]
enum Fifths {
    Both,
    Above,
}

pub fn run(args: &Args) -> Result<()> {
    let labels = dataset::open(&args.datasets)?;
    let mut examples: Vec<Example> = labels
        .examples
        .iter()
        .filter(|it| args.wants(it))
        .cloned()
        .collect();
    args.check(&labels, &examples)?;
    let from_sheet =
        |sheet: &PathBuf| System::from_sheet(sheet, &labels, |example| args.wants(example));
    let mut rival = args.against.as_ref().map(from_sheet).transpose()?;
    let mut systems = args
        .predictions
        .iter()
        .map(from_sheet)
        .collect::<Result<Vec<_>>>()?;
    args.jobs.limit_threads()?;
    let load = |model| args.changes.apply(args.device.detector(model)?);
    let (models, save) = (
        args.models(),
        args.save_predictions
            .as_deref()
            .zip(Some(args.changes.wanted)),
    );
    for (model, detector) in models.iter().zip(
        models
            .iter()
            .map(|it| load(it))
            .collect::<Result<Vec<_>>>()?,
    ) {
        systems.push(System::from_model(
            &model.to_string_lossy(),
            &detector,
            &examples,
            args.jobs.count(),
            save,
        )?);
    }
    let skipped = answers::keep_answered(
        &mut examples,
        systems.iter_mut().chain(&mut rival).collect(),
    );
    args.check_skipped(examples.len(), skipped)?;

    let fifths = match args.fifths {
        Fifths::Both => mirex::Fifths::Both,
        Fifths::Above => mirex::Fifths::Above,
    };
    let scorer = Scorer {
        fifths,
        ..Scorer::default()
    };
    if let Some(folder) = &args.report {
        report::write(folder, &examples, &systems, scorer)?;
    }
    let mut out = io::stdout().lock();
    for (index, system) in systems.iter().enumerate() {
        let mut scores = Scores::new(scorer, &examples, system, rival.as_ref(), skipped)?;
        if args.changes.wanted {
            scores.changes = Some(Timelines::new(
                &examples,
                &labels.timelines,
                system,
                fifths,
            )?);
        }
        match args.format {
            TableFormat::Text => {
                write!(out, "{}", if index > 0 { "\n" } else { "" })?;
                table::write(&mut out, &scores)?;
            }
            TableFormat::Json => write_json_line(&mut out, &scores)?,
        }
    }
    Ok(())
}

impl Args {
    fn wants(&self, example: &Example) -> bool {
        self.split.is_none() || example.split == self.split
    }

    fn models(&self) -> Vec<OsString> {
        let none_named = self.model.is_empty() && self.predictions.is_empty();
        if none_named {
            vec![DEFAULT_MODEL.into()]
        } else {
            self.model.clone()
        }
    }

    /// Whatever can be refused before the work.
    fn check(&self, labels: &Dataset, examples: &[Example]) -> Result<()> {
        if let Some(split) = self.split {
            let unsplit = labels
                .examples
                .iter()
                .find(|example| example.split.is_none());
            if let Some(name) = unsplit
                .and_then(|it| it.dataset.as_ref())
                .filter(|_| !examples.is_empty())
            {
                note(format_args!(
                    "warning: {name} has rows without a split, which are left out"
                ));
            }
            ensure!(
                !examples.is_empty(),
                "there is no row with `{split}` in a split column; leave out --split to score all"
            );
        }
        let mut outputs = Vec::new();
        if let Some(path) = &self.save_predictions {
            if self.models().len() != 1 {
                bail!(Usage::new("--save-predictions needs exactly one model"));
            }
            outputs.push((path.clone(), Kind::Predictions));
        }
        if let Some(folder) = &self.report {
            create_folder(folder)?;
            outputs.extend(report::files(
                folder,
                self.models().len() + self.predictions.len(),
            ));
        }
        let inputs = dataset::files(&self.datasets, &labels.examples)
            .chain(self.against.clone())
            .chain(self.predictions.clone())
            .chain(self.model.iter().map(PathBuf::from));
        self.guard.check_all(&outputs, inputs)
    }

    /// A score over some of the files is not the dataset's score, so it has to be asked for.
    fn check_skipped(&self, answered: usize, skipped: usize) -> Result<()> {
        let labelled = answered + skipped;
        ensure!(
            answered > 0,
            "none of the {labelled} labelled files has an answer; check the paths"
        );
        if skipped > 0 {
            let problem =
                format!("there is no answer for {skipped} of the {labelled} labelled files");
            if !self.skip_missing {
                bail!("{problem}; mend that, or add --skip-missing to score the rest");
            }
            note(format_args!(
                "warning: {problem}; the score is that of the rest"
            ));
        }
        Ok(())
    }
}

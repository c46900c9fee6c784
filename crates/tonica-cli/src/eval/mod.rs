//! `tonica eval`: scores answers against labels.

pub mod answers;
pub mod report;
mod table;

use std::{
    ffi::OsString,
    io::{self, Write},
    path::PathBuf,
};

use anyhow::{Result, bail, ensure};
use clap::ValueEnum;
use tonica::{
    data::{Dataset, Split},
    eval::{Evaluation, Selection},
    mirex::{self, Scorer},
};

use self::{answers::Save, table::Figures};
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
    args.jobs.limit_threads()?;
    let dataset = dataset::open(&args.datasets)?;
    let labels = Selection::new(&dataset, args.split);
    args.check_split(&dataset)?;
    args.check_outputs(&dataset)?;

    let against = args.against.as_deref();
    let mut rival = against
        .map(|sheet| answers::from_sheet(sheet, labels))
        .transpose()?;
    let mut systems = args.evaluate(labels)?;
    let skipped = Evaluation::skip_unanswered(systems.iter_mut().chain(&mut rival));
    args.check_skipped(labels.examples().count(), skipped)?;

    let scorer = args.scorer();
    if let Some(folder) = &args.report {
        report::write(folder, &systems, scorer)?;
    }
    let mut out = io::stdout().lock();
    for (index, system) in systems.iter().enumerate() {
        let against = rival.as_ref().map(|rival| system.compare(rival, scorer));
        let changes = args.changes.wanted.then(|| system.changes(scorer.fifths));
        let figures = Figures {
            scores: system.scores(scorer)?,
            against: against.transpose()?,
            changes: changes.transpose()?,
        };
        match args.format {
            TableFormat::Text => {
                if index > 0 {
                    writeln!(out)?;
                }
                figures.write(&mut out)?;
            }
            TableFormat::Json => write_json_line(&mut out, &figures)?,
        }
    }
    Ok(())
}

impl Args {
    /// The answers of the sheets, and then of the models.
    fn evaluate<'a>(&self, labels: Selection<'a>) -> Result<Vec<Evaluation<'a>>> {
        let mut systems = Vec::new();
        for sheet in &self.predictions {
            systems.push(answers::from_sheet(sheet, labels)?);
        }
        // All are loaded first, so that a wrong name does not wait for the work of the others.
        let mut detectors = Vec::new();
        for model in self.models() {
            let detector = self.changes.apply(self.device.detector(&model)?)?;
            detectors.push((model, detector));
        }
        let save = self.save_predictions.as_deref().map(|path| Save {
            path,
            changes: self.changes.wanted,
        });
        for (model, detector) in detectors {
            let name = model.to_string_lossy();
            systems.push(answers::from_model(
                &name,
                &detector,
                labels,
                self.jobs.count(),
                save,
            )?);
        }
        Ok(systems)
    }

    fn scorer(&self) -> Scorer {
        let fifths = match self.fifths {
            Fifths::Both => mirex::Fifths::Both,
            Fifths::Above => mirex::Fifths::Above,
        };
        Scorer {
            fifths,
            ..Scorer::default()
        }
    }

    fn models(&self) -> Vec<OsString> {
        let none_named = self.model.is_empty() && self.predictions.is_empty();
        if none_named {
            vec![DEFAULT_MODEL.into()]
        } else {
            self.model.clone()
        }
    }

    fn check_split(&self, labels: &Dataset) -> Result<()> {
        let Some(split) = self.split else {
            return Ok(());
        };
        let find = |split| labels.examples.iter().find(|it| it.split == split);
        ensure!(
            find(Some(split)).is_some(),
            "there is no row with `{split}` in a split column; leave out --split to score all"
        );
        if let Some(name) = find(None).and_then(|it| it.dataset.as_ref()) {
            note(format_args!(
                "warning: {name} has rows without a split, which are left out"
            ));
        }
        Ok(())
    }

    fn check_outputs(&self, labels: &Dataset) -> Result<()> {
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
    fn check_skipped(&self, labelled: usize, skipped: usize) -> Result<()> {
        ensure!(
            skipped < labelled,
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

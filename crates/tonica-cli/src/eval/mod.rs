//! `tonica eval`: scores answers against labels.

mod answers;
mod scores;
mod table;

use std::{io, path::PathBuf};

use anyhow::{Result, bail, ensure};
use clap::ValueEnum;
use tonica::{
    data::{Dataset, Example, Split},
    mirex::{self, Scorer},
};

use self::scores::{Scored, Scores};
use crate::{
    console::note,
    options::{DetectorChoice, Jobs},
    output::{check_writable, write_json_line},
};

const EXAMPLES: &str = "\
Examples:
  tonica eval labels.csv
  tonica eval labels.csv --model mine.safetensors --split test --format json
  tonica eval labels.csv --predictions other-tool.csv
  tonica eval labels.csv --against other-tool.csv --save-predictions ours.csv";

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A CSV with file and key columns, a folder with a labels.csv, or a folder of folders named by key
    #[arg(value_name = "DATASET", required = true)]
    datasets: Vec<PathBuf>,
    /// Score the answers in this file,key sheet, and read no audio
    #[arg(long, value_name = "CSV", conflicts_with_all = ["model", "device", "save_predictions"])]
    predictions: Option<PathBuf>,
    /// Compare, file by file, with the answers in this sheet
    #[arg(long, value_name = "CSV")]
    against: Option<PathBuf>,
    /// Keep the model's answers in this sheet
    #[arg(long, value_name = "CSV")]
    save_predictions: Option<PathBuf>,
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
    #[arg(short, long, value_enum, default_value = "text")]
    format: Format,
    #[command(flatten)]
    detector: DetectorChoice,
    #[command(flatten)]
    jobs: Jobs,
}

#[derive(Debug, Clone, Copy, ValueEnum)]
enum Fifths {
    Both,
    Above,
}

#[derive(Debug, Clone, Copy, ValueEnum)]
enum Format {
    Text,
    Json,
}

pub fn run(args: &Args) -> Result<()> {
    let labels = args.labels()?;
    let dataset = Dataset { examples: labels.examples.iter().filter(|it| args.wants(it)).cloned().collect() };
    let from_sheet = |sheet: &PathBuf| answers::from_sheet(sheet, &labels, |example| args.wants(example));
    if let Some(path) = &args.save_predictions {
        let sheets = args.datasets.iter().filter_map(|path| Dataset::sheet_at(path));
        let audio = dataset.examples.iter().map(|example| example.path.clone());
        let model = PathBuf::from(&args.detector.model);
        check_writable(path, sheets.chain(args.against.clone()).chain([model]).chain(audio))?;
    }
    let rival = args.against.as_ref().map(from_sheet).transpose()?;
    let answers = match &args.predictions {
        Some(sheet) => from_sheet(sheet)?,
        None => {
            args.jobs.limit_threads()?;
            let save = args.save_predictions.as_deref();
            answers::from_model(&args.detector.load()?, &dataset, args.jobs.count(), save)?
        }
    };

    let scored = dataset.examples.iter().enumerate().filter_map(|(index, example)| {
        let rival = match &rival {
            Some(rival) => Some(rival[index]?),
            None => None,
        };
        Some(Scored { example, answer: answers[index]?, rival })
    });
    let scored: Vec<Scored> = scored.collect();
    let skipped = args.count_skipped(scored.len(), dataset.examples.len())?;

    let fifths = match args.fifths {
        Fifths::Both => mirex::Fifths::Both,
        Fifths::Above => mirex::Fifths::Above,
    };
    let scores = Scores::new(Scorer { fifths, ..Scorer::default() }, &scored, skipped)?;
    let mut out = io::stdout().lock();
    match args.format {
        Format::Text => Ok(table::write(&mut out, &scores)?),
        Format::Json => Ok(write_json_line(&mut out, &scores)?),
    }
}

impl Args {
    fn wants(&self, example: &Example) -> bool {
        self.split.is_none() || example.split == self.split
    }

    /// The examples of every split. Those whose sheet names no dataset are put under the argument they came from.
    fn labels(&self) -> Result<Dataset> {
        let mut datasets = Vec::new();
        for path in &self.datasets {
            let mut dataset = Dataset::open(path)?;
            if let Some(split) = self.split {
                ensure!(
                    dataset.examples.iter().any(|example| self.wants(example)),
                    "{} has no row with `{split}` in a split column; leave out --split to score all of it",
                    path.display()
                );
            }
            for example in &mut dataset.examples {
                example.dataset.get_or_insert_with(|| path.display().to_string());
            }
            datasets.push(dataset);
        }
        Ok(Dataset::concat(datasets)?)
    }

    /// A score over some of the files is not the dataset's score, so it has to be asked for.
    fn count_skipped(&self, answered: usize, labelled: usize) -> Result<usize> {
        let skipped = labelled - answered;
        ensure!(answered > 0, "none of the {labelled} labelled files has an answer; check the paths");
        if skipped > 0 {
            let problem = format!("there is no answer for {skipped} of the {labelled} labelled files");
            if !self.skip_missing {
                bail!("{problem}; mend that, or add --skip-missing to score the rest");
            }
            note(format_args!("warning: {problem}; the score is that of the rest"));
        }
        Ok(skipped)
    }
}

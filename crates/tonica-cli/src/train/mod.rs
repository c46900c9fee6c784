//! `tonica train`: from labelled music to a model file.

mod curves;
mod plan;
mod training;

use std::{ffi::OsString, path::PathBuf};

use anyhow::{Result, bail};
use indicatif::ProgressBar;
use tonica::{models::Builtin, train::Sources};

pub use self::training::{Training, model_files, run as run_trainer};
use crate::{
    Usage,
    console::{note, show},
    dataset,
    options::neural_model,
};

/// Fewer labelled files than this seldom make a good model from nothing.
const FEW_FILES: usize = 2000;
const EXAMPLES: &str = "\
Examples:
  tonica train my-music --from equivariant -o mine.safetensors
  tonica train labels.csv --from equivariant --unlabelled ~/Music -o mine.safetensors
  tonica train gtzan:GTZAN --model om2 --balancing balanced -o om2.safetensors
  tonica train --config recipe.toml --data corpora -o model.safetensors
  tonica song.mp3 --model mine.safetensors

A run that was stopped goes on from its last checkpoint when the same command is given again.";

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[arg(value_name = "DATASET", required_unless_present = "config", help = dataset::HELP)]
    datasets: Vec<PathBuf>,
    /// The model file to write. The learning curves go beside it
    #[arg(short, long, value_name = "MODEL.safetensors")]
    output: PathBuf,
    /// Fine-tune a trained model: a built-in one such as equivariant, or a model file
    #[arg(long, value_name = "MODEL")]
    from: Option<OsString>,
    /// The model to start afresh: equivariant (the default), logistic, cnn, cnn-gru or transformer
    #[arg(short, long, value_parser = plan::builtin, conflicts_with_all = ["from", "config"])]
    model: Option<Builtin>,
    /// A folder of audio without labels, for self-training; may be repeated
    #[arg(long, value_name = "DIR")]
    unlabelled: Vec<PathBuf>,
    /// A recipe's file, or the name of a built-in one. Any DATASET is added to its music [default: one that suits the datasets]
    #[arg(long, value_name = "RECIPE")]
    config: Option<PathBuf>,
    /// The folder that the recipe's paths are relative to [default: the working directory]
    #[arg(long, value_name = "DIR", requires = "config")]
    data: Option<PathBuf>,
    #[command(flatten)]
    training: Training,
}

pub fn run(args: &Args) -> Result<()> {
    args.training.prepare()?;
    let start = args.from.as_deref().map(neural_model).transpose()?;
    args.check_outputs()?;
    let mut sources = Sources::default();
    sources.add_labelled(args.training.labelled(&args.datasets)?);
    for folder in &args.unlabelled {
        sources.add_unlabelled_folder(folder, &|event| show(&ProgressBar::hidden(), event))?;
    }
    let recipe = plan::recipe(args, &sources)?;
    let mut trainer = args
        .training
        .trainer(recipe)?
        .with_data(args.data.clone().unwrap_or_default());
    if let Some(model) = start {
        trainer = trainer.starting_from(model);
    } else if args.config.is_none() && sources.labelled_count() < FEW_FILES {
        note(
            "note: with a few hundred files, `--from equivariant` is usually better than starting afresh",
        );
    }
    training::run(&trainer, &sources, &args.output).map(drop)
}

impl Args {
    /// Checks that the model and its curves can be written.
    fn check_outputs(&self) -> Result<()> {
        // This also keeps a slip such as `-o labels.csv` from replacing a file of another kind.
        if self
            .output
            .extension()
            .is_none_or(|extension| extension != "safetensors")
        {
            bail!(Usage::new("the output's name must end in .safetensors"));
        }
        let inputs = dataset::sheets(&self.datasets)
            .chain(self.from.iter().map(PathBuf::from))
            .chain(self.config.clone());
        self.training
            .guard
            .check_all(&model_files(&self.output), inputs)
    }
}

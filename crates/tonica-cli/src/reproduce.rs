//! `tonica reproduce`: the whole experiment of Owers and McLeod (2018).

use std::{
    io::{self, Write},
    path::{self, PathBuf},
};

use anyhow::{Context, Result};
use tonica::{
    Detector,
    data::{Dataset, NO_KEY, PAPER_TEST_SHARE, Split},
    mirex::Scorer,
    train::{Recipe, Sources},
};

use crate::{
    dataset,
    eval::{answers, report},
    output::{Kind, create_folder, csv_text, write_csv_row, write_file},
    train::{Training, model_files, run_trainer},
};

const EXAMPLES: &str = "\
Example:
  tonica reproduce gtzan:GTZAN giantsteps:GiantSteps giantsteps-mtg:GiantStepsMTG msd:Lakh -o paper

It splits the data, balances the keys, trains OM1, OM2 and OM3, and writes the paper's table and figures.
A run that was stopped goes on when the same command is given again.";

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[arg(value_name = "DATASET", required = true, help = dataset::HELP)]
    datasets: Vec<PathBuf>,
    /// The folder for splits.csv, the models, their learning curves and the report
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    #[command(flatten)]
    training: Training,
}

pub fn run(args: &Args) -> Result<()> {
    let mut recipes = Vec::new();
    for name in ["om1", "om2", "om3"] {
        let recipe =
            Recipe::named(&format!("paper-{name}")).context("the paper's recipes are built in")?;
        recipes.push((name, args.training.adjusted(recipe)));
    }
    args.training.prepare()?;
    let mut dataset = args.training.labelled(&args.datasets)?;
    create_folder(&args.output)?;
    let model_path = |name: &str| args.output.join(name).with_extension("safetensors");
    let mut outputs = report::files(&args.output, recipes.len());
    outputs.push((args.output.join("splits.csv"), Kind::Splits));
    outputs.extend(
        recipes
            .iter()
            .flat_map(|(name, _)| model_files(&model_path(name))),
    );
    let inputs = dataset::files(&args.datasets, &dataset.examples);
    args.training.guard.check_all(&outputs, inputs)?;
    let (_, first) = &recipes[0];
    dataset.draw_splits(PAPER_TEST_SHARE, first.validation_share, first.seed)?;
    write_file(&args.output.join("splits.csv"), |out| {
        write_splits(out, &dataset)
    })?;

    let mut sources = Sources::default();
    sources.add_labelled(dataset.clone());
    let mut systems = Vec::new();
    for (name, recipe) in recipes {
        let trainer = args.training.trainer(recipe)?;
        let detector = Detector::with_model(run_trainer(&trainer, &sources, &model_path(name))?);
        let jobs = args.training.jobs.count();
        let name = name.to_uppercase();
        let system = answers::from_model(&name, &detector, (&dataset).into(), jobs, None)?;
        let tested = system.pairs(|example| example.split == Some(Split::Test));
        let score = Scorer::default()
            .score(&tested)
            .context("no test file could be read")?;
        writeln!(io::stdout(), "{name}\t{:.1}", 100.0 * score)?;
        systems.push(system);
    }
    report::write(&args.output, &systems, Scorer::default())
}

fn write_splits(out: &mut impl Write, dataset: &Dataset) -> Result<()> {
    write_csv_row(out, ["file", "key", "dataset", "split"])?;
    for example in &dataset.examples {
        let cells = [
            path::absolute(&example.path)?
                .to_string_lossy()
                .into_owned(),
            example.key.map_or(NO_KEY.to_owned(), |key| key.to_string()),
            example.dataset.clone().unwrap_or_default(),
            example
                .split
                .map(|split| split.to_string())
                .unwrap_or_default(),
        ];
        write_csv_row(out, cells.map(|cell| csv_text(&cell)))?;
    }
    Ok(())
}

//! `tonica reproduce`: the whole experiment of Owers and McLeod (2018).

use std::{
    io::{self, Write},
    path::{self, PathBuf},
};

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;
use tonica::{
    Detector,
    data::{Dataset, Example, NO_KEY, Split, assign_splits, fingerprint},
    mirex::Scorer,
    train::{Recipe, Sources},
};

use crate::{
    dataset,
    eval::{System, report},
    output::{Kind, create_folder, csv_text, write_csv_row, write_file},
    train::{Training, model_files},
};

const TEST_SHARE: f64 = 0.25;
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
    split(&mut dataset, &recipes[0].1)?;
    write_file(&args.output.join("splits.csv"), |out| {
        write_splits(out, &dataset)
    })?;

    let mut sources = Sources::default();
    sources.add_labelled(dataset.clone());
    let mut systems = Vec::new();
    for (name, recipe) in recipes {
        let output = model_path(name);
        let detector = Detector::with_model(args.training.train(recipe, None, &sources, &output)?);
        let jobs = args.training.jobs.count();
        let system = System::from_model(
            &name.to_uppercase(),
            &detector,
            &dataset.examples,
            jobs,
            None,
        )?;
        let score = Scorer::default()
            .score(&system.pairs(&dataset.examples, |it| it.split == Some(Split::Test)));
        writeln!(
            io::stdout(),
            "{}\t{:.1}",
            system.name,
            100.0 * score.context("there is no test split")?
        )?;
        systems.push(system);
    }
    report::write(&args.output, &dataset.examples, &systems, Scorer::default())
}

/// Gives a split to each example that has none: first a quarter for testing, then the recipe's validation share.
fn split(dataset: &mut Dataset, recipe: &Recipe) -> Result<()> {
    let audio: Vec<u128> = dataset
        .examples
        .par_iter()
        .map(|it| fingerprint(&it.path))
        .collect::<Result<_, _>>()?;
    let draw = |examples: &[Example], share| {
        assign_splits(
            &examples
                .iter()
                .zip(audio.iter().copied())
                .collect::<Vec<_>>(),
            share,
            recipe.seed,
        )
    };
    // With every named piece set aside, the first draw is among the others alone.
    let set_aside = |it: &Example| Example {
        split: it.split.and(Some(Split::Test)),
        ..it.clone()
    };
    let drawn = draw(
        &dataset.examples.iter().map(set_aside).collect::<Vec<_>>(),
        TEST_SHARE,
    );
    for (example, _) in dataset
        .examples
        .iter_mut()
        .zip(drawn)
        .filter(|(_, it)| *it == Split::Validation)
    {
        example.split = Some(Split::Test);
    }
    let splits = draw(&dataset.examples, recipe.validation_share);
    ensure!(
        splits.contains(&Split::Test),
        "no piece is left to test on; mark some `test`, or name no splits"
    );
    dataset
        .examples
        .iter_mut()
        .zip(splits)
        .for_each(|(example, split)| example.split = Some(split));
    Ok(())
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

//! `tonica train`: from labelled music to a model file.

mod curves;
mod plan;

use std::{
    ffi::OsString,
    hint::black_box,
    path::{Path, PathBuf},
    time::Instant,
};

use anyhow::{Context, Result, bail, ensure};
use clap::ValueEnum;
use tonica::{
    data::{Dataset, Split, audio_files},
    train::{Event, Recipe, Sources, Trainer},
};

use crate::{
    Usage,
    console::{note, progress_bar, show},
    options::{Device, Jobs, neural_model},
    output::{check_writable, write_file},
};

/// Fewer labelled files than this seldom make a good model from nothing.
const FEW_FILES: usize = 2000;
const EXAMPLES: &str = "\
Examples:
  tonica train my-music --from equivariant -o mine.safetensors
  tonica train labels.csv --from equivariant --unlabelled ~/Music -o mine.safetensors
  tonica train --config recipe.toml --data corpora -o model.safetensors
  tonica song.mp3 --model mine.safetensors

A run that was stopped goes on from its last checkpoint when the same command is given again.";

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A CSV with file and key columns, a folder with a labels.csv, or a folder of folders named by key
    #[arg(value_name = "DATASET", required_unless_present = "config")]
    datasets: Vec<PathBuf>,
    /// The model file to write. The learning curves go beside it
    #[arg(short, long, value_name = "MODEL.safetensors")]
    output: PathBuf,
    /// Fine-tune a trained model: equivariant (the built-in one) or a model file
    #[arg(long, value_name = "MODEL")]
    from: Option<OsString>,
    /// The architecture to start afresh, unless the recipe sets one
    #[arg(short, long, value_enum, default_value = "equivariant")]
    model: Architecture,
    /// A folder of audio without labels, for self-training; may be repeated
    #[arg(long, value_name = "DIR")]
    unlabelled: Vec<PathBuf>,
    /// A recipe. Any DATASET is added to its music [default: one that suits the datasets]
    #[arg(long, value_name = "RECIPE.toml")]
    config: Option<PathBuf>,
    /// The folder that the recipe's paths are relative to [default: the working directory]
    #[arg(long, value_name = "DIR", requires = "config")]
    data: Option<PathBuf>,
    /// Seeds the weights, the validation split and the examples [default: the recipe's]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// The steps in all, shared among the stages in proportion [default: the recipe's]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1_000_000_000))]
    steps: Option<u32>,
    /// Where to train
    #[arg(long, value_enum, default_value = "cpu")]
    device: Device,
    /// Where to keep rendered music, features and checkpoints [default: tonica in your cache folder]
    #[arg(long, value_name = "DIR")]
    cache: Option<PathBuf>,
    #[command(flatten)]
    jobs: Jobs,
}

#[derive(Debug, Clone, Copy, ValueEnum)]
enum Architecture {
    Equivariant,
}

pub fn run(args: &Args) -> Result<()> {
    // Once glibc has seen a block this large freed, it keeps freed pages instead of handing each large
    // tensor back to the system.
    drop(black_box(Vec::<u8>::with_capacity(31 << 20)));
    let started = Instant::now();
    args.jobs.limit_threads()?;
    let device = args.device.open()?;
    let start = args.from.as_deref().map(neural_model).transpose()?;
    let [table, drawing] = args.check_outputs()?;
    let cache = args.cache.clone().or_else(|| Some(dirs::cache_dir()?.join("tonica")));
    let cache = cache.context("this account has no cache folder; name one with --cache")?;

    let (mut sources, labelled) = args.labelled()?;
    let recipe = plan::recipe(args, labelled)?;
    let mut trainer = Trainer::new(recipe.clone(), &cache)?.on_device(device);
    if let Some(model) = start {
        trainer = trainer.starting_from(model);
    } else if args.config.is_none() && labelled < FEW_FILES {
        note("note: with a few hundred files, `--from equivariant` is usually better than starting afresh");
    }
    args.add_recipe_audio(&mut sources, &recipe, &cache)?;

    let bar = progress_bar("training", 0);
    let trained = trainer.train(&sources, &|event| show(&bar, event))?;
    drop(bar);
    trained.model.save(&args.output)?;
    write_file(&table, |out| Ok(curves::write_csv(out, &trained.curve)?))?;
    write_file(&drawing, |out| Ok(curves::write_svg(out, &trained.curve)?))?;
    let (model, seconds) = (args.output.display(), started.elapsed().as_secs());
    note(format_args!("wrote {model} after {seconds} s; its learning curves are in {}", drawing.display()));
    Ok(())
}

impl Args {
    /// Checks that the model and its curves can be written, and gives the paths of the curves.
    fn check_outputs(&self) -> Result<[PathBuf; 2]> {
        // This also keeps a slip such as `-o labels.csv` from replacing a file of another kind.
        if self.output.extension().is_none_or(|extension| extension != "safetensors") {
            bail!(Usage::new("the output's name must end in .safetensors"));
        }
        let curves = ["curves.csv", "curves.svg"].map(|ending| self.output.with_extension(ending));
        for path in [&self.output].into_iter().chain(&curves) {
            check_writable(
                path,
                self.datasets.iter().map(PathBuf::as_path).chain(self.from.iter().map(Path::new)),
            )?;
        }
        Ok(curves)
    }

    /// The datasets, and how many of their files are not set aside for testing.
    fn labelled(&self) -> Result<(Sources, usize)> {
        let (mut sources, mut datasets) = (Sources::default(), Vec::new());
        for path in &self.datasets {
            let dataset = Dataset::open(path)?;
            match Dataset::sheet_at(path) {
                Some(sheet) => sources.add_sheet(&sheet)?,
                None => sources.add_labelled(dataset.clone(), Vec::new()),
            }
            datasets.push(dataset);
        }
        let examples = Dataset::concat(datasets)?.examples;
        Ok((sources, examples.iter().filter(|example| example.split != Some(Split::Test)).count()))
    }

    /// Adds the unlabelled folders, then the music that the recipe renders.
    fn add_recipe_audio(&self, sources: &mut Sources, recipe: &Recipe, cache: &Path) -> Result<()> {
        let data = self.data.clone().unwrap_or_default();
        let hint = "the recipe's paths are relative to --data";
        for folder in &recipe.unlabelled {
            sources.add_unlabelled(unlabelled_files(&data.join(folder)).context(hint)?);
        }
        for folder in &self.unlabelled {
            sources.add_unlabelled(unlabelled_files(folder)?);
        }
        if let Some(music) = &recipe.music {
            let bar = progress_bar("rendering", 0);
            let observe = |event: Event| show(&bar, event);
            music
                .add_to(sources, &data, cache, &observe)
                .with_context(|| format!("cannot render ({hint})"))?;
        }
        Ok(())
    }
}

fn unlabelled_files(folder: &Path) -> Result<Vec<PathBuf>> {
    let found = audio_files(folder)
        .filter_map(|file| file.inspect_err(|cause| note(format_args!("warning: left out {cause}"))).ok());
    let files: Vec<_> = found.collect();
    ensure!(!files.is_empty(), "found no unlabelled audio in {}", folder.display());
    Ok(files)
}

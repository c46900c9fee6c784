//! The options and the run that `train` and `reproduce` share.

use std::{
    path::{Path, PathBuf},
    time::Instant,
};

use anyhow::{Context, Result};
use tonica::{
    data::{Balancing, Dataset},
    models::Model,
    train::{Recipe, Sources, Trainer},
};

use super::curves;
use crate::{
    console::{note, progress_bar, show},
    dataset,
    options::{Device, Jobs, one_of},
    output::{Guard, Kind, write_file},
};

#[derive(Debug, clap::Args)]
pub struct Training {
    /// Seeds the weights, the splits and the examples [default: the recipe's]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// The steps in all, shared among the stages in proportion [default: the recipe's]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1_000_000_000))]
    steps: Option<u32>,
    /// The transposed copies to add to the training pieces [default: the recipe's]
    #[arg(long, value_parser = one_of(&Balancing::ALL, Balancing::name))]
    balancing: Option<Balancing>,
    /// Make those copies by shifting the audio, which takes far longer than moving the features
    #[arg(long)]
    shift_audio: bool,
    /// Leave out labelled files that do not exist
    #[arg(long)]
    skip_missing: bool,
    /// Where to train
    #[arg(long, value_enum, default_value = "cpu")]
    device: Device,
    /// Where to keep rendered music, features and checkpoints [default: tonica in your cache folder]
    #[arg(long, value_name = "DIR")]
    cache: Option<PathBuf>,
    #[command(flatten)]
    pub jobs: Jobs,
    #[command(flatten)]
    pub guard: Guard,
}

/// The table and the drawing of the learning curves that go with a model file.
fn curve_paths(model: &Path) -> [PathBuf; 2] {
    ["curves.csv", "curves.svg"].map(|ending| model.with_extension(ending))
}

/// Every file that training a model writes.
pub fn model_files(model: &Path) -> [(PathBuf, Kind); 3] {
    let [table, drawing] = curve_paths(model);
    [
        (model.to_owned(), Kind::Model),
        (table, Kind::Curves),
        (drawing, Kind::Drawing),
    ]
}

/// The examples of a batch already fill the cores, and candle's own threads spin against them for up to half
/// the time. Only the environment turns them off, and safe code can set that only for a new process.
#[cfg(unix)]
fn restart_without_candle_threads() -> std::io::Result<()> {
    use std::{env, os::unix::process::CommandExt, process::Command};

    const THREADS: &str = "RAYON_NUM_THREADS";
    if env::var_os(THREADS).is_some_and(|count| count == "1") {
        return Ok(());
    }
    Err(Command::new(env::current_exe()?)
        .args(env::args_os().skip(1))
        .env(THREADS, "1")
        .exec())
}

impl Training {
    /// Sets up the process, and checks the device.
    pub fn prepare(&self) -> Result<()> {
        #[cfg(unix)]
        restart_without_candle_threads()?;
        self.device.open()?;
        self.jobs.start_threads()
    }

    pub fn cache(&self) -> Result<PathBuf> {
        let cache = self
            .cache
            .clone()
            .or_else(|| Some(dirs::cache_dir()?.join("tonica")));
        cache.context("this account has no cache folder; name one with --cache")
    }

    pub fn labelled(&self, datasets: &[PathBuf]) -> Result<Dataset> {
        let mut dataset = dataset::open(datasets)?;
        dataset::check_audio(&mut dataset, self.skip_missing)?;
        Ok(dataset)
    }

    pub fn adjusted(&self, mut recipe: Recipe) -> Recipe {
        recipe.seed = self.seed.unwrap_or(recipe.seed);
        recipe.balancing = self.balancing.unwrap_or(recipe.balancing);
        recipe.shift_audio |= self.shift_audio;
        if let Some(steps) = self.steps {
            recipe.share_steps(steps as usize);
        }
        recipe
    }

    pub fn trainer(&self, recipe: Recipe) -> Result<Trainer> {
        Ok(Trainer::new(recipe, self.cache()?)?.on_device(self.device.open()?))
    }
}

/// Trains, and writes the model with its learning curves.
pub fn run(trainer: &Trainer, sources: &Sources, output: &Path) -> Result<Model> {
    let started = Instant::now();
    let bar = progress_bar("training", 0);
    let trained = trainer.train(sources, &|event| show(&bar, event))?;
    drop(bar);
    trained.model.save(output)?;
    let [table, drawing] = curve_paths(output);
    write_file(&table, |out| Ok(curves::write_csv(out, &trained.curve)?))?;
    write_file(&drawing, |out| Ok(curves::write_svg(out, &trained.curve)?))?;
    let before = trained
        .score_before
        .map(|score| format!("{score:.1} before and "));
    note(format_args!(
        "score on the {} validation pieces: {}{:.1} after training",
        trained.validation_count,
        before.unwrap_or_default(),
        trained.score_after
    ));
    let (model, seconds) = (output.display(), started.elapsed().as_secs());
    note(format_args!(
        "wrote {model} after {seconds} s; its learning curves are in {}",
        drawing.display()
    ));
    Ok(trained.model)
}

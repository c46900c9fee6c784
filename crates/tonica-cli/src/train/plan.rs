//! The recipe that a command line stands for.

use anyhow::{Result, bail};
use tonica::{
    models::Builtin,
    train::{Recipe, SelfTraining, Stage},
};

use super::Args;
use crate::Usage;

/// A small dataset is learnt by heart long before the steps of a full recipe are over.
const STEPS_PER_FILE: usize = 3;
const FEWEST_STEPS: usize = 200;
const MOST_STEPS: usize = 3000;
/// Enough to choose between checkpoints, if it is no more than the largest share.
const VALIDATION_FILES: f64 = 100.0;
const LARGEST_VALIDATION_SHARE: f64 = 0.2;

pub fn builtin(name: &str) -> Result<Builtin, String> {
    Builtin::named(name)
        .ok_or_else(|| format!("use one of {}", Builtin::ALL.map(Builtin::name).join(", ")))
}

/// `labelled` is the number of files in the datasets.
pub fn recipe(args: &Args, labelled: usize) -> Result<Recipe> {
    let recipe = match &args.config {
        Some(path) => path
            .to_str()
            .and_then(Recipe::named)
            .map_or_else(|| Recipe::load(path), Ok)?,
        None => for_own_music(args, labelled),
    };
    if recipe.architecture.is_none() && args.from.is_none() {
        bail!(Usage::new(
            "the recipe has no architecture; name the model to go on from with --from"
        ));
    }
    let recipe = args.training.adjusted(recipe);
    if !args.unlabelled.is_empty() && !self_trains(&recipe) {
        bail!(Usage::new(
            "--unlabelled needs a recipe in which a stage has `self_training`"
        ));
    }
    Ok(recipe)
}

fn for_own_music(args: &Args, labelled: usize) -> Recipe {
    let mut recipe = if args.from.is_some() {
        Recipe::fine_tuning()
    } else {
        Recipe::of(args.model.unwrap_or_default())
    };
    recipe.music = None;
    recipe.unlabelled.clear();
    // Those of the built-in recipes suit their own unlabelled clips.
    recipe.teacher = None;
    recipe.stages.truncate(1);
    let mut stage = recipe.stages[0];
    (recipe.stages[0].self_training, recipe.stages[0].keep_best) = (None, true);
    if !args.unlabelled.is_empty() {
        stage.steps /= 2;
        stage.self_training = Some(SelfTraining::default());
        recipe.stages.push(stage);
    }
    recipe.validation_share = (VALIDATION_FILES / labelled as f64)
        .min(LARGEST_VALIDATION_SHARE)
        .max(recipe.validation_share);
    let steps = (STEPS_PER_FILE * labelled)
        .clamp(FEWEST_STEPS, MOST_STEPS)
        .min(total_steps(&recipe.stages) as usize);
    share_steps(&mut recipe.stages, steps);
    recipe
}

fn self_trains(recipe: &Recipe) -> bool {
    recipe
        .stages
        .iter()
        .any(|stage| stage.self_training.is_some())
}

fn total_steps(stages: &[Stage]) -> f64 {
    stages
        .iter()
        .map(|stage| stage.steps as f64 * stage.rounds as f64)
        .sum()
}

/// Scales the stages to `total` steps in all, and at least one each.
pub fn share_steps(stages: &mut [Stage], total: usize) {
    let scale = total as f64 / total_steps(stages).max(1.0);
    let (mut planned, mut given) = (0.0, 0);
    for stage in stages {
        let rounds = stage.rounds.max(1);
        planned += stage.steps as f64 * rounds as f64 * scale;
        stage.steps = ((planned.round() as usize).saturating_sub(given) / rounds).max(1);
        given += stage.steps * rounds;
    }
}

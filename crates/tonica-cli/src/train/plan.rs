//! The recipe that a command line stands for.

use anyhow::{Result, bail};
use tonica::{
    models::Builtin,
    train::{Recipe, Sources},
};

use super::Args;
use crate::Usage;

pub fn builtin(name: &str) -> Result<Builtin, String> {
    Builtin::named(name)
        .ok_or_else(|| format!("use one of {}", Builtin::ALL.map(Builtin::name).join(", ")))
}

pub fn recipe(args: &Args, sources: &Sources) -> Result<Recipe> {
    let recipe = match &args.config {
        Some(path) => path
            .to_str()
            .and_then(Recipe::named)
            .map_or_else(|| Recipe::load(path), Ok)?,
        None if args.from.is_some() => Recipe::fine_tuning_on(sources),
        None => Recipe::afresh_on(args.model.unwrap_or_default(), sources),
    };
    if recipe.architecture.is_none() && args.from.is_none() {
        bail!(Usage::new(
            "the recipe has no architecture; name the model to go on from with --from"
        ));
    }
    let recipe = args.training.adjusted(recipe);
    if !args.unlabelled.is_empty() && !recipe.self_trains() {
        bail!(Usage::new(
            "--unlabelled needs a recipe in which a stage has `self_training`"
        ));
    }
    Ok(recipe)
}

//! Recipes that suit a user's own music.

use tonica_models::Builtin;

use crate::{Recipe, SelfTraining, Sources, Stage};

/// A small dataset is learnt by heart long before the steps of a full recipe are over.
const STEPS_PER_FILE: usize = 3;
const FEWEST_STEPS: usize = 200;
const MOST_STEPS: usize = 3000;
/// The fewer the files, the less they may move a model that has learnt from thousands.
const FILES_FOR_HALF_RATE: f64 = 300.0;
/// Enough to choose between checkpoints, if it is no more than the largest share.
const VALIDATION_FILES: f64 = 100.0;
const LARGEST_VALIDATION_SHARE: f64 = 0.2;

impl Recipe {
    /// [`Self::fine_tuning`], with the steps, learning rate and validation files that suit `sources`.
    pub fn fine_tuning_on(sources: &Sources) -> Self {
        let mut recipe = Self::fine_tuning().sized_for(sources);
        let files = sources.labelled_count() as f64;
        for stage in &mut recipe.stages {
            stage.learning_rate *= files / (files + FILES_FOR_HALF_RATE);
        }
        recipe
    }

    /// Trains the architecture of a built-in model afresh on `sources`, and on none of that model's own data.
    pub fn afresh_on(model: Builtin, sources: &Sources) -> Self {
        let mut recipe = Self::of(model);
        recipe.labelled.clear();
        recipe.unlabelled.clear();
        recipe.keyless.clear();
        recipe.teacher = None;
        // The model still has to learn what has no key, and built-in voices can play that on any machine.
        recipe.music = Self::fine_tuning().music.map(|mut music| {
            music.generated = 0;
            music.modulating = 0;
            music.stems = 0;
            music
        });
        recipe.sized_for(sources)
    }

    /// Whether any stage learns from unlabelled audio.
    pub fn self_trains(&self) -> bool {
        self.stages
            .iter()
            .any(|stage| stage.self_training.is_some())
    }

    /// Scales the stages to `total` steps in all, and at least one each.
    pub fn share_steps(&mut self, total: usize) {
        let scale = total as f64 / self.total_steps().max(1.0);
        let mut planned = 0.0;
        let mut given = 0;
        for stage in &mut self.stages {
            let rounds = stage.rounds.max(1);
            planned += stage.steps as f64 * rounds as f64 * scale;
            let due = (planned.round() as usize).saturating_sub(given);
            stage.steps = (due / rounds).max(1);
            given += stage.steps * rounds;
        }
    }

    fn total_steps(&self) -> f64 {
        self.stages
            .iter()
            .map(|stage| stage.steps as f64 * stage.rounds as f64)
            .sum()
    }

    /// The first stage on the labelled files, then half as much again with the unlabelled ones.
    fn sized_for(mut self, sources: &Sources) -> Self {
        let first = Stage {
            self_training: None,
            keep_best: true,
            ..self.stages[0]
        };
        self.stages = vec![first];
        if sources.has_unlabelled() {
            let self_training = Some(SelfTraining::default());
            self.stages.push(Stage {
                steps: first.steps / 2,
                self_training,
                ..first
            });
        }
        let files = sources.labelled_count();
        let share = (VALIDATION_FILES / files as f64).min(LARGEST_VALIDATION_SHARE);
        self.validation_share = self.validation_share.max(share);
        let steps = (STEPS_PER_FILE * files).clamp(FEWEST_STEPS, MOST_STEPS);
        self.share_steps(steps.min(self.total_steps() as usize));
        self
    }
}

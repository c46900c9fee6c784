use std::{
    f64::consts::PI,
    fs,
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};
use tonica_data::Augmentation;
use tonica_models::{Architecture, FrontEnd};

use crate::{Error, Music};

/// Everything that decides a trained model, apart from the user's own data. It is read from TOML.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Recipe {
    /// Seeds the first weights, the validation split and every example.
    pub seed: u64,
    /// The share of pieces held out, of those whose sheet names no split.
    pub validation_share: f64,
    /// The network to start afresh. Without one, training needs a model to start from.
    pub architecture: Option<Architecture>,
    /// The new network's input.
    #[serde(default)]
    pub front_end: FrontEnd,
    /// Labelled music to render.
    pub music: Option<Music>,
    /// Folders of audio for self-training.
    #[serde(default)]
    pub unlabelled: Vec<PathBuf>,
    /// How examples are varied.
    #[serde(default)]
    pub augmentation: Augmentation,
    /// The stages, each of which goes on from the one before.
    pub stages: Vec<Stage>,
}

/// One run of the optimiser.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Stage {
    /// The number of updates.
    pub steps: usize,
    /// How many times the stage is run, each from the result of the last.
    pub rounds: usize,
    /// The examples in each update.
    pub batch: usize,
    /// The length of most examples. An eighth of them are shorter, down to 2 s.
    pub crop_seconds: f64,
    /// AdamW's highest rate.
    pub learning_rate: f64,
    /// How the rate moves.
    pub schedule: Schedule,
    /// AdamW's decay of the kernels.
    pub weight_decay: f64,
    /// The share of each label that is spread over all keys.
    pub label_smoothing: f32,
    /// The stage's result is a moving average of the weights, over about this share of its steps.
    pub averaging: f64,
    /// Ends on the checkpoint with the lowest validation loss, and not on the last.
    pub keep_best: bool,
    /// Learns from unlabelled audio too.
    pub self_training: Option<SelfTraining>,
}

impl Default for Stage {
    fn default() -> Self {
        Self {
            steps: 2000,
            rounds: 1,
            batch: 32,
            crop_seconds: 16.0,
            learning_rate: 0.003,
            schedule: Schedule::OneCycle,
            weight_decay: 0.05,
            label_smoothing: 0.02,
            averaging: 0.1,
            keep_best: true,
            self_training: None,
        }
    }
}

/// How the learning rate moves during a stage.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Schedule {
    /// Rises for a tenth of the steps, then falls to zero along a cosine.
    OneCycle,
    /// Stays the same.
    Constant,
}

impl Schedule {
    /// The share of the highest rate, at a `progress` from 0 to 1.
    pub(crate) fn factor(self, progress: f64) -> f64 {
        const RISE: f64 = 0.1;
        match self {
            Self::OneCycle if progress < RISE => progress / RISE,
            Self::OneCycle => 0.5 + 0.5 * (PI * (progress - RISE) / (1.0 - RISE)).cos(),
            Self::Constant => 1.0,
        }
    }
}

/// The model that a stage starts from labels the unlabelled clips, and learns to give those labels for
/// augmented parts of them.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct SelfTraining {
    /// The share of examples that come from unlabelled clips.
    pub share: f64,
    /// The share of those clips that is used: the ones that the model is surest of.
    pub keep: f64,
    /// The power that their probabilities are raised to.
    pub sharpen: f32,
    /// The share of the clips that are to be labelled minor: one bias on all the minor keys is set to give
    /// it. Without this, whatever lean the model has towards one mode grows with each round.
    pub minor_share: Option<f64>,
}

impl Default for SelfTraining {
    fn default() -> Self {
        Self { share: 0.5, keep: 1.0, sharpen: 4.0, minor_share: None }
    }
}

impl Recipe {
    /// The recipe of the default model.
    pub fn default_model() -> Self {
        toml::from_str(include_str!("../recipes/default.toml")).expect("a test reads this recipe")
    }

    /// A short, gentle recipe for adapting a trained model to other music.
    pub fn fine_tuning() -> Self {
        toml::from_str(include_str!("../recipes/fine-tune.toml")).expect("a test reads this recipe")
    }

    /// Reads a recipe.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        let text = fs::read_to_string(path).map_err(Error::io(path))?;
        toml::from_str(&text).map_err(|cause| Error::Recipe { path: path.to_owned(), cause: cause.into() })
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        let varied = &self.augmentation;
        let mut ranges = vec![
            ("validation_share", self.validation_share, 0.0, 0.9),
            ("number of stages", self.stages.len() as f64, 1.0, 100.0),
            ("shift_semitones", varied.shift_semitones.into(), 0.0, 12.0),
            ("detune_cents", varied.detune_cents.into(), 0.0, 50.0),
            ("tempo_octaves", varied.tempo_octaves.into(), 0.0, 2.0),
            ("equaliser_db", varied.equaliser_db.into(), 0.0, 20.0),
            ("gain_db", varied.gain_db.into(), 0.0, 40.0),
            ("band_cut_chance", varied.band_cut_chance.into(), 0.0, 1.0),
        ];
        for stage in &self.stages {
            let self_training = stage.self_training.unwrap_or_default();
            ranges.extend([
                ("steps", stage.steps as f64, 1.0, 1e9),
                ("rounds", stage.rounds as f64, 1.0, 100.0),
                ("batch", stage.batch as f64, 1.0, 4096.0),
                ("crop_seconds", stage.crop_seconds, 2.0, 300.0),
                ("learning_rate", stage.learning_rate, 0.0, 1.0),
                ("weight_decay", stage.weight_decay, 0.0, 1.0),
                ("label_smoothing", stage.label_smoothing.into(), 0.0, 1.0),
                ("averaging", stage.averaging, 0.0, 1.0),
                ("share", self_training.share, 0.0, 1.0),
                ("minor_share", self_training.minor_share.unwrap_or(0.0), 0.0, 1.0),
                ("keep", self_training.keep, 0.01, 1.0),
                ("sharpen", self_training.sharpen.into(), 0.1, 100.0),
            ]);
        }
        ranges.into_iter().try_for_each(|(name, value, least, most)| check_range(name, value, least, most))
    }
}

pub(crate) fn check_range(name: &'static str, value: f64, least: f64, most: f64) -> Result<(), Error> {
    if (least..=most).contains(&value) { Ok(()) } else { Err(Error::OutOfRange { name, value, least, most }) }
}

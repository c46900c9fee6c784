use serde::{Deserialize, Serialize};

use crate::{Optimizer, Schedule};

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
    /// The examples that are worked together. The parts of a batch are summed in order, so the result is the
    /// same on any number of threads.
    pub part: usize,
    /// The length of most examples. A third of them are shorter, down to 2 s.
    pub crop_seconds: f64,
    /// Examples are clips of this many beats, padded to the longest of their part. Music without a beat is
    /// cut by `crop_seconds`.
    pub clip_beats: Option<usize>,
    /// How gradients become updates.
    pub optimizer: Optimizer,
    /// The highest rate.
    pub learning_rate: f64,
    /// How the rate moves.
    pub schedule: Schedule,
    /// The decay of the kernels.
    pub weight_decay: f64,
    /// The share of each label that is spread over all keys.
    pub label_smoothing: f32,
    /// The share of the key loss that is on each step alone, and not on the mean of the steps in one key.
    pub step_share: f64,
    /// The chance that a label is simply wrong. An answer that is far from its label costs no more than that allows.
    pub label_errors: f64,
    /// The stage's result is a moving average of the weights, over about this share of its steps.
    pub averaging: f64,
    /// Ends on the weights with the lowest validation loss, even the first, and not on the last.
    pub keep_best: bool,
    /// The share of examples that are keyless sound alone, if the recipe has any.
    pub keyless_share: f64,
    /// The share of the labelled examples that come from recordings and not from rendered music. Without it,
    /// every piece is drawn equally often.
    pub recorded_share: Option<f64>,
    /// Labels the rendered music and keyless sound with the answers of the model that the run started from, so
    /// that fine-tuning does not make it forget them.
    pub rehearse: bool,
    /// Learns from unlabelled audio too.
    pub self_training: Option<SelfTraining>,
}

impl Default for Stage {
    fn default() -> Self {
        Self {
            steps: 2000,
            rounds: 1,
            batch: 32,
            part: 1,
            crop_seconds: 16.0,
            clip_beats: None,
            optimizer: Optimizer::Adamw,
            learning_rate: 0.003,
            schedule: Schedule::OneCycle,
            weight_decay: 0.05,
            label_smoothing: 0.02,
            step_share: 0.0,
            label_errors: 0.0,
            averaging: 0.1,
            keep_best: true,
            keyless_share: 0.1,
            recorded_share: None,
            rehearse: false,
            self_training: None,
        }
    }
}

/// The recipe's teacher, or else the model that a stage starts from, labels the unlabelled clips. The model
/// learns to give those labels for augmented parts of them.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct SelfTraining {
    /// The share of the music that comes from unlabelled clips.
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
        Self {
            share: 0.5,
            keep: 1.0,
            sharpen: 4.0,
            minor_share: None,
        }
    }
}

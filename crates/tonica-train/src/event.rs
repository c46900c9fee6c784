use serde::{Deserialize, Serialize};

/// What happens during a run. The library prints nothing; an [`Observer`] can.
#[derive(Debug)]
#[non_exhaustive]
pub enum Event<'a> {
    /// A task begins, such as rendering or a stage of training.
    Started {
        /// What to call it.
        task: &'a str,
        /// How many units of work it has.
        total: usize,
    },
    /// This many more units of the current task are done.
    Advanced(usize),
    /// The model was validated, and a checkpoint written.
    Validated(CurvePoint),
    /// The transposed copies were planned.
    Planned(&'a tonica_data::BalancePlan),
    /// An unlabelled file cannot be read, and is left out.
    Skipped(&'a crate::Error),
}

/// Receives [`Event`]s, from any thread.
pub type Observer<'a> = &'a (dyn Fn(Event) + Sync);

/// One point of the learning curves.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct CurvePoint {
    /// The stage, from 1. Each round of a stage counts as one.
    pub stage: usize,
    /// The steps done in that stage.
    pub step: usize,
    /// The mean loss on augmented examples since the point before.
    pub training_loss: f32,
    /// The mean loss on the validation split.
    pub validation_loss: f32,
    /// The MIREX score on the validation split, from 0 to 100.
    pub validation_score: f32,
}

use std::fmt::Debug;

use crate::{error::Error, frames::FrameInfo, mean::KeyScores};

/// What a model made of the next few frames.
#[derive(Debug, Clone, Copy)]
pub(super) struct ScoredFrames {
    /// One or more.
    pub frames: usize,
    pub scores: KeyScores,
    /// The chance that there is a key in them.
    pub tonal: f32,
    /// As [`Step::changes`](crate::Step::changes).
    pub changes: Option<[f32; 12]>,
    /// The tuning of their window, unless each frame was scored at its own.
    pub window_tuning_cents: Option<f32>,
}

impl ScoredFrames {
    pub fn is_valid(&self) -> bool {
        let mut numbers = self.scores.iter().chain(self.changes.iter().flatten());
        numbers.all(|number| number.is_finite()) && (0.0..=1.0).contains(&self.tonal)
    }
}

/// Runs a model on frames as they come. Every frame ends up in exactly one [`ScoredFrames`], in order.
pub(super) trait FrameScorer: Debug + Send + Sync {
    /// The most frames that it holds without having scored them.
    fn most_unscored(&self) -> usize;

    fn push(
        &mut self,
        info: FrameInfo,
        bins: &[f32],
        scored: &mut Vec<ScoredFrames>,
    ) -> Result<(), Error>;

    /// Scores the frames that are left.
    fn finish(&mut self, scored: &mut Vec<ScoredFrames>) -> Result<(), Error>;
}

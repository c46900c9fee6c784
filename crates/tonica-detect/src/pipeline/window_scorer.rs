//! Runs a model that needs a whole window of frames at once.

use super::{
    lookahead::Lookahead,
    scored::{FrameScorer, ScoredFrames},
};
use crate::{
    checked_model::CheckedModel,
    error::Error,
    frames::{FrameInfo, Frames},
};

/// Live audio cannot wait for a window to fill, so each window overlaps the last and adds only this much.
const LIVE_ADVANCE_SECONDS: f64 = 1.6;
/// How many times that much the model hears before the new part.
const LIVE_ADVANCES_BEHIND: usize = 6;

#[derive(Debug)]
pub(super) struct WindowScorer {
    model: CheckedModel,
    frames: Frames,
    /// How many of `frames` have been scored, and are kept only for the model to hear again.
    scored: usize,
    /// The frames that a window scores.
    advance: usize,
    /// The frames that it also holds, before and after those.
    behind: usize,
    ahead: usize,
    /// The frames that must follow a window before it is scored.
    held_back: usize,
}

impl WindowScorer {
    pub fn new(model: &CheckedModel, lookahead: Lookahead) -> Self {
        let frames_in = |seconds| model.frames_in(seconds).clamp(1, i32::MAX as usize / 2);
        let empty = Self {
            model: model.clone(),
            frames: Frames::with_capacity(model.axis.bins(), 0),
            scored: 0,
            advance: 0,
            behind: 0,
            ahead: 0,
            held_back: 0,
        };
        match lookahead {
            Lookahead::Long => {
                let advance = frames_in(model.windows.window_seconds());
                // What is left at the end is scored as one window, so the last one is never a scrap.
                Self {
                    advance,
                    held_back: advance / 2 + 1,
                    ..empty
                }
            }
            Lookahead::Short => {
                let advance = frames_in(LIVE_ADVANCE_SECONDS);
                Self {
                    advance,
                    behind: LIVE_ADVANCES_BEHIND * advance,
                    ahead: advance,
                    ..empty
                }
            }
        }
    }

    /// Scores the frames up to `end`.
    fn score_up_to(&mut self, end: usize, scored: &mut Vec<ScoredFrames>) -> Result<(), Error> {
        let window = self.frames.len().min(end + self.ahead);
        let tuning_cents = self.frames.infos()[self.scored.midpoint(end)].tuning_cents;
        let scores = self
            .model
            .score(self.frames.view(0..window), tuning_cents)?;

        // The steps, and the chances of a key, are evenly spread over the window.
        let count = scores.steps.len();
        let first_frame_of = |step: usize| (step * window / count).clamp(self.scored, end);
        for (step, &step_scores) in scores.steps.iter().enumerate() {
            let frames = first_frame_of(step + 1) - first_frame_of(step);
            if frames > 0 {
                scored.push(ScoredFrames {
                    frames,
                    scores: step_scores,
                    tonal: scores.tonal[step * scores.tonal.len() / count],
                    changes: None,
                    window_tuning_cents: Some(tuning_cents),
                });
            }
        }
        self.scored = end.min(self.behind);
        self.frames.forget(end - self.scored);
        Ok(())
    }
}

impl FrameScorer for WindowScorer {
    fn most_unscored(&self) -> usize {
        self.advance + self.ahead + self.held_back
    }

    fn push(
        &mut self,
        info: FrameInfo,
        bins: &[f32],
        scored: &mut Vec<ScoredFrames>,
    ) -> Result<(), Error> {
        self.frames.push(info, bins);
        if self.frames.len() - self.scored >= self.most_unscored() {
            self.score_up_to(self.scored + self.advance, scored)?;
        }
        Ok(())
    }

    fn finish(&mut self, scored: &mut Vec<ScoredFrames>) -> Result<(), Error> {
        if self.frames.len() > self.scored {
            self.score_up_to(self.frames.len(), scored)?;
        }
        Ok(())
    }
}

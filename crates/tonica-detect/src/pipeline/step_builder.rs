//! Gathers a model's scores into steps, and gives each its time and level.

use std::collections::VecDeque;

use super::scored::ScoredFrames;
use crate::{
    checked_model::CheckedModel,
    frames::FrameInfo,
    mean::Mean,
    step::{SHORTEST_STEP_SECONDS, Step},
};

/// A step has the level of the loudest frame this near its middle. Rests and decays belong to the music
/// that they are in.
const LEVEL_REACH_SECONDS: f64 = 2.0;
/// Room is made in advance for at most this many frames that wait for their scores. No useful model has more.
const MOST_RESERVED_FRAMES: usize = 10_000;

#[derive(Debug)]
pub(super) struct StepBuilder {
    hop_seconds: f64,
    /// A few frames of earlier steps, then all that are in no step yet.
    frames: VecDeque<FrameInfo>,
    /// How many of `frames` are of earlier steps, and how many of those are kept.
    earlier: usize,
    most_earlier: usize,
    most_waiting: usize,
    /// The step so far.
    length: usize,
    scores: Mean,
    tonal_sum: f32,
    changes: Option<[f32; 12]>,
    window_tuning_cents: Option<f32>,
}

impl StepBuilder {
    /// For a scorer that holds up to `most_unscored` frames.
    pub fn new(model: &CheckedModel, most_unscored: usize) -> Self {
        let most_earlier = model.frames_in(LEVEL_REACH_SECONDS);
        let most_waiting =
            most_unscored.min(MOST_RESERVED_FRAMES) + model.frames_in(SHORTEST_STEP_SECONDS) + 1;
        Self {
            hop_seconds: model.hop_seconds,
            frames: VecDeque::with_capacity(most_earlier + most_waiting),
            earlier: 0,
            most_earlier,
            most_waiting,
            length: 0,
            scores: Mean::default(),
            tonal_sum: 0.0,
            changes: None,
            window_tuning_cents: None,
        }
    }

    /// The most frames that have gone to the scorer and are in no step yet.
    pub fn most_waiting(&self) -> usize {
        self.most_waiting
    }

    /// Notes a frame that goes to the scorer.
    pub fn push_frame(&mut self, info: FrameInfo) {
        self.frames.push_back(info);
    }

    /// Gives the step that these scores complete, if any, and the number of its frames.
    pub fn push_scores(&mut self, scored: &ScoredFrames) -> Option<(Step, usize)> {
        self.length += scored.frames;
        self.scores.add(&scored.scores, scored.frames as f64);
        self.tonal_sum += scored.tonal * scored.frames as f32;
        self.changes = self.changes.or(scored.changes);
        self.window_tuning_cents = scored.window_tuning_cents;
        if self.length as f64 * self.hop_seconds < SHORTEST_STEP_SECONDS {
            return None;
        }
        self.take_step()
    }

    /// Ends the step, however short it is.
    pub fn take_step(&mut self) -> Option<(Step, usize)> {
        let length = std::mem::take(&mut self.length);
        if length == 0 {
            return None;
        }
        let first = self.frames[self.earlier];
        let middle = self.frames[self.earlier + length / 2];
        let is_near = |frame: &&FrameInfo| (frame.time - middle.time).abs() <= LEVEL_REACH_SECONDS;
        let level = self
            .frames
            .iter()
            .filter(is_near)
            .map(|frame| frame.peak)
            .fold(0.0, f32::max);
        let tonal = (std::mem::take(&mut self.tonal_sum) / length as f32).min(1.0);
        // The first frame is centred on the first sample, so half of it lies before the sound.
        let start = first.time - self.hop_seconds / 2.0;
        let step = Step {
            start: start.max(0.0),
            seconds: (length as f64 * self.hop_seconds + start.min(0.0)) as f32,
            tonal,
            scores: std::mem::take(&mut self.scores).scores(),
            tuning_cents: self.window_tuning_cents.unwrap_or(middle.tuning_cents),
            changes: self.changes.take(),
            voted_cents: None,
            level,
            own_tonal: tonal,
        };

        let used = self.earlier + length;
        self.earlier = used.min(self.most_earlier);
        self.frames.drain(..used - self.earlier);
        Some((step, length))
    }
}

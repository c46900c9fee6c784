//! Runs an `equivariant` network a frame at a time.

use std::collections::VecDeque;

use tonica_infer::{FeatureStream, Network, NetworkStream, StepOutput, chance};

use super::{
    lookahead::Lookahead,
    scored::{FrameScorer, ScoredFrames},
};
use crate::{error::Error, frames::FrameInfo};

#[derive(Debug)]
pub(super) struct NetworkScorer {
    features: FeatureStream,
    network: NetworkStream,
    outputs: Outputs,
    most_unscored: usize,
}

/// The network's latest outputs, whose log-odds of a key are averaged.
#[derive(Debug)]
struct Outputs {
    recent: VecDeque<StepOutput>,
    /// How many of `recent` have been given out.
    given: usize,
    /// How many steps before and after a step are averaged with it.
    behind: usize,
    ahead: usize,
    frames_per_step: usize,
    unscored_frames: usize,
}

impl NetworkScorer {
    pub fn new(network: &Network, lookahead: Lookahead) -> Result<Self, Error> {
        let spec = network.spec();
        // A network that was taught on whole clips knows one level and one chance of a key for about a
        // window. Both are then taken over a window that slides with the step.
        let half_window = spec.architecture.window_seconds() / 2.0 / spec.front_end.hop_seconds();
        let frames_behind = if spec.judges_each_step() {
            0
        } else {
            half_window.round() as usize
        };
        let frames_ahead = match lookahead {
            Lookahead::Long => frames_behind,
            Lookahead::Short => 0,
        };

        let features = FeatureStream::new(spec.front_end, frames_behind, frames_ahead)?;
        let frames_per_step = network.frames_per_step();
        let behind = frames_behind / frames_per_step;
        let ahead = frames_ahead / frames_per_step;
        let waits = [
            features.frames_ahead(),
            network.frames_ahead(),
            frames_per_step,
            frames_ahead,
        ];
        Ok(Self {
            features,
            network: network.stream(),
            outputs: Outputs {
                recent: VecDeque::with_capacity(behind + 1 + ahead),
                given: 0,
                behind,
                ahead,
                frames_per_step,
                unscored_frames: 0,
            },
            most_unscored: waits.into_iter().fold(0, usize::saturating_add),
        })
    }
}

impl FrameScorer for NetworkScorer {
    fn most_unscored(&self) -> usize {
        self.most_unscored
    }

    fn push(
        &mut self,
        info: FrameInfo,
        bins: &[f32],
        scored: &mut Vec<ScoredFrames>,
    ) -> Result<(), Error> {
        self.outputs.unscored_frames += 1;
        if let Some(features) = self.features.push(bins, info.tuning_cents)?
            && let Some(output) = self.network.push(features)?
        {
            scored.extend(self.outputs.push(output));
        }
        Ok(())
    }

    fn finish(&mut self, scored: &mut Vec<ScoredFrames>) -> Result<(), Error> {
        while let Some(features) = self.features.flush() {
            if let Some(output) = self.network.push(features)? {
                scored.extend(self.outputs.push(output));
            }
        }
        while let Some(output) = self.network.flush() {
            scored.extend(self.outputs.push(output));
        }
        while self.outputs.given < self.outputs.recent.len() {
            scored.push(self.outputs.give_next());
        }
        Ok(())
    }
}

impl Outputs {
    fn push(&mut self, output: StepOutput) -> Option<ScoredFrames> {
        self.recent.push_back(output);
        (self.recent.len() > self.given + self.ahead).then(|| self.give_next())
    }

    fn give_next(&mut self) -> ScoredFrames {
        let StepOutput { keys, changes, .. } = self.recent[self.given];
        let log_odds: f32 = self.recent.iter().map(|output| output.tonal).sum();
        let tonal = chance(log_odds / self.recent.len() as f32);
        if self.given == self.behind {
            self.recent.pop_front();
        } else {
            self.given += 1;
        }
        let frames = self.frames_per_step.min(self.unscored_frames);
        self.unscored_frames -= frames;
        ScoredFrames {
            frames,
            scores: keys,
            tonal,
            changes,
            window_tuning_cents: None,
        }
    }
}

//! From samples to steps, for whole files and live audio alike.
//!
//! Samples become frames, each frame gets a tuning, the model scores the frames, and the scores are gathered
//! into steps. Every stage keeps only its own state, so the steps do not depend on how the audio is cut.

mod gate;
mod lookahead;
mod network_scorer;
mod note_test;
mod scored;
mod step_builder;
mod tuner;
mod window_scorer;

use self::{
    gate::Gate,
    network_scorer::NetworkScorer,
    scored::{FrameScorer, ScoredFrames},
    step_builder::StepBuilder,
    tuner::Tuner,
    window_scorer::WindowScorer,
};
pub(crate) use self::{gate::fade_beside_loudest, lookahead::Lookahead};
use crate::{
    checked_model::CheckedModel,
    error::Error,
    extractor::{BLOCK, Clock, FrameExtractor},
    frames::{FrameInfo, Frames},
    step::Step,
};

/// Who takes what a [`Pipeline`] makes.
pub(crate) trait Receiver {
    fn step(&mut self, step: Step);

    /// The samples as they are analysed.
    fn samples(&mut self, _samples: &[f32], _sample_rate: u32) -> Result<(), Error> {
        Ok(())
    }

    /// A frame as it goes to the model.
    fn frame(&mut self, _info: FrameInfo, _bins: &[f32]) {}
}

#[derive(Debug)]
pub(crate) struct Pipeline {
    extractor: FrameExtractor,
    stages: FrameStages,
}

/// All that follows the extraction of frames.
#[derive(Debug)]
struct FrameStages {
    /// `None` for a model that judges each step itself.
    gate: Option<Gate>,
    tuner: Tuner,
    scorer: Box<dyn FrameScorer>,
    /// What the scorer made of the last frame.
    scored: Vec<ScoredFrames>,
    builder: StepBuilder,
}

impl Pipeline {
    pub fn new(
        model: &CheckedModel,
        lookahead: Lookahead,
        sample_rate: u32,
    ) -> Result<Self, Error> {
        let extractor = FrameExtractor::new(model.windows.transform(), sample_rate)?;
        let gate = if model.windows.judges_each_step() {
            None
        } else {
            Some(Gate::new(model, sample_rate)?)
        };
        let scorer: Box<dyn FrameScorer> = match &model.network {
            Some(network) => Box::new(NetworkScorer::new(network, lookahead)?),
            None => Box::new(WindowScorer::new(model, lookahead)),
        };
        let builder = StepBuilder::new(model, scorer.most_unscored());
        let stages = FrameStages {
            gate,
            tuner: Tuner::new(model, lookahead, builder.most_waiting()),
            scorer,
            scored: Vec::with_capacity(1),
            builder,
        };
        Ok(Self { extractor, stages })
    }

    /// The seconds since the first sound.
    pub fn sounding(&self) -> f64 {
        self.extractor.sounding()
    }

    pub fn clock(&self) -> Clock {
        self.extractor.clock()
    }

    /// Whether the gate, if there is one, has let the sound so far pass.
    pub fn passes_gate(&self) -> bool {
        self.stages.gate.as_ref().is_none_or(Gate::is_open)
    }

    pub fn push(
        &mut self,
        samples: &[f32],
        sample_rate: u32,
        receiver: &mut dyn Receiver,
    ) -> Result<(), Error> {
        for block in samples.chunks(BLOCK) {
            let (frames, analysed) = self.extractor.push(block, sample_rate)?;
            receiver.samples(analysed, sample_rate)?;
            if let Some(gate) = &mut self.stages.gate {
                gate.push_samples(analysed, sample_rate)?;
            }
            self.stages.push(frames, receiver)?;
        }
        Ok(())
    }

    /// Ends the audio, and tells whether it [passed the gate](Self::passes_gate).
    pub fn finish(self, receiver: &mut dyn Receiver) -> Result<bool, Error> {
        let mut stages = self.stages;
        stages.push(&self.extractor.finish(), receiver)?;
        while stages.tuner.has_frames() {
            stages.score_next(receiver)?;
        }
        stages.scorer.finish(&mut stages.scored)?;
        stages.build_steps(true, receiver)?;
        Ok(stages.gate.is_none_or(Gate::finish))
    }
}

impl FrameStages {
    fn push(&mut self, frames: &Frames, receiver: &mut dyn Receiver) -> Result<(), Error> {
        for (info, bins) in frames.iter() {
            if let Some(gate) = &mut self.gate {
                gate.push_frame(info, bins);
                if gate.is_gap(info) {
                    continue;
                }
            }
            self.tuner.push(info, bins);
            if self.tuner.is_full() {
                self.score_next(receiver)?;
            }
        }
        Ok(())
    }

    /// Moves the oldest frame that the tuner holds on to the model.
    fn score_next(&mut self, receiver: &mut dyn Receiver) -> Result<(), Error> {
        // The gate has heard more since the frame came, and may now know it for the hush before the music.
        if self
            .gate
            .as_ref()
            .is_some_and(|gate| gate.is_gap(self.tuner.oldest()))
        {
            self.tuner.skip();
            return Ok(());
        }
        let (info, bins) = self.tuner.pop();
        receiver.frame(info, bins);
        self.builder.push_frame(info);
        self.scorer.push(info, bins, &mut self.scored)?;
        self.build_steps(false, receiver)
    }

    fn build_steps(&mut self, is_end: bool, receiver: &mut dyn Receiver) -> Result<(), Error> {
        let mut deliver = |(mut step, frames): (Step, usize)| {
            if let Some(gate) = &mut self.gate {
                gate.judge(&mut step);
            }
            step.voted_cents = self.tuner.judge(frames, step.tonal);
            receiver.step(step);
        };
        for scored in self.scored.drain(..) {
            if !scored.is_valid() {
                return Err(Error::InvalidScores);
            }
            if let Some(built) = self.builder.push_scores(&scored) {
                deliver(built);
            }
        }
        if is_end && let Some(built) = self.builder.take_step() {
            deliver(built);
        }
        Ok(())
    }
}

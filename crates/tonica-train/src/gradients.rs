//! Draws the examples of one update, and works out their gradients.

use candle_core::Tensor;
use rand::{RngExt, SeedableRng, seq::IndexedRandom};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;
use tonica_models::Model;

use crate::{
    Error, Stage,
    batch::{forward, stack},
    corpus::Corpus,
    item::Item,
    loss::{clip_loss, step_loss},
    sampler::{Length, Sampler},
    target::{LabelledFrames, Target},
};

const SHORT_CROP_CHANCE: f64 = 1.0 / 3.0;
const SHORTEST_CROP_SECONDS: f64 = 2.0;

/// A loss and its gradients in the order of the model's weights, as shares of a batch's mean.
pub(crate) struct Gradients {
    pub loss: f32,
    pub tensors: Vec<Tensor>,
}

/// The batches of one stage.
pub(crate) struct Batches<'a> {
    pub seed: u64,
    pub stage_number: usize,
    pub stage: &'a Stage,
    pub corpus: &'a Corpus,
    pub sampler: &'a Sampler<'a>,
    pub self_labelled: &'a [Item],
    /// The model whose answers for generated sound are to be kept, if the stage rehearses.
    pub rehearsed: Option<&'a Model>,
}

impl Batches<'_> {
    pub fn gradients(&self, model: &Model, step: usize) -> Result<Gradients, Error> {
        let Stage { batch, part, .. } = *self.stage;
        let work_part = |first: usize| {
            let place = [
                self.seed,
                self.stage_number as u64,
                step as u64,
                first as u64,
            ]
            .map(u64::to_le_bytes);
            let mut rng =
                ChaCha8Rng::from_seed(std::array::from_fn(|byte| place.as_flattened()[byte]));
            let examples = self.draw_part(part.min(batch - first), &mut rng)?;
            self.part_gradients(model, &examples)
        };
        let firsts = (0..batch).step_by(part);
        let sum = if model.device().is_cpu() {
            let parts: Vec<_> = firsts
                .collect::<Vec<_>>()
                .into_par_iter()
                .map(work_part)
                .collect();
            parts.into_iter().reduce(add)
        } else {
            // One part's graph at a time, or a large model's batch would not fit a GPU's memory.
            firsts.map(work_part).reduce(add)
        };
        sum.expect("a batch has at least one example")
    }

    fn draw_part(&self, count: usize, rng: &mut ChaCha8Rng) -> Result<Vec<LabelledFrames>, Error> {
        let mut seconds = self.stage.crop_seconds;
        if rng.random_bool(SHORT_CROP_CHANCE) {
            seconds = rng
                .random_range(SHORTEST_CROP_SECONDS.ln()..=seconds.ln())
                .exp();
        }
        let frames = (seconds / self.sampler.front_end.hop_seconds()).round() as usize;
        (0..count).map(|_| self.draw_example(frames, rng)).collect()
    }

    fn draw_example(&self, frames: usize, rng: &mut ChaCha8Rng) -> Result<LabelledFrames, Error> {
        let Corpus {
            recorded,
            rendered,
            keyless,
            ..
        } = self.corpus;
        let stage = self.stage;
        let length = match stage.clip_beats {
            Some(beats) => Length::Beats {
                beats,
                fallback_seconds: stage.crop_seconds,
            },
            None => Length::Frames(frames),
        };
        let music = |pool: &[Item], rng: &mut ChaCha8Rng| {
            let item = pool.choose(rng).ok_or(Error::Nothing(
                "unlabelled audio with a key to self-train on",
            ))?;
            self.sampler.music(item, pool, length, rng)
        };
        let recorded_share = match stage.recorded_share {
            Some(share) if !recorded.is_empty() && !rendered.is_empty() => share,
            _ => recorded.len() as f64 / (recorded.len() + rendered.len()) as f64,
        };

        let (mut example, is_recording) =
            if !keyless.is_empty() && rng.random_bool(stage.keyless_share) {
                (self.sampler.keyless(frames, rng)?, false)
            } else if stage
                .self_training
                .is_some_and(|settings| rng.random_bool(settings.share))
            {
                (music(self.self_labelled, rng)?, true)
            } else if rng.random_bool(recorded_share) {
                (music(recorded, rng)?, true)
            } else {
                (music(rendered, rng)?, false)
            };
        if let Some(model) = self.rehearsed.filter(|_| !is_recording) {
            return rehearsal(model, example);
        }
        for span in &mut example.spans {
            span.target = span.target.smoothed(stage.label_smoothing);
        }
        Ok(example)
    }

    fn part_gradients(
        &self,
        model: &Model,
        examples: &[LabelledFrames],
    ) -> Result<Gradients, Error> {
        let features: Vec<_> = examples
            .iter()
            .map(|example| example.values.view())
            .collect();
        // Clips that are cut by beats differ in length, and their padding has no steps to judge.
        let loss = if model.spec().judges_each_step() && self.stage.clip_beats.is_none() {
            step_loss(
                &model.forward(&stack(model, &features)?)?,
                examples,
                self.stage,
            )?
        } else {
            let targets: Vec<Target> = examples
                .iter()
                .map(LabelledFrames::overall_target)
                .collect();
            clip_loss(
                &forward(model, &features)?,
                &targets,
                self.stage.label_errors,
            )?
        };
        let loss = (loss / self.stage.batch as f64)?;
        let store = loss.backward()?;
        let tensors = model
            .weights()
            .values()
            .map(|weight| store.get(weight).map(Tensor::detach));
        let tensors = tensors
            .collect::<Option<_>>()
            .ok_or(Error::Nothing("gradient for one of the weights"))?;
        Ok(Gradients {
            loss: loss.to_scalar()?,
            tensors,
        })
    }
}

/// The example with the model's own answer for each of its spans. It keeps its changes of key, so that the
/// model does not forget those either.
fn rehearsal(model: &Model, mut example: LabelledFrames) -> Result<LabelledFrames, Error> {
    let answer = model.classify(example.values.view())?;
    let frames = example.values.nrows();
    let count = answer.steps.len();
    for span in &mut example.spans {
        let steps = span.frames.start * count / frames..(span.frames.end * count).div_ceil(frames);
        let length = steps.len() as f32;
        let mean_score = |key: usize| {
            answer.steps[steps.clone()]
                .iter()
                .map(|step| step[key])
                .sum::<f32>()
                / length
        };
        let tonal = answer.tonal_steps.get(steps.clone());
        span.target = Target {
            tonal: tonal.map_or(1.0, |chances| chances.iter().sum::<f32>() / length),
            ..Target::from_scores(&std::array::from_fn(mean_score), 1.0)
        };
    }
    Ok(example)
}

fn add(sum: Result<Gradients, Error>, part: Result<Gradients, Error>) -> Result<Gradients, Error> {
    let (sum, part) = (sum?, part?);
    let tensors = sum
        .tensors
        .iter()
        .zip(part.tensors)
        .map(|(sum, tensor)| sum + tensor);
    Ok(Gradients {
        loss: sum.loss + part.loss,
        tensors: tensors.collect::<Result<_, _>>()?,
    })
}

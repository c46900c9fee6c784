//! The training loop, which is the same for every architecture.

use std::path::Path;

use candle_core::Tensor;
use rand::{RngExt, SeedableRng, seq::IndexedRandom};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;
use tonica_models::Model;

use crate::{
    CurvePoint, Error, Event, Observer, Stage,
    batch::forward,
    checkpoint::Checkpoint,
    corpus::{Corpus, Item},
    loss::loss,
    optimizer::{self, Update},
    sampler::Sampler,
    teacher, validation,
};

const SHORT_CROP_CHANCE: f64 = 0.125;
const SHORTEST_CROP_SECONDS: f64 = 2.0;
const VALIDATIONS: usize = 10;
const MOST_STEPS_BETWEEN_CHECKPOINTS: usize = 1000;

pub(crate) struct StageRun<'a> {
    /// From 1.
    pub number: usize,
    pub stage: &'a Stage,
    pub seed: u64,
    pub corpus: &'a Corpus,
    pub sampler: &'a Sampler,
}

/// A loss and its gradients in the order of the model's weights, as shares of a batch's mean.
type Gradients = (f32, Vec<Tensor>);

impl StageRun<'_> {
    /// Trains from `start`, or from the checkpoint at `path`, to the end of the stage.
    pub fn run(
        &self,
        start: &Model,
        path: &Path,
        observe: Observer,
    ) -> Result<(Model, Vec<CurvePoint>), Error> {
        let Stage {
            steps,
            optimizer,
            learning_rate,
            schedule,
            weight_decay,
            averaging,
            keep_best,
            ..
        } = *self.stage;
        let with_weights = |weights| Model::new(start.spec().clone(), weights);
        let mut state = Checkpoint::resume(path, start.weights(), start.device())?;
        let self_labelled = match self.stage.self_training {
            Some(settings) if state.steps_done() < steps => {
                teacher::label(start, &self.corpus.unlabelled, settings, observe)?
            }
            _ => Vec::new(),
        };

        // The starting weights are a candidate too, so fine-tuning never makes a model worse.
        let to_beat = if keep_best {
            validation::measure(start, &self.corpus.validation)?.0
        } else {
            0.0
        };

        observe(Event::Started {
            task: &format!("stage {}", self.number),
            total: steps,
        });
        observe(Event::Advanced(state.steps_done()));
        let interval = steps
            .div_ceil(VALIDATIONS)
            .min(MOST_STEPS_BETWEEN_CHECKPOINTS);
        let mut loss_sum = 0.0;
        for step in state.steps_done() + 1..=steps {
            let model = with_weights(optimizer::as_variables(state.weights(|slot| &slot.weight))?)?;
            let (loss, gradients) = self.batch_gradients(&model, &self_labelled, step)?;
            if !loss.is_finite() {
                return Err(Error::Diverged {
                    stage: self.number,
                    step,
                });
            }
            loss_sum += loss;
            let learning_rate =
                learning_rate * schedule.factor((step as f64 - 0.5) / steps as f64, &state.curve);
            let update = Update {
                optimizer,
                step,
                learning_rate,
                weight_decay,
                averaged_steps: averaging * steps as f64,
            };
            optimizer::step(state.slots.values_mut(), &gradients, update)?;
            observe(Event::Advanced(1));

            if step % interval == 0 || step == steps {
                let averaged = state.weights(|slot| &slot.average);
                let (validation_loss, validation_score) =
                    validation::measure(&with_weights(averaged.clone())?, &self.corpus.validation)?;
                let lowest = state
                    .curve
                    .iter()
                    .map(|it| it.validation_loss)
                    .fold(to_beat, f32::min);
                if !keep_best || validation_loss < lowest {
                    state.kept = averaged;
                }
                let training_loss =
                    std::mem::take(&mut loss_sum) / (step - state.steps_done()) as f32;
                let point = CurvePoint {
                    stage: self.number,
                    step,
                    training_loss,
                    validation_loss,
                    validation_score,
                };
                state.curve.push(point);
                state.save(path)?;
                observe(Event::Validated(point));
            }
        }
        Ok((with_weights(state.kept)?, state.curve))
    }

    fn batch_gradients(
        &self,
        model: &Model,
        self_labelled: &[Item],
        step: usize,
    ) -> Result<Gradients, Error> {
        let batch = self.stage.batch;
        let part_len = if model.device().is_cpu() {
            self.stage.part
        } else {
            batch
        };
        let part = |first: usize| {
            let place =
                [self.seed, self.number as u64, step as u64, first as u64].map(u64::to_le_bytes);
            let mut rng =
                ChaCha8Rng::from_seed(std::array::from_fn(|byte| place.as_flattened()[byte]));
            self.part_gradients(model, self_labelled, part_len.min(batch - first), &mut rng)
        };
        let mut parts: Vec<Gradients> = (0..batch)
            .into_par_iter()
            .step_by(part_len)
            .map(part)
            .collect::<Result<_, _>>()?;
        let (mut loss, mut sums) = parts.pop().expect("a batch has at least one example");
        for (part_loss, gradients) in parts {
            loss += part_loss;
            sums = sums
                .iter()
                .zip(gradients)
                .map(|(sum, gradient)| sum + gradient)
                .collect::<Result<_, _>>()?;
        }
        Ok((loss, sums))
    }

    fn part_gradients(
        &self,
        model: &Model,
        self_labelled: &[Item],
        count: usize,
        rng: &mut ChaCha8Rng,
    ) -> Result<Gradients, Error> {
        let Stage {
            crop_seconds,
            clip_beats,
            label_smoothing,
            self_training,
            batch,
            ..
        } = *self.stage;
        let short = rng.random_bool(SHORT_CROP_CHANCE);
        let seconds = if short {
            rng.random_range(SHORTEST_CROP_SECONDS..=crop_seconds)
        } else {
            crop_seconds
        };
        let frames = (seconds / self.sampler.front_end.hop_seconds()).round() as usize;

        let (mut examples, mut targets) = (Vec::new(), Vec::new());
        for _ in 0..count {
            let unlabelled = self_training.is_some_and(|settings| rng.random_bool(settings.share));
            let pool = if unlabelled {
                self_labelled
            } else {
                &self.corpus.training
            };
            let item = pool.choose(rng).ok_or(Error::Nothing(
                "unlabelled audio with a key to self-train on",
            ))?;
            let (features, target) = match clip_beats {
                Some(beats) => self.sampler.clip(item, beats, crop_seconds, rng)?,
                None => self.sampler.crop(item, frames, rng)?,
            };
            examples.push(features);
            targets.push(target.smoothed(label_smoothing));
        }

        let loss = (loss(&forward(model, &examples)?, &targets)? / batch as f64)?;
        let store = loss.backward()?;
        let gradients = model
            .weights()
            .values()
            .map(|weight| store.get(weight).map(Tensor::detach));
        let gradients = gradients
            .collect::<Option<_>>()
            .ok_or(Error::Nothing("gradient for one of the weights"))?;
        Ok((loss.to_scalar()?, gradients))
    }
}

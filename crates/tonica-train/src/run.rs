//! The training loop, which is the same for every architecture.

use std::path::Path;

use tonica_models::Model;

use crate::{
    CurvePoint, Error, Event, Observer, Stage,
    checkpoint::Checkpoint,
    corpus::Corpus,
    gradients::{Batches, Gradients},
    optimizer::{self, Update},
    pseudo_labels,
    sampler::Sampler,
    validation,
};

const VALIDATIONS: usize = 10;
const MOST_STEPS_BETWEEN_CHECKPOINTS: usize = 1000;

pub(crate) struct StageRun<'a> {
    /// From 1.
    pub number: usize,
    pub stage: &'a Stage,
    pub seed: u64,
    pub corpus: &'a Corpus,
    pub sampler: &'a Sampler<'a>,
    /// The model that the whole run started from.
    pub first_model: &'a Model,
}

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
                pseudo_labels::label(start, &self.corpus.unlabelled, settings, observe)?
            }
            _ => Vec::new(),
        };

        let batches = Batches {
            seed: self.seed,
            stage_number: self.number,
            stage: self.stage,
            corpus: self.corpus,
            sampler: self.sampler,
            self_labelled: &self_labelled,
            rehearsed: self.stage.rehearse.then_some(self.first_model),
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
            let Gradients { loss, tensors } = batches.gradients(&model, step)?;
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
            optimizer::step(state.slots.values_mut(), &tensors, update)?;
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
}

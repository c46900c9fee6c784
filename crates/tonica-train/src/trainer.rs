use std::{fs, iter::repeat_n, path::PathBuf};

use candle_core::Device;
use tonica_data::FeatureCache;
use tonica_models::{Model, Spec};
use xxhash_rust::xxh3::Xxh3;

use crate::{
    CurvePoint, Error, Observer, Recipe, Sources, calibration::calibrated, corpus::Corpus,
    run::StageRun, sampler::Sampler,
};

/// Runs a [`Recipe`]. On a CPU, the same recipe and audio give the same model on any number of threads,
/// and a run that was stopped goes on from its last checkpoint.
#[derive(Debug, Clone)]
pub struct Trainer {
    recipe: Recipe,
    cache: PathBuf,
    start: Option<Model>,
    device: Device,
}

/// The outcome of a run.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Trained {
    /// The calibrated model, on the CPU.
    pub model: Model,
    /// The learning curves of all stages.
    pub curve: Vec<CurvePoint>,
}

impl Trainer {
    /// Checks the recipe. Features and checkpoints are kept in folders under `cache`.
    pub fn new(recipe: Recipe, cache: impl Into<PathBuf>) -> Result<Self, Error> {
        recipe.check()?;
        Ok(Self {
            recipe,
            cache: cache.into(),
            start: None,
            device: Device::Cpu,
        })
    }

    /// Fine-tunes this model, in place of the recipe's architecture and front end.
    #[must_use]
    pub fn starting_from(self, model: Model) -> Self {
        Self {
            start: Some(model),
            ..self
        }
    }

    /// Trains on this device, and not on the CPU.
    #[must_use]
    pub fn on_device(self, device: Device) -> Self {
        Self { device, ..self }
    }

    /// Runs all the stages on `sources`, to which the caller has added the recipe's music if it is wanted.
    pub fn train(&self, sources: &Sources, observe: Observer) -> Result<Trained, Error> {
        let recipe = &self.recipe;
        let mut model = self.first_model()?.to_device(&self.device)?;
        let front_end = model.spec().front_end;
        let features =
            FeatureCache::open(self.cache.join("features"), recipe.widened(&front_end)?)?;
        let corpus = Corpus::load(sources, recipe, &features, observe)?;
        if corpus.unlabelled.is_empty()
            && recipe
                .stages
                .iter()
                .any(|stage| stage.self_training.is_some())
        {
            return Err(Error::Nothing(
                "unlabelled audio for the recipe's self-training",
            ));
        }
        let sampler = Sampler {
            front_end,
            axis: model.axis(),
            augmentation: recipe.augmentation,
        };

        // A checkpoint is named by all that led to it, so it can never be resumed by a different run.
        let checkpoints = self.cache.join("checkpoints");
        fs::create_dir_all(&checkpoints).map_err(Error::io(&checkpoints))?;
        let mut history = Xxh3::new();
        let origin = (
            env!("CARGO_PKG_VERSION"),
            model.fingerprint(),
            corpus.fingerprint(),
            recipe.seed,
        );
        let hearing = (model.spec(), recipe.widen_semitones, recipe.augmentation);
        history.update(format!("{origin:?} {hearing:?}").as_bytes());

        let mut curve = Vec::new();
        for (number, stage) in (1..).zip(
            recipe
                .stages
                .iter()
                .flat_map(|stage| repeat_n(stage, stage.rounds)),
        ) {
            history.update(format!("{stage:?}").as_bytes());
            let path = checkpoints.join(format!("{:032x}.safetensors", history.digest128()));
            let run = StageRun {
                number,
                stage,
                seed: recipe.seed,
                corpus: &corpus,
                sampler: &sampler,
            };
            let (trained, points) = run.run(&model, &path, observe)?;
            model = trained;
            curve.extend(points);
        }
        let model = calibrated(&model, &corpus.validation, &sampler, recipe.seed)?
            .to_device(&Device::Cpu)?;
        Ok(Trained { model, curve })
    }

    fn first_model(&self) -> Result<Model, Error> {
        Ok(match (&self.start, self.recipe.architecture.clone()) {
            (Some(model), _) => Model::new(
                Spec {
                    temperature: 1.0,
                    ..model.spec().clone()
                },
                model.weights().clone(),
            )?,
            (None, Some(architecture)) => Model::random(
                Spec {
                    architecture,
                    front_end: self.recipe.front_end,
                    temperature: 1.0,
                },
                self.recipe.seed,
            )?,
            (None, None) => {
                return Err(Error::Nothing(
                    "architecture in the recipe, and no model to start from",
                ));
            }
        })
    }
}

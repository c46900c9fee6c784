use std::{fs, iter::repeat_n, path::PathBuf};

use candle_core::Device;
use tonica_data::FeatureCache;
use tonica_models::{Model, Spec};
use xxhash_rust::xxh3::Xxh3;

use crate::{
    CurvePoint, Error, Observer, Recipe, Sources, calibration::calibrated, loader::Loader,
    run::StageRun, sampler::Sampler, validation,
};

/// With fewer validation clips, a fine-tuned model keeps the confidence that was fitted for its start.
const FEWEST_CLIPS_TO_REFIT: usize = 100;

/// Runs a [`Recipe`]. On a CPU, the same recipe and audio give the same model on any number of threads,
/// and a run that was stopped goes on from its last checkpoint.
#[derive(Debug, Clone)]
pub struct Trainer {
    recipe: Recipe,
    cache: PathBuf,
    data: PathBuf,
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
    /// The number of pieces in the validation split.
    pub validation_count: usize,
    /// The MIREX score on them, from 0 to 100, of the model that was fine-tuned.
    pub score_before: Option<f32>,
    /// That of the trained model.
    pub score_after: f32,
}

impl Trainer {
    /// Checks the recipe. Features and checkpoints are kept in folders under `cache`.
    pub fn new(recipe: Recipe, cache: impl Into<PathBuf>) -> Result<Self, Error> {
        recipe.check()?;
        Ok(Self {
            recipe,
            cache: cache.into(),
            data: PathBuf::new(),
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

    /// Takes the recipe's paths as relative to this folder, and not to the working directory.
    #[must_use]
    pub fn with_data(self, folder: impl Into<PathBuf>) -> Self {
        Self {
            data: folder.into(),
            ..self
        }
    }

    /// Trains on this device, and not on the CPU.
    #[must_use]
    pub fn on_device(self, device: Device) -> Self {
        Self { device, ..self }
    }

    /// Runs all the stages on `sources` and on the audio that the recipe names.
    pub fn train(&self, sources: &Sources, observe: Observer) -> Result<Trained, Error> {
        let recipe = &self.recipe;
        let first_model = self.first_model()?.to_device(&self.device)?;
        let mut model = first_model.clone();
        let front_end = model.spec().front_end;
        let features =
            FeatureCache::open(self.cache.join("features"), recipe.widened(&front_end)?)?;
        let loader = Loader {
            recipe,
            data: &self.data,
            cache: &self.cache,
            features: &features,
            observe,
        };
        let corpus = loader.load(sources)?;
        if corpus.unlabelled.is_empty() && recipe.self_trains() {
            return Err(Error::Nothing(
                "unlabelled audio for the recipe's self-training",
            ));
        }
        let sampler = Sampler {
            front_end,
            axis: model.axis(),
            augmentation: recipe.augmentation,
            surroundings: recipe.surroundings,
            keyless: &corpus.keyless,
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
        let hearing = (
            model.spec(),
            recipe.widen_semitones,
            recipe.augmentation,
            recipe.surroundings,
        );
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
                first_model: &first_model,
            };
            let (trained, points) = run.run(&model, &path, observe)?;
            model = trained;
            curve.extend(points);
        }
        let score =
            |model: &Model| validation::measure(model, &corpus.validation).map(|(_, score)| score);
        let score_before = self
            .start
            .as_ref()
            .map(|_| score(&first_model))
            .transpose()?;
        let score_after = score(&model)?;
        let model = match &self.start {
            Some(start) if corpus.validation.len() < FEWEST_CLIPS_TO_REFIT => {
                Model::new(start.spec().clone(), model.weights().clone())?
            }
            _ => calibrated(&model, &corpus.validation, &sampler, recipe.seed)?,
        };
        let model = model.to_device(&Device::Cpu)?;
        Ok(Trained {
            model,
            curve,
            validation_count: corpus.validation.len(),
            score_before,
            score_after,
        })
    }

    fn first_model(&self) -> Result<Model, Error> {
        Ok(match (&self.start, self.recipe.architecture.clone()) {
            (Some(model), _) => {
                let spec = Spec::new(model.spec().architecture.clone(), model.spec().front_end);
                Model::new(spec, model.weights().clone())?
            }
            (None, Some(architecture)) => Model::random(
                Spec::new(architecture, self.recipe.front_end),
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

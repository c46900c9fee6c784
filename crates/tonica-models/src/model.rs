use std::{
    hint::black_box,
    path::Path,
    sync::{Arc, Once},
};

use candle_core::{Device, Tensor};
use ndarray::ArrayView2;
use serde::{Deserialize, Serialize};
use tonica_dsp::PitchAxis;
use tonica_key::Key;

use crate::{
    Architecture, Builtin, Error, FrontEnd, TensorFile, Weights, error::check_range,
    file::checksum, networks::Network, weights::Source,
};

const FILE: TensorFile = TensorFile {
    kind: "model",
    version: 1,
};

/// Everything about a model but its weights.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Spec {
    /// The network.
    pub architecture: Architecture,
    /// Its input.
    pub front_end: FrontEnd,
    /// Key scores are divided by this, so that their softmax is the chance of being right.
    pub temperature: f32,
}

/// What a model makes of a stretch of audio.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Prediction {
    /// Log-probabilities by [`Key::index`], up to a constant.
    pub keys: [f32; Key::COUNT],
    /// The same for steps that are evenly spread over the stretch. Their mean is `keys`.
    pub steps: Vec<[f32; Key::COUNT]>,
    /// The chance that there is a key at all, if the model tells that.
    pub tonal: Option<f32>,
    /// That chance for each of the `steps`. It is empty if the model does not tell it.
    pub tonal_steps: Vec<f32>,
}

/// A network with its weights and front end. Clones share the weights.
#[derive(Debug, Clone)]
pub struct Model {
    spec: Spec,
    axis: PitchAxis,
    weights: Weights,
    network: Arc<dyn Network>,
}

impl Model {
    /// One of the trained models that are part of this crate.
    pub fn builtin(model: Builtin) -> Result<Self, Error> {
        let path = Path::new(model.name());
        Self::stored(path, FILE.decode(path, model.file())?)
    }

    /// The [built-in model](Builtin::named) of this name, or else the model file at this path.
    pub fn open(name: impl AsRef<Path>) -> Result<Self, Error> {
        name.as_ref()
            .to_str()
            .and_then(Builtin::named)
            .map_or_else(|| Self::load(&name), Self::builtin)
    }

    /// Reads a model file.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::stored(path.as_ref(), FILE.read(path.as_ref())?)
    }

    /// Writes a model file. If that fails or is interrupted, an earlier file of the same name stays whole.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        FILE.write(path.as_ref(), &self.spec, &self.weights)
    }

    /// An untrained model. The same seed gives the same weights.
    pub fn random(spec: Spec, seed: u64) -> Result<Self, Error> {
        let mut weights = Weights::new();
        spec.architecture.build(
            spec.front_end.axis()?,
            &mut Source::random(seed, &mut weights),
        )?;
        Self::new(spec, weights)
    }

    /// A model on the given weights, and on their device. If they are variables, it can be trained.
    pub fn new(spec: Spec, weights: Weights) -> Result<Self, Error> {
        keep_freed_pages();
        let axis = spec.front_end.axis()?;
        check_range("temperature", spec.temperature, 0.01, 100.0)?;
        let network = spec
            .architecture
            .build(axis, &mut Source::Given(&weights))?;
        Ok(Self {
            spec,
            axis,
            weights,
            network,
        })
    }

    /// The same model on another device.
    pub fn to_device(&self, device: &Device) -> Result<Self, Error> {
        let moved = self
            .weights
            .iter()
            .map(|(name, tensor)| Ok((name.clone(), tensor.to_device(device)?)));
        Self::new(self.spec.clone(), moved.collect::<Result<_, Error>>()?)
    }

    /// The architecture, front end and calibration.
    pub fn spec(&self) -> &Spec {
        &self.spec
    }

    /// The pitches of the bins that it takes.
    pub fn axis(&self) -> PitchAxis {
        self.axis
    }

    /// The tensors by name.
    pub fn weights(&self) -> &Weights {
        &self.weights
    }

    /// Where the weights are.
    pub fn device(&self) -> &Device {
        self.weights
            .values()
            .next()
            .map_or(&Device::Cpu, Tensor::device)
    }

    /// The number of weights.
    pub fn size(&self) -> usize {
        self.weights.values().map(Tensor::elem_count).sum()
    }

    /// From [features](FrontEnd::features) of shape `(batch, frames, bins)` to scores of shape
    /// `(batch, steps, classes)`: 24 keys before the temperature, then, if the model
    /// tells it, the log-odds that there is a key. The steps are evenly spread in
    /// time, and a clip's scores are the mean of its steps'.
    pub fn forward(&self, features: &Tensor) -> Result<Tensor, Error> {
        Ok(self.network.forward(features)?)
    }

    /// The scores, of shape `(batch, classes)`, of clips that have these `lengths` in frames and were padded
    /// with zeros to the longest. Padding changes nothing, except for a transformer without masks.
    pub fn forward_padded(&self, features: &Tensor, lengths: &[usize]) -> Result<Tensor, Error> {
        Ok(self.network.forward_padded(features, lengths)?)
    }

    /// Scores one clip's [features](FrontEnd::features), of shape `(frames, bins)`.
    pub fn classify(&self, features: ArrayView2<f32>) -> Result<Prediction, Error> {
        let (frames, bins) = self.check_shape(features)?;
        let features = features.as_standard_layout();
        let features = Tensor::from_slice(
            features.as_slice().unwrap_or_default(),
            (1, frames, bins),
            self.device(),
        )?;
        let steps = self.forward(&features)?.squeeze(0)?;
        let mean: Vec<f32> = steps.mean(0)?.to_vec1()?;
        let keys =
            |scores: &Vec<f32>| std::array::from_fn(|index| scores[index] / self.spec.temperature);
        let tonal = |scores: &Vec<f32>| {
            scores
                .get(Key::COUNT)
                .map(|odds| 1.0 / (1.0 + (-odds).exp()))
        };
        let steps: Vec<Vec<f32>> = steps.to_vec2()?;
        Ok(Prediction {
            keys: keys(&mean),
            steps: steps.iter().map(keys).collect(),
            tonal: tonal(&mean),
            tonal_steps: steps.iter().filter_map(tonal).collect(),
        })
    }

    /// Scores frames of shape `(frames, bins)` from the front end's transform, of music that lies
    /// `tuning_cents` from A = 440 Hz.
    pub fn predict(&self, frames: ArrayView2<f32>, tuning_cents: f32) -> Result<Prediction, Error> {
        self.check_shape(frames)?;
        self.classify(self.spec.front_end.features(frames, tuning_cents).view())
    }

    /// A hash of the weights, which tells two models apart.
    pub fn fingerprint(&self) -> String {
        checksum("", &self.weights)
    }

    fn check_shape(&self, values: ArrayView2<f32>) -> Result<(usize, usize), Error> {
        let ((frames, bins), expected) = (values.dim(), self.axis.bins());
        if frames == 0 || bins != expected {
            return Err(Error::Frames {
                expected,
                frames,
                bins,
            });
        }
        Ok((frames, bins))
    }

    fn stored(path: &Path, (spec, weights): (Spec, Weights)) -> Result<Self, Error> {
        Self::new(spec, weights).map_err(|cause| Error::Damaged {
            path: path.to_owned(),
            cause: cause.to_string(),
        })
    }
}

/// glibc hands freed tensors back to the system, and faults their pages in again for the next window, until it
/// has seen a larger block freed. The block is never touched, so it takes no memory.
fn keep_freed_pages() {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| drop(black_box(Vec::<u8>::with_capacity(31 << 20))));
}

use std::{path::Path, sync::Arc};

use candle_core::{Device, Tensor};
use ndarray::{Array2, ArrayView2};
use serde::{Deserialize, Serialize};
use tonica_key::Key;

use crate::{
    Architecture, Error, FrontEnd, TensorFile, Weights, architecture::Network, error::check_range,
    file::checksum, weights::Source,
};

const FILE: TensorFile = TensorFile { kind: "model", version: 1 };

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
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Prediction {
    /// Log-probabilities by [`Key::index`], up to a constant.
    pub keys: [f32; Key::COUNT],
    /// The chance that there is a key at all.
    pub tonal: f32,
}

/// A network with its weights and front end. Clones share the weights.
#[derive(Debug, Clone)]
pub struct Model {
    spec: Spec,
    weights: Weights,
    network: Arc<dyn Network>,
}

impl Model {
    /// The default model, which is part of this crate.
    pub fn embedded() -> Result<Self, Error> {
        let path = Path::new("equivariant.safetensors");
        Self::stored(path, FILE.decode(path, include_bytes!("../weights/equivariant.safetensors"))?)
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
        spec.architecture.build(&spec.front_end, &mut Source::random(seed, &mut weights))?;
        Self::new(spec, weights)
    }

    /// A model on the given weights, and on their device. If they are variables, it can be trained.
    pub fn new(spec: Spec, weights: Weights) -> Result<Self, Error> {
        spec.front_end.check()?;
        check_range("temperature", spec.temperature, 0.01, 100.0)?;
        let network = spec.architecture.build(&spec.front_end, &mut Source::Given(&weights))?;
        Ok(Self { spec, weights, network })
    }

    /// The same model on another device.
    pub fn to_device(&self, device: &Device) -> Result<Self, Error> {
        let moved = self.weights.iter().map(|(name, tensor)| Ok((name.clone(), tensor.to_device(device)?)));
        Self::new(self.spec.clone(), moved.collect::<Result<_, Error>>()?)
    }

    /// The architecture, front end and calibration.
    pub fn spec(&self) -> &Spec {
        &self.spec
    }

    /// The tensors by name.
    pub fn weights(&self) -> &Weights {
        &self.weights
    }

    /// Where the weights are.
    pub fn device(&self) -> &Device {
        self.weights.values().next().map_or(&Device::Cpu, Tensor::device)
    }

    /// From [features](FrontEnd::features) of shape `(batch, frames, bins)` to scores of shape
    /// `(batch, steps, 25)`: 24 keys before the temperature, then the log-odds that there is a key. The
    /// steps are evenly spread in time, and a clip's scores are the mean of its steps'.
    pub fn forward(&self, features: &Tensor) -> Result<Tensor, Error> {
        Ok(self.network.forward(features)?)
    }

    /// The mean over its steps of [`Self::forward`], for one clip's features of shape `(frames, bins)`.
    pub fn scores(&self, features: Array2<f32>) -> Result<[f32; Key::COUNT + 1], Error> {
        let ((frames, bins), expected) = (features.dim(), self.spec.front_end.cqt.bins());
        if frames == 0 || bins != expected {
            return Err(Error::Frames { expected, frames, bins });
        }
        let features = features.as_standard_layout();
        let features =
            Tensor::from_slice(features.as_slice().unwrap_or_default(), (1, frames, bins), self.device())?;
        let scores: Vec<f32> = self.forward(&features)?.mean(1)?.squeeze(0)?.to_vec1()?;
        Ok(std::array::from_fn(|index| scores[index]))
    }

    /// Scores magnitudes of shape `(frames, bins)` from the front end's transform, of music that lies
    /// `tuning_cents` from A = 440 Hz.
    pub fn predict(&self, magnitudes: ArrayView2<f32>, tuning_cents: f32) -> Result<Prediction, Error> {
        let [keys @ .., tonal] = self.scores(self.spec.front_end.features(magnitudes, tuning_cents))?;
        Ok(Prediction {
            keys: keys.map(|score| score / self.spec.temperature),
            tonal: 1.0 / (1.0 + (-tonal).exp()),
        })
    }

    /// A hash of the weights, which tells two models apart.
    pub fn fingerprint(&self) -> String {
        checksum("", &self.weights)
    }

    fn stored(path: &Path, (spec, weights): (Spec, Weights)) -> Result<Self, Error> {
        Self::new(spec, weights)
            .map_err(|cause| Error::Damaged { path: path.to_owned(), cause: cause.to_string() })
    }
}

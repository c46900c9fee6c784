use std::{borrow::Cow, path::Path, sync::Arc};

use candle_core::{DType, Device, Tensor};
use ndarray::ArrayView2;
use tonica_dsp::PitchAxis;
use tonica_infer::{Builtin, Error, ModelFile, Prediction, Spec, check_frames, file::checksum};

use crate::{
    Weights, file,
    networks::{self, Network},
    weights::WeightSource,
};

/// A network with its weights and front end. Clones share the weights.
#[derive(Debug, Clone)]
pub struct Model {
    spec: Spec,
    axis: PitchAxis,
    weights: Weights,
    network: Arc<dyn Network>,
}

impl Model {
    /// One of the trained models that are part of tonica.
    pub fn builtin(model: Builtin) -> Result<Self, Error> {
        Self::from_file(&ModelFile::builtin(model)?)
    }

    /// The [built-in model](Builtin::named) of this name, or else the model file at this path.
    pub fn open(name: impl AsRef<Path>) -> Result<Self, Error> {
        Self::from_file(&ModelFile::open(name)?)
    }

    /// Reads a model file.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::from_file(&ModelFile::read(path)?)
    }

    /// The model in the bytes of a model file.
    pub fn from_bytes<'a>(bytes: impl Into<Cow<'a, [u8]>>) -> Result<Self, Error> {
        Self::from_file(&ModelFile::from_bytes(bytes))
    }

    /// The model in a file that has been read.
    pub fn from_file(file: &ModelFile) -> Result<Self, Error> {
        let (spec, tensors) = file.decode()?;
        let weights = file::load_tensors(file.path(), &tensors)?;
        Self::new(spec, weights).map_err(|cause| Error::damaged(file.path(), &cause))
    }

    /// Writes a model file. If that fails or is interrupted, an earlier file of the same name stays whole.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        file::write(ModelFile::FORMAT, path.as_ref(), &self.spec, &self.weights)
    }

    /// A copy that runs without candle. It fails unless the architecture is `equivariant`.
    pub fn to_network(&self) -> Result<tonica_infer::Network, Error> {
        tonica_infer::Network::new(self.spec.clone(), |name, _| {
            let values = self.weights[name].flatten_all()?.to_dtype(DType::F32)?;
            Ok(values.to_vec1()?)
        })
    }

    /// An untrained model. The same seed gives the same weights.
    pub fn random(spec: Spec, seed: u64) -> Result<Self, Error> {
        let mut weights = Weights::new();
        let mut source = WeightSource::random(seed, &mut weights);
        networks::build(&spec.architecture, spec.axis()?, &mut source)?;
        Self::new(spec, weights)
    }

    /// A model on the given weights, and on their device. If they are variables, it can be trained.
    pub fn new(spec: Spec, weights: Weights) -> Result<Self, Error> {
        let axis = spec.axis()?;
        let network =
            networks::build(&spec.architecture, axis, &mut WeightSource::Given(&weights))?;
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

    /// From [features](crate::FrontEnd::features) of shape `(batch, frames, bins)` to scores of shape
    /// `(batch, steps, classes)`: 24 keys before the temperature, then, if the model
    /// tells them, the log-odds that there is a key and those that each pitch class becomes the tonic. The steps are evenly spread in
    /// time, and a clip's scores are the mean of its steps'.
    pub fn forward(&self, features: &Tensor) -> Result<Tensor, Error> {
        Ok(self.network.forward(features)?)
    }

    /// The scores, of shape `(batch, classes)`, of clips that have these `lengths` in frames and were padded
    /// with zeros to the longest. Padding changes nothing, except for a transformer without masks.
    pub fn forward_padded(&self, features: &Tensor, lengths: &[usize]) -> Result<Tensor, Error> {
        Ok(self.network.forward_padded(features, lengths)?)
    }

    /// Scores one clip's [features](crate::FrontEnd::features), of shape `(frames, bins)`.
    pub fn classify(&self, features: ArrayView2<f32>) -> Result<Prediction, Error> {
        check_frames(features, self.axis)?;
        let (frames, bins) = features.dim();
        let features = features.as_standard_layout();
        let features = Tensor::from_slice(
            features.as_slice().unwrap_or_default(),
            (1, frames, bins),
            self.device(),
        )?;
        let outputs: Vec<Vec<f32>> = self.forward(&features)?.squeeze(0)?.to_vec2()?;
        Ok(Prediction::from_outputs(&outputs, self.spec.temperature))
    }

    /// Scores frames of shape `(frames, bins)` from the front end's transform, of music that lies
    /// `tuning_cents` from A = 440 Hz.
    pub fn predict(&self, frames: ArrayView2<f32>, tuning_cents: f32) -> Result<Prediction, Error> {
        check_frames(frames, self.axis)?;
        self.classify(self.spec.front_end.features(frames, tuning_cents).view())
    }

    /// A hash of the weights, which tells two models apart.
    pub fn fingerprint(&self) -> String {
        checksum("", &self.weights)
    }
}

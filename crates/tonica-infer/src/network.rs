//! The default network, run on slices.

use std::{fmt, sync::Arc};

use ndarray::ArrayView2;
use safetensors::Dtype;
use tonica_dsp::PitchAxis;
use tonica_key::Key;

use crate::{
    Architecture, Error, ModelFile, Prediction, Spec, check_frames,
    conv::{RowKernel, RowStream},
    equivariant::Convolution,
    error::check_bins,
    model_file::floats,
};

/// What a network gives for one step of time.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
#[non_exhaustive]
pub struct StepOutput {
    /// The score of each key by [`Key::index`], before the temperature.
    pub keys: [f32; Key::COUNT],
    /// The log-odds that there is a key.
    pub tonal: f32,
    /// For each pitch class from C, the log-odds that a new key on that tonic begins here, if the network
    /// tells them.
    pub changes: Option<[f32; 12]>,
}

/// An `equivariant` network with its weights and front end, which runs without candle. Clones share the weights.
#[derive(Clone)]
pub struct Network {
    spec: Arc<Spec>,
    axis: PitchAxis,
    kernels: Arc<[RowKernel]>,
}

impl Network {
    /// The network in a model file. One of another architecture gives [`Error::NeedsCandle`].
    pub fn from_file(file: &ModelFile) -> Result<Self, Error> {
        let (spec, tensors) = file.decode()?;
        let is_equivariant = matches!(spec.architecture, Architecture::Equivariant(_));
        if !is_equivariant || tensors.iter().any(|(_, view)| view.dtype() != Dtype::F32) {
            return Err(Error::NeedsCandle {
                path: file.path().to_owned(),
            });
        }
        let values = |name: &str, shape: &[usize]| match tensors.tensor(name) {
            Ok(view) if view.shape() == shape => Ok(floats(view.data()).collect()),
            _ => Err(Error::tensor(name, shape)),
        };
        Self::new(spec, values).map_err(|cause| Error::damaged(file.path(), &cause))
    }

    /// A network whose weights come from `tensor`, which is asked for the values of each name and shape.
    pub fn new(
        spec: Spec,
        mut tensor: impl FnMut(&str, &[usize]) -> Result<Vec<f32>, Error>,
    ) -> Result<Self, Error> {
        let axis = spec.axis()?;
        let Architecture::Equivariant(config) = &spec.architecture else {
            return Err(Error::Setting {
                name: "architecture",
                value: format!("{:?}", spec.architecture),
                allowed: "equivariant to run without candle".into(),
            });
        };
        let layout = config.layout(axis)?;

        let mut values = |name: String, shape: &[usize]| {
            let values = tensor(&name, shape)?;
            if values.len() == shape.iter().product::<usize>() {
                Ok(values)
            } else {
                Err(Error::tensor(&name, shape))
            }
        };
        let mut kernel = |layer: &Convolution, width: usize, folds: bool| -> Result<_, Error> {
            let weight = values(format!("{}.weight", layer.name), &layer.shape)?;
            let bias = values(format!("{}.bias", layer.name), &layer.shape[3..])?;
            Ok(if folds {
                RowKernel::folding(width, layer.shape, layer.options, &weight, &bias)
            } else {
                RowKernel::sliding(
                    width,
                    layer.shape,
                    layer.options,
                    layer.residual,
                    &weight,
                    &bias,
                )
            })
        };
        let semitones = 12 * layout.octaves;
        let mut kernels = Vec::new();
        for layer in &layout.notes {
            kernels.push(kernel(layer, semitones, false)?);
        }
        kernels.push(kernel(&layout.fold, semitones, true)?);
        for layer in layout.pitch_classes.iter().chain([&layout.head]) {
            kernels.push(kernel(layer, 12, false)?);
        }
        Ok(Self {
            spec: Arc::new(spec),
            axis,
            kernels: kernels.into(),
        })
    }

    /// The architecture, front end and calibration.
    pub fn spec(&self) -> &Spec {
        &self.spec
    }

    /// The pitches of the bins that it takes.
    pub fn axis(&self) -> PitchAxis {
        self.axis
    }

    /// The frames in each step. The last step of the audio may have fewer.
    pub fn frames_per_step(&self) -> usize {
        self.kernels
            .iter()
            .map(RowKernel::stride)
            .fold(1, usize::saturating_mul)
    }

    /// How many frames a step waits for after its own last one.
    pub fn frames_ahead(&self) -> usize {
        self.kernels.iter().rev().fold(0, |later: usize, kernel| {
            later
                .saturating_mul(kernel.stride())
                .saturating_add(kernel.rows_ahead())
        })
    }

    /// Starts a run that takes features a frame at a time.
    pub fn stream(&self) -> NetworkStream {
        NetworkStream {
            bins: self.axis.bins(),
            kernels: Arc::clone(&self.kernels),
            layers: self.kernels.iter().map(RowStream::new).collect(),
        }
    }

    /// Scores one clip's [features](crate::FrontEnd::features), of shape `(frames, bins)`.
    pub fn classify(&self, features: ArrayView2<f32>) -> Result<Prediction, Error> {
        check_frames(features, self.axis)?;
        let features = features.as_standard_layout();
        let mut stream = self.stream();
        let mut outputs = Vec::new();
        for frame in features.rows() {
            outputs.extend(stream.push(frame.as_slice().unwrap_or_default())?);
        }
        outputs.extend(std::iter::from_fn(|| stream.flush()));
        let flattened = |output: &StepOutput| [&output.keys[..], &[output.tonal]].concat();
        let outputs: Vec<_> = outputs.iter().map(flattened).collect();
        Ok(Prediction::from_outputs(&outputs, self.spec.temperature))
    }

    /// Scores frames of shape `(frames, bins)` from the front end's transform, of music that lies
    /// `tuning_cents` from A = 440 Hz.
    pub fn predict(&self, frames: ArrayView2<f32>, tuning_cents: f32) -> Result<Prediction, Error> {
        check_frames(frames, self.axis)?;
        self.classify(self.spec.front_end.features(frames, tuning_cents).view())
    }
}

impl fmt::Debug for Network {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Network")
            .field("spec", &self.spec)
            .finish_non_exhaustive()
    }
}

/// A run of a [`Network`] in progress. Each layer keeps the few rows that it still needs, so no row is
/// computed twice and nothing is allocated. The steps are those of one pass over all the frames.
pub struct NetworkStream {
    bins: usize,
    kernels: Arc<[RowKernel]>,
    layers: Vec<RowStream>,
}

impl NetworkStream {
    /// Takes one frame of [features](crate::FeatureStream), and gives the step that it completes, if any.
    /// It fails if the frame has not the bins of the network's axis.
    pub fn push(&mut self, features: &[f32]) -> Result<Option<StepOutput>, Error> {
        check_bins(1, features.len(), self.bins)?;
        Ok(pass_on(features, &self.kernels, &mut self.layers))
    }

    /// After the last frame, gives the next of the steps that are left.
    pub fn flush(&mut self) -> Option<StepOutput> {
        let mut kernels = &self.kernels[..];
        let mut layers = &mut self.layers[..];
        while let Some((kernel, layer)) =
            kernels.split_off_first().zip(layers.split_off_first_mut())
        {
            while let Some(row) = layer.flush(kernel) {
                if let Some(step) = pass_on(row, kernels, layers) {
                    return Some(step);
                }
            }
        }
        None
    }
}

impl fmt::Debug for NetworkStream {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("NetworkStream").finish_non_exhaustive()
    }
}

/// Hands a row down the layers as far as each has a row to give.
fn pass_on<'a>(
    mut row: &'a [f32],
    kernels: &[RowKernel],
    layers: &'a mut [RowStream],
) -> Option<StepOutput> {
    for (kernel, layer) in kernels.iter().zip(layers) {
        row = layer.push(kernel, row)?;
    }
    let mut output = StepOutput::default();
    for (tonic, heads) in row.chunks_exact(row.len() / 12).enumerate() {
        output.keys[tonic] = heads[0];
        output.keys[12 + tonic] = heads[1];
        output.tonal += heads[2] / 12.0;
        if let Some(&log_odds) = heads.get(3) {
            output.changes.get_or_insert_default()[tonic] = log_odds;
        }
    }
    Some(output)
}

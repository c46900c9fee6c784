use std::collections::BTreeMap;

use candle_core::{Device, Tensor, bail};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::{
    Error,
    conv::{Activation, Conv, Edges, Options},
};

/// A model's tensors by name.
pub type Weights = BTreeMap<String, Tensor>;

/// Where a network that is being built gets its weights, so that its layout is written only once.
pub(crate) enum WeightSource<'a> {
    Given(&'a Weights),
    /// candle's CPU generator cannot be seeded, so the weights come from this one and are collected.
    Random(Box<ChaCha8Rng>, &'a mut Weights),
}

impl<'a> WeightSource<'a> {
    pub fn random(seed: u64, collected: &'a mut Weights) -> Self {
        Self::Random(Box::new(ChaCha8Rng::seed_from_u64(seed)), collected)
    }

    /// `shape` is `[height, width, inputs, outputs]`. New weights are He's, times `gain`.
    pub fn conv(
        &mut self,
        name: &str,
        shape: [usize; 4],
        gain: f32,
        options: Options,
    ) -> Result<Conv, Error> {
        let fan_in = (shape[0] * shape[1] * shape[2]) as f32;
        Ok(Conv {
            weight: self.tensor(
                format!("{name}.weight"),
                &shape,
                gain * (6.0 / fan_in).sqrt(),
            )?,
            bias: self.tensor(format!("{name}.bias"), &shape[3..], 0.0)?,
            options,
        })
    }

    /// A dense layer, for [`Conv::each_step`].
    pub fn dense(
        &mut self,
        name: &str,
        [inputs, outputs]: [usize; 2],
        gain: f32,
        activation: Activation,
    ) -> Result<Conv, Error> {
        self.conv(
            name,
            [1, 1, inputs, outputs],
            gain,
            Options::new(1, Edges::Zeros, activation),
        )
    }

    /// New values are uniform within `bound` of zero.
    pub fn tensor(
        &mut self,
        name: String,
        shape: &[usize],
        bound: f32,
    ) -> candle_core::Result<Tensor> {
        match self {
            Self::Given(weights) => match weights.get(&name) {
                Some(tensor) if tensor.dims() == shape => {
                    tensor.to_dtype(candle_core::DType::F32)?.contiguous()
                }
                other => bail!(
                    "{name} should have shape {shape:?}, not {:?}",
                    other.map(Tensor::dims)
                ),
            },
            Self::Random(rng, collected) => {
                let values =
                    (0..shape.iter().product()).map(|_| bound * rng.random_range(-1.0_f32..1.0));
                let tensor = Tensor::from_vec(values.collect(), shape, &Device::Cpu)?;
                collected.insert(name, tensor.clone());
                Ok(tensor)
            }
        }
    }
}

//! OM2: 5x5 convolutions, one over all the bins, the mean over time, and a linear layer.

use candle_core::Tensor;
use tonica_infer::{CnnConfig, check_range};
use tonica_key::Key;

use super::Network;
use crate::{
    Error,
    conv::{Activation, Conv, Edges, Options},
    weights::WeightSource,
};

/// ELUs pass most of what is below zero, so He's weights would make the signal grow.
pub(super) const ELU_GAIN: f32 = 0.8;
pub(super) const ELU: Options = Options::new(1, Edges::Zeros, Activation::Elu);

#[derive(Debug)]
pub(super) struct Cnn {
    /// On pairs of bins.
    convs: Vec<Conv>,
    embed: Conv,
    head: Conv,
}

impl Cnn {
    pub fn new(config: &CnnConfig, bins: usize, source: &mut WeightSource) -> Result<Self, Error> {
        let CnnConfig {
            layers,
            channels,
            embedding,
        } = *config;
        check_range("embedding", embedding, 1, 1024)?;
        let convs = five_by_fives(layers, channels, bins, source)?;
        Ok(Self {
            convs: convs.iter().map(Conv::on_pairs).collect::<Result<_, _>>()?,
            embed: source.dense(
                "embed",
                [bins * channels, embedding],
                ELU_GAIN,
                Activation::Elu,
            )?,
            head: source.dense("head", [embedding, Key::COUNT], 0.3, Activation::Linear)?,
        })
    }
}

/// The layers that OM1 and OM2 both start with.
pub(super) fn five_by_fives(
    layers: usize,
    channels: usize,
    bins: usize,
    source: &mut WeightSource,
) -> Result<Vec<Conv>, Error> {
    check_range("number of layers", layers, 1, 32)?;
    check_range("number of channels", channels, 1, 256)?;
    if bins < 10 || !bins.is_multiple_of(2) {
        let (value, allowed) = (bins.to_string(), "even, and 10 or more".into());
        return Err(Error::Setting {
            name: "number of bins",
            value,
            allowed,
        });
    }
    let inputs = |layer| if layer == 0 { 1 } else { channels };
    (0..layers)
        .map(|it| {
            source.conv(
                &format!("conv.{it}"),
                [5, 5, inputs(it), channels],
                ELU_GAIN,
                ELU,
            )
        })
        .collect()
}

impl Network for Cnn {
    /// The head is linear, so it can come before the mean over time.
    fn forward(&self, features: &Tensor) -> candle_core::Result<Tensor> {
        let (batch, frames, bins) = features.dims3()?;
        let pairs = features.reshape((batch, frames, bins / 2, 2))?;
        let maps = self
            .convs
            .iter()
            .try_fold(pairs, |x, conv| conv.forward(&x))?;
        let embedded = self.embed.forward(&maps.reshape((batch, 1, frames, ()))?)?;
        self.head.forward(&embedded)?.squeeze(1)
    }
}

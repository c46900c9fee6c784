//! OM1: five convolutions, a bidirectional GRU, filters over time that are pooled, and two linear layers.

use candle_core::{D, Tensor};
use tonica_infer::{CnnGruConfig, check_range};
use tonica_key::Key;

use super::{
    Network,
    cnn::{ELU, ELU_GAIN, five_by_fives},
};
use crate::{
    Error,
    conv::{Activation, Conv, Options},
    gru::{Direction, Gru},
    weights::WeightSource,
};

const GRU_LAYERS: usize = 2;
/// The steps that each filter over time spans: two seconds.
const FILTER_STEPS: usize = 5;

#[derive(Debug)]
pub(super) struct CnnGru {
    convs: Vec<Conv>,
    /// 10x10 with a stride of 2 on both axes, on pairs of bins.
    halve: Conv,
    embed: Conv,
    grus: Vec<[Gru; 2]>,
    filters: Conv,
    hidden: Conv,
    head: Conv,
}

impl CnnGru {
    pub fn new(
        config: &CnnGruConfig,
        bins: usize,
        source: &mut WeightSource,
    ) -> Result<Self, Error> {
        let CnnGruConfig { channels, width } = *config;
        check_range("width", width, 1, 1024)?;
        let convs = five_by_fives(3, channels, bins, source)?;
        let halve = source.conv(
            "halve",
            [10, 10, channels, channels],
            ELU_GAIN,
            Options { stride: 2, ..ELU },
        )?;
        let embed = source.dense(
            "embed",
            [bins / 2 * channels, width],
            ELU_GAIN,
            Activation::Elu,
        )?;
        let mut grus = Vec::new();
        for layer in 0..GRU_LAYERS {
            let sizes = [if layer == 0 { width } else { 2 * width }, width];
            let mut gru = |name, direction| {
                Gru::new(&format!("gru.{layer}.{name}"), sizes, direction, source)
            };
            grus.push([
                gru("forward", Direction::Forward)?,
                gru("backward", Direction::Backward)?,
            ]);
        }
        Ok(Self {
            convs,
            halve: halve.halving_pairs()?,
            embed,
            grus,
            filters: source.conv("filters", [FILTER_STEPS, 1, 1, channels], 2.0, ELU)?,
            hidden: source.dense("hidden", [2 * width, width], 1.0, Activation::Elu)?,
            head: source.dense("head", [width, Key::COUNT], 0.5, Activation::Linear)?,
        })
    }
}

impl Network for CnnGru {
    fn forward(&self, features: &Tensor) -> candle_core::Result<Tensor> {
        let (batch, frames, bins) = features.dims3()?;
        let maps = self
            .convs
            .iter()
            .try_fold(features.unsqueeze(3)?, |x, conv| conv.forward(&x))?;
        let halved = self
            .halve
            .forward(&maps.reshape((batch, frames, bins / 2, ()))?)?;
        let mut x = self.embed.each_step(&halved.flatten_from(2)?)?;
        for [forward, backward] in &self.grus {
            x = Tensor::cat(&[forward.forward(&x)?, backward.forward(&x)?], D::Minus1)?;
        }
        // The mean over the filters, then over time, leaves one value for each of the GRU's features.
        let pooled = self
            .filters
            .forward(&x.unsqueeze(3)?)?
            .mean(3)?
            .mean_keepdim(1)?;
        self.head.each_step(&self.hidden.each_step(&pooled)?)
    }
}

//! The model of Wang, Wu, Wang and Chen, with a switch for each of the faults that they list.

use candle_core::{D, Device, Result, Tensor};
use candle_nn::ops::softmax;
use tonica_infer::{Classes, Pooling, TransformerConfig, check_range};
use tonica_key::{Key, Mode};

use super::{Network, encoder::EncoderLayer};
use crate::{
    Error,
    conv::{Activation, Conv},
    weights::WeightSource,
};

/// What a softmax turns into exactly zero.
const HIDDEN: f32 = -1e9;

#[derive(Debug)]
pub(super) struct Transformer {
    config: TransformerConfig,
    embed: Conv,
    layers: Vec<EncoderLayer>,
    query: Option<Tensor>,
    head: Conv,
}

impl Transformer {
    pub fn new(
        config: &TransformerConfig,
        bins: usize,
        source: &mut WeightSource,
    ) -> std::result::Result<Self, Error> {
        let TransformerConfig {
            width,
            layers,
            heads,
            feed_forward,
            classes,
            pooling,
            ..
        } = *config;
        check_range("width", width, 1, 1024)?;
        check_range("number of layers", layers, 1, 12)?;
        check_range("number of heads", heads, 1, 32)?;
        check_range("feed-forward width", feed_forward, 1, 4096)?;
        if !width.is_multiple_of(heads) {
            let allowed = format!("a multiple of the {heads} heads");
            return Err(Error::Setting {
                name: "width",
                value: width.to_string(),
                allowed,
            });
        }
        let embed = source.dense("embed", [bins, width], 1.0, Activation::Linear)?;
        let layers =
            (0..layers).map(|index| EncoderLayer::new(&format!("encoder.{index}"), config, source));
        let layers = layers.collect::<std::result::Result<_, _>>()?;
        let query = (pooling == Pooling::Attention)
            .then(|| source.tensor("query".into(), &[1, 1, width], 0.05));
        let outputs = if classes == Classes::Keys {
            Key::COUNT + 1
        } else {
            12
        };
        let head = source.dense("head", [width, outputs], 0.3, Activation::Linear)?;
        Ok(Self {
            config: *config,
            embed,
            layers,
            query: query.transpose()?,
            head,
        })
    }

    /// The scores, of shape `(batch, 1, classes)`. `mask` is as for [`EncoderLayer::forward`].
    fn scores(&self, features: &Tensor, mask: Option<&Tensor>) -> Result<Tensor> {
        let ((batch, frames, _), device) = (features.dims3()?, features.device());
        let mut x = self.embed.each_step(features)?;
        if self.config.positions {
            x = x.broadcast_add(&sinusoids(frames, self.config.width, device)?)?;
        }
        let x = self
            .layers
            .iter()
            .try_fold(x, |x, layer| layer.forward(&x, mask))?;

        let mut logits = match &self.query {
            Some(query) => query.repeat((batch, 1, 1))?.matmul(&x.t()?)?,
            None => Tensor::zeros((batch, 1, frames), x.dtype(), device)?,
        };
        if let Some(mask) = mask {
            logits = (logits + mask)?;
        }
        let scores = self
            .head
            .each_step(&softmax(&logits, D::Minus1)?.matmul(&x)?)?;
        if self.config.classes == Classes::Keys {
            return Ok(scores);
        }
        let major = |key: Key| {
            if key.mode == Mode::Major {
                key
            } else {
                key.relative()
            }
        };
        scores.index_select(
            &Tensor::from_iter(Key::ALL.map(|key| major(key).index() as u32), device)?,
            2,
        )
    }
}

fn sinusoids(frames: usize, width: usize, device: &Device) -> Result<Tensor> {
    let rates: Vec<f32> = (0..width)
        .map(|at| 1e-4_f32.powf((at / 2 * 2) as f32 / width as f32))
        .collect();
    let wave = |frame: usize, at: usize| {
        (frame as f32 * rates[at] + (at % 2) as f32 * std::f32::consts::FRAC_PI_2).sin()
    };
    Tensor::from_vec(
        (0..frames * width)
            .map(|index| wave(index / width, index % width))
            .collect(),
        (frames, width),
        device,
    )
}

impl Network for Transformer {
    fn forward(&self, features: &Tensor) -> Result<Tensor> {
        self.scores(features, None)
    }

    fn forward_padded(&self, features: &Tensor, lengths: &[usize]) -> Result<Tensor> {
        let (batch, frames, _) = features.dims3()?;
        let row = |&length: &usize| {
            (0..frames).map(move |frame| if frame < length { 0.0 } else { HIDDEN })
        };
        let masked = self.config.masks && lengths.iter().any(|&length| length < frames);
        let mask = masked.then(|| {
            Tensor::from_vec(
                lengths.iter().flat_map(row).collect(),
                (batch, 1, frames),
                features.device(),
            )
        });
        self.scores(features, mask.transpose()?.as_ref())?
            .squeeze(1)
    }
}

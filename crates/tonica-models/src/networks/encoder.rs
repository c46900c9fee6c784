//! One layer of a transformer encoder, as in Vaswani et al. (2017) and PyTorch's default.
//!
//! candle's fused `LayerNorm`, `softmax_last_dim` and `sdpa` pass no gradient, so none of them is used.

use candle_core::{D, Result, Tensor};
use candle_nn::ops::{layer_norm_slow, softmax};
use tonica_infer::TransformerConfig;

use crate::{
    Error,
    conv::{Activation, Conv},
    weights::WeightSource,
};

#[derive(Debug)]
pub(super) struct EncoderLayer {
    heads: usize,
    queries_keys_values: Conv,
    mix: Conv,
    expand: Conv,
    contract: Conv,
    /// The scale and the shift of each of the two normalisations.
    norms: [[Tensor; 2]; 2],
}

impl EncoderLayer {
    pub fn new(
        name: &str,
        config: &TransformerConfig,
        source: &mut WeightSource,
    ) -> std::result::Result<Self, Error> {
        let TransformerConfig {
            width,
            heads,
            feed_forward,
            ..
        } = *config;
        let mut norm = |index| -> Result<_> {
            let mut part =
                |part| source.tensor(format!("{name}.norm.{index}.{part}"), &[width], 0.0);
            Ok([(part("scale_less_one")? + 1.0)?, part("bias")?])
        };
        let norms = [norm(0)?, norm(1)?];
        let mut dense = |part, sizes, activation| {
            source.dense(&format!("{name}.{part}"), sizes, 0.5, activation)
        };
        Ok(Self {
            heads,
            queries_keys_values: dense("attention", [width, 3 * width], Activation::Linear)?,
            mix: dense("mix", [width, width], Activation::Linear)?,
            expand: dense("expand", [width, feed_forward], Activation::Relu)?,
            contract: dense("contract", [feed_forward, width], Activation::Linear)?,
            norms,
        })
    }

    /// `x` is `(batch, frames, width)`. `mask` is `(batch, 1, frames)`, and is added to the attention's logits.
    pub fn forward(&self, x: &Tensor, mask: Option<&Tensor>) -> Result<Tensor> {
        let normalised =
            |x: Tensor, [scale, shift]: &[Tensor; 2]| layer_norm_slow(&x, scale, shift, 1e-5);
        let x = normalised(
            (x + self.mix.each_step(&self.attend(x, mask)?)?)?,
            &self.norms[0],
        )?;
        normalised(
            (&x + self.contract.each_step(&self.expand.each_step(&x)?)?)?,
            &self.norms[1],
        )
    }

    fn attend(&self, x: &Tensor, mask: Option<&Tensor>) -> Result<Tensor> {
        let (batch, frames, width) = x.dims3()?;
        let all =
            self.queries_keys_values
                .each_step(x)?
                .reshape((batch, frames, 3, self.heads, ()))?;
        let all = all.permute((2, 0, 3, 1, 4))?.contiguous()?;
        let queries = (all.get(0)? * (self.heads as f64 / width as f64).sqrt())?;
        let mut logits = queries.matmul(&all.get(1)?.t()?)?;
        if let Some(mask) = mask {
            logits = logits.broadcast_add(&mask.unsqueeze(1)?)?;
        }
        softmax(&logits, D::Minus1)?
            .matmul(&all.get(2)?)?
            .transpose(1, 2)?
            .reshape((batch, frames, width))
    }
}

//! The architectures, and what they all offer.

mod cnn;
mod cnn_gru;
mod encoder;
mod equivariant;
mod logistic;
mod transformer;

use std::{fmt::Debug, sync::Arc};

use candle_core::Tensor;
use serde::{Deserialize, Serialize};
use tonica_dsp::PitchAxis;

pub use self::{
    cnn::CnnConfig,
    cnn_gru::CnnGruConfig,
    equivariant::{EquivariantConfig, Layer},
    transformer::{Classes, Pooling, TransformerConfig},
};
use crate::{Error, weights::Source};

/// A kind of network and its sizes.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Architecture {
    /// A convolutional network whose answer moves with a transposition of its input.
    Equivariant(EquivariantConfig),
    /// OM3 of Owers and McLeod (2018): logistic regression on the mean spectrum.
    Logistic,
    /// Their OM2, after Korzeniowski and Widmer (2017).
    Cnn(CnnConfig),
    /// Their OM1: convolutions, then a bidirectional GRU.
    CnnGru(CnnGruConfig),
    /// A transformer encoder, after Wang, Wu, Wang and Chen.
    Transformer(TransformerConfig),
}

pub(crate) trait Network: Debug + Send + Sync {
    /// See [`Model::forward`](crate::Model::forward).
    fn forward(&self, features: &Tensor) -> candle_core::Result<Tensor>;

    /// See [`Model::forward_padded`](crate::Model::forward_padded).
    fn forward_padded(&self, features: &Tensor, lengths: &[usize]) -> candle_core::Result<Tensor> {
        if lengths.iter().all(|&length| length == features.dims()[1]) {
            return self.forward(features)?.mean(1);
        }
        let alone = |(index, &length)| {
            self.forward(&features.narrow(0, index, 1)?.narrow(1, 0, length)?)?
                .mean(1)
        };
        Tensor::cat(
            &lengths
                .iter()
                .enumerate()
                .map(alone)
                .collect::<Result<Vec<_>, _>>()?,
            0,
        )
    }
}

impl Architecture {
    /// How much audio it is best given at once, in seconds.
    pub fn window_seconds(&self) -> f64 {
        // A transformer knows only the positions that its clips had, and its time grows with their square.
        if matches!(self, Self::Transformer(_)) {
            12.0
        } else {
            24.0
        }
    }

    pub(crate) fn build(
        &self,
        axis: PitchAxis,
        source: &mut Source,
    ) -> Result<Arc<dyn Network>, Error> {
        Ok(match self {
            Self::Equivariant(config) => {
                Arc::new(equivariant::Equivariant::new(config, axis, source)?)
            }
            Self::Logistic => Arc::new(logistic::Logistic::new(axis.bins(), source)?),
            Self::Cnn(config) => Arc::new(cnn::Cnn::new(config, axis.bins(), source)?),
            Self::CnnGru(config) => Arc::new(cnn_gru::CnnGru::new(config, axis.bins(), source)?),
            Self::Transformer(config) => {
                Arc::new(transformer::Transformer::new(config, axis.bins(), source)?)
            }
        })
    }
}

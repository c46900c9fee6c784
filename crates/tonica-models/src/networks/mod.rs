//! The architectures, and what they all offer.

mod cnn;
mod cnn_gru;
mod encoder;
mod equivariant;
mod logistic;
mod transformer;

use std::{fmt::Debug, sync::Arc};

use candle_core::Tensor;
use tonica_dsp::PitchAxis;
use tonica_infer::Architecture;

use crate::{Error, weights::WeightSource};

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

pub(crate) fn build(
    architecture: &Architecture,
    axis: PitchAxis,
    source: &mut WeightSource,
) -> Result<Arc<dyn Network>, Error> {
    let bins = axis.bins();
    Ok(match architecture {
        Architecture::Equivariant(config) => Arc::new(equivariant::Equivariant::new(
            &config.layout(axis)?,
            source,
        )?),
        Architecture::Logistic => Arc::new(logistic::Logistic::new(bins, source)?),
        Architecture::Cnn(config) => Arc::new(cnn::Cnn::new(config, bins, source)?),
        Architecture::CnnGru(config) => Arc::new(cnn_gru::CnnGru::new(config, bins, source)?),
        Architecture::Transformer(config) => {
            Arc::new(transformer::Transformer::new(config, bins, source)?)
        }
        other => {
            return Err(Error::Setting {
                name: "architecture",
                value: format!("{other:?}"),
                allowed: "one that this release of tonica-models knows".into(),
            });
        }
    })
}

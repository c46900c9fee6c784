use std::{fmt::Debug, sync::Arc};

use candle_core::Tensor;
use serde::{Deserialize, Serialize};

use crate::{EquivariantConfig, Error, FrontEnd, equivariant::Equivariant, weights::Source};

/// A kind of network and its sizes.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Architecture {
    /// A convolutional network whose answer moves with a transposition of its input.
    Equivariant(EquivariantConfig),
}

pub(crate) trait Network: Debug + Send + Sync {
    /// See [`Model::forward`](crate::Model::forward).
    fn forward(&self, features: &Tensor) -> candle_core::Result<Tensor>;
}

impl Architecture {
    pub(crate) fn build(&self, front_end: &FrontEnd, source: &mut Source) -> Result<Arc<dyn Network>, Error> {
        match self {
            Self::Equivariant(config) => Ok(Arc::new(Equivariant::new(config, &front_end.cqt, source)?)),
        }
    }
}

#![doc = include_str!("../README.md")]

mod conv;
mod file;
mod gru;
mod model;
mod networks;
mod storage;
#[cfg(test)]
mod testing;
mod weights;

pub use candle_core as candle;
pub use file::TensorFile;
pub use model::Model;
pub use tonica_infer::{
    Architecture, Builtin, Classes, CnnConfig, CnnGruConfig, ConfidenceFit, EquivariantConfig,
    Error, FrontEnd, Layer, Pooling, Prediction, Spec, TransformerConfig,
};
pub use weights::Weights;

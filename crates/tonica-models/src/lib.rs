#![doc = include_str!("../README.md")]

mod builtin;
mod conv;
mod error;
mod file;
mod front_end;
mod gru;
mod model;
mod networks;
mod storage;
#[cfg(test)]
mod testing;
mod weights;

pub use builtin::Builtin;
pub use candle_core as candle;
pub use error::Error;
pub use file::TensorFile;
pub use front_end::FrontEnd;
pub use model::{Model, Prediction, Spec};
pub use networks::{
    Architecture, Classes, CnnConfig, CnnGruConfig, EquivariantConfig, Layer, Pooling,
    TransformerConfig,
};
pub use weights::Weights;

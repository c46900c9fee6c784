#![doc = include_str!("../README.md")]

mod architecture;
mod conv;
mod equivariant;
mod error;
mod file;
mod front_end;
mod model;
mod weights;

pub use architecture::Architecture;
pub use candle_core as candle;
pub use equivariant::{EquivariantConfig, Layer};
pub use error::Error;
pub use file::TensorFile;
pub use front_end::FrontEnd;
pub use model::{Model, Prediction, Spec};
pub use weights::Weights;

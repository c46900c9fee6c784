#![doc = include_str!("../README.md")]

mod builtin;
mod confidence;
pub mod conv;
mod equivariant;
mod error;
mod feature_stream;
pub mod file;
mod front_end;
mod model_file;
mod network;
mod prediction;
mod published;
mod shift;
mod spec;

pub use builtin::Builtin;
pub use confidence::ConfidenceFit;
pub use equivariant::{Convolution, EquivariantConfig, Layer, Layout};
pub use error::{Error, check_frames, check_range};
pub use feature_stream::FeatureStream;
pub use front_end::FrontEnd;
pub use model_file::ModelFile;
pub use network::{Network, NetworkStream, StepOutput};
pub use prediction::{Prediction, chance};
pub use published::{Classes, CnnConfig, CnnGruConfig, Pooling, TransformerConfig};
pub use spec::{Architecture, Spec};

//! Gradients, equivariance and model files.

mod files;
mod network;
mod published;
mod version_1;
mod without_candle;

use tonica_models::{Architecture, EquivariantConfig, FrontEnd, Layer, Model, Spec};

/// An untrained model with one layer of each kind, and channels that do not fill a vector.
fn small_model(seed: u64) -> Model {
    let layer = |time, pitch, channels, stride| Layer {
        time,
        pitch,
        channels,
        stride,
        dilation: None,
        ahead: None,
    };
    let config = EquivariantConfig {
        tells_changes: false,
        notes: vec![layer(3, 3, 4, 2), layer(1, 3, 3, 1)],
        folded_channels: 5,
        pitch_classes: vec![layer(4, 1, 4, 2), layer(1, 12, 4, 1), layer(3, 1, 4, 1)],
    };
    let spec = Spec {
        architecture: Architecture::Equivariant(config),
        front_end: FrontEnd::default(),
        temperature: 1.5,
        confidence: Default::default(),
    };
    Model::random(spec, seed).unwrap()
}

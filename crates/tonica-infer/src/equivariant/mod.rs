//! The default network. No weight is tied to a pitch class, so what it learns in one key holds in all.

mod layout;
mod network;

pub use self::{
    layout::{Convolution, EquivariantConfig, Layer, Layout},
    network::{Network, NetworkStream, StepOutput},
};

//! A 2-D convolution with its bias and activation, on slices.
//!
//! Images have the shape `(batch, height, width, channels)`, and weights the shape
//! `(kernel height, kernel width, input channels, output channels)`. `tonica-models` joins [`forward`] and
//! [`backward`] to candle.

mod activation;
mod backward;
mod forward;
mod geometry;
mod options;
mod padded;
mod rows;
mod tile;

pub(crate) use self::rows::{RowKernel, RowStream};
pub use self::{
    activation::Activation,
    backward::{Gradients, Pass, backward},
    forward::forward,
    geometry::Geometry,
    options::{Edges, Options},
};

//! A 2-D convolution with its bias and activation, on images of shape `(batch, height, width, channels)`.
//!
//! candle's own `conv2d` is some 30 times slower on a CPU than the direct kernels here, so it serves only
//! on GPUs. The two are tested against each other.

mod activation;
mod backward;
mod forward;
mod geometry;
mod op;
mod padded;
mod pairs;
mod portable;
#[cfg(test)]
mod tests;
mod tile;

use candle_core::{Result, Tensor};

pub(crate) use self::activation::Activation;

/// What lies beyond the left and right edges of an image. Above and below it there are always zeros.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Edges {
    Zeros,
    /// The other edge, as with pitch classes.
    Circular,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Options {
    /// Along the height. The output has `ceil(height / stride)` rows, and the input's width.
    pub stride: usize,
    /// The rows from one of the kernel's rows to the next.
    pub dilation: usize,
    /// How many of the kernel's rows lie below those that one stride covers. Without it, the kernel is centred.
    pub ahead: Option<usize>,
    pub edges: Edges,
    pub activation: Activation,
}

impl Options {
    /// A centred kernel without gaps.
    pub const fn new(stride: usize, edges: Edges, activation: Activation) -> Self {
        Self {
            stride,
            dilation: 1,
            ahead: None,
            edges,
            activation,
        }
    }
}

#[derive(Debug, Clone)]
pub(crate) struct Conv {
    /// Of shape `(kernel height, kernel width, input channels, output channels)`.
    pub weight: Tensor,
    pub bias: Tensor,
    pub options: Options,
}

impl Conv {
    pub fn forward(&self, input: &Tensor) -> Result<Tensor> {
        if input.device().is_cpu() {
            input
                .contiguous()?
                .apply_op3(&self.weight, &self.bias, self.options)
        } else {
            portable::forward(self, input)
        }
    }

    /// A 1x1 kernel as a dense layer, on a sequence of shape `(batch, steps, channels)`.
    pub fn each_step(&self, input: &Tensor) -> Result<Tensor> {
        let (batch, steps, channels) = input.dims3()?;
        self.forward(&input.reshape((1, 1, batch * steps, channels))?)?
            .reshape((batch, steps, ()))
    }
}

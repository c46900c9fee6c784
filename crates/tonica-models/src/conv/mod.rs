//! A 2-D convolution with its bias and activation, on images of shape `(batch, height, width, channels)`.
//!
//! candle's own `conv2d` is some 30 times slower on a CPU than the direct kernels of `tonica-infer`, so it
//! serves only on GPUs. The two are tested against each other.

mod op;
mod pairs;
mod portable;
#[cfg(test)]
mod tests;

use candle_core::{Result, Tensor};
pub(crate) use tonica_infer::conv::{Activation, Edges, Options};

use self::op::ConvOp;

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
                .apply_op3(&self.weight, &self.bias, ConvOp(self.options))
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

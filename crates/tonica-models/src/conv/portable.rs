//! The same convolution from candle's own operations, which run on any device.

use candle_core::{Result, Tensor};
use tonica_infer::conv::Geometry;

use super::{Activation, Conv, Edges, op::geometry};

pub(super) fn forward(conv: &Conv, input: &Tensor) -> Result<Tensor> {
    let geometry = geometry(input.shape(), conv.weight.shape(), conv.options)?;
    let Geometry {
        batch,
        width,
        outputs,
        kernel_width,
        ..
    } = geometry;
    let left = geometry.left();
    let rows = geometry.output_height();

    let padded = match conv.options.edges {
        Edges::Zeros => input.pad_with_zeros(2, left, kernel_width - 1 - left)?,
        Edges::Circular => {
            Tensor::cat(&[input; 3], 2)?.narrow(2, width - left, width + kernel_width - 1)?
        }
    };
    let padded = padded.pad_with_zeros(1, geometry.top(), geometry.span() + conv.options.stride)?;
    // candle strides both axes alike, and its strided gradient fails on some sizes. So every row is
    // computed, and the first of each stride kept.
    let padded = padded.narrow(1, 0, rows * conv.options.stride + geometry.span() - 1)?;
    // It dilates both axes alike too, so rows of zeros go between the kernel's.
    let spread = conv
        .weight
        .unsqueeze(1)?
        .pad_with_zeros(1, 0, conv.options.dilation - 1)?;
    let spread = spread.flatten_to(1)?.narrow(0, 0, geometry.span())?;
    let kernel = spread.permute((3, 2, 0, 1))?.contiguous()?;
    let every_row = padded
        .permute((0, 3, 1, 2))?
        .contiguous()?
        .conv2d(&kernel, 0, 1, 1, 1)?
        .permute((0, 2, 3, 1))?;
    let strided = every_row
        .reshape((batch, rows, conv.options.stride, width, outputs))?
        .get_on_dim(2, 0)?;

    let output = strided.broadcast_add(&conv.bias)?;
    match conv.options.activation {
        Activation::Linear => Ok(output),
        Activation::Relu => output.relu(),
        Activation::Elu => output.elu(1.0),
    }
}

//! Joins the CPU kernels to candle's automatic differentiation.

use candle_core::{CpuStorage, CustomOp3, Device, Layout, Result, Shape, Tensor, bail};
use tonica_infer::conv::{Geometry, Options, Pass, backward, forward};

use crate::storage::{values, with_values};

pub(super) fn geometry(input: &Shape, weight: &Shape, options: Options) -> Result<Geometry> {
    match Geometry::new(input.dims4()?.into(), weight.dims4()?.into(), options) {
        Some(geometry) => Ok(geometry),
        None => bail!("a kernel of shape {weight:?} does not fit an image of shape {input:?}"),
    }
}

pub(super) struct ConvOp(pub Options);

impl CustomOp3 for ConvOp {
    fn name(&self) -> &'static str {
        "tonica-conv"
    }

    fn cpu_fwd(
        &self,
        input: &CpuStorage,
        input_layout: &Layout,
        weight: &CpuStorage,
        weight_layout: &Layout,
        bias: &CpuStorage,
        bias_layout: &Layout,
    ) -> Result<(CpuStorage, Shape)> {
        let geometry = geometry(input_layout.shape(), weight_layout.shape(), self.0)?;
        let input = values(input, input_layout)?;
        let weight = values(weight, weight_layout)?;
        let bias = values(bias, bias_layout)?;
        let output = forward(&geometry, input, weight, bias);
        let shape = (
            geometry.batch,
            geometry.output_height(),
            geometry.width,
            geometry.outputs,
        );
        Ok((CpuStorage::F32(output), shape.into()))
    }

    fn bwd(
        &self,
        input: &Tensor,
        weight: &Tensor,
        bias: &Tensor,
        output: &Tensor,
        output_gradient: &Tensor,
    ) -> Result<(Option<Tensor>, Option<Tensor>, Option<Tensor>)> {
        let geometry = geometry(input.shape(), weight.shape(), self.0)?;
        let tensors = [input, weight, output, &output_gradient.contiguous()?];
        let needs_input_gradient = input.track_op();
        let gradients = with_values(tensors, |[input, weight, output, output_gradient]| {
            let pass = Pass {
                input,
                weight,
                output,
                output_gradient,
                needs_input_gradient,
            };
            backward(&geometry, &pass)
        })?;
        let like = |values, tensor: &Tensor| Tensor::from_vec(values, tensor.shape(), &Device::Cpu);
        let input_gradient = gradients
            .input
            .map(|values| like(values, input))
            .transpose()?;
        Ok((
            input_gradient,
            Some(like(gradients.weight, weight)?),
            Some(like(gradients.bias, bias)?),
        ))
    }
}

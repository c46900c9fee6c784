//! Joins the CPU kernels to candle's automatic differentiation.

use candle_core::{CpuStorage, CustomOp3, Device, Layout, Result, Shape, Storage, Tensor, bail};
use fearless_simd::{Level, dispatch};

use super::{
    Options,
    backward::{Pass, backward},
    forward::forward,
    geometry::Geometry,
};

impl CustomOp3 for Options {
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
        let geometry = Geometry::new(input_layout.shape(), weight_layout.shape(), *self)?;
        let (input, weight, bias) =
            (values(input, input_layout)?, values(weight, weight_layout)?, values(bias, bias_layout)?);
        let output = dispatch!(Level::new(), simd => forward(simd, &geometry, input, weight, bias));
        let shape = (geometry.batch, geometry.output_height(), geometry.width, geometry.outputs);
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
        let geometry = Geometry::new(input.shape(), weight.shape(), *self)?;
        let output_gradient = output_gradient.contiguous()?;
        let locked = [input, weight, output, &output_gradient].map(Tensor::storage_and_layout);
        let values_of = |index: usize| match &*locked[index].0 {
            Storage::Cpu(storage) => values(storage, locked[index].1),
            _ => bail!("the CPU convolution was given a tensor on another device"),
        };
        let pass = Pass {
            input: values_of(0)?,
            weight: values_of(1)?,
            output: values_of(2)?,
            output_gradient: values_of(3)?,
            needs_input_gradient: input.track_op(),
        };
        let gradients = dispatch!(Level::new(), simd => backward(simd, &geometry, &pass));
        let like = |values, tensor: &Tensor| Tensor::from_vec(values, tensor.shape(), &Device::Cpu);
        let input_gradient = gradients.input.map(|values| like(values, input)).transpose()?;
        Ok((input_gradient, Some(like(gradients.weight, weight)?), Some(like(gradients.bias, bias)?)))
    }
}

fn values<'a>(storage: &'a CpuStorage, layout: &Layout) -> Result<&'a [f32]> {
    match layout.contiguous_offsets() {
        Some((start, end)) => Ok(&storage.as_slice()?[start..end]),
        None => bail!("the CPU convolution needs contiguous tensors"),
    }
}

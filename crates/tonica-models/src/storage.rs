//! The values of tensors on the CPU, for the custom operations.

use candle_core::{CpuStorage, Layout, Result, Storage, Tensor, bail};

pub(crate) fn values<'a>(storage: &'a CpuStorage, layout: &Layout) -> Result<&'a [f32]> {
    match layout.contiguous_offsets() {
        Some((start, end)) => Ok(&storage.as_slice()?[start..end]),
        None => bail!("a CPU operation needs contiguous tensors"),
    }
}

/// Lends the values of contiguous tensors without copying them.
pub(crate) fn with_values<const N: usize, T>(
    tensors: [&Tensor; N],
    work: impl FnOnce([&[f32]; N]) -> T,
) -> Result<T> {
    let locked = tensors.map(Tensor::storage_and_layout);
    let mut slices: [&[f32]; N] = [&[]; N];
    for (slice, (storage, layout)) in slices.iter_mut().zip(&locked) {
        let Storage::Cpu(storage) = &**storage else {
            bail!("a CPU operation was given a GPU's tensor")
        };
        *slice = values(storage, layout)?;
    }
    Ok(work(slices))
}

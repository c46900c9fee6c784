use candle_core::Tensor;
use ndarray::ArrayView2;
use tonica_models::Model;

use crate::Error;

/// Clips' features as one tensor of shape `(clips, frames, bins)`, padded with zeros to the longest.
pub(crate) fn stack(model: &Model, clips: &[ArrayView2<f32>]) -> Result<Tensor, Error> {
    let frames = clips.iter().map(ArrayView2::nrows).max().unwrap_or(0);
    let bins = model.axis().bins();
    let mut values = Vec::with_capacity(clips.len() * frames * bins);
    for (count, clip) in (1..).zip(clips) {
        values.extend_from_slice(clip.as_standard_layout().as_slice().unwrap_or_default());
        values.resize(count * frames * bins, 0.0);
    }
    Ok(Tensor::from_vec(
        values,
        (clips.len(), frames, bins),
        model.device(),
    )?)
}

/// The scores of whole clips, of shape `(clips, classes)`.
pub(crate) fn forward(model: &Model, clips: &[ArrayView2<f32>]) -> Result<Tensor, Error> {
    let lengths: Vec<usize> = clips.iter().map(ArrayView2::nrows).collect();
    Ok(model.forward_padded(&stack(model, clips)?, &lengths)?)
}

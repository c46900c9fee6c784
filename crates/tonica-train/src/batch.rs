use candle_core::Tensor;
use ndarray::Array2;
use tonica_models::Model;

use crate::Error;

/// Pads clips' features to the longest, and gives the clips' scores, of shape `(clips, classes)`.
pub(crate) fn forward(model: &Model, clips: &[Array2<f32>]) -> Result<Tensor, Error> {
    let lengths: Vec<usize> = clips.iter().map(Array2::nrows).collect();
    let shape = (
        clips.len(),
        lengths.iter().copied().max().unwrap_or(0),
        model.axis().bins(),
    );
    let mut values = Vec::with_capacity(shape.0 * shape.1 * shape.2);
    for (count, clip) in (1..).zip(clips) {
        values.extend_from_slice(clip.as_standard_layout().as_slice().unwrap_or_default());
        values.resize(count * shape.1 * shape.2, 0.0);
    }
    Ok(model.forward_padded(&Tensor::from_vec(values, shape, model.device())?, &lengths)?)
}

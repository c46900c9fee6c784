//! Cross-entropies of the key, and of "is there a key" for models with that 25th output.

use candle_core::{D, Result, Tensor};
use candle_nn::ops::log_softmax;
use tonica_key::Key;

use crate::target::{LabelledFrames, Target};

/// The loss, summed over a batch of clips' scores of shape `(batch, classes)`.
pub(crate) fn clip_loss(scores: &Tensor, targets: &[Target]) -> Result<Tensor> {
    let keys = key_loss(
        scores,
        targets.iter().flat_map(|target| target.keys).collect(),
    )?;
    if scores.dim(1)? == Key::COUNT {
        return Ok(keys);
    }
    keys + tonal_loss(scores, targets.iter().map(|target| target.tonal))?
}

/// The loss, summed over a batch of scores of shape `(batch, steps, 25)`.
///
/// Each step has to tell whether there is a key. The key is asked only of the mean of a span's steps, as
/// the detector will take it, so that a step is free to say little about an ambiguous chord.
pub(crate) fn step_loss(scores: &Tensor, examples: &[LabelledFrames]) -> Result<Tensor> {
    let (batch, steps, _) = scores.dims3()?;
    let mut averaging = Vec::new();
    let mut wanted_keys = Vec::new();
    let mut wanted_tonal = Vec::new();
    for (number, example) in examples.iter().enumerate() {
        let step_at = |frame: usize| (2 * frame * steps / example.values.nrows()).div_ceil(2);
        for span in &example.spans {
            let first = number * steps + step_at(span.frames.start);
            let end = number * steps + step_at(span.frames.end);
            let count = end - first;
            let mut row = vec![0.0; batch * steps];
            row[first..end].fill(1.0 / count as f32);
            averaging.extend(row);
            wanted_keys.extend(span.target.keys.map(|p| p * count as f32 / steps as f32));
            wanted_tonal.extend(std::iter::repeat_n(span.target.tonal, count));
        }
    }
    let scores = scores.flatten_to(1)?;
    let averaging = Tensor::from_vec(averaging, ((), batch * steps), scores.device())?;
    let keys = key_loss(&averaging.matmul(&scores)?, wanted_keys)?;
    keys + (tonal_loss(&scores, wanted_tonal.into_iter())? / steps as f64)?
}

fn key_loss(scores: &Tensor, wanted: Vec<f32>) -> Result<Tensor> {
    cross_entropy(&scores.narrow(1, 0, Key::COUNT)?, wanted)
}

fn tonal_loss(scores: &Tensor, chances: impl Iterator<Item = f32>) -> Result<Tensor> {
    // A softmax over the log-odds and zero is a sigmoid that cannot overflow, as candle's own loss does.
    let odds_and_zero = scores.narrow(1, Key::COUNT, 1)?.pad_with_zeros(1, 0, 1)?;
    cross_entropy(
        &odds_and_zero,
        chances.flat_map(|chance| [chance, 1.0 - chance]).collect(),
    )
}

fn cross_entropy(scores: &Tensor, wanted: Vec<f32>) -> Result<Tensor> {
    let wanted = Tensor::from_vec(wanted, scores.shape(), scores.device())?;
    (log_softmax(scores, D::Minus1)? * wanted)?.sum_all()?.neg()
}

#[cfg(test)]
mod tests {
    use candle_core::Device;
    use ndarray::Array2;

    use super::*;

    #[test]
    fn each_step_answers_for_its_own_span() -> Result<()> {
        let mut example =
            LabelledFrames::uniform(Array2::zeros((16, 1)), Target::certain(Some(Key::ALL[0])));
        example.relabel(12..16, Target::certain(None));
        // Three steps give the right key half of the probability and are tonal at 3 to 1. The last has no opinion.
        let mut scores = [[0.0_f32; 25]; 4];
        for step in &mut scores[..3] {
            step[0] = 23_f32.ln();
            step[24] = 3_f32.ln();
        }
        let loss = step_loss(&Tensor::new(&[scores], &Device::Cpu)?, &[example])?;
        let music = 2_f32.ln() + (4.0_f32 / 3.0).ln();
        let keyless = 24_f32.ln() + 2_f32.ln();
        assert!((loss.to_scalar::<f32>()? - (0.75 * music + 0.25 * keyless)).abs() < 1e-5);
        Ok(())
    }
}

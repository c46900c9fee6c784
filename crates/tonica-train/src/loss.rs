//! Cross-entropies of the key and, for models that tell them, of "is there a key" and "does it change here".

use std::ops::Range;

use candle_core::{D, Result, Tensor};
use candle_nn::ops::{log_softmax, softmax};
use tonica_key::Key;

use crate::{
    Stage,
    target::{LabelledFrames, Target},
};

/// The column of the log-odds that there is a key, and those of the log-odds that it changes to each tonic.
const TONAL: Range<usize> = Key::COUNT..Key::COUNT + 1;
const CHANGES: Range<usize> = TONAL.end..TONAL.end + 12;
/// A change is one step of an example, and would otherwise hardly count beside its key.
const CHANGE_WEIGHT: f64 = 4.0;

/// The loss, summed over a batch of clips' scores of shape `(batch, classes)`.
pub(crate) fn clip_loss(scores: &Tensor, targets: &[Target], label_errors: f64) -> Result<Tensor> {
    let keys = key_loss(scores, key_chances(targets), label_errors)?;
    if scores.dim(1)? == Key::COUNT {
        return Ok(keys);
    }
    keys + odds_loss(scores, TONAL, targets.iter().map(|target| target.tonal))?
}

/// The loss, summed over a batch of scores of shape `(batch, steps, classes)`.
///
/// Each step has to tell whether there is a key, and whether it changes. The key is asked partly of each step,
/// which makes the steps follow a modulation, and partly of the mean of a span's steps, as the detector takes it.
pub(crate) fn step_loss(
    scores: &Tensor,
    examples: &[LabelledFrames],
    stage: &Stage,
) -> Result<Tensor> {
    let (batch, steps, classes) = scores.dims3()?;
    let mut averaging = Vec::new();
    let mut span_keys = Vec::new();
    let mut step_targets: Vec<Target> = Vec::new();
    let mut changes = vec![[0.0; 12]; batch * steps];
    for (number, example) in examples.iter().enumerate() {
        let step_at = |frame: usize| (2 * frame * steps / example.values.nrows()).div_ceil(2);
        for span in &example.spans {
            let first = number * steps + step_at(span.frames.start);
            let end = number * steps + step_at(span.frames.end);
            let count = end - first;
            let mut row = vec![0.0; batch * steps];
            row[first..end].fill(1.0 / count as f32);
            averaging.extend(row);
            span_keys.extend(span.target.keys.map(|p| p * count as f32 / steps as f32));
            step_targets.extend(std::iter::repeat_n(span.target, count));
        }
        for (frame, key) in example.changes() {
            if step_at(frame) < steps {
                changes[number * steps + step_at(frame)][key.tonic.index()] = 1.0;
            }
        }
    }
    let scores = scores.flatten_to(1)?;
    let averaging = Tensor::from_vec(averaging, ((), batch * steps), scores.device())?;
    let of_spans = key_loss(&averaging.matmul(&scores)?, span_keys, stage.label_errors)?;
    let of_steps = key_loss(&scores, key_chances(&step_targets), stage.label_errors)?;
    let tonal = odds_loss(&scores, TONAL, step_targets.iter().map(|it| it.tonal))?;
    let mut per_step = ((of_steps * stage.step_share)? + tonal)?;
    if classes == CHANGES.end {
        let change = odds_loss(&scores, CHANGES, changes.into_iter().flatten())?;
        per_step = (per_step + (change * CHANGE_WEIGHT)?)?;
    }
    (of_spans * (1.0 - stage.step_share))? + (per_step / steps as f64)?
}

fn key_chances(targets: &[Target]) -> Vec<f32> {
    targets.iter().flat_map(|target| target.keys).collect()
}

/// A label is taken to be any key at random with the chance `label_errors`. That bounds what one wrong label
/// can cost, so the model is not bent to fit it.
fn key_loss(scores: &Tensor, wanted: Vec<f32>, label_errors: f64) -> Result<Tensor> {
    let keys = scores.narrow(1, 0, Key::COUNT)?;
    if label_errors == 0.0 {
        return cross_entropy(&log_softmax(&keys, D::Minus1)?, wanted);
    }
    let by_chance = label_errors / Key::COUNT as f64;
    let labels = softmax(&keys, D::Minus1)?.affine(1.0 - label_errors, by_chance)?;
    cross_entropy(&labels.log()?, wanted)
}

/// The loss of the log-odds in these `columns` of the scores.
fn odds_loss(
    scores: &Tensor,
    columns: Range<usize>,
    chances: impl Iterator<Item = f32>,
) -> Result<Tensor> {
    // A softmax over the log-odds and zero is a sigmoid that cannot overflow, as candle's own loss does.
    let odds = scores
        .narrow(1, columns.start, columns.len())?
        .reshape(((), 1))?;
    let odds_and_zero = odds.pad_with_zeros(1, 0, 1)?;
    cross_entropy(
        &log_softmax(&odds_and_zero, D::Minus1)?,
        chances.flat_map(|chance| [chance, 1.0 - chance]).collect(),
    )
}

fn cross_entropy(log_chances: &Tensor, wanted: Vec<f32>) -> Result<Tensor> {
    let wanted = Tensor::from_vec(wanted, log_chances.shape(), log_chances.device())?;
    (log_chances * wanted)?.sum_all()?.neg()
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
        let loss = step_loss(
            &Tensor::new(&[scores], &Device::Cpu)?,
            &[example],
            &Stage::default(),
        )?;
        let music = 2_f32.ln() + (4.0_f32 / 3.0).ln();
        let keyless = 24_f32.ln() + 2_f32.ln();
        assert!((loss.to_scalar::<f32>()? - (0.75 * music + 0.25 * keyless)).abs() < 1e-5);
        Ok(())
    }

    #[test]
    fn a_change_is_asked_of_the_step_where_the_new_key_begins() -> Result<()> {
        let [old, new] = [0, 2].map(|index| Target::certain(Some(Key::ALL[index])));
        let mut example = LabelledFrames::uniform(Array2::zeros((16, 1)), old);
        example.relabel(8..16, new);
        let loss_if_said_at = |step: usize| {
            let mut scores = [[0.0_f32; CHANGES.end]; 4];
            scores[step][CHANGES.start + 2] = 3_f32.ln();
            let scores = Tensor::new(&[scores], &Device::Cpu)?;
            step_loss(&scores, std::slice::from_ref(&example), &Stage::default())?
                .to_scalar::<f32>()
        };
        // Odds of 3 to 1 cost ln 3 more where they are wrong. The weight of a change cancels the four steps.
        assert!((loss_if_said_at(1)? - loss_if_said_at(2)? - 3_f32.ln()).abs() < 1e-5);
        Ok(())
    }

    #[test]
    fn a_wrong_label_costs_no_more_than_its_chance_of_being_an_error() -> Result<()> {
        let mut scores = [0.0_f32; 24];
        scores[5] = 50.0;
        let scores = Tensor::new(&[scores], &Device::Cpu)?;
        let loss = clip_loss(&scores, &[Target::certain(Some(Key::ALL[0]))], 0.24)?;
        assert!((loss.to_scalar::<f32>()? - 100_f32.ln()).abs() < 1e-4);
        Ok(())
    }
}

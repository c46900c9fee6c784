use std::ops::Range;

use candle_core::Tensor;
use rayon::prelude::*;
use tonica_data::Clip;
use tonica_key::{Key, scores::best};
use tonica_mirex::{Fifths, Pair};
use tonica_models::Model;

use crate::{Error, batch::forward, item::Item, loss::clip_loss};

/// Even parts of a clip, of about the length that the detector gives a model.
pub(crate) fn windows(model: &Model, clip: &Clip) -> impl Iterator<Item = Range<usize>> + use<> {
    let frames = clip.frames();
    let longest_seconds = model.spec().architecture.window_seconds() * 4.0 / 3.0;
    let count =
        (frames as f64 * model.spec().front_end.hop_seconds() / longest_seconds).ceil() as usize;
    (0..count).map(move |index| index * frames / count..(index + 1) * frames / count)
}

/// The mean loss, and the MIREX score from 0 to 100, of whole clips.
pub(crate) fn measure(model: &Model, items: &[Item]) -> Result<(f32, f32), Error> {
    let scores = items
        .par_iter()
        .map(|item| clip_scores(model, &item.clip))
        .collect::<Result<Vec<_>, _>>()?;
    let scores = Tensor::cat(&scores, 0)?;
    let points = scores
        .to_vec2::<f32>()?
        .into_iter()
        .zip(items)
        .map(|(scores, item)| {
            let tonal = scores.get(Key::COUNT).is_none_or(|&odds| odds >= 0.0);
            Pair {
                reference: item.target.key(),
                estimate: scores.first_chunk().filter(|_| tonal).map(best),
            }
            .score(Fifths::Both)
        });
    let score = 100.0 * points.sum::<f64>() as f32;
    let targets: Vec<_> = items.iter().map(|item| item.target).collect();
    Ok((
        clip_loss(&scores, &targets, 0.0)?.to_scalar::<f32>()? / items.len() as f32,
        score / items.len() as f32,
    ))
}

/// Of shape `(1, classes)`.
fn clip_scores(model: &Model, clip: &Clip) -> Result<Tensor, Error> {
    let mut shares = Vec::new();
    for window in windows(model, clip) {
        let weight = window.len() as f64 / clip.frames() as f64;
        let features = model
            .spec()
            .front_end
            .features(clip.read(window)?.view(), clip.tuning_cents());
        shares.push((forward(model, &[features.view()])? * weight)?);
    }
    Ok(Tensor::cat(&shares, 0)?.sum_keepdim(0)?)
}

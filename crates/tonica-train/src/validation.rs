use std::ops::Range;

use candle_core::{Device, Tensor};
use rayon::prelude::*;
use tonica_data::Clip;
use tonica_key::Key;
use tonica_mirex::{Fifths, Pair};
use tonica_models::Model;

use crate::{
    Error,
    corpus::Item,
    loss::{best_key, loss},
};

const LONGEST_WINDOW_SECONDS: f64 = 32.0;

/// Even parts of a clip, of about the length that the detector gives a model.
pub(crate) fn windows(model: &Model, clip: &Clip) -> impl Iterator<Item = Range<usize>> + use<> {
    let frames = clip.frames();
    let count =
        (frames as f64 * model.spec().front_end.hop_seconds() / LONGEST_WINDOW_SECONDS).ceil() as usize;
    (0..count).map(move |index| index * frames / count..(index + 1) * frames / count)
}

/// The mean loss, and the MIREX score from 0 to 100, of whole clips.
pub(crate) fn measure(model: &Model, items: &[Item]) -> Result<(f32, f32), Error> {
    let scores =
        items.par_iter().map(|item| clip_scores(model, &item.clip)).collect::<Result<Vec<_>, _>>()?;
    let points = scores.iter().zip(items).map(|([keys @ .., tonal], item)| {
        Pair { reference: item.target.key(), estimate: (*tonal >= 0.0).then(|| best_key(keys)) }
            .score(Fifths::Both)
    });
    let score = 100.0 * points.sum::<f64>() as f32;
    let targets: Vec<_> = items.iter().map(|item| item.target).collect();
    let scores = Tensor::from_slice(scores.as_flattened(), (items.len(), ()), &Device::Cpu)?;
    Ok((loss(&scores, &targets)?.to_scalar::<f32>()? / items.len() as f32, score / items.len() as f32))
}

fn clip_scores(model: &Model, clip: &Clip) -> Result<[f32; Key::COUNT + 1], Error> {
    let mut means = [0.0; Key::COUNT + 1];
    for window in windows(model, clip) {
        let weight = window.len() as f32 / clip.frames() as f32;
        let features = model.spec().front_end.features(clip.read(window)?.view(), clip.tuning_cents());
        means.iter_mut().zip(model.scores(features)?).for_each(|(mean, score)| *mean += weight * score);
    }
    Ok(means)
}

//! Labels for unlabelled clips, from a trained model.

use rayon::prelude::*;
use tonica_data::Clip;
use tonica_detect::Estimate;
use tonica_key::{Key, Mode, scores::transposed};
use tonica_models::Model;

use crate::{
    Error, Event, Observer, SelfTraining, item::Item, target::Target, validation::windows,
};

/// A model hears each clip at these transpositions, which makes its labels a little better than its answers.
const SEMITONES: [i32; 3] = [-3, 0, 2];

#[derive(Debug)]
pub(crate) struct Unlabelled {
    /// Its target is still to be set.
    pub item: Item,
    /// What the recipe's teacher made of it.
    pub taught: Option<PseudoLabel>,
}

/// A clip's key scores and its chance of being tonal.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct PseudoLabel {
    scores: [f32; Key::COUNT],
    tonal: f32,
}

impl PseudoLabel {
    fn add(&mut self, weight: f32, other: Self) {
        self.tonal += weight * other.tonal;
        self.scores
            .iter_mut()
            .zip(other.scores)
            .for_each(|(sum, score)| *sum += weight * score);
    }
}

impl From<Estimate> for PseudoLabel {
    fn from(estimate: Estimate) -> Self {
        // The label is for crops from anywhere, so it is of the whole clip and not of its longest section.
        let whole = estimate
            .probabilities_within(0.0..f64::INFINITY)
            .unwrap_or(estimate.probabilities);
        let scores = whole.map(|probability| probability.max(1e-12).ln());
        Self {
            scores,
            tonal: estimate.key.is_some().into(),
        }
    }
}

/// The clips that the model is surest of, with its sharpened probabilities as the labels.
pub(crate) fn label(
    model: &Model,
    clips: &[Unlabelled],
    settings: SelfTraining,
    observe: Observer,
) -> Result<Vec<Item>, Error> {
    observe(Event::Started {
        task: "labelling",
        total: clips.len(),
    });
    let labelled = clips.par_iter().map(|Unlabelled { item, taught }| {
        observe(Event::Advanced(1));
        Ok((item, taught.map_or_else(|| listen(model, &item.clip), Ok)?))
    });
    let mut labelled = labelled.collect::<Result<Vec<_>, Error>>()?;
    // A library holds spoken word and sound effects too, and no key should be learnt from them.
    labelled.retain(|(_, label)| label.tonal >= 0.5);
    let bias = settings.minor_share.map_or(0.0, |share| {
        minor_bias(labelled.iter().map(|it| it.1), share)
    });

    let mut ranked: Vec<(f32, Item)> = Vec::new();
    for (item, PseudoLabel { scores, .. }) in labelled {
        let scores = Key::ALL
            .map(|key| scores[key.index()] + if key.mode == Mode::Minor { bias } else { 0.0 });
        let sureness = Target::from_scores(&scores, 1.0)
            .keys
            .into_iter()
            .fold(0.0, f32::max);
        ranked.push((
            sureness,
            Item {
                target: Target::from_scores(&scores, settings.sharpen),
                ..item.clone()
            },
        ));
    }
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    ranked.truncate((ranked.len() as f64 * settings.keep).ceil() as usize);
    Ok(ranked.into_iter().map(|(_, item)| item).collect())
}

/// What to add to the scores of the minor keys for `share` of the clips to be minor.
fn minor_bias(labelled: impl Iterator<Item = PseudoLabel>, share: f64) -> f32 {
    let best = |scores: &[f32]| scores.iter().copied().fold(f32::MIN, f32::max);
    let mut leads: Vec<f32> = labelled
        .map(|it| best(&it.scores[..12]) - best(&it.scores[12..]))
        .collect();
    leads.sort_by(f32::total_cmp);
    leads
        .get((share * leads.len() as f64) as usize)
        .or(leads.last())
        .copied()
        .unwrap_or(0.0)
}

fn listen(model: &Model, clip: &Clip) -> Result<PseudoLabel, Error> {
    let mut mean = PseudoLabel::default();
    for window in windows(model, clip) {
        let weight = window.len() as f32 / (clip.frames() * SEMITONES.len()) as f32;
        let frames = clip.read(window)?;
        for semitones in SEMITONES {
            let cents = clip.tuning_cents() - 100.0 * semitones as f32;
            let labelled =
                model.classify(model.spec().front_end.features(frames.view(), cents).view())?;
            let scores = transposed(&labelled.keys, -semitones);
            mean.add(
                weight,
                PseudoLabel {
                    scores,
                    tonal: labelled.tonal.unwrap_or(1.0),
                },
            );
        }
    }
    Ok(mean)
}

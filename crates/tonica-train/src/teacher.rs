//! Labels for unlabelled clips, from the model itself.

use rayon::prelude::*;
use tonica_data::Clip;
use tonica_key::Key;
use tonica_models::Model;

use crate::{Error, Event, Observer, SelfTraining, corpus::Item, loss::Target, validation::windows};

/// The teacher hears each clip at these transpositions, which makes it a little better than its student.
const SEMITONES: [i32; 3] = [-3, 0, 2];

/// The clips that the model is surest of, with its sharpened probabilities as their labels.
pub(crate) fn label(
    model: &Model,
    clips: &[Clip],
    settings: SelfTraining,
    observe: Observer,
) -> Result<Vec<Item>, Error> {
    observe(Event::Started { task: "labelling", total: clips.len() });
    let heard = clips.par_iter().map(|clip| listen(model, clip)).inspect(|_| observe(Event::Advanced(1)));
    let mut ranked: Vec<(f32, Item)> = Vec::new();
    for (clip, (scores, tonal)) in clips.iter().zip(heard.collect::<Result<Vec<_>, _>>()?) {
        let sureness = tonal * Target::from_scores(&scores, 1.0).keys.into_iter().fold(0.0, f32::max);
        let target = Target::from_scores(&scores, settings.sharpen);
        ranked.push((sureness, Item { clip: clip.clone(), target, segments: Vec::new() }));
    }
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    ranked.truncate((clips.len() as f64 * settings.keep).ceil() as usize);
    Ok(ranked.into_iter().map(|(_, item)| item).collect())
}

/// The mean key scores and chance of being tonal.
fn listen(model: &Model, clip: &Clip) -> Result<([f32; Key::COUNT], f32), Error> {
    let (mut scores, mut tonal) = ([0.0; Key::COUNT], 0.0);
    for window in windows(model, clip) {
        let weight = window.len() as f32 / (clip.frames() * SEMITONES.len()) as f32;
        let magnitudes = clip.read(window)?;
        for semitones in SEMITONES {
            let prediction =
                model.predict(magnitudes.view(), clip.tuning_cents() - 100.0 * semitones as f32)?;
            tonal += weight * prediction.tonal;
            for key in Key::ALL {
                scores[key.index()] += weight * prediction.keys[key.transpose(semitones).index()];
            }
        }
    }
    Ok((scores, tonal))
}

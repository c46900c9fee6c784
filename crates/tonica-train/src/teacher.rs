//! Labels for unlabelled clips, from the model itself.

use rayon::prelude::*;
use tonica_data::Clip;
use tonica_key::{Key, Mode};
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
    let mut heard = heard.collect::<Result<Vec<_>, _>>()?;
    // A library holds spoken word and sound effects too, and no key should be learnt from them.
    heard.retain(|it| it.tonal >= 0.5);
    let bias = settings.minor_share.map_or(0.0, |share| minor_bias(&heard, share));

    let mut ranked: Vec<(f32, Item)> = Vec::new();
    for Heard { clip, scores, .. } in heard {
        let scores =
            Key::ALL.map(|key| scores[key.index()] + if key.mode == Mode::Minor { bias } else { 0.0 });
        let sureness = Target::from_scores(&scores, 1.0).keys.into_iter().fold(0.0, f32::max);
        let target = Target::from_scores(&scores, settings.sharpen);
        ranked.push((sureness, Item { clip: clip.clone(), target, segments: Vec::new() }));
    }
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    ranked.truncate((ranked.len() as f64 * settings.keep).ceil() as usize);
    Ok(ranked.into_iter().map(|(_, item)| item).collect())
}

/// What to add to the scores of the minor keys for `share` of the clips to be minor.
fn minor_bias(heard: &[Heard], share: f64) -> f32 {
    let best = |scores: &[f32]| scores.iter().copied().fold(f32::MIN, f32::max);
    let mut major_leads: Vec<f32> =
        heard.iter().map(|it| best(&it.scores[..12]) - best(&it.scores[12..])).collect();
    major_leads.sort_by(f32::total_cmp);
    major_leads.get((share * heard.len() as f64) as usize).or(major_leads.last()).copied().unwrap_or(0.0)
}

/// A clip's mean key scores and chance of being tonal.
struct Heard<'a> {
    clip: &'a Clip,
    scores: [f32; Key::COUNT],
    tonal: f32,
}

fn listen<'a>(model: &Model, clip: &'a Clip) -> Result<Heard<'a>, Error> {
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
    Ok(Heard { clip, scores, tonal })
}

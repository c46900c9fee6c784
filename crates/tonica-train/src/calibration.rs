//! Fits a model's confidence to how often it is right on the validation clips.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;
use tonica_dsp::estimate_tuning;
use tonica_key::{Key, scores::best};
use tonica_models::{ConfidenceFit, Model, Spec};

use crate::{
    Error, Surroundings,
    item::Item,
    sampler::{Length, Sampler},
};

const MOST_CUTS: usize = 4000;
const CUTS_PER_CLIP: usize = 20;
const SHORTEST_CUT_SECONDS: f64 = 2.0;
const LONGEST_CUT_SECONDS: f64 = 48.0;

/// What the model made of a cut of a validation clip.
struct Answer {
    scores: [f32; Key::COUNT],
    seconds: f32,
    /// The label's probability for the key with the highest score.
    rightness: f32,
}

/// The model, which has a temperature of 1, with the temperature and confidence that best foretell whether
/// its answers are right for cuts of many lengths.
pub(crate) fn calibrated(
    model: &Model,
    validation: &[Item],
    sampler: &Sampler,
    seed: u64,
) -> Result<Model, Error> {
    let clips: Vec<&Item> = validation
        .iter()
        .filter(|item| item.target.key().is_some())
        .collect();

    // Rooms and noise are part of what people bring. The detector would leave an interruption out.
    let surroundings = Surroundings {
        splice: 0.0,
        interruption: 0.0,
        ..sampler.surroundings
    };
    let sampler = Sampler {
        surroundings,
        augmentation: Default::default(),
        ..*sampler
    };
    let answer = |index: usize| {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        rng.set_stream(index as u64);
        answer(model, clips[index % clips.len()], &sampler, &mut rng)
    };
    let cuts = MOST_CUTS.min(CUTS_PER_CLIP * clips.len());
    let answers: Vec<Answer> = (0..cuts)
        .into_par_iter()
        .filter_map(|index| answer(index).transpose())
        .collect::<Result<_, _>>()?;

    if answers.is_empty() {
        return Ok(model.clone());
    }

    // A few clips may all be right by luck. This is the chance of an error that they still leave open.
    let least_disagreement = 1.0 / (clips.len() + 2) as f32;
    let (temperature, mut confidence) = fit(&answers, least_disagreement);
    confidence.tuning_spread_cents = tuning_spread_cents(model, &clips)?;
    let spec = Spec {
        temperature,
        confidence,
        ..model.spec().clone()
    };
    Ok(Model::new(spec, model.weights().clone())?)
}

fn answer(
    model: &Model,
    item: &Item,
    sampler: &Sampler,
    rng: &mut ChaCha8Rng,
) -> Result<Option<Answer>, Error> {
    let hop = sampler.front_end.hop_seconds();
    let longest = LONGEST_CUT_SECONDS.min(2.0 * model.spec().architecture.window_seconds());
    let seconds = rng
        .random_range(SHORTEST_CUT_SECONDS.ln()..longest.ln())
        .exp();
    let frames = ((seconds / hop).ceil() as usize).min(item.clip.frames());
    let example = sampler.music(item, &[], Length::Frames(frames), rng)?;
    let prediction = model.classify(example.values.view())?;
    let scores = prediction.keys;
    let rightness = example.overall_target().keys[best(&scores).index()];
    // The detector counts the seconds that it takes for music, and has no confidence where it gives no key.
    let tonal_share = match &prediction.tonal_steps[..] {
        [] => 1.0,
        steps => steps.iter().sum::<f32>() / steps.len() as f32,
    };
    let seconds = (frames as f64 * hop) as f32 * tonal_share;
    Ok((tonal_share >= 0.5).then_some(Answer {
        scores,
        seconds,
        rightness,
    }))
}

/// The temperature and fit with the least log loss, found by improving one number at a time.
fn fit(answers: &[Answer], least_disagreement: f32) -> (f32, ConfidenceFit) {
    let bounds = [(0.5, 10.0), (0.0, 30.0), (least_disagreement, 0.5)];
    let model_of = |[temperature, half_seconds, disagreement]: [f32; 3]| {
        let mut fit = ConfidenceFit::default();
        fit.half_seconds = half_seconds;
        fit.disagreement = disagreement;
        (temperature, fit)
    };
    let mut numbers = [1.0, 1.0, least_disagreement];
    for _ in 0..8 {
        for (index, (least, most)) in bounds.into_iter().enumerate() {
            numbers[index] = minimise(least, most, |value| {
                let mut trial = numbers;
                trial[index] = value;
                let (temperature, fit) = model_of(trial);
                answers
                    .iter()
                    .map(|answer| log_loss(answer, temperature, &fit))
                    .sum()
            });
        }
    }
    model_of(numbers)
}

fn log_loss(answer: &Answer, temperature: f32, fit: &ConfidenceFit) -> f64 {
    let scores = answer.scores.map(|score| score / temperature);
    let confidence = fit.probabilities(&scores, answer.seconds, 0.0)[best(&scores).index()];
    let right = answer.rightness * confidence.ln();
    let wrong = (1.0 - answer.rightness) * (1.0 - confidence).ln();
    -f64::from(right + wrong)
}

/// A ternary search, for a function with one valley.
fn minimise(mut least: f32, mut most: f32, cost: impl Fn(f32) -> f64) -> f32 {
    for _ in 0..20 {
        let third = (most - least) / 3.0;
        if cost(least + third) < cost(most - third) {
            most -= third;
        } else {
            least += third;
        }
    }
    f32::midpoint(least, most)
}

/// How far the tunings of the two halves of a clip differ, as the scale of a logistic distribution.
fn tuning_spread_cents(model: &Model, clips: &[&Item]) -> Result<f32, Error> {
    let mut total = 0.0;
    for Item { clip, .. } in clips {
        let tuning = |frames| -> Result<f32, Error> {
            Ok(estimate_tuning(clip.read(frames)?.view(), model.axis()).unwrap_or(0.0))
        };
        let middle = clip.frames() / 2;
        let apart = (tuning(0..middle)? - tuning(middle..clip.frames())?).abs();
        total += apart.min(100.0 - apart);
    }
    // The mean distance of a logistic variable from its centre is 2 ln 2 times its scale.
    Ok(total / clips.len() as f32 / (2.0 * std::f32::consts::LN_2))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_fit_finds_the_numbers_that_made_the_answers() {
        let mut answers = Vec::new();
        for seconds in [2.0, 6.0, 16.0, 40.0] {
            for lead in [2.0_f32, 5.0, 8.0, 12.0, 30.0] {
                // A temperature of 2, half the trust at 4 s, and a disagreement of 0.12.
                let odds = (lead / 2.0 * (seconds / (seconds + 4.0)) / 0.8).exp();
                let rightness = 0.88 * odds / (odds + 23.0) + 0.005;
                let mut scores = [0.0; Key::COUNT];
                scores[3] = lead;
                answers.push(Answer {
                    scores,
                    seconds,
                    rightness,
                });
            }
        }
        let (temperature, fit) = fit(&answers, 0.001);
        assert!((temperature - 2.0).abs() < 0.02, "{temperature}");
        assert!((fit.half_seconds - 4.0).abs() < 0.1, "{fit:?}");
        assert!((fit.disagreement - 0.12).abs() < 0.005, "{fit:?}");
    }
}

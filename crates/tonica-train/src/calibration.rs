//! Finds the temperature that makes a model's probabilities honest.

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;
use tonica_key::scores::{best, softmax};
use tonica_models::{Model, Spec};

use crate::{
    Error,
    item::Item,
    sampler::{Length, Sampler},
};

const EXAMPLES: usize = 2000;
const SECONDS: f64 = 16.0;

/// The model, with the temperature at which its mean confidence equals its accuracy on augmented crops of
/// the validation clips. They are augmented because clean ones are easier than the music that it will meet.
pub(crate) fn calibrated(
    model: &Model,
    validation: &[Item],
    sampler: &Sampler,
    seed: u64,
) -> Result<Model, Error> {
    let frames = (SECONDS / sampler.front_end.hop_seconds()) as usize;
    let tonal: Vec<&Item> = validation
        .iter()
        .filter(|item| item.target.key().is_some())
        .collect();
    let answer = |index: usize| {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        rng.set_stream(index as u64);
        let example = sampler.music(
            tonal[index % tonal.len()],
            &[],
            Length::Frames(frames),
            &mut rng,
        )?;
        let target = example.overall_target();
        let keys = model.classify(example.values.view())?.keys;
        Ok((keys, target.keys[best(&keys).index()]))
    };
    let answers = (0..EXAMPLES.min(50 * tonal.len()))
        .into_par_iter()
        .map(answer)
        .collect::<Result<Vec<_>, Error>>()?;

    let overconfidence = |temperature: f32| -> f32 {
        let confidence = |keys: &[f32; 24]| softmax(keys, 1.0 / temperature)[best(keys).index()];
        answers
            .iter()
            .map(|(keys, right)| confidence(keys) - right)
            .sum()
    };
    // A small validation set may be all right by luck, so the model is never made surer than it was trained.
    let (mut colder, mut warmer) = (1.0, 10.0);
    for _ in 0..20 {
        let middle = f32::midpoint(colder, warmer);
        *(if overconfidence(middle) > 0.0 {
            &mut colder
        } else {
            &mut warmer
        }) = middle;
    }
    Ok(Model::new(
        Spec {
            temperature: colder,
            ..model.spec().clone()
        },
        model.weights().clone(),
    )?)
}

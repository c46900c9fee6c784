//! Draws augmented examples from the clips.

use ndarray::{Array2, Axis};
use rand::RngExt;
use rand_chacha::ChaCha8Rng;
use tonica_data::Augmentation;
use tonica_models::FrontEnd;

use crate::{Error, corpus::Item, loss::Target};

pub(crate) struct Sampler {
    pub front_end: FrontEnd,
    pub augmentation: Augmentation,
}

impl Sampler {
    /// Features of shape `(frames, bins)` from a random place in the clip, and their label.
    pub fn example(
        &self,
        item: &Item,
        frames: usize,
        rng: &mut ChaCha8Rng,
    ) -> Result<(Array2<f32>, Target), Error> {
        let (augmentation, per_octave) = (&self.augmentation, self.front_end.cqt.bins_per_octave());
        let variation = augmentation.variation(rng);
        let needed = (frames as f32 * variation.speed).ceil() as usize;
        let start = rng.random_range(0..=item.clip.frames().saturating_sub(needed));
        let source = item.clip.read(start..start + needed)?;
        // A clip that is too short is looped.
        let rows: Vec<usize> =
            (0..frames).map(|row| (row as f32 * variation.speed) as usize % source.nrows()).collect();
        let mut magnitudes = source.select(Axis(0), &rows);
        augmentation.equalise(&mut magnitudes, per_octave, rng);

        let front_end =
            FrontEnd { compression: self.front_end.compression * variation.gain, ..self.front_end };
        let cents = item.clip.tuning_cents() - 100.0 * variation.semitones as f32 - variation.cents;
        let [from, to] = [start, start + source.nrows()].map(|frame| frame as f64 * front_end.hop_seconds());
        Ok((
            front_end.features(magnitudes.view(), cents),
            item.target_within(from..to).transposed(variation.semitones),
        ))
    }
}

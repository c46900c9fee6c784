//! Draws augmented examples from the clips.

use ndarray::{Array2, Axis};
use rand::{RngExt, seq::IndexedRandom};
use rand_chacha::ChaCha8Rng;
use tonica_data::{Augmentation, Variation};
use tonica_dsp::PitchAxis;
use tonica_models::FrontEnd;

use crate::{Error, corpus::Item, loss::Target};

/// Features of shape `(frames, bins)`, and their label.
type Example = (Array2<f32>, Target);

pub(crate) struct Sampler {
    pub front_end: FrontEnd,
    pub axis: PitchAxis,
    pub augmentation: Augmentation,
}

impl Sampler {
    /// `frames` frames from a random place.
    pub fn crop(&self, item: &Item, frames: usize, rng: &mut ChaCha8Rng) -> Result<Example, Error> {
        let variation = self.augmentation.variation(rng);
        let needed = (frames as f32 * variation.speed).ceil() as usize;
        let start = rng.random_range(0..=item.clip.frames().saturating_sub(needed));
        self.varied(item, start, frames, variation, rng)
    }

    /// One of the item's clips of so many `beats`, or of `fallback_seconds` where it has no beat.
    pub fn clip(
        &self,
        item: &Item,
        beats: usize,
        fallback_seconds: f64,
        rng: &mut ChaCha8Rng,
    ) -> Result<Example, Error> {
        let (hop, last) = (self.front_end.hop_seconds(), item.clip.frames() - 1);
        let duration = item.clip.frames() as f64 * hop;
        let clips = item
            .beats
            .as_ref()
            .map(|it| it.clips(beats, duration, fallback_seconds))
            .unwrap_or_default();
        let clip = clips.choose(rng).cloned().unwrap_or(0.0..duration);
        let variation = self.augmentation.variation(rng);
        let frames = ((clip.end - clip.start) / hop / f64::from(variation.speed)) as usize;
        self.varied(
            item,
            ((clip.start / hop) as usize).min(last),
            frames.max(1),
            variation,
            rng,
        )
    }

    fn varied(
        &self,
        item: &Item,
        start: usize,
        frames: usize,
        variation: Variation,
        rng: &mut ChaCha8Rng,
    ) -> Result<Example, Error> {
        let source = item
            .clip
            .read(start..start + (frames as f32 * variation.speed).ceil() as usize)?;
        // A clip that is too short is looped.
        let rows: Vec<usize> = (0..frames)
            .map(|row| (row as f32 * variation.speed) as usize % source.nrows())
            .collect();
        let mut values = source.select(Axis(0), &rows);
        // Once the octaves are folded, there is no spectrum left to equalise.
        if !self.axis.circular() {
            self.augmentation
                .equalise(&mut values, self.axis.bins_per_octave(), rng);
        }

        let compression = self
            .front_end
            .compression
            .map(|compression| compression * variation.gain);
        let semitones = item.semitones + variation.semitones;
        let cents = item.clip.tuning_cents() - 100.0 * semitones as f32 - variation.cents;
        let [from, to] = [start, start + source.nrows()]
            .map(|frame| frame as f64 * self.front_end.hop_seconds());
        Ok((
            FrontEnd {
                compression,
                ..self.front_end
            }
            .features(values.view(), cents),
            item.target_within(from..to).transposed(semitones),
        ))
    }
}

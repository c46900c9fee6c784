//! Draws augmented examples from the clips.

use ndarray::{Array2, ArrayView2, Axis};
use rand::{RngExt, seq::IndexedRandom};
use rand_chacha::ChaCha8Rng;
use tonica_data::{Augmentation, Variation};
use tonica_dsp::PitchAxis;
use tonica_models::FrontEnd;

use crate::{
    Error, Surroundings,
    item::Item,
    keyless::KeylessSound,
    target::{LabelledFrames, Span, Target},
};

/// Loops and samples are cut where a phrase begins, and their first notes say much about their key.
const OPENING_CHANCE: f64 = 0.25;

/// How long an example is.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Length {
    Frames(usize),
    /// So many beats, or `fallback_seconds` where the music has no beat.
    Beats {
        beats: usize,
        fallback_seconds: f64,
    },
}

/// Where an example is cut from its clip.
#[derive(Debug, Clone, Copy)]
struct Place {
    /// The first frame to read.
    start: usize,
    /// The number of frames to make.
    frames: usize,
}

pub(crate) struct Sampler<'a> {
    pub front_end: FrontEnd,
    pub axis: PitchAxis,
    pub augmentation: Augmentation,
    pub surroundings: Surroundings,
    pub keyless: &'a KeylessSound,
}

impl Sampler<'_> {
    /// Features from a random place in `item`. Another of the `pool` may be spliced in.
    pub fn music(
        &self,
        item: &Item,
        pool: &[Item],
        length: Length,
        rng: &mut ChaCha8Rng,
    ) -> Result<LabelledFrames, Error> {
        let variation = self.augmentation.variation(rng);
        let place = self.place(item, length, variation.speed, rng);
        let mut example = self.excerpt(item, place, variation)?;
        if place.frames > 1 && rng.random_bool(self.surroundings.splice) {
            let other_variation = self.augmentation.variation(rng);
            let other = match pool.choose(rng).filter(|_| rng.random_bool(0.3)) {
                Some(other) => {
                    let length = Length::Frames(place.frames);
                    let place = self.place(other, length, other_variation.speed, rng);
                    self.excerpt(other, place, other_variation)?
                }
                None => {
                    let semitones = other_variation.semitones;
                    self.excerpt(
                        item,
                        place,
                        Variation {
                            semitones,
                            ..variation
                        },
                    )?
                }
            };
            example.go_on_as(&other, rng.random_range(1..place.frames));
        }
        self.finish(example, variation, rng)
    }

    /// Features of keyless sound.
    pub fn keyless(&self, frames: usize, rng: &mut ChaCha8Rng) -> Result<LabelledFrames, Error> {
        let values = self
            .keyless_magnitudes(frames, rng)?
            .ok_or(Error::Nothing("keyless sound"))?;
        let variation = self.augmentation.variation(rng);
        self.finish(
            LabelledFrames::uniform(values, Target::certain(None)),
            variation,
            rng,
        )
    }

    /// From magnitudes to features.
    fn finish(
        &self,
        mut example: LabelledFrames,
        variation: Variation,
        rng: &mut ChaCha8Rng,
    ) -> Result<LabelledFrames, Error> {
        let keyless = |frames, rng: &mut ChaCha8Rng| self.keyless_magnitudes(frames, rng);
        self.surroundings.apply(
            &mut example,
            self.axis,
            self.front_end.hop_seconds(),
            &keyless,
            rng,
        )?;
        // Once the octaves are folded, there is no spectrum left to equalise.
        if !self.axis.circular() {
            self.augmentation
                .equalise(&mut example.values, self.axis.bins_per_octave(), rng);
        }
        let compression = self
            .front_end
            .compression
            .map(|compression| compression * variation.gain);
        example.values = FrontEnd {
            compression,
            ..self.front_end
        }
        .features(example.values.view(), 0.0);
        Ok(example)
    }

    /// Magnitudes of a part of `item`, tuned, transposed and at another speed.
    fn excerpt(
        &self,
        item: &Item,
        Place { start, frames }: Place,
        variation: Variation,
    ) -> Result<LabelledFrames, Error> {
        let source = item
            .clip
            .read(start..start + (frames as f32 * variation.speed).ceil() as usize)?;
        // A clip that is too short is looped.
        let rows: Vec<usize> = (0..frames)
            .map(|row| (row as f32 * variation.speed) as usize % source.nrows())
            .collect();
        let semitones = item.semitones + variation.semitones;
        let cents = item.clip.tuning_cents() - 100.0 * semitones as f32 - variation.cents;
        let values = self.retuned(source.select(Axis(0), &rows).view(), cents);

        let mut spans: Vec<Span> = Vec::new();
        for (frame, row) in rows.into_iter().enumerate() {
            let target = item.target_at((start + row) as f64 * self.front_end.hop_seconds());
            match spans.last_mut() {
                Some(span) if span.target == target => span.frames.end += 1,
                _ => spans.push(Span {
                    frames: frame..frame + 1,
                    target,
                }),
            }
        }
        for span in &mut spans {
            span.target = span.target.transposed(semitones);
        }
        Ok(LabelledFrames { values, spans })
    }

    fn place(&self, item: &Item, length: Length, speed: f32, rng: &mut ChaCha8Rng) -> Place {
        match length {
            Length::Frames(frames) if rng.random_bool(OPENING_CHANCE) => Place { start: 0, frames },
            Length::Frames(frames) => {
                let needed = (frames as f32 * speed).ceil() as usize;
                let start = rng.random_range(0..=item.clip.frames().saturating_sub(needed));
                Place { start, frames }
            }
            Length::Beats {
                beats,
                fallback_seconds,
            } => {
                let hop = self.front_end.hop_seconds();
                let duration = item.clip.frames() as f64 * hop;
                let clips = item
                    .beats
                    .as_ref()
                    .map(|all| all.clips(beats, duration, fallback_seconds));
                let clip = clips
                    .unwrap_or_default()
                    .choose(rng)
                    .cloned()
                    .unwrap_or(0.0..duration);
                let start = ((clip.start / hop) as usize).min(item.clip.frames() - 1);
                let frames = ((clip.end - clip.start) / hop / f64::from(speed)) as usize;
                Place {
                    start,
                    frames: frames.max(1),
                }
            }
        }
    }

    /// Neighbouring keyless clips one after another, at a random pitch.
    fn keyless_magnitudes(
        &self,
        frames: usize,
        rng: &mut ChaCha8Rng,
    ) -> Result<Option<Array2<f32>>, Error> {
        let mut clips = self.keyless.draw(rng);
        let Some(first) = clips.next() else {
            return Ok(None);
        };
        let start = rng.random_range(0..=first.frames().saturating_sub(frames));
        let mut values = first.read(start..start + frames)?;
        while values.nrows() < frames
            && let Some(next) = clips.next()
        {
            let more = next.read(0..frames - values.nrows())?;
            values
                .append(Axis(0), more.view())
                .expect("the clips of a cache have the same bins");
        }
        // On its own, a sound is tuned by its own peaks. Beside music, it lies anywhere between the semitones.
        let tuning = if rng.random_bool(0.5) {
            first.tuning_cents()
        } else {
            rng.random_range(-50.0..50.0)
        };
        let semitones = self.augmentation.variation(rng).semitones;
        Ok(Some(
            self.retuned(values.view(), tuning - 100.0 * semitones as f32),
        ))
    }

    /// The magnitudes in the model's bins, of sound that lies `cents` above where it should.
    fn retuned(&self, magnitudes: ArrayView2<f32>, cents: f32) -> Array2<f32> {
        FrontEnd {
            compression: None,
            peak_reach: 0,
            ..self.front_end
        }
        .features(magnitudes, cents)
    }
}

//! Random changes to constant-Q magnitudes that leave the key as it is, or move it by a known interval.

use std::f32::consts::PI;

use ndarray::{Array1, Array2};
use rand::{Rng, RngExt};
use serde::{Deserialize, Serialize};

/// How far training clips are changed. The default changes nothing.
#[derive(Debug, Clone, Copy, PartialEq, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Augmentation {
    /// The largest transposition either way, in semitones.
    pub shift_semitones: u8,
    /// The largest detuning either way, in cents.
    pub detune_cents: f32,
    /// The largest change of tempo either way, in octaves: 1 is half to double speed.
    pub tempo_octaves: f32,
    /// The typical boost or cut of a smooth random equaliser, in dB.
    pub equaliser_db: f32,
    /// The largest change of level either way, after the level has been normalised, in dB.
    pub gain_db: f32,
    /// The chance that one or two octaves are turned down by 10 to 30 dB.
    pub band_cut_chance: f32,
}

/// One draw of the changes that are made while a clip is cut and turned into features.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Variation {
    /// The transposition upwards, by which the label moves too.
    pub semitones: i32,
    /// The detuning upwards, in cents.
    pub cents: f32,
    /// Frames of the clip for each frame of the example.
    pub speed: f32,
    /// The factor on the normalised level.
    pub gain: f32,
}

impl Augmentation {
    /// Draws a transposition, detuning, speed and level.
    pub fn variation(&self, rng: &mut impl Rng) -> Variation {
        let shift = i32::from(self.shift_semitones);
        Variation {
            semitones: rng.random_range(-shift..=shift),
            cents: either_way(rng, self.detune_cents),
            speed: either_way(rng, self.tempo_octaves).exp2(),
            gain: amplitude(either_way(rng, self.gain_db)),
        }
    }

    /// Applies a random equaliser and perhaps a band cut to magnitudes of shape `(frames, bins)`.
    pub fn equalise(
        &self,
        magnitudes: &mut Array2<f32>,
        bins_per_octave: usize,
        rng: &mut impl Rng,
    ) {
        let bins = magnitudes.ncols() as f32;
        let ripples: [f32; 6] = std::array::from_fn(|order| {
            either_way(rng, 2.0 * self.equaliser_db / (1.0 + order as f32))
        });
        let cut_db = if rng.random::<f32>() < self.band_cut_chance {
            rng.random_range(10.0..30.0)
        } else {
            0.0
        };
        let (centre, reach) = (
            bins * rng.random::<f32>(),
            bins_per_octave as f32 * rng.random_range(0.75..1.5),
        );
        *magnitudes *= &Array1::from_shape_fn(magnitudes.ncols(), |bin| {
            let angle = PI * bin as f32 / bins;
            let curve: f32 = (1..)
                .zip(ripples)
                .map(|(order, db)| db * (order as f32 * angle).cos())
                .sum();
            let inside_cut = (3.0 * (1.0 - (bin as f32 - centre).abs() / reach)).clamp(0.0, 1.0);
            amplitude(curve - cut_db * inside_cut)
        });
    }
}

fn either_way(rng: &mut impl Rng, limit: f32) -> f32 {
    limit * rng.random_range(-1.0..1.0)
}

fn amplitude(db: f32) -> f32 {
    10_f32.powf(db / 20.0)
}

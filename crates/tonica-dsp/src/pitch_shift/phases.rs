//! Identity phase locking (Laroche and Dolson 1999). Each peak is turned by the phase that its new
//! frequency has gained on its old one, and the bins on its slopes turn with it. Angles are in turns.

use std::hint::select_unpredictable;

use fearless_simd::{Level, dispatch};
use num_complex::Complex32;

use crate::math::{angle, cos, wrap};

pub(super) struct PhaseLock {
    simd_level: Level,
    /// The shift as a share of the old frequency.
    excess: f32,
    /// What a sinusoid at each bin's centre advances by in a hop, and what the shift adds to that.
    advances: Vec<f32>,
    gains: Vec<f32>,
    phases: Vec<f32>,
    powers: Vec<f32>,
    rotations: Vec<f32>,
}

impl PhaseLock {
    /// `hop` is a share of the analysis frame, and `ratio` multiplies the frequencies.
    pub fn new(bins: usize, hop: f64, ratio: f64) -> Self {
        let per_bin = |turns: f64| {
            (0..bins)
                .map(|bin| (bin as f64 * turns).fract() as f32)
                .collect()
        };
        Self {
            simd_level: Level::new(),
            excess: (ratio - 1.0) as f32,
            advances: per_bin(hop),
            gains: per_bin(hop * (ratio - 1.0)),
            phases: vec![0.0; bins],
            powers: vec![0.0; bins],
            rotations: vec![0.0; bins],
        }
    }

    /// Writes the next frame's `spectrum`, turned, to `output`.
    pub fn turn(&mut self, spectrum: &[Complex32], output: &mut [Complex32]) {
        dispatch!(self.simd_level, _simd => self.advance(spectrum));
        self.lock_to_peaks();
        dispatch!(self.simd_level, _simd => rotate(spectrum, &self.rotations, output));
    }

    /// Treats every bin as a peak, because that is vectorised and picking the peaks first is not.
    #[inline(always)]
    fn advance(&mut self, spectrum: &[Complex32]) {
        let plan = self.advances.iter().zip(&self.gains);
        let state = self
            .phases
            .iter_mut()
            .zip(&mut self.rotations)
            .zip(&mut self.powers);
        let excess = self.excess;
        for ((bin, (advance, gain)), ((last_phase, rotation), power)) in
            spectrum.iter().zip(plan).zip(state)
        {
            let phase = angle(bin.re, bin.im);
            *rotation = wrap(*rotation + gain + excess * wrap(phase - *last_phase - advance));
            *last_phase = phase;
            *power = bin.norm_sqr();
        }
    }

    /// Passes each peak's rotation down its right slope, then down its left one.
    fn lock_to_peaks(&mut self) {
        fn descend<'a>(bins: impl Iterator<Item = (&'a mut f32, (&'a f32, &'a f32))>) {
            // As integers, the choices compile to conditional moves. Powers are positive, so keep their order.
            let mut carried = 0;
            for (rotation, (power, power_before)) in bins {
                carried = select_unpredictable(
                    power.to_bits() < power_before.to_bits(),
                    carried,
                    rotation.to_bits(),
                );
                *rotation = f32::from_bits(carried);
            }
        }
        let powers = &self.powers;
        let rotations = &mut self.rotations;
        descend(
            rotations[1..]
                .iter_mut()
                .zip(powers[1..].iter().zip(powers)),
        );
        descend(
            rotations
                .iter_mut()
                .zip(powers.iter().zip(&powers[1..]))
                .rev(),
        );
    }
}

#[inline(always)]
fn rotate(spectrum: &[Complex32], rotations: &[f32], output: &mut [Complex32]) {
    for ((slot, bin), &rotation) in output.iter_mut().zip(spectrum).zip(rotations) {
        *slot = bin * Complex32::new(cos(rotation), cos(wrap(rotation - 0.25)));
    }
}

//! From one spectrum to one profile.

use super::{HpcpBuilder, Normalisation};
use crate::{PeakFinder, axis::C1_HZ, math};

/// Weights are computed and added this many bins at a time.
const GROUP: usize = 4;

#[derive(Debug, Clone)]
pub(super) struct Profiler {
    peaks: PeakFinder,
    /// For each fundamental that a peak counts for: where the harmonic of C lies, in bins, and its weight.
    fundamentals: Vec<(f32, f32)>,
    /// In bins.
    width: f32,
    normalisation: Normalisation,
    /// The profile with a second octave and more after it, so that no peak has to wrap around.
    unrolled: Vec<f32>,
    profile: Vec<f32>,
}

impl Profiler {
    pub fn new(settings: HpcpBuilder, hz_per_bin: f64) -> Self {
        let bins = settings.bins;
        let highest_harmonic = settings.harmonics + 1;
        // Harmonics that are octaves apart share a pitch class, and Essentia adds their amplitudes.
        let fundamentals = (1..=highest_harmonic).step_by(2).map(|odd| {
            let octaves = (0..)
                .map(|octave| odd << octave)
                .take_while(|&it| it <= highest_harmonic);
            let amplitude: f32 = octaves
                .map(|harmonic| (2.0 / (harmonic as f32).log2()).min(1.0))
                .sum();
            (
                ((C1_HZ * odd as f64).log2().fract() * bins as f64) as f32,
                amplitude * amplitude,
            )
        });
        Self {
            peaks: PeakFinder::new(
                hz_per_bin,
                settings.lowest_hz..=settings.highest_hz,
                settings.peak_threshold as f32,
            ),
            fundamentals: fundamentals.collect(),
            width: (settings.width * bins as f64 / 12.0) as f32,
            normalisation: settings.normalisation,
            unrolled: vec![0.0; 3 * bins],
            profile: vec![0.0; bins],
        }
    }

    pub fn profile(&mut self, spectrum: &[f32]) -> &[f32] {
        let bins = self.profile.len();
        let reach = (self.width.ceil() as usize).next_multiple_of(GROUP);
        let turns_per_bin = 1.0 / self.width;
        self.unrolled.fill(0.0);
        for peak in self.peaks.find(spectrum) {
            // Two octaves up, so that it stays positive.
            let lower_edge = (peak.hz.log2() + 2.0) * bins as f32 - self.width / 2.0;
            for &(c, weight) in &self.fundamentals {
                let edge = lower_edge - c;
                let half_energy = 0.5 * weight * peak.magnitude * peak.magnitude;
                let first = edge as u32 + 1;
                let slots = &mut self.unrolled[(first % bins as u32) as usize..][..reach];
                let mut from_edge = first as f32 - edge;
                for group in slots.as_chunks_mut::<GROUP>().0 {
                    for (slot, step) in group.iter_mut().zip([0.0, 1.0, 2.0, 3.0]) {
                        let turns = (from_edge + step) * turns_per_bin - 0.5;
                        *slot += half_energy * (1.0 + math::cos(turns.min(0.5))).max(0.0);
                    }
                    from_edge += GROUP as f32;
                }
            }
        }
        for (bin, value) in self.profile.iter_mut().enumerate() {
            *value = self.unrolled[bin] + self.unrolled[bins + bin] + self.unrolled[2 * bins + bin];
        }
        self.normalisation.apply(&mut self.profile);
        &self.profile
    }
}

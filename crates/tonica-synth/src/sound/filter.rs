//! Filters that stay stable while they sweep.

use std::f32::consts::PI;

/// Keeps a filter's state out of the slow subnormal range in silence.
pub(super) const TINY: f32 = 1e-18;

/// A trapezoidal state-variable filter of two poles.
#[derive(Clone, Copy, Default)]
pub(super) struct Filter {
    gains: [f32; 3],
    state: [f32; 2],
}

impl Filter {
    /// `cutoff` is in cycles per sample.
    pub fn new(cutoff: f32, q: f32) -> Self {
        let mut filter = Self::default();
        filter.tune(cutoff, q);
        filter
    }

    pub fn tune(&mut self, cutoff: f32, q: f32) {
        let g = (PI * cutoff.clamp(1e-4, 0.47)).tan();
        let first = 1.0 / (1.0 + g * (g + 1.0 / q));
        self.gains = [first, g * first, g * g * first];
    }

    /// The band-pass and low-pass outputs.
    #[inline]
    pub fn tick(&mut self, input: f32) -> (f32, f32) {
        let ([a1, a2, a3], [s1, s2]) = (self.gains, self.state);
        let drive = (input + TINY) - s2;
        let (band, low) = (a1 * s1 + a2 * drive, s2 + a2 * s1 + a3 * drive);
        self.state = [
            (2.0 * a1 - 1.0) * s1 + 2.0 * a2 * drive,
            s2 + 2.0 * a2 * s1 + 2.0 * a3 * drive,
        ];
        (band, low)
    }

    #[inline]
    pub fn low(&mut self, input: f32) -> f32 {
        self.tick(input).1
    }

    #[inline]
    pub fn band(&mut self, input: f32) -> f32 {
        self.tick(input).0
    }
}

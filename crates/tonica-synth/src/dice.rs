//! The one source of randomness.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// A seeded generator with the draws that composing needs.
#[derive(Clone)]
pub(crate) struct Dice(ChaCha8Rng);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self::stream(seed, 0)
    }

    /// One of a seed's independent streams. Opening a stream again is how music repeats itself.
    pub fn stream(seed: u64, stream: u64) -> Self {
        let mut generator = ChaCha8Rng::seed_from_u64(seed);
        generator.set_stream(stream);
        Self(generator)
    }

    pub fn seed(&mut self) -> u64 {
        self.0.random()
    }

    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.0.random::<f32>()
    }

    /// Uniform in the logarithm, for frequencies and times.
    pub fn log_between(&mut self, low: f32, high: f32) -> f32 {
        self.between(low.ln(), high.ln()).exp()
    }

    /// Within `width` of zero, more often near it.
    pub fn spread(&mut self, width: f32) -> f32 {
        self.between(0.0, width) - self.between(0.0, width)
    }

    pub fn noise(&mut self) -> f32 {
        self.between(-1.0, 1.0)
    }

    pub fn chance(&mut self, probability: f32) -> bool {
        self.between(0.0, 1.0) < probability
    }

    /// A draw between `low` and `high` with the given probability, and otherwise zero.
    pub fn sometimes(&mut self, probability: f32, low: f32, high: f32) -> f32 {
        if self.chance(probability) {
            self.between(low, high)
        } else {
            0.0
        }
    }

    pub fn below(&mut self, count: usize) -> usize {
        self.0.random_range(0..count as u32) as usize
    }

    pub fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())]
    }

    /// One of the words of a table.
    pub fn word<'a>(&mut self, table: &'a str) -> &'a str {
        self.pick(&table.split_whitespace().collect::<Vec<_>>())
    }

    /// An index drawn in proportion to its weight. It takes one number from the stream, so that
    /// like weights give like choices when a stream is replayed.
    pub fn weighted(&mut self, weights: &[f32]) -> usize {
        let mut left = self.between(0.0, weights.iter().sum());
        let reached = weights.iter().position(|weight| {
            left -= weight;
            left < 0.0
        });
        reached.unwrap_or(0)
    }
}

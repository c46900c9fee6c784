use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

const RESAMPLES: usize = 10_000;
/// Resamples that fall outside each end of a 95% interval.
const TAIL: usize = RESAMPLES / 40;

/// A 95% percentile bootstrap interval, from 10,000 resamples of the pieces.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Interval {
    /// The lower end.
    pub low: f64,
    /// The upper end.
    pub high: f64,
}

/// One value per piece, sorted so that no statistic depends on the order of the pieces.
pub(crate) struct Sample(Vec<f64>);

impl Sample {
    /// `None` if there are no values.
    pub(crate) fn new(values: impl Iterator<Item = f64>) -> Option<Self> {
        let mut values: Vec<f64> = values.collect();
        values.sort_by(f64::total_cmp);
        (!values.is_empty()).then_some(Self(values))
    }

    pub(crate) fn count_where(&self, test: impl Fn(f64) -> bool) -> usize {
        self.0.iter().filter(|&&value| test(value)).count()
    }

    pub(crate) fn mean(&self) -> f64 {
        self.mean_of(|value| value)
    }

    /// The bootstrap interval of the mean.
    pub(crate) fn interval(&self, seed: u64) -> Interval {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
        let mut means: Vec<f64> = (0..RESAMPLES)
            .map(|_| self.mean_of(|_| self.0[rng.random_range(0..self.0.len())]))
            .collect();
        means.sort_by(f64::total_cmp);
        Interval {
            low: means[TAIL],
            high: means[RESAMPLES - 1 - TAIL],
        }
    }

    /// The two-sided chance of a mean this far from zero if each value's sign were a coin toss.
    pub(crate) fn sign_flip_p_value(&self, seed: u64) -> f64 {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
        // The margin lets equal sums tie although they were rounded in another order.
        let observed = self.mean().abs() - 1e-12;
        let as_far = (0..RESAMPLES)
            .filter(|_| {
                self.mean_of(|value| if rng.random() { value } else { -value })
                    .abs()
                    >= observed
            })
            .count();
        (as_far + 1) as f64 / (RESAMPLES + 1) as f64
    }

    fn mean_of(&self, replace: impl FnMut(f64) -> f64) -> f64 {
        self.0.iter().copied().map(replace).sum::<f64>() / self.0.len() as f64
    }
}

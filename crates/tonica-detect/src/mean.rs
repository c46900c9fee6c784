use tonica_key::{Key, scores};

/// Log-probabilities by [`Key::index`], up to a constant.
pub(crate) type KeyScores = [f32; Key::COUNT];

/// A weighted mean of scores, as it builds up.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Mean {
    sums: [f64; Key::COUNT],
    tuning_sum: f64,
    pub weight: f64,
}

impl Mean {
    /// With equal weights.
    pub fn of(steps: &[KeyScores]) -> Self {
        let mut mean = Self::default();
        for scores in steps {
            mean.add(scores, 1.0);
        }
        mean
    }

    pub fn add(&mut self, scores: &KeyScores, weight: f64) {
        for (sum, &score) in self.sums.iter_mut().zip(scores) {
            *sum += weight * f64::from(score);
        }
        self.weight += weight;
    }

    /// As [`Self::add`], for scores of music at this tuning.
    pub fn add_tuned(&mut self, scores: &KeyScores, tuning_cents: f32, weight: f64) {
        self.add(scores, weight);
        self.tuning_sum += weight * f64::from(tuning_cents);
    }

    pub fn tuning_cents(&self) -> f32 {
        (self.tuning_sum / self.weight.max(f64::MIN_POSITIVE)) as f32
    }

    pub fn scores(&self) -> KeyScores {
        self.sums
            .map(|sum| (sum / self.weight.max(f64::MIN_POSITIVE)) as f32)
    }

    pub fn best(&self) -> Key {
        scores::best(&self.scores())
    }
}

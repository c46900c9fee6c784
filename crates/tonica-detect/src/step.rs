use tonica_key::{Key, scores};

/// Finer steps than this would cost memory and place no change better.
pub(crate) const SHORTEST_STEP_SECONDS: f64 = 0.75;

/// What a model heard in about a second of audio.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Step {
    /// Where it begins, in seconds.
    pub start: f64,
    /// The length of the sound in it, in seconds.
    pub seconds: f32,
    /// The chance that there is a key in it at all.
    pub tonal: f32,
    /// Log-probabilities by [`Key::index`], up to a constant.
    pub scores: [f32; Key::COUNT],
    /// The tuning that its scores are for, in cents from A = 440 Hz. Near a quarter tone, it can lie beyond 50.
    pub tuning_cents: f32,
    /// For each pitch class from C, the log-odds that a new key on that tonic begins with it, if the model
    /// tells them.
    pub changes: Option<[f32; 12]>,
    /// The tuning that its own frames vote for, if they have peaks.
    pub(crate) voted_cents: Option<f32>,
    /// The amplitude of the sound around it.
    pub(crate) level: f32,
    /// `tonal` as the model gave it, whatever the level and the sound around it.
    pub(crate) own_tonal: f32,
}

impl Step {
    /// The probability of each key in this step alone, by [`Key::index`], given that it has one.
    pub fn probabilities(&self) -> [f32; Key::COUNT] {
        scores::softmax(&self.scores, 1.0)
    }

    pub(crate) fn end(&self) -> f64 {
        self.start + f64::from(self.seconds)
    }

    /// Gives the scores for a tuning that is `semitones` lower, which names the same sound that much higher.
    pub(crate) fn transpose(&mut self, semitones: i32) {
        self.scores = scores::transposed(&self.scores, semitones);
        if let Some(changes) = &mut self.changes {
            changes.rotate_right(semitones.rem_euclid(12) as usize);
        }
        self.tuning_cents -= 100.0 * semitones as f32;
    }
}

/// Tonal steps of a second each. A part is so many steps in which one key leads all others by so much.
#[cfg(test)]
pub(crate) fn test_steps(parts: &[(usize, &str, f32)]) -> Vec<Step> {
    let mut steps = Vec::new();
    for &(count, key, lead) in parts {
        let mut scores = [0.0; Key::COUNT];
        scores[key.parse::<Key>().unwrap().index()] = lead;
        for _ in 0..count {
            steps.push(Step {
                start: steps.len() as f64,
                seconds: 1.0,
                tonal: 1.0,
                scores,
                tuning_cents: 0.0,
                changes: None,
                voted_cents: None,
                level: 1.0,
                own_tonal: 1.0,
            });
        }
    }
    steps
}

/// A path with so many steps in each key.
#[cfg(test)]
pub(crate) fn test_path(parts: &[(usize, &str)]) -> Vec<Key> {
    let part = |&(count, key): &(usize, &str)| vec![key.parse().unwrap(); count];
    parts.iter().flat_map(part).collect()
}

use candle_core::{D, Result, Tensor};
use candle_nn::ops::log_softmax;
use tonica_key::Key;

/// What a model should say about an example.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Target {
    /// Probabilities by [`Key::index`]. They are even for keyless material, so that drum breaks are neutral.
    pub keys: [f32; Key::COUNT],
    pub tonal: bool,
}

impl Target {
    pub fn certain(key: Option<Key>) -> Self {
        let weights = Key::ALL.map(|other| f32::from(key.is_none_or(|key| key == other)));
        Self { tonal: key.is_some(), ..Self::proportional_to(weights) }
    }

    pub fn proportional_to(weights: [f32; Key::COUNT]) -> Self {
        let total: f32 = weights.iter().sum();
        Self { keys: weights.map(|weight| weight / total), tonal: true }
    }

    /// The softmax of `scores` times `power`.
    pub fn from_scores(scores: &[f32; Key::COUNT], power: f32) -> Self {
        let best = scores[best_key(scores).index()];
        Self::proportional_to(scores.map(|score| (power * (score - best)).exp()))
    }

    pub fn transposed(self, semitones: i32) -> Self {
        Self { keys: Key::ALL.map(|key| self.keys[key.transpose(-semitones).index()]), ..self }
    }

    pub fn smoothed(self, share: f32) -> Self {
        Self { keys: self.keys.map(|p| p * (1.0 - share) + share / Key::COUNT as f32), ..self }
    }

    pub fn key(&self) -> Option<Key> {
        self.tonal.then(|| best_key(&self.keys))
    }
}

pub(crate) fn best_key(scores: &[f32; Key::COUNT]) -> Key {
    Key::ALL
        .into_iter()
        .fold(Key::ALL[0], |best, key| if scores[key.index()] > scores[best.index()] { key } else { best })
}

/// The cross-entropy of the key plus that of "is there a key", summed over a batch of clips' scores of
/// shape `(batch, 25)`.
pub(crate) fn loss(scores: &Tensor, targets: &[Target]) -> Result<Tensor> {
    let (keys, tonal) = (scores.narrow(1, 0, Key::COUNT)?, scores.narrow(1, Key::COUNT, 1)?);
    // A softmax over the log-odds and zero is a sigmoid that cannot overflow, as candle's own loss does.
    let tonal = tonal.pad_with_zeros(1, 0, 1)?;
    let log_probabilities =
        Tensor::cat(&[log_softmax(&keys, D::Minus1)?, log_softmax(&tonal, D::Minus1)?], 1)?;
    let wanted =
        targets.iter().flat_map(|it| it.keys.into_iter().chain([it.tonal, !it.tonal].map(f32::from)));
    let wanted = Tensor::from_vec(wanted.collect(), log_probabilities.shape(), scores.device())?;
    (log_probabilities * wanted)?.sum_all()?.neg()
}

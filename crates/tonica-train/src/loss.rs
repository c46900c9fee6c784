use candle_core::{D, Result, Tensor};
use candle_nn::ops::log_softmax;
use tonica_key::{Key, scores};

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
        Self {
            tonal: key.is_some(),
            ..Self::proportional_to(weights)
        }
    }

    pub fn proportional_to(weights: [f32; Key::COUNT]) -> Self {
        let total: f32 = weights.iter().sum();
        Self {
            keys: weights.map(|weight| weight / total),
            tonal: true,
        }
    }

    /// The softmax of `scores` times `power`.
    pub fn from_scores(scores: &[f32; Key::COUNT], power: f32) -> Self {
        Self {
            keys: scores::softmax(scores, power),
            tonal: true,
        }
    }

    pub fn transposed(self, semitones: i32) -> Self {
        Self {
            keys: scores::transposed(&self.keys, semitones),
            ..self
        }
    }

    pub fn smoothed(self, share: f32) -> Self {
        Self {
            keys: self
                .keys
                .map(|p| p * (1.0 - share) + share / Key::COUNT as f32),
            ..self
        }
    }

    pub fn key(&self) -> Option<Key> {
        self.tonal.then(|| scores::best(&self.keys))
    }
}

/// The cross-entropy of the key, summed over a batch of clips' scores of shape `(batch, classes)`. With a 25th
/// class, that of "is there a key" is added.
pub(crate) fn loss(scores: &Tensor, targets: &[Target]) -> Result<Tensor> {
    let mut log_probabilities = log_softmax(&scores.narrow(1, 0, Key::COUNT)?, D::Minus1)?;
    if scores.dim(1)? > Key::COUNT {
        // A softmax over the log-odds and zero is a sigmoid that cannot overflow, as candle's own loss does.
        let tonal = scores.narrow(1, Key::COUNT, 1)?.pad_with_zeros(1, 0, 1)?;
        log_probabilities = Tensor::cat(&[log_probabilities, log_softmax(&tonal, D::Minus1)?], 1)?;
    }
    let (shape, width) = (log_probabilities.shape(), log_probabilities.dim(1)?);
    let wanted = |it: &Target| {
        it.keys
            .into_iter()
            .chain([it.tonal, !it.tonal].map(f32::from))
            .take(width)
    };
    let wanted = Tensor::from_vec(
        targets.iter().flat_map(wanted).collect(),
        shape,
        scores.device(),
    )?;
    (log_probabilities * wanted)?.sum_all()?.neg()
}

//! Arrays with a number for each key, by [`Key::index`].

use crate::Key;

/// The key with the highest score. Of keys that tie, the first.
pub fn best(scores: &[f32; Key::COUNT]) -> Key {
    let better = |best: Key, key: Key| {
        if scores[key.index()] > scores[best.index()] {
            key
        } else {
            best
        }
    };
    Key::ALL.into_iter().fold(Key::ALL[0], better)
}

/// The probabilities that log-probabilities, times `sharpness`, stand for.
pub fn softmax(scores: &[f32; Key::COUNT], sharpness: f32) -> [f32; Key::COUNT] {
    let top = scores[best(scores).index()];
    let odds = scores.map(|score| (sharpness * (score - top)).exp());
    let sum: f32 = odds.iter().sum();
    odds.map(|odds| odds / sum)
}

/// The scores of the same music, played `semitones` higher.
pub fn transposed(scores: &[f32; Key::COUNT], semitones: i32) -> [f32; Key::COUNT] {
    Key::ALL.map(|key| scores[key.transpose(-semitones).index()])
}

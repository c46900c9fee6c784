//! What a model should say about an example.

use std::ops::Range;

use ndarray::{Array2, Axis, Slice};
use tonica_key::{Key, scores};

/// The right answer for a stretch of sound.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Target {
    /// Probabilities by [`Key::index`]. They are even for keyless material, so that drum breaks are neutral.
    pub keys: [f32; Key::COUNT],
    /// The chance that there is a key at all.
    pub tonal: f32,
}

impl Target {
    pub fn certain(key: Option<Key>) -> Self {
        let weights = Key::ALL.map(|other| f32::from(key.is_none_or(|key| key == other)));
        Self {
            tonal: key.is_some().into(),
            ..Self::proportional_to(weights)
        }
    }

    fn proportional_to(weights: [f32; Key::COUNT]) -> Self {
        let total: f32 = weights.iter().sum();
        Self {
            keys: weights.map(|weight| weight / total),
            tonal: 1.0,
        }
    }

    /// The softmax of `scores` times `power`.
    pub fn from_scores(scores: &[f32; Key::COUNT], power: f32) -> Self {
        Self {
            keys: scores::softmax(scores, power),
            tonal: 1.0,
        }
    }

    pub fn transposed(self, semitones: i32) -> Self {
        Self {
            keys: scores::transposed(&self.keys, semitones),
            ..self
        }
    }

    pub fn smoothed(self, share: f32) -> Self {
        let keys = self
            .keys
            .map(|p| p * (1.0 - share) + share / Key::COUNT as f32);
        Self { keys, ..self }
    }

    pub fn key(&self) -> Option<Key> {
        (self.tonal >= 0.5).then(|| scores::best(&self.keys))
    }
}

/// Frames of an example that share a target.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Span {
    pub frames: Range<usize>,
    pub target: Target,
}

/// Frames with their right answers.
#[derive(Debug, Clone)]
pub(crate) struct LabelledFrames {
    /// Of shape `(frames, bins)`.
    pub values: Array2<f32>,
    /// In order, without gaps.
    pub spans: Vec<Span>,
}

impl LabelledFrames {
    pub fn uniform(values: Array2<f32>, target: Target) -> Self {
        let spans = vec![Span {
            frames: 0..values.nrows(),
            target,
        }];
        Self { values, spans }
    }

    /// Gives `frames` another target, and cuts the spans that were there.
    pub fn relabel(&mut self, frames: Range<usize>, target: Target) {
        let mut spans = vec![Span {
            frames: frames.clone(),
            target,
        }];
        for Span {
            frames: old,
            target,
        } in self.spans.drain(..)
        {
            spans.push(Span {
                frames: old.start..old.end.min(frames.start),
                target,
            });
            spans.push(Span {
                frames: old.start.max(frames.end)..old.end,
                target,
            });
        }
        spans.retain(|span| !span.frames.is_empty());
        spans.sort_by_key(|span| span.frames.start);
        self.spans = spans;
    }

    /// From the frame `first` on, takes the values and targets of `other`, which is as long.
    pub fn go_on_as(&mut self, other: &Self, first: usize) {
        let rest = Slice::from(first..);
        self.values
            .slice_axis_mut(Axis(0), rest)
            .assign(&other.values.slice_axis(Axis(0), rest));
        for span in other.spans.iter().filter(|span| span.frames.end > first) {
            self.relabel(span.frames.start.max(first)..span.frames.end, span.target);
        }
    }

    /// The frames at which one key follows another, each with the new key.
    pub fn changes(&self) -> impl Iterator<Item = (usize, Key)> {
        self.spans.windows(2).filter_map(|pair| {
            let new = pair[1].target.key()?;
            (pair[0].target.key()? != new).then_some((pair[1].frames.start, new))
        })
    }

    /// One answer for all the frames: each key by the time that it holds.
    pub fn overall_target(&self) -> Target {
        if let [only] = &self.spans[..] {
            return only.target;
        }
        let mut held = [0.0; Key::COUNT];
        for Span { frames, target } in &self.spans {
            for (held, probability) in held.iter_mut().zip(target.keys) {
                *held += frames.len() as f32 * target.tonal * probability;
            }
        }
        if held.iter().any(|&time| time > 0.0) {
            Target::proportional_to(held)
        } else {
            Target::certain(None)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_interruption_cuts_the_spans_and_leaves_the_keys_their_shares() {
        let [first, second] = [0, 7].map(|index| Target::certain(Some(Key::ALL[index])));
        let mut example = LabelledFrames::uniform(Array2::zeros((10, 1)), first);
        example.relabel(6..10, second);
        example.relabel(3..9, Target::certain(None));
        let frames: Vec<_> = example
            .spans
            .iter()
            .map(|span| span.frames.clone())
            .collect();
        assert_eq!(frames, [0..3, 3..9, 9..10]);
        let keys = example.overall_target().keys;
        assert_eq!((keys[0], keys[7]), (0.75, 0.25));
    }
}

use tonica_data::{Example, PredictedKey};
use tonica_detect::Estimate;
use tonica_key::{Key, Segment};
use tonica_mirex::Pair;

/// What a system says of one file.
#[derive(Debug, Clone, PartialEq, Default)]
#[non_exhaustive]
pub struct Answer {
    /// The key, or `None` for the answer "no key".
    pub key: Option<Key>,
    /// The chance that the key is right, from 0 to 1, if the system gives one.
    pub confidence: Option<f32>,
    /// The keys over time, in order. If there are none, `key` holds for the whole file.
    pub segments: Vec<Segment>,
    /// The length of the audio in seconds, if it is known.
    pub duration: Option<f64>,
    /// The key of each clip, from a detector with a locator.
    pub clips: Vec<Segment>,
}

impl Answer {
    /// An answer that is a key, or "no key", and nothing else.
    pub fn new(key: Option<Key>) -> Self {
        Self {
            key,
            ..Self::default()
        }
    }
}

impl From<&Estimate> for Answer {
    fn from(estimate: &Estimate) -> Self {
        Self {
            key: estimate.key,
            confidence: Some(estimate.confidence),
            segments: estimate.segments.iter().map(|&it| it.into()).collect(),
            duration: Some(estimate.duration),
            clips: estimate.clips.iter().map(|&it| it.into()).collect(),
        }
    }
}

impl From<&PredictedKey> for Answer {
    fn from(prediction: &PredictedKey) -> Self {
        Self {
            segments: prediction.segments.clone(),
            duration: prediction.end,
            ..Self::new(prediction.key)
        }
    }
}

/// A labelled file with its answer.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Answered<'a> {
    /// The file and its label.
    pub example: &'a Example,
    /// Its labelled keys over time. Empty if its label has no times.
    pub timeline: &'a [Segment],
    /// What the system said.
    pub answer: Answer,
}

impl Answered<'_> {
    /// The labelled key and the answered one.
    pub fn pair(&self) -> Pair {
        Pair {
            reference: self.example.key,
            estimate: self.answer.key,
        }
    }
}

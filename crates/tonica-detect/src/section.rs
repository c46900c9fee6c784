use serde::{Deserialize, Serialize};
use tonica_key::{Key, Segment};

use crate::{extractor::Clock, mean::Mean, verdict::Calibration};

/// A stretch that was heard in one key: a [`Segment`] with a confidence and a tuning.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Section {
    /// Where it begins, in seconds.
    pub start: f64,
    /// Where it ends, in seconds.
    pub end: f64,
    /// Its key.
    pub key: Key,
    /// The probability of that key over this stretch, from 0 to 1.
    pub confidence: f32,
    /// How far its music lies from A = 440 Hz, in cents.
    #[serde(default)]
    pub tuning_cents: f32,
}

impl From<Section> for Segment {
    fn from(section: Section) -> Self {
        Self {
            start: section.start,
            end: section.end,
            key: section.key,
        }
    }
}

/// Music that stops for this long leaves a gap between two sections. It is longer than the pause between two
/// tracks, or a drum break of a few bars.
pub(crate) const GAP_SECONDS: f64 = 15.0;

/// A section as it builds up. Its times are in seconds from the first sound.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Run {
    pub start: f64,
    /// Where its music has last been heard.
    pub end: f64,
    pub key: Key,
    pub mean: Mean,
}

impl Run {
    pub fn new(start: f64, key: Key) -> Self {
        Self {
            start,
            end: start,
            key,
            mean: Mean::default(),
        }
    }

    pub fn leaves_gap_before(&self, time: f64) -> bool {
        time - self.end >= GAP_SECONDS
    }

    /// The run, made to last until `time` unless that would cover a gap.
    pub fn reaching(self, time: f64) -> Self {
        let end = if self.leaves_gap_before(time) {
            self.end
        } else {
            time
        };
        Self { end, ..self }
    }

    /// With its times on the caller's clock.
    pub fn section(&self, clock: Clock, calibration: &Calibration) -> Section {
        Section {
            start: clock.time(self.start),
            end: clock.time(self.end),
            key: self.key,
            confidence: calibration.section_confidence(&self.mean, self.key),
            tuning_cents: self.mean.tuning_cents(),
        }
    }
}

impl Section {
    /// The first section, made to begin with the audio at `start` unless that would cover a gap.
    pub(crate) fn reaching_back(self, start: f64) -> Self {
        if self.start - start < GAP_SECONDS {
            Self { start, ..self }
        } else {
            self
        }
    }
}

/// The share of the sections' time that is in `key`.
pub(crate) fn share_in(key: Key, sections: &[Section]) -> f32 {
    let seconds = |section: &Section| section.end - section.start;
    let all: f64 = sections.iter().map(seconds).sum();
    let in_key = sections.iter().filter(|section| section.key == key);
    (in_key.map(seconds).sum::<f64>() / all.max(f64::MIN_POSITIVE)) as f32
}

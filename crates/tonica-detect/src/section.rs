use std::ops::Range;

use serde::{Deserialize, Serialize};
use tonica_key::{Key, Segment};

use crate::{extractor::Clock, mean::Mean, verdict::Calibration};

/// A stretch that was heard in one key: a [`Segment`] with a confidence.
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

/// A section whose end is not known yet.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Run {
    /// In seconds from the first sound.
    pub start: f64,
    pub key: Key,
    pub mean: Mean,
}

impl Run {
    pub fn new(start: f64, key: Key) -> Self {
        Self {
            start,
            key,
            mean: Mean::default(),
        }
    }

    pub fn section(&self, seconds: Range<f64>, calibration: &Calibration) -> Section {
        Section {
            start: seconds.start,
            end: seconds.end,
            key: self.key,
            confidence: calibration.section_confidence(&self.mean, self.key),
        }
    }
}

/// Sections that follow each other without a gap, and fill these `seconds` of the clock.
pub(crate) fn sections(
    runs: &[Run],
    seconds: Range<f64>,
    clock: Clock,
    calibration: &Calibration,
) -> Vec<Section> {
    let mut sections = Vec::with_capacity(runs.len());
    let mut start = seconds.start;
    for (index, run) in runs.iter().enumerate() {
        let end = runs
            .get(index + 1)
            .map_or(seconds.end, |next| clock.time(next.start));
        sections.push(run.section(start..end, calibration));
        start = end;
    }
    sections
}

use tonica_key::{Key, Segment};

use crate::{Step, scorer::Mean};

/// A stretch that was heard in one key.
#[derive(Debug, Clone, Copy, PartialEq)]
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
    fn from(
        Section {
            start, end, key, ..
        }: Section,
    ) -> Self {
        Self { start, end, key }
    }
}

/// A section whose end is not known yet.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Run {
    pub start: f64,
    pub key: Key,
    pub mean: Mean,
}

impl Run {
    /// Adds a step to the last of the `runs`, or begins a new one if that is in another key.
    pub fn extend(runs: &mut Vec<Self>, step: &Step, key: Key) {
        if runs.last().is_none_or(|run| run.key != key) {
            runs.push(Self {
                start: step.start,
                key,
                mean: Mean::default(),
            });
        }
        runs.last_mut()
            .into_iter()
            .for_each(|run| run.mean.add(&step.scores, step.weight()));
    }

    /// Sections that follow each other without a gap from `start` to `end`. `clock` converts the runs' times.
    pub fn sections(
        runs: &[Self],
        [start, end]: [f64; 2],
        clock: impl Fn(f64) -> f64,
    ) -> Vec<Section> {
        let section = |(index, run): (usize, &Self)| Section {
            start: if index == 0 { start } else { clock(run.start) },
            end: runs.get(index + 1).map_or(end, |next| clock(next.start)),
            key: run.key,
            confidence: run.mean.probabilities()[run.key.index()],
        };
        runs.iter().enumerate().map(section).collect()
    }
}

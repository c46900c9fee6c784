use std::{iter::Sum, ops::Add};

use tonica_key::Segment;

use crate::{Fifths, Pair};

/// How well timelines of keys agree with their references. The scores of several pieces add up.
///
/// A change is the start of a segment whose key differs from that of the one before. Each figure is from 0
/// to 1, and `None` where it has nothing to count.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
#[non_exhaustive]
pub struct TimelineScore {
    /// The seconds that the references cover.
    pub seconds: f64,
    /// Those seconds, each times the MIREX credit of the estimate at that time.
    pub credited_seconds: f64,
    /// The changes in the references.
    pub reference_changes: usize,
    /// The changes in the estimates.
    pub estimated_changes: usize,
    /// Pairs of one of each that lie within [`Self::TOLERANCE_SECONDS`]. Their keys do not matter.
    pub matched_changes: usize,
    /// The pieces whose reference has no change.
    pub steady_pieces: usize,
    /// Those of them whose estimate has none either, and has a key if they do.
    pub steady_pieces_left_whole: usize,
}

impl TimelineScore {
    /// How far a change may be from its reference.
    pub const TOLERANCE_SECONDS: f64 = 3.0;

    /// Scores one piece. Segments are in order of time and do not overlap.
    pub fn new(reference: &[Segment], estimate: &[Segment], fifths: Fifths) -> Self {
        let credit = |label: &Segment| -> f64 {
            let later = &estimate[estimate.partition_point(|answer| answer.end <= label.start)..];
            let shared =
                |answer: &Segment| answer.end.min(label.end) - answer.start.max(label.start);
            let overlapping = later.iter().take_while(|answer| answer.start < label.end);
            overlapping
                .map(|answer| shared(answer) * Pair::new(label.key, answer.key).score(fifths))
                .sum()
        };
        let [wanted, found] = [reference, estimate].map(changes);
        Self {
            seconds: reference.iter().map(Segment::duration).sum(),
            credited_seconds: reference.iter().map(credit).sum(),
            reference_changes: wanted.len(),
            estimated_changes: found.len(),
            matched_changes: matches(&wanted, &found),
            steady_pieces: wanted.is_empty().into(),
            steady_pieces_left_whole: (wanted.is_empty()
                && found.is_empty()
                && estimate.is_empty() == reference.is_empty())
            .into(),
        }
    }

    /// The mean MIREX credit of a second.
    pub fn time_weighted(&self) -> Option<f64> {
        (self.seconds > 0.0).then(|| self.credited_seconds / self.seconds)
    }

    /// The share of the estimated changes that are matched.
    pub fn precision(&self) -> Option<f64> {
        share(self.matched_changes, self.estimated_changes)
    }

    /// The share of the references' changes that are matched.
    pub fn recall(&self) -> Option<f64> {
        share(self.matched_changes, self.reference_changes)
    }

    /// The harmonic mean of precision and recall.
    pub fn f_measure(&self) -> Option<f64> {
        share(
            2 * self.matched_changes,
            self.estimated_changes + self.reference_changes,
        )
    }

    /// The share of the steady pieces that were given no change.
    pub fn left_whole(&self) -> Option<f64> {
        share(self.steady_pieces_left_whole, self.steady_pieces)
    }
}

fn share(part: usize, whole: usize) -> Option<f64> {
    (whole > 0).then(|| part as f64 / whole as f64)
}

fn changes(segments: &[Segment]) -> Vec<f64> {
    segments
        .windows(2)
        .filter(|pair| pair[0].key != pair[1].key)
        .map(|pair| pair[1].start)
        .collect()
}

/// The most pairs that can be made. On a line, giving each time the earliest free partner finds them.
fn matches(wanted: &[f64], found: &[f64]) -> usize {
    let mut found = found.iter().peekable();
    let is_matched = |time: &&f64| {
        while found
            .next_if(|&&other| other < **time - TimelineScore::TOLERANCE_SECONDS)
            .is_some()
        {}
        found
            .next_if(|&&other| other <= **time + TimelineScore::TOLERANCE_SECONDS)
            .is_some()
    };
    wanted.iter().filter(is_matched).count()
}

impl Add for TimelineScore {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            seconds: self.seconds + other.seconds,
            credited_seconds: self.credited_seconds + other.credited_seconds,
            reference_changes: self.reference_changes + other.reference_changes,
            estimated_changes: self.estimated_changes + other.estimated_changes,
            matched_changes: self.matched_changes + other.matched_changes,
            steady_pieces: self.steady_pieces + other.steady_pieces,
            steady_pieces_left_whole: self.steady_pieces_left_whole
                + other.steady_pieces_left_whole,
        }
    }
}

impl Sum for TimelineScore {
    fn sum<I: Iterator<Item = Self>>(scores: I) -> Self {
        scores.fold(Self::default(), Add::add)
    }
}

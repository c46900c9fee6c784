use serde::Serialize;
use tonica_key::{Key, Segment, main_key};
use tonica_mirex::{Fifths, TimelineScore};

use crate::{
    Answered, Error,
    rounding::{percent, percent_of, rounded},
};

/// How well the keys over time agree with their labels. A figure is `None` where it has nothing to count.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ChangeScores {
    /// The mean MIREX credit of a labelled second, from 0 to 100.
    pub time_weighted_score: Option<f64>,
    /// The harmonic mean of precision and recall, from 0 to 1.
    pub f_measure: Option<f64>,
    /// The share of the changes found that are matched, from 0 to 1.
    pub precision: Option<f64>,
    /// The share of the labelled changes that are matched, from 0 to 1.
    pub recall: Option<f64>,
    /// The changes in the labels.
    pub labelled: usize,
    /// The changes in the answers.
    pub found: usize,
    /// Pairs of one of each that lie within [`TimelineScore::TOLERANCE_SECONDS`].
    pub matched: usize,
    /// The files whose label has no change.
    pub steady_files: usize,
    /// The percentage of those that were given no change.
    pub left_whole: Option<f64>,
    /// With a locator, how right its clips are.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub clips: Option<ClipAccuracy>,
}

/// The locator's clips, each against the labelled key that lasts longest in it.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ClipAccuracy {
    /// The clips that reach into a labelled key.
    pub count: usize,
    /// The percentage with the right key.
    pub accuracy: f64,
    /// The percentage with the right key signature: the key or its relative.
    pub signature_accuracy: f64,
}

impl ChangeScores {
    pub(crate) fn new(answered: &[Answered], fifths: Fifths) -> Result<Self, Error> {
        let mut score = TimelineScore::default();
        let mut clip_keys = Vec::new();
        for Answered {
            example,
            timeline,
            answer,
        } in answered
        {
            let labelled_end = timeline.last().map(|segment| segment.end);
            let end = labelled_end
                .or(answer.duration)
                .ok_or_else(|| Error::NoTimes {
                    file: example.file.clone(),
                })?;
            let reference = or_throughout(timeline, example.key, end);
            let estimate = or_throughout(&answer.segments, answer.key, end);
            score = score + TimelineScore::new(&reference, &estimate, fifths);
            for clip in &answer.clips {
                if let Some(label) = main_key_within(&reference, clip) {
                    clip_keys.push((label, clip.key));
                }
            }
        }
        Ok(Self {
            time_weighted_score: score.time_weighted().map(percent),
            f_measure: score.f_measure().map(rounded),
            precision: score.precision().map(rounded),
            recall: score.recall().map(rounded),
            labelled: score.reference_changes,
            found: score.estimated_changes,
            matched: score.matched_changes,
            steady_files: score.steady_pieces,
            left_whole: score.left_whole().map(percent),
            clips: ClipAccuracy::new(&clip_keys),
        })
    }
}

impl ClipAccuracy {
    /// From the label and the answer of each clip.
    fn new(keys: &[(Key, Key)]) -> Option<Self> {
        let share = |agree: fn(Key, Key) -> bool| {
            let agreeing = keys.iter().filter(|&&(label, answer)| agree(label, answer));
            percent_of(agreeing.count(), keys.len())
        };
        (!keys.is_empty()).then(|| Self {
            count: keys.len(),
            accuracy: share(|label, answer| label == answer),
            signature_accuracy: share(|label, answer| {
                label.fifths_from_c() == answer.fifths_from_c()
            }),
        })
    }
}

/// The segments or, if there are none, `key` from the start to `end`.
fn or_throughout(segments: &[Segment], key: Option<Key>, end: f64) -> Vec<Segment> {
    match (segments, key) {
        ([], Some(key)) => vec![Segment {
            start: 0.0,
            end,
            key,
        }],
        _ => segments.to_vec(),
    }
}

fn main_key_within(segments: &[Segment], clip: &Segment) -> Option<Key> {
    let first = segments.partition_point(|segment| segment.end <= clip.start);
    let overlaps: Vec<_> = segments[first..]
        .iter()
        .take_while(|segment| segment.start < clip.end)
        .map(|segment| Segment {
            start: segment.start.max(clip.start),
            end: segment.end.min(clip.end),
            key: segment.key,
        })
        .collect();
    main_key(&overlaps)
}

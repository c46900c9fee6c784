//! The figures for `eval --changes`.

use std::collections::HashMap;

use anyhow::{Result, ensure};
use serde::Serialize;
use tonica::{
    Segment,
    data::{Example, Timeline},
    key::main_key,
    mirex::{Fifths, TimelineScore},
};

use super::{System, scores::percent};
use crate::output::rounded;

#[derive(Serialize)]
pub struct Timelines {
    pub time_weighted_score: Option<f64>,
    pub f_measure: Option<f64>,
    pub precision: Option<f64>,
    pub recall: Option<f64>,
    pub labelled: usize,
    pub found: usize,
    pub matched: usize,
    pub steady_files: usize,
    pub left_whole: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub clips: Option<Clips>,
}

/// The locator's clips, each labelled with the key that lasts longest in it.
#[derive(Serialize)]
pub struct Clips {
    pub count: usize,
    pub accuracy: f64,
    pub signature_accuracy: f64,
}

impl Timelines {
    /// A label or an answer without times holds for the whole file.
    pub fn new(
        examples: &[Example],
        timelines: &[Timeline],
        system: &System,
        fifths: Fifths,
    ) -> Result<Self> {
        let timed: HashMap<_, _> = timelines
            .iter()
            .map(|it| (&it.path, &it.segments[..]))
            .collect();
        let (mut score, mut clips) = (TimelineScore::default(), Vec::new());
        for (example, answer) in system.beside(examples) {
            let labelled = timed.get(&example.path).copied().unwrap_or_default();
            let end = labelled
                .last()
                .map(|segment| segment.end)
                .or(answer.duration);
            ensure!(
                end.is_some(),
                "--changes needs times, and neither sheet has any for {}",
                example.file
            );
            let or_whole = |segments: &[Segment], key| match (segments, key, end) {
                ([], Some(key), Some(end)) => vec![Segment {
                    start: 0.0,
                    end,
                    key,
                }],
                _ => segments.to_vec(),
            };
            let reference = or_whole(labelled, example.key);
            score = score
                + TimelineScore::new(&reference, &or_whole(&answer.segments, answer.key), fifths);
            for clip in &answer.clips {
                let within = |it: &Segment| Segment {
                    start: it.start.max(clip.start),
                    end: it.end.min(clip.end),
                    ..*it
                };
                let spanned: Vec<_> = reference
                    .iter()
                    .map(within)
                    .filter(|it| it.duration() > 0.0)
                    .collect();
                clips.extend(main_key(&spanned).map(|key| (key, clip.key)));
            }
        }
        let share = |count: usize| percent(count as f64 / clips.len() as f64);
        let fraction = |value: Option<f64>| value.map(|value| rounded(value, 4));
        Ok(Self {
            time_weighted_score: score.time_weighted().map(percent),
            f_measure: fraction(score.f_measure()),
            precision: fraction(score.precision()),
            recall: fraction(score.recall()),
            labelled: score.reference_changes,
            found: score.estimated_changes,
            matched: score.matched_changes,
            steady_files: score.steady_pieces,
            left_whole: score.left_whole().map(percent),
            clips: (!clips.is_empty()).then(|| Clips {
                count: clips.len(),
                accuracy: share(
                    clips
                        .iter()
                        .filter(|(label, answer)| label == answer)
                        .count(),
                ),
                signature_accuracy: share(
                    clips
                        .iter()
                        .filter(|(a, b)| a.fifths_from_c() == b.fifths_from_c())
                        .count(),
                ),
            }),
        })
    }
}

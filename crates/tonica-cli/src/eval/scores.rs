//! The figures of an evaluation, as its JSON gives them. Scores and accuracies run from 0 to 100.

use std::collections::BTreeMap;

use anyhow::Result;
use serde::Serialize;
use tonica::{
    data::{Example, NO_KEY},
    mirex::{Confusion, Fifths, Interval, Pair, Relation, Scorer, Summary},
};

use super::{System, timelines::Timelines};
use crate::output::rounded;

const CONFIDENCE_BANDS: usize = 5;

#[derive(Serialize)]
pub struct Scores {
    pub model: String,
    #[serde(flatten)]
    pub overall: Group,
    pub skipped: usize,
    pub fifths: &'static str,
    pub kinds: BTreeMap<&'static str, usize>,
    pub datasets: BTreeMap<String, Group>,
    #[serde(flatten)]
    pub calibration: Option<Calibration>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub against: Option<Against>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub changes: Option<Timelines>,
    confusion: Matrix,
}

#[derive(Serialize)]
pub struct Group {
    pub score: f64,
    pub count: usize,
    pub interval: [f64; 2],
    pub accuracy: f64,
}

#[derive(Serialize)]
pub struct Calibration {
    /// Files given no key. They have no confidence, and are not in the other two figures.
    pub no_key: usize,
    pub mean_confidence: Option<f64>,
    pub confidence_bands: Vec<Band>,
}

#[derive(Serialize)]
pub struct Band {
    pub from: f64,
    pub to: f64,
    pub count: usize,
    pub accuracy: f64,
}

#[derive(Serialize)]
pub struct Against {
    pub score: f64,
    pub difference: f64,
    pub interval: [f64; 2],
    pub p_value: f64,
    pub better: usize,
    pub worse: usize,
}

#[derive(Serialize)]
struct Matrix {
    keys: Vec<String>,
    /// As `[label][answer]`.
    counts: Vec<Vec<usize>>,
}

impl Scores {
    pub fn new(
        scorer: Scorer,
        examples: &[Example],
        system: &System,
        rival: Option<&System>,
        skipped: usize,
    ) -> Result<Self> {
        let pairs = system.pairs(examples, |_| true);
        let summary = scorer.summarize(&pairs)?;
        let names = examples
            .iter()
            .map(|example| example.dataset.clone().unwrap_or_default());
        let datasets = scorer.breakdown(names.zip(pairs.iter().copied()));
        let rival = rival.map(|rival| rival.pairs(examples, |_| true));
        let name =
            |class: Option<tonica::Key>| class.map_or(NO_KEY.to_owned(), |key| key.to_string());
        Ok(Self {
            model: system.name.clone(),
            changes: None,
            overall: Group::new(&summary),
            skipped,
            fifths: if scorer.fifths == Fifths::Both {
                "both"
            } else {
                "above"
            },
            kinds: Relation::ALL
                .map(|kind| (kind.name(), summary.confusion.count_of(kind)))
                .into(),
            datasets: datasets
                .into_iter()
                .map(|(name, summary)| (name, Group::new(&summary)))
                .collect(),
            calibration: Calibration::new(examples, system),
            against: rival
                .map(|rival| Against::new(scorer, &pairs, &rival))
                .transpose()?,
            confusion: Matrix {
                keys: Confusion::classes().map(name).collect(),
                counts: summary
                    .confusion
                    .rows()
                    .iter()
                    .map(|row| row.to_vec())
                    .collect(),
            },
        })
    }
}

impl Group {
    fn new(summary: &Summary) -> Self {
        let Summary {
            score,
            count,
            interval,
            accuracy,
            ..
        } = *summary;
        Self {
            score: percent(score),
            count,
            interval: ends(interval),
            accuracy: percent(accuracy),
        }
    }
}

impl Calibration {
    /// `None` for answers that come without a confidence.
    fn new(examples: &[Example], system: &System) -> Option<Self> {
        let (mut counts, mut right, mut sum) =
            ([0; CONFIDENCE_BANDS], [0_u32; CONFIDENCE_BANDS], 0.0);
        for (example, answer) in system.beside(examples) {
            let confidence = f64::from(answer.confidence?);
            if answer.key.is_some() {
                let band =
                    ((confidence * CONFIDENCE_BANDS as f64) as usize).min(CONFIDENCE_BANDS - 1);
                counts[band] += 1;
                right[band] += u32::from(answer.key == example.key);
                sum += confidence;
            }
        }
        let keyed: usize = counts.iter().sum();
        let edge = |band: usize| band as f64 / CONFIDENCE_BANDS as f64;
        let bands = (0..CONFIDENCE_BANDS)
            .filter(|&band| counts[band] > 0)
            .map(|band| Band {
                from: edge(band),
                to: edge(band + 1),
                count: counts[band],
                accuracy: percent(f64::from(right[band]) / counts[band] as f64),
            });
        Some(Self {
            no_key: examples.len() - keyed,
            mean_confidence: (keyed > 0).then(|| rounded(sum / keyed as f64, 4)),
            confidence_bands: bands.collect(),
        })
    }
}

impl Against {
    fn new(scorer: Scorer, ours: &[Pair], theirs: &[Pair]) -> Result<Self> {
        let comparison = scorer.compare(ours, theirs)?;
        Ok(Self {
            score: percent(scorer.score(theirs)?),
            difference: percent(comparison.difference),
            interval: ends(comparison.interval),
            p_value: rounded(comparison.p_value, 4),
            better: comparison.better,
            worse: comparison.worse,
        })
    }
}

pub fn percent(share: f64) -> f64 {
    rounded(100.0 * share, 4)
}

fn ends(interval: Interval) -> [f64; 2] {
    [interval.low, interval.high].map(percent)
}

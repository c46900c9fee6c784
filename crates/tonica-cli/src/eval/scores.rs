//! The figures of an evaluation, as its JSON gives them. Scores and accuracies run from 0 to 100.

use std::collections::BTreeMap;

use anyhow::Result;
use serde::Serialize;
use tonica::{
    data::{Example, NO_KEY},
    mirex::{Confusion, Fifths, Interval, Pair, Relation, Scorer, Summary},
};

use super::answers::Answer;
use crate::output::rounded;

const CONFIDENCE_BANDS: usize = 5;

/// A file that every system has answered for.
pub struct Scored<'a> {
    pub example: &'a Example,
    pub answer: Answer,
    pub rival: Option<Answer>,
}

impl Scored<'_> {
    fn pair(&self, answer: Answer) -> Pair {
        Pair { reference: self.example.key, estimate: answer.key }
    }
}

#[derive(Serialize)]
pub struct Scores {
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
    pub fn new(scorer: Scorer, files: &[Scored], skipped: usize) -> Result<Self> {
        let pairs: Vec<Pair> = files.iter().map(|file| file.pair(file.answer)).collect();
        let summary = scorer.summarize(&pairs)?;
        let names = files.iter().map(|file| file.example.dataset.clone().unwrap_or_default());
        let datasets = scorer.breakdown(names.zip(pairs.iter().copied()));
        let rival: Option<Vec<Pair>> = files.iter().map(|file| Some(file.pair(file.rival?))).collect();
        let name = |class: Option<tonica::Key>| class.map_or(NO_KEY.to_owned(), |key| key.to_string());
        Ok(Self {
            overall: Group::new(&summary),
            skipped,
            fifths: if scorer.fifths == Fifths::Both { "both" } else { "above" },
            kinds: Relation::ALL.map(|kind| (kind.name(), summary.confusion.count_of(kind))).into(),
            datasets: datasets.into_iter().map(|(name, summary)| (name, Group::new(&summary))).collect(),
            calibration: Calibration::new(files),
            against: rival.map(|rival| Against::new(scorer, &pairs, &rival)).transpose()?,
            confusion: Matrix {
                keys: Confusion::classes().map(name).collect(),
                counts: summary.confusion.rows().iter().map(|row| row.to_vec()).collect(),
            },
        })
    }
}

impl Group {
    fn new(summary: &Summary) -> Self {
        let Summary { score, count, interval, accuracy, .. } = *summary;
        Self { score: percent(score), count, interval: ends(interval), accuracy: percent(accuracy) }
    }
}

impl Calibration {
    /// `None` for answers that come without a confidence.
    fn new(files: &[Scored]) -> Option<Self> {
        let (mut counts, mut right, mut sum) = ([0; CONFIDENCE_BANDS], [0_u32; CONFIDENCE_BANDS], 0.0);
        for file in files {
            let confidence = f64::from(file.answer.confidence?);
            if file.answer.key.is_some() {
                let band = ((confidence * CONFIDENCE_BANDS as f64) as usize).min(CONFIDENCE_BANDS - 1);
                counts[band] += 1;
                right[band] += u32::from(file.answer.key == file.example.key);
                sum += confidence;
            }
        }
        let keyed: usize = counts.iter().sum();
        let edge = |band: usize| band as f64 / CONFIDENCE_BANDS as f64;
        let bands = (0..CONFIDENCE_BANDS).filter(|&band| counts[band] > 0).map(|band| Band {
            from: edge(band),
            to: edge(band + 1),
            count: counts[band],
            accuracy: percent(f64::from(right[band]) / counts[band] as f64),
        });
        Some(Self {
            no_key: files.len() - keyed,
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

fn percent(share: f64) -> f64 {
    rounded(100.0 * share, 4)
}

fn ends(interval: Interval) -> [f64; 2] {
    [interval.low, interval.high].map(percent)
}

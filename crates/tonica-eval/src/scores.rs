use std::collections::BTreeMap;

use serde::Serialize;
use tonica_data::NO_KEY;
use tonica_key::Key;
use tonica_mirex::{Confusion, Fifths, Interval, Pair, Relation, Scorer, Summary};

use crate::{
    Answered, Calibration, Error,
    rounding::{percent, rounded},
};

/// The figures of an evaluation. Scores and accuracies run from 0 to 100.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Scores {
    /// The name of the system.
    pub model: String,
    /// The score over all the files.
    #[serde(flatten)]
    pub overall: GroupScore,
    /// The files that were left out for want of an answer.
    pub skipped: usize,
    /// Which fifths earned credit: `both` or `above`.
    pub fifths: &'static str,
    /// The number of answers of each kind, by [`Relation::name`].
    pub kinds: BTreeMap<&'static str, usize>,
    /// The score for each dataset. Examples that name none are under the empty name.
    pub datasets: BTreeMap<String, GroupScore>,
    /// How far the confidence can be trusted, if the answers have one.
    #[serde(flatten)]
    pub calibration: Option<Calibration>,
    /// How often each label got each answer.
    pub confusion: ConfusionTable,
}

/// The score of some files.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[non_exhaustive]
pub struct GroupScore {
    /// The MIREX score, from 0 to 100.
    pub score: f64,
    /// The number of files.
    pub count: usize,
    /// The ends of the score's 95% interval.
    pub interval: [f64; 2],
    /// The percentage of answers that are exactly right.
    pub accuracy: f64,
}

/// A confusion matrix with the names of its classes.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct ConfusionTable {
    /// The 24 keys, then `none`.
    pub keys: Vec<String>,
    /// The counts, 25 x 25, as `[label][answer]`.
    pub counts: Vec<Vec<usize>>,
}

/// How a system did beside another on the same files.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Difference {
    /// The other system's score, from 0 to 100.
    pub score: f64,
    /// This system's score minus the other's.
    pub difference: f64,
    /// The ends of the difference's 95% interval.
    pub interval: [f64; 2],
    /// The two-sided p-value of a paired permutation test.
    pub p_value: f64,
    /// The files on which this system scored higher.
    pub better: usize,
    /// The files on which it scored lower.
    pub worse: usize,
}

impl Scores {
    pub(crate) fn new(
        name: &str,
        answered: &[Answered],
        skipped: usize,
        scorer: Scorer,
    ) -> Result<Self, Error> {
        let pairs: Vec<Pair> = answered.iter().map(Answered::pair).collect();
        let summary = scorer.summarize(&pairs)?;
        let dataset = |it: &Answered| it.example.dataset.clone().unwrap_or_default();
        let datasets = scorer.breakdown(answered.iter().map(dataset).zip(pairs));
        let count = |kind: Relation| (kind.name(), summary.confusion.count_of(kind));
        Ok(Self {
            model: name.to_owned(),
            overall: GroupScore::new(&summary),
            skipped,
            fifths: match scorer.fifths {
                Fifths::Both => "both",
                Fifths::Above => "above",
            },
            kinds: Relation::ALL.map(count).into(),
            datasets: datasets
                .into_iter()
                .map(|(name, summary)| (name, GroupScore::new(&summary)))
                .collect(),
            calibration: Calibration::new(answered),
            confusion: ConfusionTable::new(&summary.confusion),
        })
    }
}

impl GroupScore {
    fn new(summary: &Summary) -> Self {
        Self {
            score: percent(summary.score),
            count: summary.count,
            interval: ends(summary.interval),
            accuracy: percent(summary.accuracy),
        }
    }
}

impl ConfusionTable {
    fn new(confusion: &Confusion) -> Self {
        let name = |class: Option<Key>| class.map_or(NO_KEY.to_owned(), |key| key.to_string());
        Self {
            keys: Confusion::classes().map(name).collect(),
            counts: confusion.rows().iter().map(|row| row.to_vec()).collect(),
        }
    }
}

impl Difference {
    pub(crate) fn new(ours: &[Pair], theirs: &[Pair], scorer: Scorer) -> Result<Self, Error> {
        let comparison = scorer.compare(ours, theirs)?;
        Ok(Self {
            score: percent(scorer.score(theirs)?),
            difference: percent(comparison.difference),
            interval: ends(comparison.interval),
            p_value: rounded(comparison.p_value),
            better: comparison.better,
            worse: comparison.worse,
        })
    }
}

fn ends(interval: Interval) -> [f64; 2] {
    [interval.low, interval.high].map(percent)
}

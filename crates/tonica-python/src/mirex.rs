//! MIREX scores, as dictionaries with the fields of the classes in `tonica.mirex`.

use numpy::{IntoPyArray, PyArray2, ndarray::arr2};
use pyo3::prelude::*;
use tonica::{
    Segment,
    mirex::{Fifths, Pair, Relation, Scorer, TimelineScore},
};

use crate::{error::value_error, key::Key};

/// A reference and an estimate.
type KeyPair = (Option<Key>, Option<Key>);
/// The start, end and key of each segment.
type Timeline = Vec<(f64, f64, Key)>;

fn pair((reference, estimate): KeyPair) -> Pair {
    Pair {
        reference: reference.map(|key| key.0),
        estimate: estimate.map(|key| key.0),
    }
}

fn pairs(keys: Vec<KeyPair>) -> Vec<Pair> {
    keys.into_iter().map(pair).collect()
}

fn segments(timeline: Timeline) -> Vec<Segment> {
    let segment = |(start, end, Key(key))| Segment { start, end, key };
    timeline.into_iter().map(segment).collect()
}

fn fifths_named(name: &str) -> PyResult<Fifths> {
    match name {
        "both" => Ok(Fifths::Both),
        "above" => Ok(Fifths::Above),
        _ => Err(value_error(format_args!(
            "fifths must be 'both' or 'above', not '{name}'"
        ))),
    }
}

/// The name of an estimate's relation to its reference, and its credit.
#[pyfunction]
pub fn relation(keys: KeyPair, fifths: &str) -> PyResult<(&'static str, f64)> {
    let relation = pair(keys).relation();
    Ok((relation.name(), relation.score(fifths_named(fifths)?)))
}

#[derive(IntoPyObject)]
pub struct SummaryFields<'py> {
    count: usize,
    score: f64,
    interval: (f64, f64),
    accuracy: f64,
    relations: Vec<(&'static str, usize)>,
    confusion: Bound<'py, PyArray2<i64>>,
}

#[pyfunction]
pub fn summarize<'py>(
    py: Python<'py>,
    keys: Vec<KeyPair>,
    fifths: &str,
    seed: u64,
) -> PyResult<SummaryFields<'py>> {
    let fifths = fifths_named(fifths)?;
    let scorer = Scorer { fifths, seed };
    let summary = py.detach(|| scorer.summarize(&pairs(keys)).map_err(value_error))?;
    let counted = |relation: Relation| (relation.name(), summary.confusion.count_of(relation));
    let confusion = arr2(summary.confusion.rows()).mapv(|count| count as i64);
    Ok(SummaryFields {
        count: summary.count,
        score: summary.score,
        interval: (summary.interval.low, summary.interval.high),
        accuracy: summary.accuracy,
        relations: Relation::ALL.map(counted).into(),
        confusion: confusion.into_pyarray(py),
    })
}

#[derive(IntoPyObject)]
pub struct ComparisonFields {
    difference: f64,
    interval: (f64, f64),
    p_value: f64,
    better: usize,
    worse: usize,
}

#[pyfunction]
pub fn compare(
    py: Python<'_>,
    first: Vec<KeyPair>,
    second: Vec<KeyPair>,
    fifths: &str,
    seed: u64,
) -> PyResult<ComparisonFields> {
    let fifths = fifths_named(fifths)?;
    let scorer = Scorer { fifths, seed };
    let compared = py.detach(|| scorer.compare(&pairs(first), &pairs(second)));
    let comparison = compared.map_err(value_error)?;
    Ok(ComparisonFields {
        difference: comparison.difference,
        interval: (comparison.interval.low, comparison.interval.high),
        p_value: comparison.p_value,
        better: comparison.better,
        worse: comparison.worse,
    })
}

#[derive(IntoPyObject)]
pub struct TimelineFields {
    time_weighted: Option<f64>,
    precision: Option<f64>,
    recall: Option<f64>,
    f_measure: Option<f64>,
    left_whole: Option<f64>,
}

/// The scores over all pieces, each of which is a reference and an estimate.
#[pyfunction]
pub fn score_timelines(
    pieces: Vec<(Timeline, Timeline)>,
    fifths: &str,
) -> PyResult<TimelineFields> {
    let fifths = fifths_named(fifths)?;
    let scored = |(reference, estimate)| {
        TimelineScore::new(&segments(reference), &segments(estimate), fifths)
    };
    let total: TimelineScore = pieces.into_iter().map(scored).sum();
    Ok(TimelineFields {
        time_weighted: total.time_weighted(),
        precision: total.precision(),
        recall: total.recall(),
        f_measure: total.f_measure(),
        left_whole: total.left_whole(),
    })
}

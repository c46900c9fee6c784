//! An estimate as plain Python values.

use numpy::{IntoPyArray, PyArray1, PyArray2, ndarray::Array2};
use pyo3::{
    prelude::*,
    types::{PyString, PyType},
};
use tonica::{Estimate, Section, detect::Step};

use crate::{error::value_error, key::Key};

/// Its start, end, key, confidence and tuning.
pub type SectionTuple = (f64, f64, Key, f32, f32);

pub fn section_tuple(section: Section) -> SectionTuple {
    (
        section.start,
        section.end,
        Key(section.key),
        section.confidence,
        section.tuning_cents,
    )
}

/// A dictionary with the fields of the Python class `Estimate`.
#[derive(IntoPyObject)]
pub struct EstimateFields<'py> {
    key: Option<Key>,
    reason: Option<String>,
    confidence: f32,
    key_share: f32,
    runner_up: Option<Key>,
    best_guess: Key,
    probabilities: Bound<'py, PyArray1<f32>>,
    tuning_cents: f32,
    start: f64,
    duration: f64,
    segments: Vec<SectionTuple>,
    steps: StepFields<'py>,
    warnings: Vec<String>,
    _json: LazyJson,
}

/// The JSON of an estimate, which `str` writes when it is wanted. It is pickled as that text.
#[pyclass(module = "tonica._native", frozen)]
struct LazyJson(Estimate);

#[pymethods]
impl LazyJson {
    fn __str__(&self) -> PyResult<String> {
        serde_json::to_string(&self.0).map_err(value_error)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyType>, (String,))> {
        Ok((py.get_type::<PyString>(), (self.__str__()?,)))
    }
}

/// A dictionary with the fields of the Python class `Steps`.
#[derive(IntoPyObject)]
struct StepFields<'py> {
    times: Bound<'py, PyArray1<f64>>,
    durations: Bound<'py, PyArray1<f32>>,
    probabilities: Bound<'py, PyArray2<f32>>,
    tonal: Bound<'py, PyArray1<f32>>,
}

impl<'py> EstimateFields<'py> {
    pub fn new(py: Python<'py>, mut estimate: Estimate) -> Self {
        // The steps are given as arrays, and so are kept out of the JSON.
        let steps = std::mem::take(&mut estimate.steps);
        Self {
            key: estimate.key.map(Key),
            reason: estimate.reason.map(|reason| reason.to_string()),
            confidence: estimate.confidence,
            key_share: estimate.key_share,
            runner_up: estimate.runner_up.map(Key),
            best_guess: Key(estimate.best_guess()),
            probabilities: PyArray1::from_slice(py, &estimate.probabilities),
            tuning_cents: estimate.tuning_cents,
            start: estimate.start,
            duration: estimate.duration,
            segments: estimate
                .segments
                .iter()
                .copied()
                .map(section_tuple)
                .collect(),
            steps: StepFields::new(py, &steps),
            warnings: estimate.warnings.iter().map(ToString::to_string).collect(),
            _json: LazyJson(estimate),
        }
    }
}

impl<'py> StepFields<'py> {
    fn new(py: Python<'py>, steps: &[Step]) -> Self {
        let rows: Vec<_> = steps.iter().map(Step::probabilities).collect();
        Self {
            times: PyArray1::from_iter(py, steps.iter().map(|step| step.start)),
            durations: PyArray1::from_iter(py, steps.iter().map(|step| step.seconds)),
            probabilities: Array2::from(rows).reversed_axes().into_pyarray(py),
            tonal: PyArray1::from_iter(py, steps.iter().map(|step| step.tonal)),
        }
    }
}

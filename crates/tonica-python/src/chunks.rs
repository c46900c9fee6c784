//! Detection from audio that arrives in chunks.

use std::sync::{Mutex, MutexGuard, PoisonError};

use pyo3::prelude::*;

use crate::{
    error::value_error,
    estimate::{EstimateFields, SectionTuple, section_tuple},
    samples::SampleArray,
};

/// Work in progress that Python threads share, as an audio callback and a display do. Its lock is never held
/// together with the GIL, so the two cannot deadlock.
struct Unfinished<T>(Mutex<Option<T>>);

impl<T> Unfinished<T> {
    fn new(work: T) -> Self {
        Self(Mutex::new(Some(work)))
    }

    fn lock(&self) -> MutexGuard<'_, Option<T>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn with<R>(&self, action: impl FnOnce(&mut T) -> R) -> PyResult<R> {
        self.lock().as_mut().map(action).ok_or_else(finished)
    }

    fn take(&self) -> PyResult<T> {
        self.lock().take().ok_or_else(finished)
    }
}

fn finished() -> PyErr {
    value_error("finish() has been called; start a new stream for more audio")
}

#[pyclass(module = "tonica._native", frozen)]
pub struct Stream(Unfinished<tonica::Stream>);

impl From<tonica::Stream> for Stream {
    fn from(stream: tonica::Stream) -> Self {
        Self(Unfinished::new(stream))
    }
}

#[pymethods]
impl Stream {
    fn push(&self, py: Python<'_>, samples: SampleArray<'_>) -> PyResult<()> {
        let samples = samples.view();
        let push = |block: &[f32]| self.0.with(|it| it.push(block))?.map_err(value_error);
        py.detach(|| samples.for_each_block(push))
    }

    fn finish<'py>(&self, py: Python<'py>) -> PyResult<EstimateFields<'py>> {
        let estimate = py.detach(|| self.0.take()?.finish().map_err(value_error))?;
        Ok(EstimateFields::new(py, estimate))
    }
}

#[pyclass(module = "tonica._native", frozen)]
pub struct Live(Unfinished<tonica::Live>);

impl From<tonica::Live> for Live {
    fn from(live: tonica::Live) -> Self {
        Self(Unfinished::new(live))
    }
}

#[pymethods]
impl Live {
    fn push(&self, py: Python<'_>, samples: SampleArray<'_>) -> PyResult<()> {
        let samples = samples.view();
        let push = |block: &[f32]| self.0.with(|it| it.push(block))?.map_err(value_error);
        py.detach(|| samples.for_each_block(push))
    }

    fn current(&self, py: Python<'_>) -> PyResult<Option<SectionTuple>> {
        let current = py.detach(|| self.0.with(|live| live.current()))?;
        Ok(current.map(section_tuple))
    }

    fn take_finished(&self, py: Python<'_>) -> PyResult<Vec<SectionTuple>> {
        let sections = py.detach(|| self.0.with(tonica::Live::take_finished))?;
        Ok(sections.into_iter().map(section_tuple).collect())
    }

    fn finish(&self, py: Python<'_>) -> PyResult<Vec<SectionTuple>> {
        let sections = py.detach(|| self.0.take()?.finish().map_err(value_error))?;
        Ok(sections.into_iter().map(section_tuple).collect())
    }
}

//! Detection from whole arrays, files and bytes.

use std::{num::NonZero, ops::ControlFlow, path::PathBuf};

use pyo3::{prelude::*, pybacked::PyBackedBytes};
use tonica::{
    Detail, Error, Estimate,
    audio::{Decoder, TimeRange},
    detect::Progress,
};

use crate::{
    batch,
    chunks::{Live, Stream},
    error::{file_error, value_error},
    estimate::EstimateFields,
    samples::SampleArray,
    signals::Signals,
};

#[pyclass(module = "tonica._native", frozen)]
pub struct Detector(tonica::Detector);

#[pymethods]
impl Detector {
    #[new]
    fn new(py: Python<'_>, model: PathBuf, detail: &str) -> PyResult<Self> {
        let detail = detail_named(detail)?;
        let detector = py.detach(|| tonica::Detector::load(model).map_err(file_error))?;
        Ok(Self(detector.with_detail(detail).keeping_steps()))
    }

    /// This detector, for a part of each file.
    fn within(&self, start: f64, end: Option<f64>) -> PyResult<Self> {
        let part = TimeRange::new(start, end).map_err(value_error)?;
        Ok(Self(self.0.clone().within(part)))
    }

    fn detect_samples<'py>(
        &self,
        py: Python<'py>,
        samples: SampleArray<'py>,
        sample_rate: u32,
    ) -> PyResult<EstimateFields<'py>> {
        let samples = samples.view();
        let (_, channels) = samples.shape();
        let estimate = py.detach(|| {
            let stream = self.0.stream_interleaved(sample_rate, channels);
            let mut stream = stream.map_err(value_error)?;
            samples.for_each_block(|block| stream.push(block).map_err(value_error))?;
            stream.finish().map_err(value_error)
        })?;
        Ok(EstimateFields::new(py, estimate))
    }

    fn detect_file<'py>(&self, py: Python<'py>, path: PathBuf) -> PyResult<EstimateFields<'py>> {
        until_interrupted(py, |on_progress| {
            self.0.detect_file_with_progress(path, on_progress)
        })
    }

    fn detect_bytes<'py>(
        &self,
        py: Python<'py>,
        encoded: PyBackedBytes,
    ) -> PyResult<EstimateFields<'py>> {
        until_interrupted(py, |on_progress| {
            let decoder = Decoder::from_seekable(std::io::Cursor::new(encoded))?;
            self.0.detect_decoder(decoder, on_progress)
        })
    }

    /// Calls `each` for one file after another, with its estimate's fields or its exception.
    fn detect_files(
        &self,
        py: Python<'_>,
        paths: Vec<PathBuf>,
        jobs: Option<NonZero<usize>>,
        each: Py<PyAny>,
    ) -> PyResult<()> {
        let threads = jobs.map_or_else(std::thread::available_parallelism, Ok)?;
        let deliver = |outcome: Result<Estimate, Error>| {
            Python::attach(|py| {
                match outcome {
                    Ok(estimate) => each.call1(py, (EstimateFields::new(py, estimate),))?,
                    Err(error) => each.call1(py, (file_error(error).into_value(py),))?,
                };
                Ok(())
            })
        };
        py.detach(|| batch::detect_files(&self.0, &paths, threads.get(), deliver))
    }

    fn stream(&self, sample_rate: u32, channels: usize) -> PyResult<Stream> {
        let stream = self.0.stream_interleaved(sample_rate, channels);
        stream.map(Stream::from).map_err(value_error)
    }

    fn live(&self, sample_rate: u32, channels: usize) -> PyResult<Live> {
        let live = self.0.live_interleaved(sample_rate, channels);
        live.map(Live::from).map_err(value_error)
    }
}

fn detail_named(name: &str) -> PyResult<Detail> {
    let found = Detail::ALL.iter().find(|detail| detail.name() == name);
    found.copied().ok_or_else(|| {
        let names: Vec<_> = Detail::ALL.iter().map(|detail| detail.name()).collect();
        value_error(format_args!(
            "detail must be one of {names:?}, not {name:?}"
        ))
    })
}

type OnProgress<'a> = &'a mut dyn FnMut(Progress) -> ControlFlow<()>;

/// Runs `detect` without the GIL, and cancels it when a signal's handler raises.
fn until_interrupted<'py>(
    py: Python<'py>,
    detect: impl FnOnce(OnProgress<'_>) -> Result<Estimate, Error> + Send,
) -> PyResult<EstimateFields<'py>> {
    let estimate = py.detach(|| {
        let mut signals = Signals::watch();
        let mut handled = Ok(());
        let outcome = detect(&mut |_| {
            handled = signals.check();
            match handled {
                Ok(()) => ControlFlow::Continue(()),
                Err(_) => ControlFlow::Break(()),
            }
        });
        handled?;
        outcome.map_err(file_error)
    })?;
    Ok(EstimateFields::new(py, estimate))
}

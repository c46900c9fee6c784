//! Finding audio files, and reading one whole.

use std::{ffi::OsString, path::PathBuf};

use numpy::{IntoPyArray, PyArray1};
use pyo3::prelude::*;
use tonica::{
    Error,
    audio::{self, Decoder, TimeRange},
    library::{Found, Search},
};

use crate::error::{file_error, value_error};

/// The files under a folder or in a playlist, and a message for each entry that gave none.
#[pyfunction]
pub fn find_files(py: Python<'_>, path: PathBuf) -> (Vec<OsString>, Vec<String>) {
    let mut search = Search::default();
    py.detach(|| search.add(&path));
    let mut files = Vec::new();
    let mut failures = Vec::new();
    for found in search.found {
        match found {
            Found::File(file) => files.push(file.into_os_string()),
            Found::Failed(entry, cause) => failures.push(format!("{}: {cause}", entry.display())),
        }
    }
    (files, failures)
}

/// A file's mono samples, their rate, and the damage that the decoder read past.
#[pyfunction]
pub fn load(
    py: Python<'_>,
    path: PathBuf,
    start: f64,
    end: Option<f64>,
) -> PyResult<(Bound<'_, PyArray1<f32>>, u32, Vec<String>)> {
    let part = TimeRange::new(start, end).map_err(value_error)?;
    let read = || -> Result<_, audio::Error> {
        let mut decoder = Decoder::open(&path)?.with_range(part);
        let audio = decoder.read_to_end()?;
        let warnings = decoder.warnings().iter().map(ToString::to_string);
        Ok((audio, warnings.collect()))
    };
    let (audio, warnings) = py.detach(read).map_err(|cause| {
        let cause = Box::new(cause.into());
        file_error(Error::File { path, cause })
    })?;
    Ok((audio.samples.into_pyarray(py), audio.sample_rate, warnings))
}

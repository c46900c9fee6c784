//! `tonica._native`: the engine, as the package in `python/tonica` calls it.
//!
//! That package holds the signatures, defaults and docstrings that users see. This crate converts types, lets go
//! of the GIL while the engine works, and stops it on Ctrl-C.

mod batch;
mod chunks;
mod command;
mod detector;
mod error;
mod estimate;
mod features;
mod files;
mod key;
mod mirex;
mod samples;
mod signals;

use pyo3::prelude::*;

#[pymodule]
mod _native {
    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::{
        chunks::{Live, Stream},
        command::run_command,
        detector::Detector,
        error::AudioError,
        features::{Transform, beats},
        files::{find_files, load},
        key::{Key, parse_label},
        mirex::{compare, relation, score_timelines, summarize},
    };

    #[pymodule_init]
    fn add_constants(module: &Bound<'_, PyModule>) -> PyResult<()> {
        module.add("VERSION", env!("CARGO_PKG_VERSION"))?;
        module.add("KEYS", tonica::Key::ALL.map(Key))?;
        module.add("MODELS", tonica::Detector::model_names())?;
        module.add("MAX_CHANNELS", tonica::audio::MAX_CHANNELS)
    }
}

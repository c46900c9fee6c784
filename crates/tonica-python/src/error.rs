//! The exceptions that the engine's errors become.

use std::{fmt::Display, io, path::Path};

use pyo3::{
    create_exception,
    exceptions::{PyOSError, PyValueError},
    prelude::*,
};
use tonica::{Error, audio, infer};

create_exception!(
    tonica,
    AudioError,
    PyValueError,
    "A file was read, but holds no audio that can be analysed."
);

pub fn value_error(cause: impl Display) -> PyErr {
    PyValueError::new_err(cause.to_string())
}

/// For an error that came of encoded audio, or of loading a model.
pub fn file_error(error: Error) -> PyErr {
    let message = error.to_string();
    match error {
        Error::File { path, cause } => match *cause {
            Error::Audio(audio::Error::Io(cause)) => os_error(&path, &cause),
            _ => AudioError::new_err(message),
        },
        Error::Model(infer::Error::Io { path, cause }) => os_error(&path, &cause),
        Error::Audio(_) | Error::FrontEnd(_) => AudioError::new_err(message),
        _ => value_error(message),
    }
}

/// What `open` would raise, such as `FileNotFoundError` with its `errno` and `filename`.
fn os_error(path: &Path, cause: &io::Error) -> PyErr {
    let message = cause.to_string();
    let Some(code) = cause.raw_os_error() else {
        return io::Error::new(cause.kind(), format!("{}: {message}", path.display())).into();
    };
    let words = message.replace(&format!(" (os error {code})"), "");
    // The code is an `errno` on Unix and a `winerror` on Windows, and each system ignores the other.
    PyOSError::new_err((code, words, path.as_os_str().to_owned(), code))
}

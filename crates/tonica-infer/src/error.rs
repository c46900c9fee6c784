use std::{
    io,
    path::{Path, PathBuf},
};

use ndarray::ArrayView2;
use tonica_dsp::PitchAxis;

/// Why a model could not be built, run, read or written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages say what the fields hold")]
pub enum Error {
    /// A file could not be read or written.
    #[error("{path}: {cause}")]
    Io { path: PathBuf, cause: io::Error },
    /// The file is of another kind.
    #[error("{path} is not a tonica {kind} file")]
    Foreign { path: PathBuf, kind: &'static str },
    /// The file is of the right kind, but cut short or altered.
    #[error("{path} is damaged: {cause}")]
    Damaged { path: PathBuf, cause: String },
    /// The file was written by a later release.
    #[error(
        "{path} has format version {found}, and this tonica reads up to {supported}; upgrade tonica"
    )]
    Newer {
        path: PathBuf,
        found: u32,
        supported: u32,
    },
    /// The file is intact, but holds something that this release does not know.
    #[error("{path} has settings that this tonica does not know ({cause}); upgrade tonica")]
    Unsupported { path: PathBuf, cause: String },
    /// The file is larger than any model.
    #[error("{path} is larger than {limit_mib} MiB, which no tonica {kind} file is")]
    TooLarge {
        path: PathBuf,
        kind: &'static str,
        limit_mib: u64,
    },
    /// The model is not one that runs without candle.
    #[error("{path} is a model that runs only on candle; turn on tonica's Cargo feature `neural`")]
    NeedsCandle { path: PathBuf },
    /// A tensor is missing, or does not fit the architecture.
    #[error("there is no {name} of shape {shape:?}")]
    Tensor { name: String, shape: Vec<usize> },
    /// A setting of the model is outside its range.
    #[error("the model's {name} is {value}, but must be {allowed}")]
    Setting {
        name: &'static str,
        value: String,
        allowed: String,
    },
    /// The frames do not come from the model's front end.
    #[error("the model takes one or more frames of {expected} bins, not {frames} frames of {bins}")]
    Frames {
        expected: usize,
        frames: usize,
        bins: usize,
    },
    /// A tensor operation failed.
    #[cfg(feature = "candle")]
    #[error(transparent)]
    Candle(#[from] candle_core::Error),
}

impl Error {
    /// [`Error::Damaged`], for any cause.
    pub fn damaged(path: &Path, cause: &dyn ToString) -> Self {
        Self::Damaged {
            path: path.to_owned(),
            cause: cause.to_string(),
        }
    }

    pub(crate) fn tensor(name: &str, shape: &[usize]) -> Self {
        Self::Tensor {
            name: name.to_owned(),
            shape: shape.to_owned(),
        }
    }
}

/// Fails with [`Error::Frames`] unless there are frames, and they have the bins of `axis`.
pub fn check_frames(frames: ArrayView2<f32>, axis: PitchAxis) -> Result<(), Error> {
    check_bins(frames.nrows(), frames.ncols(), axis.bins())
}

pub(crate) fn check_bins(frames: usize, bins: usize, expected: usize) -> Result<(), Error> {
    if frames == 0 || bins != expected {
        return Err(Error::Frames {
            expected,
            frames,
            bins,
        });
    }
    Ok(())
}

/// Fails with [`Error::Setting`] unless `value` lies from `least` to `most`.
pub fn check_range<T>(name: &'static str, value: T, least: T, most: T) -> Result<(), Error>
where
    T: PartialOrd + std::fmt::Display,
{
    if value >= least && value <= most {
        return Ok(());
    }
    Err(Error::Setting {
        name,
        value: value.to_string(),
        allowed: format!("from {least} to {most}"),
    })
}

use std::{io, path::PathBuf};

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
    #[error(transparent)]
    Candle(#[from] candle_core::Error),
}

pub(crate) fn check_range<T>(name: &'static str, value: T, least: T, most: T) -> Result<(), Error>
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

use std::path::PathBuf;

use crate::model::ModelError;

/// Why no estimate could be made. Audio without a key is an [`Estimate`](crate::Estimate), not an error.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Something went wrong with an audio file. [`Error::without_path`] gives the cause alone.
    #[error("{path}: {cause}")]
    File {
        /// The file.
        path: PathBuf,
        /// What went wrong.
        cause: Box<Error>,
    },
    /// The audio could not be read.
    #[error(transparent)]
    Audio(#[from] tonica_audio::Error),
    /// The sample rate does not suit the model's front end.
    #[error(transparent)]
    FrontEnd(#[from] tonica_dsp::Error),
    /// A model or its file could not be used.
    #[error(transparent)]
    Model(#[from] tonica_infer::Error),
    /// The model failed on some audio.
    #[error(transparent)]
    Scoring(ModelError),
    /// The model's answer cannot be used.
    #[error("the model gave no scores, a score that is not finite, or a chance outside 0 to 1")]
    InvalidScores,
    /// The caller stopped the detection.
    #[error("the detection was cancelled")]
    Cancelled,
    /// A setting of the locator is out of range.
    #[error(
        "the locator takes 2 to 256 beats and a ratio from 0.01 to 100, not {beats} and {ratio}"
    )]
    Locator {
        /// The beats that were asked for.
        beats: usize,
        /// The ratio that was asked for.
        ratio: f32,
    },
    /// The name is neither a built-in model nor a file.
    #[error("`{name}` is neither a model file nor one of the built-in models ({})", known.join(", "))]
    UnknownModel {
        /// What was asked for.
        name: String,
        /// The built-in models.
        known: Vec<&'static str>,
    },
}

impl Error {
    /// The cause of an [`Error::File`], for a caller that shows the path itself. Other errors stay as they are.
    #[must_use]
    pub fn without_path(self) -> Self {
        match self {
            Self::File { cause, .. } => *cause,
            other => other,
        }
    }
}

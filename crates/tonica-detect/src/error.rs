/// Why no estimate could be made. Audio without a key is an [`Estimate`](crate::Estimate), not an error.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The audio could not be read.
    #[error(transparent)]
    Audio(#[from] tonica_audio::Error),
    /// The sample rate does not suit the model's front end.
    #[error(transparent)]
    FrontEnd(#[from] tonica_dsp::Error),
    /// A model file could not be used.
    #[cfg(feature = "neural")]
    #[error(transparent)]
    Model(#[from] tonica_models::Error),
    /// The name is neither a built-in model nor a file.
    #[error("`{name}` is neither a model file nor one of the built-in models ({})", crate::Detector::MODEL_NAMES.join(", "))]
    UnknownModel {
        /// What was asked for.
        name: String,
    },
}

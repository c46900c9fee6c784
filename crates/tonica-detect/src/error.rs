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
    #[error("`{name}` is neither a model file nor one of the built-in models ({})", crate::Detector::model_names().join(", "))]
    UnknownModel {
        /// What was asked for.
        name: String,
    },
}

use std::{
    io,
    path::{Path, PathBuf},
};

/// Why music could not be rendered, or a model trained.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages say what the fields hold")]
pub enum Error {
    /// A file could not be read or written.
    #[error("{path}: {cause}")]
    Io { path: PathBuf, cause: io::Error },
    /// A recipe is not TOML, or has unknown or missing fields.
    #[error("{path}: {cause}")]
    Recipe {
        path: PathBuf,
        cause: Box<toml::de::Error>,
    },
    /// A number in a recipe is outside its range.
    #[error("the recipe's {name} is {value}, but must be from {least} to {most}")]
    OutOfRange {
        name: &'static str,
        value: f64,
        least: f64,
        most: f64,
    },
    /// Audio that the labels name is missing or unreadable.
    #[error("{count} of the labelled files cannot be read, the first being {first}")]
    Unreadable {
        count: usize,
        first: Box<tonica_data::Error>,
    },
    /// A split or folder that training needs is empty.
    #[error("there is no {0}")]
    Nothing(&'static str),
    /// A folder that should hold audio has none.
    #[error("found no audio in {0}")]
    NoAudio(PathBuf),
    /// The loss is no longer a number.
    #[error("training diverged at step {step} of stage {stage}; lower the learning rate")]
    Diverged { stage: usize, step: usize },
    /// A MIDI file could not be played.
    #[error("{path}: {cause}")]
    Midi {
        path: PathBuf,
        cause: tonica_synth::Error,
    },
    /// A rendered piece could not be written.
    #[error("{path}: {cause}")]
    Audio {
        path: PathBuf,
        cause: tonica_audio::Error,
    },
    /// Rendering would replace the labels of other music.
    #[error("{0} already exists; choose an empty folder")]
    Occupied(PathBuf),
    /// A sheet or the feature cache failed.
    #[error(transparent)]
    Data(#[from] tonica_data::Error),
    /// A widened transform is out of range.
    #[error(transparent)]
    Transform(#[from] tonica_dsp::Error),
    /// The teacher could not be loaded.
    #[error("the recipe's teacher: {0}")]
    Teacher(#[from] tonica_detect::Error),
    /// The synthesiser refused its settings or a SoundFont.
    #[error(transparent)]
    Synth(#[from] tonica_synth::Error),
    /// A model or checkpoint failed.
    #[error(transparent)]
    Model(#[from] tonica_models::Error),
}

impl From<candle_core::Error> for Error {
    fn from(cause: candle_core::Error) -> Self {
        Self::Model(cause.into())
    }
}

impl Error {
    pub(crate) fn io(path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |cause| Self::Io {
            path: path.to_owned(),
            cause,
        }
    }
}

pub(crate) fn check_range(
    name: &'static str,
    value: f64,
    least: f64,
    most: f64,
) -> Result<(), Error> {
    if (least..=most).contains(&value) {
        Ok(())
    } else {
        Err(Error::OutOfRange {
            name,
            value,
            least,
            most,
        })
    }
}

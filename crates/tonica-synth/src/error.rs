use std::{io, path::PathBuf};

/// Why music could not be made.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A setting or an input lies outside its range.
    #[error("{name} must be from {min} to {max}, but is {value}")]
    OutOfRange {
        /// What was measured, with its unit.
        name: &'static str,
        /// The value given.
        value: f64,
        /// The least allowed.
        min: f64,
        /// The most allowed.
        max: f64,
    },
    /// The list of styles is empty.
    #[error("at least one style is needed")]
    NoStyles,
    /// A name is not that of a style.
    #[error("unknown style {0:?}; the styles are {all}", all = crate::Style::ALL.map(crate::Style::name).join(", "))]
    UnknownStyle(String),
    /// A SoundFont file cannot be opened.
    #[error("cannot read the SoundFont {path:?}: {cause}")]
    ReadSoundFont {
        /// The file.
        path: PathBuf,
        /// What the system answered.
        cause: io::Error,
    },
    /// A file is damaged, or is not a SoundFont.
    #[error("{path:?} is not a usable SF2 or SF3 SoundFont: {reason}")]
    InvalidSoundFont {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        reason: String,
    },
    /// The bytes are damaged, or are not a standard MIDI file.
    #[error("not a usable MIDI file: {0}")]
    InvalidMidi(String),
    /// A MIDI file has nothing to play where it is labelled.
    #[error("the MIDI file has no pitched note inside its key segments")]
    NoLabelledNotes,
}

/// Passes `value` on if it is from `min` to `max`.
pub(crate) fn in_range(name: &'static str, value: f64, min: f64, max: f64) -> Result<f64, Error> {
    if (min..=max).contains(&value) {
        Ok(value)
    } else {
        Err(Error::OutOfRange {
            name,
            value,
            min,
            max,
        })
    }
}

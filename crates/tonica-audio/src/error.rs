use std::io;

#[cfg(feature = "decoders")]
use symphonia::core::errors::Error as SymphoniaError;

use crate::limits::{MAX_CHANNELS, MAX_HOURS, MAX_SAMPLES_IN_MEMORY, SAMPLE_RATES};

/// Why audio could not be read or written. Messages name the cause and leave the path to the caller.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The operating system refused a read or a write.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The input has no bytes.
    #[error("the file is empty")]
    Empty,
    /// The input ends inside the ID3 tags that it starts with, or right after them.
    #[error("the file is damaged: it ends before the audio that should follow its tags")]
    OnlyTags,
    /// The content is in no known audio format.
    #[error("not audio in any known format")]
    NotAudio,
    /// The container is sound but has no audio track, or no samples in it.
    #[error("the file holds no audio")]
    NoAudio,
    /// The named format or codec is recognised but cannot be decoded.
    #[error(
        "{0} is not supported; convert the file first, for example with `ffmpeg -i FILE out.flac`"
    )]
    Unsupported(String),
    /// The file is broken in the stated way, and no audio can be had from it.
    #[error("the file is damaged: {0}")]
    Damaged(&'static str),
    /// A decoding library panicked on the file.
    #[error("the decoder failed on this file, which is probably damaged")]
    DecoderPanicked,
    /// The sample rate, in Hz, is outside [`SAMPLE_RATES`].
    #[error("a sample rate of {0} Hz is outside the limits of {min} to {max} Hz", min = SAMPLE_RATES.start(), max = SAMPLE_RATES.end())]
    SampleRate(u32),
    /// The channel count is zero or above [`MAX_CHANNELS`].
    #[error("{0} channels is outside the limits of 1 to {MAX_CHANNELS}")]
    Channels(usize),
    /// The stream goes on past [`MAX_HOURS`].
    #[error("the audio is longer than the limit of {MAX_HOURS} hours")]
    TooLong,
    /// The audio has more than [`MAX_SAMPLES_IN_MEMORY`] samples. A `Decoder` can read it.
    #[error(
        "the audio has more than the {MAX_SAMPLES_IN_MEMORY} samples that are held in memory at once"
    )]
    TooLongForMemory,
    /// A piped MP4 or CAF file is too large for the temporary copy that it needs.
    #[error("piped MP4 or CAF input is limited to {gibibytes} GiB; give it as a file")]
    PipeTooLarge {
        /// The limit.
        gibibytes: u64,
    },
    /// The rate changes, so the audio does not fit one `Audio`. A
    /// `Decoder` can read it.
    #[error("the sample rate changes from {from} to {to} Hz; convert the file to one rate first")]
    SampleRateChanged {
        /// The first rate, in Hz.
        from: u32,
        /// The later rate, in Hz.
        to: u32,
    },
    /// A start or end, in seconds, is negative or not finite.
    #[error("{0} is not a time in a recording; give seconds from 0 up")]
    InvalidTime(f64),
    /// No sample lies between the start and the end.
    #[error("the end, at {end} s, must come after the start, at {start} s")]
    EmptyRange {
        /// In seconds.
        start: f64,
        /// In seconds.
        end: f64,
    },
    /// The audio ends before the part that was asked for.
    #[error("the start, at {start} s, is past the end of the audio, at {length:.2} s")]
    StartPastEnd {
        /// In seconds.
        start: f64,
        /// The length of the audio, in seconds.
        length: f64,
    },
}

#[cfg(feature = "decoders")]
impl Error {
    pub(crate) const CUT_HEADER: Self = Self::Damaged("it ends before the audio or its index");

    // Not `From`, which would make symphonia's version part of the public API.
    pub(crate) fn from_symphonia(error: SymphoniaError) -> Self {
        match error {
            SymphoniaError::IoError(error) if error.kind() == io::ErrorKind::UnexpectedEof => {
                Self::CUT_HEADER
            }
            SymphoniaError::IoError(error) => Self::Io(error),
            SymphoniaError::DecodeError(cause) | SymphoniaError::LimitError(cause) => {
                Self::Damaged(cause)
            }
            SymphoniaError::Unsupported(cause) if cause.contains("missing moov") => {
                Self::Damaged("its index is missing, as after an unfinished download or recording")
            }
            SymphoniaError::Unsupported(cause) if cause.contains("missing") => Self::Damaged(cause),
            SymphoniaError::Unsupported(feature) => {
                Self::Unsupported(format!("this variant ({feature})"))
            }
            _ => Self::Damaged("its structure cannot be followed"),
        }
    }
}

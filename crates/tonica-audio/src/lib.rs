#![cfg_attr(feature = "decoders", doc = include_str!("../README.md"))]
#![cfg_attr(
    not(feature = "decoders"),
    doc = "Mixes interleaved audio to mono. The `decoders` feature adds the reading of files."
)]

mod downmix;
mod error;
mod limits;
mod shape;
mod time_range;
mod warning;

pub use downmix::{Downmix, Sample};
pub use error::Error;
pub use limits::{MAX_CHANNELS, MAX_FILL_MINUTES, MAX_HOURS, MAX_SAMPLES_IN_MEMORY, SAMPLE_RATES};
pub use time_range::TimeRange;
pub use warning::Warning;

#[cfg(feature = "decoders")]
mod bitstream;
#[cfg(feature = "decoders")]
mod codec;
#[cfg(feature = "decoders")]
mod decoder;
#[cfg(feature = "decoders")]
mod header;
#[cfg(feature = "decoders")]
mod input;
#[cfg(feature = "decoders")]
mod open;
#[cfg(feature = "decoders")]
mod recording;
#[cfg(feature = "decoders")]
mod stream;
#[cfg(feature = "decoders")]
mod whole;

#[cfg(feature = "decoders")]
pub use {
    decoder::{Chunk, Decoder},
    tonica_format::has_audio_extension,
    whole::{Audio, read_mono, write_wav},
};

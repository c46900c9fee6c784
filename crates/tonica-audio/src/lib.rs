#![doc = include_str!("../README.md")]

mod codec;
mod decoder;
mod downmix;
mod error;
mod header;
mod input;
mod limits;
mod sniff;
mod source;
mod warning;
mod whole;

pub use decoder::{Chunk, Decoder};
pub use error::Error;
pub use limits::{MAX_CHANNELS, MAX_HOURS, MAX_SAMPLES_IN_MEMORY, SAMPLE_RATES};
pub use sniff::has_audio_extension;
pub use warning::Warning;
pub use whole::{Audio, read_mono, write_wav};

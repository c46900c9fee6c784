#![doc = include_str!("../README.md")]

mod adts;
mod format;
mod identify;
mod lookahead;
mod signature_search;

pub use adts::{AdtsHeader, find_adts_frames};
pub use format::{Format, SIGNATURE_BYTES, has_audio_extension};
pub use identify::{
    Error, Identity, MAX_ID3_TAGS, MAX_JUNK_BYTES, id3v2_len, identify, identify_reader,
};
pub use lookahead::Lookahead;
pub use signature_search::find_signature;

//! Streams of interleaved samples, one type for each way of framing them.

mod adts;
mod container;
mod flac;
mod frame_sizes;
mod mpeg;
mod raw;
mod sample_stream;
mod warnings;

pub(crate) use adts::Adts;
pub(crate) use container::Container;
pub(crate) use flac::Flac;
pub(crate) use mpeg::Mpeg;
pub(crate) use raw::Raw;
pub(crate) use sample_stream::SampleStream;
pub(crate) use warnings::Warnings;

//! Streams of interleaved samples, one type for each way of framing them.

mod adts;
mod container;
mod mpeg;
mod raw;
mod warnings;

pub(crate) use adts::Adts;
pub(crate) use container::Container;
pub(crate) use mpeg::Mpeg;
pub(crate) use raw::Raw;
pub(crate) use warnings::Warnings;

use crate::Error;
use crate::shape::AudioShape;

pub(crate) trait SampleStream: Send {
    /// Appends the whole frames of one packet to `out` and returns their shape, or `None` at the end.
    fn read(
        &mut self,
        out: &mut Vec<f32>,
        warnings: &mut Warnings,
    ) -> Result<Option<AudioShape>, Error>;

    /// The length that the container states, which may be wrong.
    fn stated_seconds(&self) -> Option<f64> {
        None
    }
}

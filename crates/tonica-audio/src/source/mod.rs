//! Streams of interleaved samples, one type for each way of framing them.

mod adts;
mod container;
mod mpeg;
mod raw;

pub(crate) use adts::{Adts, find_adts};
pub(crate) use container::Container;
pub(crate) use mpeg::{Mpeg, find_mpeg};
pub(crate) use raw::Raw;

use crate::Error;
use crate::limits::Spec;
use crate::warning::Warnings;

pub(crate) trait Source: Send {
    /// Appends the whole frames of one packet to `out` and returns their shape, or `None` at the end.
    fn read(&mut self, out: &mut Vec<f32>, warnings: &mut Warnings) -> Result<Option<Spec>, Error>;
}

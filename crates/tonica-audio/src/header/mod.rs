//! The headers of WAV, AIFF, AU and uncompressed CAF.
//!
//! Symphonia has no reader for AU or RF64, and refuses the wrong sizes that pipes, crashed recorders and
//! taggers leave in the others.

mod aiff;
mod au;
mod caf;
mod chunks;
mod layout;
mod wav;

pub(crate) use aiff::aiff;
pub(crate) use au::au;
pub(crate) use caf::caf;
pub(crate) use chunks::{skip_chunks, starts_chunk};
pub(crate) use layout::{BlockDecoder, Layout};
pub(crate) use wav::wav;

#![doc = include_str!("../README.md")]

mod error;
mod key;
mod notation;
mod parse;
mod pitch_class;
pub mod scores;
mod segment;
#[cfg(feature = "serde")]
mod serialize;

pub use error::Error;
pub use key::{Key, Mode};
pub use notation::Notation;
pub use parse::means_no_key;
pub use pitch_class::PitchClass;
pub use segment::{Segment, main_key};

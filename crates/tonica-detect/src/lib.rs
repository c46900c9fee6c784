#![doc = include_str!("../README.md")]

pub mod batch;
mod boundary;
mod detector;
mod ear;
mod error;
mod estimate;
mod evidence;
mod feed;
mod frames;
mod gate;
mod live;
mod locator;
#[cfg(feature = "neural")]
mod neural;
mod profile;
mod scorer;
mod section;
mod step;
mod stream;
mod viterbi;

pub use detector::Detector;
pub use error::Error;
pub use estimate::{Estimate, NoKey};
pub use live::Live;
pub use locator::Locator;
pub use profile::{Profile, ProfileFitter, Registers};
pub use section::Section;
pub use step::Step;
pub use stream::Stream;

#![doc = include_str!("../README.md")]

mod detector;
mod error;
mod estimate;
mod evidence;
#[cfg(feature = "neural")]
mod neural;
mod profile;
mod scorer;
mod stream;
mod windows;

pub use detector::Detector;
pub use error::Error;
pub use estimate::{Estimate, NoKey};
pub use profile::{Profile, ProfileFitter, Registers};
pub use stream::Stream;

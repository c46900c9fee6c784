#![doc = include_str!("../README.md")]

pub mod batch;
mod checked_model;
mod detector;
mod error;
mod estimate;
mod extractor;
#[cfg(feature = "decoders")]
mod feed;
#[cfg(feature = "decoders")]
mod files;
mod frames;
mod input;
mod live;
mod locator;
mod mean;
mod model;
mod neural;
mod pipeline;
mod profile;
pub mod record;
mod section;
mod step;
mod stream;
mod timeline;
mod verdict;

pub use detector::Detector;
pub use error::Error;
pub use estimate::{ChromaFrame, Estimate};
#[cfg(feature = "decoders")]
pub use files::Progress;
pub use live::Live;
pub use locator::Locator;
pub use model::{KeyModel, ModelError, Scores};
pub use profile::{Profile, ProfileFitter, Registers};
pub use section::Section;
pub use step::Step;
pub use stream::Stream;
pub use timeline::{ChangePrices, Detail};
pub use verdict::NoKey;

#![doc = include_str!("../README.md")]

mod confusion;
mod error;
mod pair;
mod resample;
mod scorer;
mod timeline;

pub use confusion::Confusion;
pub use error::Error;
pub use pair::{Fifths, Pair, Relation};
pub use resample::Interval;
pub use scorer::{Comparison, Scorer, Summary};
pub use timeline::TimelineScore;

#![doc = include_str!("../README.md")]

mod answer;
mod calibration;
mod error;
mod evaluation;
mod rounding;
mod scores;
mod selection;
mod timelines;

pub use answer::{Answer, Answered};
pub use calibration::{Calibration, ConfidenceBand};
pub use error::Error;
pub use evaluation::Evaluation;
pub use scores::{ConfusionTable, Difference, GroupScore, Scores};
pub use selection::Selection;
pub use timelines::{ChangeScores, ClipAccuracy};

#![doc = include_str!("../README.md")]

mod chroma;
mod cqt;
mod error;
mod halfband;
mod resample;
mod spectrum;
mod tuning;

pub use chroma::chroma;
pub use cqt::{Cqt, CqtBuilder, CqtParams, CqtStream, Hop, Scaling, VariableRateCqt};
pub use error::Error;
pub use ndarray;
pub use resample::resample;
pub use spectrum::{keep_peaks, log_compress, typical_magnitude};
pub use tuning::{TuningEstimator, estimate_tuning};

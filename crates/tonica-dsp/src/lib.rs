//! Signal processing for key detection: a streaming constant-Q transform, tuning, chroma and resampling.
//!
//! Everything works on slices and [`ndarray`] arrays. Time is the first axis of every array.
//!
//! ```
//! use tonica_dsp::{Cqt, CqtParams, chroma, estimate_tuning};
//!
//! let rate = 22_050;
//! let a4: Vec<f32> = (0..2 * rate).map(|n| (n as f32 * 440.0 / rate as f32 * std::f32::consts::TAU).sin()).collect();
//!
//! let params = CqtParams::paper();
//! let spectrogram = Cqt::new(params, rate)?.process(&a4);
//! assert_eq!(spectrogram.dim(), (11, 144));
//!
//! let cents = estimate_tuning(spectrogram.view(), &params).unwrap_or(0.0);
//! let classes = chroma(spectrogram.view(), &params, cents);
//! assert!(classes[[5, 9]] > 10.0 * classes[[5, 0]]); // A, not C
//! # Ok::<(), tonica_dsp::Error>(())
//! ```

mod chroma;
mod cqt;
mod error;
mod halfband;
mod resample;
mod tuning;

pub use chroma::chroma;
pub use cqt::{Cqt, CqtBuilder, CqtParams, CqtStream, Hop, Scaling};
pub use error::Error;
pub use ndarray;
pub use resample::resample;
pub use tuning::{TuningEstimator, estimate_tuning};

//! From audio to an estimate of its musical key.
//!
//! ```
//! use tonica_detect::Detector;
//!
//! // Two seconds each of Am, Dm, E and Am.
//! let chords = [[45, 57, 60, 64], [50, 57, 62, 65], [40, 56, 59, 64], [45, 57, 60, 64]];
//! let rate = 8_000;
//! let samples: Vec<f32> = (0..8 * rate)
//!     .map(|n| {
//!         let radians_per_hz = std::f64::consts::TAU * n as f64 / rate as f64;
//!         let sound = |note: &i32| (radians_per_hz * 440.0 * (f64::from(note - 69) / 12.0).exp2()).sin();
//!         chords[n / (2 * rate)].iter().map(sound).sum::<f64>() as f32
//!     })
//!     .collect();
//!
//! let estimate = Detector::new()?.detect(&samples, rate as u32)?;
//! assert_eq!(estimate.key, Some("A minor".parse()?));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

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
pub use profile::Profile;
pub use stream::Stream;

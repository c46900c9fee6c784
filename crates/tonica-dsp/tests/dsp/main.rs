//! The transforms against analytic signals and frozen values from librosa.

mod cqt;
mod librosa;
mod pitch;
mod resample;
mod signals;
mod spectrum;

//! The transforms against analytic signals and frozen values from librosa and Essentia.

mod beats;
mod cqt;
mod essentia;
mod hpcp;
mod librosa;
mod pitch;
mod pitch_shift;
mod resample;
mod signals;
mod spectrum;
mod stft;
mod transform;

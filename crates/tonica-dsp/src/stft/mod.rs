//! The short-time Fourier transform, which HPCP and the beat tracker also run on a lowered sample rate.

mod fft;
mod params;
mod plan;
mod spectrogram;
mod stream;

pub use params::{StftBuilder, StftParams};
pub use plan::Stft;
pub use spectrogram::Spectrogram;
pub use stream::StftStream;

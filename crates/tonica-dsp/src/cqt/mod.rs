//! The constant-Q transform: each octave is analysed at the lowest power-of-two division of the sample
//! rate that holds it, with a short FFT and a spectral kernel (Brown and Puckette 1992; Schörkhuber and
//! Klapuri 2010). The input is never resampled to a fixed rate: the kernels are planned for the rate it has.

mod kernel;
mod octave;
mod params;
mod plan;
mod stream;

pub use params::{CqtBuilder, CqtParams, Scaling};
pub use plan::Cqt;
pub use stream::CqtStream;

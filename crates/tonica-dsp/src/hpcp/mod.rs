//! Harmonic pitch class profiles (Gómez 2006): the energy of spectral peaks, folded into one octave.

mod params;
mod plan;
mod profile;

pub use params::{HpcpBuilder, HpcpParams, Normalisation};
pub use plan::{Hpcp, HpcpStream};

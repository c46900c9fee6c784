//! The binary, run as users run it.

mod detect;
mod eval;
mod features;
mod scratch;
mod training;

//! The binary, run as users run it.

mod changes;
mod detect;
mod eval;
mod features;
mod library;
mod outputs;
mod paper;
mod resume;
mod scratch;
mod tag;
mod training;

#![doc = include_str!("../README.md")]

mod ape;
mod comments;
mod edit;
mod error;
mod fields;
mod file;
mod flac;
mod front;
mod id3;
mod iff;
mod masked;
mod mp4;
mod ogg;
mod policy;
mod reader;
mod replace;
mod survey;
mod trailers;

pub use error::Error;
pub use fields::KeyTag;
pub use file::{check_writable, fingerprint, read_key, write_key};
pub use policy::{Action, Answer, Outcome, Policy};

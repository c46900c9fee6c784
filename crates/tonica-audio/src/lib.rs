//! Streaming decode of audio files to mono samples, in pure Rust.

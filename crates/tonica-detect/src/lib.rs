//! Musical key detection, from audio to an estimate.

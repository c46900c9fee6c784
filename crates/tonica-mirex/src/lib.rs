//! MIREX scoring for musical key detection.

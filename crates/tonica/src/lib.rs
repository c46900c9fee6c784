//! Tells the musical key of a recording.

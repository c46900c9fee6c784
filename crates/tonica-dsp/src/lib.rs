//! Streaming constant-Q transform, chroma, tuning and resampling.

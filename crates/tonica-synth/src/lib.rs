//! Seeded, labelled music for training key detectors.

//! Datasets for training and scoring key detectors.

//! Pitch classes, musical keys and their notations.

//! Figures are rounded, so that they read well as JSON.

/// To four decimal places, and never a negative zero.
pub(crate) fn rounded(value: f64) -> f64 {
    (value * 1e4).round() / 1e4 + 0.0
}

pub(crate) fn percent(share: f64) -> f64 {
    rounded(100.0 * share)
}

pub(crate) fn percent_of(part: usize, whole: usize) -> f64 {
    percent(part as f64 / whole as f64)
}

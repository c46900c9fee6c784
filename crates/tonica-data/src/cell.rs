//! The values in a sheet's cells.

use tonica_key::Key;

use crate::RowProblem;

/// What the key column holds for keyless material, or for the answer "no key".
pub const NO_KEY: &str = "none";

/// `text` as a CSV cell that a spreadsheet shows rather than runs: `=1+1.mp3` gets an apostrophe in front.
/// This crate's readers take it off again.
pub fn text_cell(text: &str) -> String {
    if looks_like_formula(text) {
        format!("'{text}")
    } else {
        text.to_owned()
    }
}

/// The inverse of [`text_cell`].
pub(crate) fn text(cell: &str) -> &str {
    cell.strip_prefix('\'')
        .filter(|rest| looks_like_formula(rest))
        .unwrap_or(cell)
}

fn looks_like_formula(text: &str) -> bool {
    text.trim_start_matches('\'')
        .trim_start()
        .starts_with(['=', '+', '-', '@'])
}

pub(crate) fn key(cell: &str) -> Result<Option<Key>, RowProblem> {
    if cell.eq_ignore_ascii_case(NO_KEY) {
        Ok(None)
    } else {
        Ok(Some(cell.parse()?))
    }
}

/// Seconds, with a decimal point or comma.
pub(crate) fn seconds(cell: &str) -> Result<f64, RowProblem> {
    let seconds = cell.replace(',', ".").parse::<f64>().ok();
    seconds
        .filter(|s| s.is_finite() && *s >= 0.0)
        .ok_or_else(|| RowProblem::Time(cell.to_owned()))
}

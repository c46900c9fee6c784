//! The values in a sheet's cells.

use tonica_key::{Key, PitchClass, means_no_key};
use unicode_normalization::UnicodeNormalization;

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

/// mir_eval's word for a mode that is neither major nor minor.
const OTHER_MODE: &str = "other";

/// What a key cell says.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Tonality {
    Key(Key),
    /// A tonic in a mode that is neither major nor minor: `C other`.
    OtherMode(PitchClass),
    Keyless,
}

impl Tonality {
    /// Its major or minor key, if it has one.
    pub(crate) fn key(self) -> Option<Key> {
        match self {
            Self::Key(key) => Some(key),
            Self::OtherMode(_) | Self::Keyless => None,
        }
    }
}

pub(crate) fn tonality(cell: &str) -> Result<Tonality, RowProblem> {
    if means_no_key(cell) {
        return Ok(Tonality::Keyless);
    }
    if let Some((first, mode)) = cell.rsplit_once([' ', '\t', ':'])
        && mode.eq_ignore_ascii_case(OTHER_MODE)
        && let Some(tonic) = bare_tonic(first)
    {
        return Ok(Tonality::OtherMode(tonic));
    }
    Ok(Tonality::Key(cell.parse()?))
}

/// The note, if `text` is a note with no mode after it.
pub(crate) fn bare_tonic(text: &str) -> Option<PitchClass> {
    let key: Key = format!("{text} minor").parse().ok()?;
    Some(key.tonic)
}

/// The name of a group or a dataset as it is compared, so that `Beyoncé`, `BEYONCÉ` and `Beyoncé.` are one.
pub(crate) fn comparable_name(name: &str) -> String {
    let plain = name.nfkc().collect::<String>().to_lowercase();
    let words: Vec<_> = plain.trim_end_matches('.').split_whitespace().collect();
    words.join(" ")
}

/// Seconds, with a decimal point or comma, and perhaps with their thousands set off.
pub(crate) fn seconds(cell: &str) -> Result<f64, RowProblem> {
    let (whole, fraction) = cell.rsplit_once(['.', ',']).unwrap_or((cell, "0"));
    let is_group_mark = |c: char| {
        c.is_whitespace() || c == '\'' || (['.', ','].contains(&c) && Some(c) != decimal_mark(cell))
    };
    let groups: Vec<_> = whole.split(is_group_mark).collect();
    let in_thousands = groups[1..].iter().all(|group| group.len() == 3);
    let seconds = cell
        .parse()
        .or_else(|_| format!("{}.{fraction}", groups.concat()).parse::<f64>());
    seconds
        .ok()
        .filter(|seconds| in_thousands && seconds.is_finite() && *seconds >= 0.0)
        .ok_or_else(|| RowProblem::Time(cell.to_owned()))
}

/// The last point or comma of a number.
pub(crate) fn decimal_mark(number: &str) -> Option<char> {
    number.chars().rfind(|c| ['.', ','].contains(c))
}

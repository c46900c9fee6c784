//! What the formats with timed keys have in common.

use std::path::{Path, PathBuf};

use tonica_key::{Key, Segment, main_key};

use super::{
    SkipReason, Skipped,
    label::{Entry, Label},
};
use crate::{
    RowProblem, cell,
    timeline::{Span, segments},
};

/// Reads `Bb`, `Gb:maj` or `D:dorian`. A mode counts as major or minor by its third, and `N` is no key.
pub(super) fn key(text: &str) -> Result<Option<Key>, RowProblem> {
    let text = text.trim();
    if text == "N" {
        return Ok(None);
    }
    let (tonic, mode) = text.split_once(':').unwrap_or((text, ""));
    let plain = match mode.trim().to_lowercase().as_str() {
        "lydian" | "mixolydian" => format!("{tonic}:major"),
        "dorian" | "phrygian" | "locrian" => format!("{tonic}:minor"),
        _ => text.to_owned(),
    };
    Ok(Some(plain.parse()?))
}

/// Reads lines of `start end words`, with `key` for the words. One bad line costs the whole file, because
/// the key that it hides may be the main one.
pub(super) fn read_lines(
    path: &Path,
    text: &str,
    key: fn(&[&str]) -> Result<Option<Key>, RowProblem>,
) -> Result<Vec<Segment>, Skipped> {
    let span = |line, words: &[&str]| match words {
        [start, end, rest @ ..] if !rest.is_empty() => {
            Span::new(line, cell::seconds(start)?, cell::seconds(end)?, key(rest)?)
        }
        _ => Err(RowProblem::Malformed(
            "expected a start, an end and a key".to_owned(),
        )),
    };
    let mut spans = Vec::new();
    for (line, text) in (1..).zip(text.lines()) {
        let words: Vec<_> = text.split_whitespace().collect();
        if !words.is_empty() {
            spans.push(
                span(line, &words)
                    .map_err(|problem| Skipped::damaged(path, problem).on_line(line))?,
            );
        }
    }
    if spans.is_empty() {
        return Err(Skipped::damaged(path, "the file is empty"));
    }
    segments(spans).map_err(|(line, problem)| Skipped::damaged(path, problem).on_line(line))
}

/// A label with the key that lasts longest.
pub(super) fn label(path: &Path, segments: Vec<Segment>, place: PathBuf) -> Entry {
    let key = main_key(&segments).ok_or_else(|| Skipped::new(path, SkipReason::UnknownKey, ""))?;
    Ok(Label {
        segments,
        ..Label::new(path, key, vec![place])
    })
}

//! Isophonics key labels: lines of `start end Key Bb` or `start end Silence`.

use std::path::Path;

use tonica_key::Key;

use super::{
    SkipReason, Skipped,
    kind::{Kind, Naming, has_extension},
    label::{Entry, read_text},
    timed,
};
use crate::RowProblem;

pub(super) const KIND: Kind = Kind {
    name: "isophonics",
    layout: "files such as keylab/ARTIST/ALBUM/TITLE.lab, with lines such as \"0.456 83.139 Key Bb\"",
    is_label: |path| has_extension(path, "lab"),
    is_spare: |_, _| false,
    read: |path| vec![read(path)],
    naming: Naming::Title,
    labels_lie_apart: true,
    top_confidence: None,
};

fn read(path: &Path) -> Entry {
    let text = read_text(path)?;
    // Chords and sections come in `.lab` files too, and a chord reads like a key.
    let says = |word: &str| {
        text.split_whitespace()
            .any(|found| found.eq_ignore_ascii_case(word))
    };
    let segments = timed::read_lines(path, &text, key);
    if segments.as_ref().is_err_and(|skip| skip.line.is_some()) && !says("Key") {
        return Err(Skipped::new(
            path,
            SkipReason::OtherAnnotation,
            "no line says Key",
        ));
    }
    timed::label(path, segments?, path.with_extension("wav"))
}

fn key(words: &[&str]) -> Result<Option<Key>, RowProblem> {
    match words {
        [word] if word.eq_ignore_ascii_case("Silence") => Ok(None),
        [word, key @ ..] if word.eq_ignore_ascii_case("Key") => timed::key(&key.join(" ")),
        // No chord is written so: those have `:maj` and `:min`.
        [key] if key.ends_with(":major") || key.ends_with(":minor") => timed::key(key),
        _ => Err(RowProblem::Malformed(
            "expected Key or Silence after the times".to_owned(),
        )),
    }
}

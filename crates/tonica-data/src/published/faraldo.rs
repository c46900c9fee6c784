//! Ángel Faraldo's revisions of the two GiantSteps sets, which mirdata downloads: GiantSteps+ and Beatport.
//! A file holds one line, such as `F minor phrygian`, `C major | A minor`, `Eb other` or `X`.

use std::path::Path;

use super::{
    SkipReason, Skipped,
    kind::{Kind, Naming, has_extension, root_above},
    label::{Entry, Label, read_line},
};
use crate::{
    RowProblem,
    cell::{self, Tonality},
};

pub(super) const BEATPORT: Kind = Kind {
    name: "beatport",
    layout: "files such as \"keys/100066 ARTIST - TITLE.txt\"",
    is_label: |path| is_label_in(path, "keys"),
    is_spare: |_, _| false,
    read: |path| vec![read(path)],
    naming: Naming::Numbered,
    labels_lie_apart: true,
    top_confidence: None,
};

pub(super) fn is_label_in(path: &Path, folder: &str) -> bool {
    has_extension(path, "txt") && path.parent().is_some_and(|it| it.ends_with(folder))
}

pub(super) fn read(path: &Path) -> Entry {
    let line = read_line(path)?;
    let mut named = line
        .split('|')
        .map(tonality)
        .collect::<Result<Vec<_>, _>>()
        .map_err(|problem| Skipped::damaged(path, problem))?;
    // Two scales may be of one key, as in `E minor dorian | E minor phrygian`.
    named.dedup();
    let reason = match named[..] {
        [Tonality::Key(key)] => {
            let audio = root_above(path, &["keys", "keys_gs+"])
                .join("audio")
                .join(path.file_name().unwrap_or_default());
            return Ok(Label::new(path, key, vec![audio.with_extension("mp3")]));
        }
        [Tonality::Keyless] => SkipReason::UnknownKey,
        [Tonality::OtherMode(_)] => SkipReason::OtherMode,
        _ => SkipReason::SeveralKeys,
    };
    Err(Skipped::new(path, reason, line.trim().escape_debug()))
}

/// Reads a tonic and a mode. The words after them name the scale.
fn tonality(text: &str) -> Result<Tonality, RowProblem> {
    // `^` and `_` mark a tonic that is sharp or flat of standard pitch.
    let text = text.replace(['^', '_'], "");
    match text.split_whitespace().collect::<Vec<_>>()[..] {
        [word] if word.eq_ignore_ascii_case("unknown") => Ok(Tonality::Keyless),
        // Here a tonic alone leaves the mode open.
        [word] => match cell::bare_tonic(word) {
            Some(tonic) => Ok(Tonality::OtherMode(tonic)),
            None => cell::tonality(word),
        },
        [tonic, mode, ..] => cell::tonality(&format!("{tonic} {mode}")),
        [] => Ok(Tonality::Keyless),
    }
}

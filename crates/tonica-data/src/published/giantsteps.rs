//! GiantSteps, whose files hold a key, and GiantSteps MTG, whose files add a confidence and a comment.

use std::path::Path;

use super::{
    SkipReason, Skipped,
    kind::{Kind, Naming, has_extension, root_above},
    label::{Entry, Label, read_line},
};

const TOP_CONFIDENCE: u8 = 2;

pub(super) const KIND: Kind = Kind {
    name: "giantsteps",
    layout: "files such as annotations/key/10089.LOFI.key, each with a key alone",
    is_label: |path| has_extension(path, "key"),
    read: |path| vec![read_line(path).and_then(|line| label(path, &line))],
    naming: Naming::Id,
    labels_lie_apart: true,
    top_confidence: None,
};

pub(super) const MTG: Kind = Kind {
    name: "giantsteps-mtg",
    layout: "files such as annotations/key/5061.LOFI.key, each with a key, a tab and a confidence",
    read: |path| vec![read_mtg(path)],
    top_confidence: Some(TOP_CONFIDENCE),
    ..KIND
};

fn read_mtg(path: &Path) -> Entry {
    let line = read_line(path)?;
    let mut fields = line.split('\t');
    let key = fields.next().unwrap_or_default();
    let confidence = fields.next().and_then(|field| field.trim().parse().ok());
    if confidence.is_none_or(|confidence| confidence > TOP_CONFIDENCE) {
        return Err(Skipped::damaged(
            path,
            "no tab and confidence from 0 to 2 after the key",
        ));
    }
    Ok(Label {
        confidence,
        ..label(path, key)?
    })
}

fn label(path: &Path, text: &str) -> Entry {
    let text = text.trim();
    let key = text
        .parse()
        .map_err(|error: tonica_key::Error| match text {
            _ if text.contains('\t') => {
                Skipped::damaged(path, "more than a key, as in giantsteps-mtg")
            }
            "" | "-" => Skipped::new(path, SkipReason::UnknownKey, text),
            _ if text.contains(['/', '-']) => {
                Skipped::new(path, SkipReason::SeveralKeys, text.escape_debug())
            }
            _ => Skipped::damaged(path, error),
        })?;
    let audio = root_above(path, &["key", "annotations"])
        .join("audio")
        .join(path.file_name().unwrap_or_default());
    Ok(Label::new(
        path,
        key,
        vec![audio.with_extension("mp3"), audio.with_extension("wav")],
    ))
}

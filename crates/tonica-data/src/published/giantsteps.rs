//! GiantSteps, whose files hold a key, and GiantSteps MTG, whose files add a confidence and a comment.

use std::{collections::HashSet, path::Path};

use super::{
    SkipReason, Skipped, faraldo,
    kind::{Kind, Naming, has_extension, root_above},
    label::{Entry, Label, only_line, read_text},
};

const TOP_CONFIDENCE: u8 = 2;

pub(super) const KIND: Kind = Kind {
    name: "giantsteps",
    layout: "files such as annotations/key/10089.LOFI.key, each with a key alone, or keys_gs+/*.txt",
    is_label: |path| has_extension(path, "key") || faraldo::is_label_in(path, "keys_gs+"),
    is_spare,
    read: |path| vec![read(path)],
    naming: Naming::Numbered,
    labels_lie_apart: true,
    top_confidence: None,
};

pub(super) const MTG: Kind = Kind {
    name: "giantsteps-mtg",
    layout: "files such as annotations/key/5061.LOFI.key, each with a key, a tab and a confidence",
    is_label: |path| has_extension(path, "key"),
    read: |path| vec![read_mtg(path)],
    top_confidence: Some(TOP_CONFIDENCE),
    ..KIND
};

/// `annotations/giantsteps` repeats `annotations/key` in the project's own format, and adds the genres.
fn is_spare(path: &Path, labels: &HashSet<&Path>) -> bool {
    let (Some(folder), Some(name)) = (path.parent(), path.file_name()) else {
        return false;
    };
    let plain_twin = folder.with_file_name("key").join(name);
    folder.ends_with("giantsteps")
        && (has_extension(path, "genre") || labels.contains(plain_twin.as_path()))
}

/// The line with the key. In the project's own format it follows a header, and begins with `key 0`.
fn key_line(path: &Path) -> Result<String, Skipped> {
    let text = read_text(path)?;
    if !text.starts_with("#@format") {
        return only_line(path, text.lines());
    }
    let line = only_line(path, text.lines().skip(1))?;
    match line.splitn(3, [' ', '\t']).collect::<Vec<_>>()[..] {
        ["key", _time, rest] => Ok(rest.to_owned()),
        _ => Err(Skipped::damaged(path, "expected key, a time and the key")),
    }
}

fn read(path: &Path) -> Entry {
    if has_extension(path, "key") {
        label(path, &key_line(path)?)
    } else {
        faraldo::read(path)
    }
}

fn read_mtg(path: &Path) -> Entry {
    let line = key_line(path)?;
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
    // A download may itself lie in a folder named giantsteps.
    let in_own_format = path
        .parent()
        .is_some_and(|it| it.ends_with("annotations/giantsteps"));
    let inner = path.parent().filter(|_| in_own_format).unwrap_or(path);
    let audio = root_above(inner, &["key", "annotations"])
        .join("audio")
        .join(path.file_name().unwrap_or_default());
    Ok(Label::new(
        path,
        key,
        vec![audio.with_extension("mp3"), audio.with_extension("wav")],
    ))
}
